// The plan with its evidence, and the grounds for each waiting decision.
import type { Decision, MilestoneSpec, PlanDecision } from '../../events.ts'
import { criticalPath } from '../../plan/graph.ts'
import {
  isCandidate,
  leftOutBy,
  isSettled,
  milestonesOf,
  pendingPlan,
  plannedChecks,
  type Gate,
  type Milestone,
  type State,
} from '../../state.ts'
import { roleLine } from '../../decisions/text.ts'
import { exactly } from '../../../base/text.ts'
import type { Grounds, Live, PlanNode, Proof, Proposal, Spec } from './types.ts'

const LISTED_FILES = 40
const LISTED_VERDICTS = 8

const shown = (command: string | undefined): string | undefined => command && exactly(command)

function specOf(spec: MilestoneSpec): Spec {
  const { id, deliverable, acceptance, blocked_by: after, candidate_of: candidateOf, route } = spec
  const [check, command] = [spec.check, spec.command].map(shown)
  return { id, deliverable, acceptance, after, candidateOf, route, check, command, files: spec.files.map(exactly) }
}

function proofOf(gate: Gate): Proof {
  const runs = gate.id !== null && gate.commandRun ? [gate.commandRun, ...gate.runs] : gate.runs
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

function nodeOf(milestone: Milestone): PlanNode {
  const isOut = isCandidate(milestone) && milestone.status === 'dropped'
  const changes = milestone.measured?.changes ?? []
  return {
    ...specOf(milestone.spec),
    ...proofOf(milestone),
    ...(isOut && { status: 'eliminated' }),
    winner: milestone.winner,
    attempts: milestone.attempts,
    tokens: milestone.tokens,
    paused: milestone.pausedBy !== undefined,
    leased: [...milestone.leases].slice(-LISTED_FILES),
    changed: changes.slice(0, LISTED_FILES).map(({ path }) => path),
    changedCount: changes.length,
    claim: milestone.summary,
  }
}

const UNSTARTED = { attempts: 0, tokens: 0, paused: false, leased: [], changed: [], changedCount: 0 }

/** The critical path is the longest chain that is left, or once nothing is, the longest of all. */
export function planOf(state: State): Live['plan'] {
  if (!state.approved) {
    const specs = pendingPlan(state)?.plan.milestones ?? []
    const proof = { status: 'proposed', runs: [], verdicts: [], failures: [] }
    return {
      nodes: specs.map((spec) => ({ ...specOf(spec), ...proof, ...UNSTARTED })),
      criticalPath: criticalPath(specs),
    }
  }
  const all = milestonesOf(state)
  const left = all.filter((milestone) => !isSettled(milestone))
  return {
    nodes: all.map(nodeOf),
    criticalPath: criticalPath((left.length > 0 ? left : all).map(({ spec }) => spec)),
    final: proofOf(state.final),
  }
}

function proposalOf(state: State, { revision, plan }: PlanDecision): Proposal {
  return {
    revision,
    milestones: plan.milestones.map(specOf),
    checks: plannedChecks(plan).map((each) => ({
      command: exactly(each),
      baseline: state.baseline?.get(each)?.outcome,
    })),
    check: shown(plan.check),
    budget: plan.budget,
    roles: (plan.roles ?? []).map(roleLine),
    boundary: plan.boundary.map(exactly),
    removed: leftOutBy(state, plan),
  }
}

export function groundsOf(state: State, decision: Decision): Grounds {
  const grounds = { id: decision.id, reason: 'reason' in decision ? decision.reason : undefined }
  switch (decision.kind) {
    case 'plan':
      return { ...grounds, reason: decision.vetting, proposal: proposalOf(state, decision) }
    case 'tests':
      return {
        ...grounds,
        findings: decision.findings.map(({ path, what, lines }) => ({ path: exactly(path), what, lines })),
        trespass: decision.findings.every(({ trespass }) => trespass),
      }
    case 'scope': {
      const need = { ...decision.need, subject: exactly(decision.need.subject) }
      return { ...grounds, need, claim: decision.why, option: 'once' }
    }
    case 'parked': {
      const waiver = state.milestones.get(decision.milestone)?.strikes.at(-1)?.waiver
      return { ...grounds, option: waiver === undefined ? undefined : 'waive' }
    }
    case 'sign-off':
    case 'final': {
      const last = proofOf(state.final).verdicts.at(-1)
      return { ...grounds, claim: last?.current ? last.reason : undefined }
    }
    case 'budget':
      return { ...grounds, limits: decision.budget }
    case 'quota':
      return { ...grounds, limits: { tokens: decision.tokens }, territory: decision.territory }
    default:
      return grounds
  }
}
