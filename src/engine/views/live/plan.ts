// The plan with its evidence, and a proposed plan as its decision shows it.
import { exactly } from '../../../base/text.ts'
import { hasOwnPause } from '../../campaign/pausing.ts'
import type { MilestoneSpec, PlanDecision } from '../../events.ts'
import { isChecked, plannedChecks } from '../../milestones/assurance.ts'
import { trackOf } from '../../milestones/track.ts'
import { criticalPath } from '../../plan/graph.ts'
import { leftOutBy } from '../../plan/propose.ts'
import type { Gate, State } from '../../state.ts'
import { roleLine } from '../plan-text.ts'
import { rosterOf, type RosterEntry } from '../roster.ts'
import type { Live, PlanNode, Proof, Proposal, Spec } from './types.ts'

const LISTED_FILES = 40
const LISTED_VERDICTS = 8

const shown = (command: string | undefined): string | undefined => command && exactly(command)

function specOf(spec: MilestoneSpec, checked: boolean): Spec {
  const { id, deliverable, acceptance, blocked_by: after, candidate_of: candidateOf, route } = spec
  const [check, command] = [spec.check, spec.command].map(shown)
  const files = spec.files.map(exactly)
  return { id, deliverable, acceptance, after, candidateOf, route, check, command, checked, files }
}

function proofOf(gate: Gate): Proof {
  const runs = gate.kind === 'milestone' && gate.commandRun ? [gate.commandRun, ...gate.runs] : gate.runs
  return {
    status: gate.status,
    runs: runs.map(({ command, outcome, exitCode, durationMs, evidence }) => ({
      command: exactly(command),
      outcome,
      exitCode,
      durationMs,
      evidence,
    })),
    verdicts: gate.verdicts
      .slice(-LISTED_VERDICTS)
      .map(({ role, result, reason, hash }) => ({ role, result, reason, current: hash === gate.measured?.hash })),
    failures: gate.failures.slice(-LISTED_VERDICTS).map(({ cause }) => cause),
  }
}

const UNSTARTED: Omit<PlanNode, keyof Spec> = {
  status: 'proposed',
  runs: [],
  verdicts: [],
  failures: [],
  attempts: 0,
  tokens: 0,
  paused: false,
  leased: [],
  changed: [],
  changedCount: 0,
}

function nodeOf({ spec, checked, milestone }: RosterEntry): PlanNode {
  if (!milestone) return { ...specOf(spec, checked), ...UNSTARTED }
  const isOut = !trackOf(milestone).delivers && milestone.status === 'dropped'
  const changes = milestone.measured?.changes ?? []
  return {
    ...specOf(spec, checked),
    ...proofOf(milestone),
    ...(isOut && { status: 'eliminated' }),
    winner: milestone.winner,
    attempts: milestone.attempts,
    tokens: milestone.tokens,
    paused: hasOwnPause(milestone),
    leased: [...milestone.leases].slice(-LISTED_FILES),
    changed: changes.slice(0, LISTED_FILES).map(({ path }) => path),
    changedCount: changes.length,
    claim: milestone.summary,
  }
}

/** The critical path is the longest chain that is left, or once nothing is, the longest of all. */
export function planOf(state: State): Live['plan'] {
  const roster = rosterOf(state)
  const left = roster.filter(({ open }) => open)
  return {
    nodes: roster.map(nodeOf),
    criticalPath: criticalPath((left.length > 0 ? left : roster).map(({ spec }) => spec)),
    final: state.approved && proofOf(state.final),
  }
}

export function proposalOf(state: State, { revision, plan }: PlanDecision): Proposal {
  return {
    revision,
    milestones: plan.milestones.map((spec) => specOf(spec, isChecked(spec, plan.milestones))),
    checks: plannedChecks(plan).map((each) => ({
      command: exactly(each),
      baseline: state.baseline?.get(each)?.outcome,
    })),
    check: shown(plan.check),
    budget: plan.budget,
    roles: (plan.roles ?? []).map(roleLine),
    boundary: plan.boundary.map(exactly),
    knownFailures: (plan.known_failures ?? []).map(exactly),
    changedTests: [...new Set(plan.milestones.flatMap(({ changes_tests = [] }) => changes_tests))].map(exactly),
    removed: leftOutBy(state, plan),
  }
}
