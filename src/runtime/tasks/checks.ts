// The checks of a gate, and the baseline that they are compared with.
import { isDeepStrictEqual } from 'node:util'
import type { CheckRun } from '../../engine/events.ts'
import { checkOf } from '../../engine/milestones/assurance.ts'
import type { Ticket } from '../../engine/milestones/attempts.ts'
import { concludeChecks } from '../../engine/milestones/checks.ts'
import { concludeCommand } from '../../engine/milestones/command.ts'
import { isAccepted } from '../../engine/milestones/status.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { askAboutMissing } from '../../engine/patches/missing.ts'
import { isFromRuns } from '../../engine/proof/run-findings.ts'
import { peersOf } from '../../engine/runs/peers.ts'
import { concludeRecheck } from '../../engine/runs/recheck.ts'
import { concludeBaseline } from '../../engine/runs/surprises.ts'
import { gateOf, milestoneOf, type Gate } from '../../engine/state.ts'
import { measurementOf } from '../measure.ts'
import { changesOf, missingWorkIn, unreviewedChanges } from '../patches/view.ts'
import { Change, isUnplanned } from '../runs/change.ts'
import { discriminates } from '../runs/round.ts'
import { runAsWork, runCheck } from '../runs/run-check.ts'
import { withPatchesAside } from '../runs/swap.ts'
import { inItsTurn, validRound } from '../runs/valid-round.ts'
import { verifyCitations } from './citations.ts'
import type { TaskContext } from './context.ts'
import { inspect } from './inspect-change.ts'
import { prepareMilestone, reinstate } from './shelve.ts'

// A check that hangs until the work exists must not hold all of the work back for an hour.
const BASELINE_SECONDS = 600

export async function runBaseline(context: TaskContext, commands: string[]): Promise<void> {
  const { queue, traffic, sweeper, signal, state } = context
  const ranFirst = state().baseline === undefined && commands.length > 0
  const runs: CheckRun[] = []
  const runEach = async (): Promise<void> => {
    for (const command of commands) runs.push((await runCheck(context, undefined, command, BASELINE_SECONDS)).run)
  }
  // Under a later plan, workers may be at it already.
  const onAcceptedTree = async (): Promise<void> => {
    await sweeper.sweep()
    await withPatchesAside(context, peersOf(state()), runEach)
  }
  await queue.inTurn(signal, () => (state().baseline ? traffic.alone(signal, onAcceptedTree) : runEach()))
  if (ranFirst) await sweeper.walk()
  context.record((latest) => concludeBaseline(latest, runs, ranFirst ? [...latest.patches.unclear.keys()] : []))
}

export async function runMilestoneCommand(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const { tree, sweeper, state } = context
  const milestone = milestoneOf(state(), ticket.milestone)
  if (!milestone.prepared) await prepareMilestone(context, milestone.id)
  await sweeper.walk()
  const result = await runAsWork(context, milestone)
  await sweeper.walk()
  context.record((latest) => concludeCommand(latest, ticket, result, measurementOf(tree, latest, milestone, '')))
}

/** Accepted work that is no longer in the workspace must be ruled on before the whole is judged. */
export async function runFinalChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, sweeper, state } = context
  await sweeper.walk()
  await reinstate(context)
  const missing = missingWorkIn(tree, state())
  if (missing.length > 0) return context.record((latest) => askAboutMissing(latest, ticket, missing))
  return runChecks(context, ticket)
}

/** At the final gate, all that the agents changed, unless the final check has guarded the tests at each milestone's. */
async function unprovenWhole(context: TaskContext, gate: Gate): Promise<Change | undefined> {
  const { tree, state } = context
  const check = gate.kind === 'final' ? state().approved?.plan.check : undefined
  const accepted = deliveriesOf(state()).filter(isAccepted)
  if (check === undefined || accepted.every((each) => checkOf(state(), each) === check)) return undefined
  const { milestones, lead, unclear } = state().patches
  return Change.of(context, gate, changesOf(tree, state(), [...milestones.values(), lead, unclear]))
}

/** The result is recorded within the turn, so that the next gate in the queue knows whether this one is ahead of it. */
export async function runChecks(context: TaskContext, ticket: Ticket): Promise<void> {
  const { tree, sweeper, state } = context
  const gate = gateOf(state(), ticket.milestone)
  const scan = await sweeper.recentWalk()
  await inItsTurn(context, gate, async () => {
    const before = (gate.kind === 'milestone' && gate.measured) || measurementOf(tree, state(), gate)
    const unreviewed = unreviewedChanges(tree, state(), gate)
    const change = await Change.of(context, gate, unreviewed)
    const whole = await unprovenWhole(context, gate)
    const round = await validRound(context, gate, whole ?? change)

    await sweeper.sweep(gate.kind === 'final' ? 'everything' : 'sure')
    const after = measurementOf(tree, state(), gate)
    const left = unreviewedChanges(tree, state(), gate)
    const readings = isDeepStrictEqual(left, unreviewed) ? [change] : [change, await Change.of(context, gate, left)]
    const { weakenings, stubs } = await inspect(context, gate, readings, whole ? undefined : round, after)
    // Each milestone's lines have been read at its own gate.
    const inWhole = whole?.weakenings(round).filter((each) => isFromRuns(each) && isUnplanned(each)) ?? []
    const results = {
      weakenings: [...inWhole, ...weakenings],
      stubs,
      runs: round.results,
      others: round.others,
      discriminates: discriminates(context, gate, round),
      citations: verifyCitations(context, gate, after, scan),
      before,
      after,
    }
    context.record((latest) => concludeChecks(latest, ticket, results))
  })
}

/** Its tests were ruled on when it was accepted, so only the check itself runs. */
export async function recheck(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const milestone = milestoneOf(context.state(), ticket.milestone)
  await inItsTurn(context, milestone, async () => {
    const { results } = await validRound(context, milestone, await Change.of(context, milestone, []))
    context.record((latest) => concludeRecheck(latest, ticket, results))
  })
}
