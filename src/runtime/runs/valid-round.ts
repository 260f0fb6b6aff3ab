// Gets a gate a round that counts. The first try is beside whoever is at work, which holds nobody up. Where that cannot
// decide, the campaign's calls are held and the other milestones' patches are set aside in place.
import { setTimeout } from 'node:timers/promises'
import type { CheckRun, FileChange } from '../../engine/events.ts'
import { checksOf } from '../../engine/milestones/assurance.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import { mayLook, peersOf, standsBy, unsettledPeers } from '../../engine/runs/peers.ts'
import type { Round } from '../../engine/runs/reading.ts'
import { known, type Gate, type Milestone } from '../../engine/state.ts'
import { mergeWhatFits } from '../../workspace/merge.ts'
import { isYoungJob } from '../authorship/call-log.ts'
import { contentHash } from '../measure.ts'
import { mergesFor } from '../patches/move.ts'
import { changesOf } from '../patches/view.ts'
import type { TaskContext } from '../tasks/context.ts'
import { Change, isUnplanned } from './change.ts'
import { fullRound, hasFailed, isInterrupted, plainRound } from './round.ts'
import { swapped, withPatchesAside } from './swap.ts'

const JOB_POLL_MS = 250

export interface ValidRound extends Round {
  /** Every run but the deciding ones. */
  others: CheckRun[]
}

const NO_ROUND: ValidRound = { results: [], variants: [], before: new Map(), others: [] }

const idsOf = (milestones: readonly Milestone[]): string[] => milestones.map(({ id }) => id)
const runsOf = ({ variants, results }: Round): CheckRun[] => [...variants, ...results].map(({ run }) => run)

/** A server that the lead or the owner's own chat keeps up is part of the machine. */
function hasForeignJobs({ sweeper }: TaskContext, gate: Gate): boolean {
  return sweeper.jobs.some((job) => {
    const { role, milestone } = job.suspect
    return role === 'lead' || role === 'bystander' ? isYoungJob(job) : milestone !== gate.id
  })
}

/** Does the work in the gate's turn. One that has waited for its peers also waits for their jobs. */
export async function inItsTurn(context: TaskContext, gate: Gate, work: () => Promise<void>): Promise<void> {
  const { queue, sweeper, signal, state } = context
  if (checksOf(state(), gate).length === 0) return work()
  while (gate.isDeferred && hasForeignJobs(context, gate)) {
    await setTimeout(JOB_POLL_MS, undefined, { signal })
    await sweeper.sweep('touched')
  }
  return queue.inTurn(signal, work)
}

function marked(round: Round, marks: (run: CheckRun) => Partial<CheckRun>): Round {
  return { ...round, results: round.results.map((each) => ({ ...each, run: { ...each.run, ...marks(each.run) } })) }
}

const asDisturbed = (round: Round, disturbed: CheckRun['disturbed']): Round =>
  marked(round, ({ outcome }) => (outcome === 'failed' && disturbed ? { disturbed } : {}))

/** `aside` were to be set aside, and of those `entangled` could not be. */
function among(round: Round, peers: string[], aside: string[] = [], entangled: string[] = []): Round {
  const unlessEmpty = (ids: string[]): string[] | undefined => (ids.length > 0 ? ids : undefined)
  const without = aside.filter((id) => !entangled.includes(id))
  return marked(round, () => ({
    beside: unlessEmpty(peers.filter((id) => !without.includes(id))),
    without: unlessEmpty(without),
    entangled: unlessEmpty(entangled),
    isolated: without.length > 0,
  }))
}

/** `change` is what its checks are to prove something about. */
export async function validRound(context: TaskContext, gate: Gate, change: Change): Promise<ValidRound> {
  const { traffic, firstTries, signal, state } = context
  const [command] = checksOf(state(), gate)
  if (command === undefined) return NO_ROUND
  const needsQuiet =
    change.hasVariants || gate.isDeferred || standsBy(gate) || (await suspectPeers(context, gate)).length > 0
  const hasPeers = peersOf(state(), gate).length > 0
  const skipsFirstTry = !needsQuiet && hasPeers && firstTries.skips(command)
  const first = needsQuiet || skipsFirstTry ? undefined : await besideOthers(context, gate)
  if (first && hasPeers && !hasFailed(context, gate, first)) firstTries.passedBeside(command)
  if (first && decides(context, gate, change, first)) return { ...first, others: [] }

  const tried = first ? runsOf(first) : []
  const round = await traffic.alone(signal, () => inQuiet(context, gate, change, tried))
  // The skipped try must not cost its author the look that it would have got.
  if (hasFailed(context, gate, round))
    return skipsFirstTry && mayLook(state(), gate) ? { ...round, ...asDisturbed(round, 'edits') } : round
  if ([...gate.runs, ...tried].some(({ disturbed }) => disturbed)) firstTries.passedOnlyWithout(command)
  return round
}

/** A failure beside others is enough for now if its author can be shown it. */
function decides(context: TaskContext, gate: Gate, change: Change, round: Round): boolean {
  if (!hasFailed(context, gate, round)) return round.results.some(isInterrupted) || !change.mayHaveLostTests(round)
  return !round.results.some(({ run }) => run.disturbed) || mayLook(context.state(), gate)
}

async function besideOthers(context: TaskContext, gate: Gate): Promise<Round> {
  const { traffic, state } = context
  const hasOverlapped = traffic.watch()
  const hadJobs = hasForeignJobs(context, gate)
  const atStart = idsOf(peersOf(state(), gate))
  const round = await plainRound(context, gate)
  const peers = [...new Set([...atStart, ...idsOf(peersOf(state(), gate))])]
  const hadCompany = peers.length > 0 || unsettledPeers(state(), gate).length > 0
  const ofEdits = hadCompany ? 'edits' : undefined
  return asDisturbed(among(round, peers), hadJobs || hasOverlapped() ? 'commands' : ofEdits)
}

/** Those whose edits may make a check prove less, and which nobody has passed yet. */
async function suspectPeers(context: TaskContext, gate: Gate): Promise<Milestone[]> {
  const { tree, state } = context
  const suspects: Milestone[] = []
  for (const peer of peersOf(state(), gate).filter(({ status }) => status !== 'review')) {
    const change = await Change.of(context, peer, changesOf(tree, state(), [patchOf(state(), peer.id)]))
    if (change.weakenings().some(isUnplanned)) suspects.push(peer)
  }
  return suspects
}

/**
 * The first tree on which it passes counts: with the peers that are ahead of it in the queue, then with none, then with
 * all that it may build on. If it fails on each, the run with none is the one that counts.
 */
async function inQuiet(context: TaskContext, gate: Gate, change: Change, tried: CheckRun[]): Promise<ValidRound> {
  const { tree, sweeper, state } = context
  await sweeper.sweep()
  const peers = peersOf(state(), gate)
  const behind = peers.filter(({ status }) => status !== 'review')
  const suspects = await suspectPeers(context, gate)
  const content = contentHash(tree, state())
  const hasFailedTogether = [...gate.runs, ...tried].some((run) => run.content === content && run.disturbed === 'edits')
  const mayBuildOnPeers = suspects.length < behind.length && (suspects.length > 0 || !hasFailedTogether)
  const asides = [...(behind.length < peers.length ? [behind] : []), peers, ...(mayBuildOnPeers ? [suspects] : [])]

  const rounds: Round[] = []
  const deciding = (round: Round, shown = round): ValidRound => {
    const others = rounds.flatMap((each) => runsOf(each === round ? { ...each, results: [] } : each))
    return { ...shown, others: [...tried, ...others] }
  }
  const play = async (): Promise<Round> => {
    // After one failure, the runs that only prove are made where the check is known to pass.
    const probe = rounds.length > 0 ? await plainRound(context, gate) : undefined
    if (probe && hasFailed(context, gate, probe)) return probe
    const isEnough = probe && !change.hasVariants && !change.mayHaveLostTests(probe)
    return isEnough ? probe : fullRound(context, gate, change)
  }
  for (const aside of asides) {
    const round = await withPatchesAside(context, aside, async (entangled) =>
      among(await play(), idsOf(peers), idsOf(aside), entangled),
    )
    rounds.push(round)
    if (!hasFailed(context, gate, round)) return deciding(round)
  }
  const alone = rounds[asides.indexOf(peers)] ?? (await plainRound(context, gate))
  return deciding(alone, withDoubts(context, gate, alone))
}

/** What may still have disturbed a round that had the workspace to itself. */
function withDoubts(context: TaskContext, gate: Gate, round: Round): Round {
  if (hasForeignJobs(context, gate)) return asDisturbed(round, 'commands')
  const entangled = round.results.flatMap(({ run }) => run.entangled ?? [])
  return unsettledPeers(context.state(), gate, entangled).length > 0 ? asDisturbed(round, 'edits') : round
}

/** A candidate's change is in no file of the workspace, so it is put there for the round, in everybody's absence. */
export async function candidateRound(context: TaskContext, candidate: Milestone, change: Change): Promise<ValidRound> {
  const { tree, sweeper, traffic, signal, state } = context
  if (checksOf(state(), candidate).length === 0) return NO_ROUND
  const paths = change.files.map(({ path }) => path)
  const byPath = new Map(change.files.map((each) => [each.path, each]))
  const plan = async (): Promise<FileChange[]> => {
    // Where the owner has since changed the same lines, it is judged on its own.
    const merges = await mergesFor(tree, paths, (path, now) => {
      const { before, after } = known(byPath, path, 'file')
      const version = mergeWhatFits(tree.content, after, { path, before, after: now })
      // What was too large to save could not be put there, or back.
      return tree.content.has(now) && tree.content.has(version) ? { version } : { conflicts: [] }
    })
    return merges.changes
  }
  return traffic.alone(signal, async () => {
    await sweeper.sweep()
    const peers = peersOf(state(), candidate)
    const round = await withPatchesAside(context, peers, async (entangled) => {
      const played = await swapped(context, paths, plan, () => fullRound(context, candidate, change))
      return among(played, idsOf(peers), idsOf(peers), entangled)
    })
    return { ...withDoubts(context, candidate, round), others: round.variants.map(({ run }) => run) }
  })
}
