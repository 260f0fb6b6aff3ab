import type {
  Budget,
  CheckRun,
  Decision,
  DriverIdentity,
  EventOf,
  Failure,
  FileChange,
  Measurement,
  MilestoneSpec,
  Entry,
  Pitfall,
  Presets,
  Role,
  RoleKind,
  Standing,
  Weakening,
  Need,
  Plan,
  Suspect,
  Verdict,
  Version,
} from './events.ts'
import type { Scope } from './files/path-set.ts'

export const PHASES = ['scoping', 'charter', 'approved', 'executing', 'verifying', 'complete'] as const
export type Phase = (typeof PHASES)[number] | 'partial' | 'aborted'

export type Status = 'pending' | 'working' | 'checking' | 'review' | 'accepted' | 'parked' | 'dropped' | 'skipped'

/** What a milestone and the final audit share: checks, then an independent verdict. */
interface GateState {
  status: Status
  /** Changes with every move, so that a result from an earlier step is recognised and dropped. */
  step: number
  /** Inconclusive tries since the last real progress. */
  repeats: number
  interruption?: string
  /** The verifiers who have yet to pass it, next one first. */
  panel: string[]
  verifier?: string
  measured?: Measurement
  runs: CheckRun[]
  verdicts: Verdict[]
  failures: Failure[]
}

export interface Milestone extends GateState {
  readonly id: string
  spec: MilestoneSpec
  scope: Scope
  attempts: number
  /** The step at which the latest attempt began: unique in the campaign, unlike its number. */
  attemptStep: number
  /** Failures since the owner last granted attempts. */
  strikes: Failure[]
  worker?: string
  summary?: string
  /** Keys of the files leased beyond the plan. */
  leases: Set<string>
  /** Keys of declared files that it has given up. */
  released: Set<string>
  /** Other milestones' files that it is queued for: key to path. */
  requests: Map<string, string>
  /** Keys of the shared files that it has edited, and whether no other milestone has since. */
  sharedEdits: Map<string, boolean>
  /** The lead is its author. */
  takenOver: boolean
  prepared: boolean
  /** What files held before this milestone began, where that differs from the accepted tree. */
  origins: Map<string, Version>
  /** Set while its edits are on their way to the shelf; it keeps its leases until they are there. */
  leaving?: { to: 'parked'; reason: string; replan?: boolean } | { to: 'replanned' | 'dropped' }
  shelved?: EventOf<'edits-shelved'>
  /** Shelved files that could not come back because they had changed meanwhile. */
  conflicts: string[]
  isRepair: boolean
  pausedBy?: 'owner' | 'lead'
  /** Fresh tokens of its workers and their helpers. */
  tokens: number
  commandRun?: CheckRun
  /** Shared files that held others' edits too when it was accepted, and so are not in its checkpoint. */
  entangled?: string[]
  /** For one reopened with its edits in place: what its files held before it first began. */
  firstOrigins?: Map<string, Version>
  /** The owner's choice for its next author. */
  model?: string
  /** How many citations were found to exist. */
  cited?: number
  standing?: Standing
  /** The candidate whose change it was given. */
  winner?: string
}

/** `working` means that a repair is due, and `parked` that the owner must decide. */
export interface FinalGate extends GateState {
  readonly id: null
  repairsLeft: number
  /** The failure that no repair has answered yet. */
  unrepaired?: Failure
}

export type Gate = Milestone | FinalGate

export interface Member {
  readonly id: string
  readonly role: string
  readonly kind: RoleKind
  /** Null for an adviser too. */
  readonly milestone: string | null
  readonly advice?: number
  /** `done` lets it finish its turn; `dismissed` has it stopped. */
  duty: 'on' | 'done' | 'dismissed'
  /** How often it has been started or revived. */
  shifts: number
  nudges: number
  revivable: boolean
}

export interface Advice {
  readonly id: number
  readonly role: string
  readonly task: string
  /** The plan that it vets. */
  readonly plan?: Plan
  member?: string
  tries: number
  /** The blackboard keys that it has posted along the way. */
  posts: string[]
  outcome?: EventOf<'advice-concluded'>['outcome']
  reason?: string
}

export interface Breach extends FileChange {
  holder: string | null
  suspects: Suspect[]
  /** One of the suspects was allowed to make the change. */
  ambiguous: boolean
}

export interface Letter extends EventOf<'message-sent'> {
  receipt: 'queued' | 'delivered' | 'read'
}

export interface State {
  readonly id: string
  /** The owner's own words. */
  readonly request: string
  readonly foldCase: boolean
  readonly saved: string
  readonly relayed?: boolean
  readonly projectRoles?: string
  /** What the owner has said since, oldest first. */
  ownerWords: string[]
  /** For plans that name none. */
  presets: Presets
  roles: Map<string, Role>
  advice: Map<number, Advice>
  /** How often a plan has been sent back since the owner was last shown one. */
  sendBacks: number
  blackboard: Map<string, Entry>
  pitfalls: Map<string, Pitfall>
  objective: string
  lead: string
  driver?: DriverIdentity
  /** Why it is paused. */
  paused?: string
  pausedBy?: EventOf<'campaign-paused'>['by']
  /** How often in a row the provider has turned members away, and whether dispatch is waiting that out. */
  backoff: { count: number; waiting: boolean }
  verifierTokens: number
  /** The warning line that the lead has been told of. */
  warned?: number
  mail: Letter[]
  /** Delivered letters, by the agent whose next reply shows that it has read them. */
  unread: Map<string, Letter[]>
  /** The newest revision proposed, approved or not. */
  revisions: number
  approved?: {
    revision: number
    plan: Plan
    automatic: boolean
    boundary: Scope
    shared: Scope
    territories: Map<string, Scope>
  }
  rejection?: { revision: number; why?: string }
  budget: Budget
  milestones: Map<string, Milestone>
  /** Every milestone's declared files, with its id as holder. */
  declared: Scope
  /** File key to milestone id, for leases beyond the plan. */
  leases: Map<string, string>
  /** Accepted changes, laid over the snapshot taken at approval. */
  checkpoints: Map<string, Version>
  /** Each check's run on the untouched tree, by command. */
  baseline?: Map<string, CheckRun>
  /** Red checks, and other failures, that the owner lets pass. */
  waived: Set<string>
  /** The latest allowed run of each waived check, so that a failure once mended cannot come back. */
  waivedRuns: Map<string, CheckRun>
  /** The owner's answers about weakened tests, by finding. */
  testRulings: Map<string, Weakening & { approved: boolean }>
  /** Counts what may have changed a check's outcome without changing the tree: authors' calls, and the owner's answers. */
  stirrings: number
  /** Deliverables that a new plan took out unfinished, by milestone id. */
  removed: Map<string, string>
  /** The owner's grants that are still good, by decision id. A null holder is the lead. */
  grants: Map<number, { holder: string | null; need: Need; once: boolean }>
  /** Unexplained changes that nobody has restored, by file key. */
  breaches: Map<string, Breach>
  notices: Map<string, string[]>
  /** Keys of files written with a file tool. */
  written: Set<string>
  leadWrites: Set<string>
  /** The kinds of file that checks leave behind, which therefore cannot make a verdict stale. */
  byproducts: Set<string>
  final: FinalGate
  members: Map<string, Member>
  /** Helper id to the lead or member that it works for. */
  helpers: Map<string, string>
  runningMembers: Set<Member>
  runningHelpers: Set<string>
  decisions: Map<number, Decision>
  decisionCount: number
  steps: number
  tokens: { fresh: number; cached: number }
  refusals: number
  overruled: number
  /** Something has happened that the lead has not been told. */
  unreported: boolean
  ended?: EventOf<'campaign-ended'>
}

export function phaseOf(state: State): Phase {
  if (state.ended) return state.ended.ending
  if (!state.approved) return state.revisions === 0 ? 'scoping' : 'charter'
  if (state.final.status !== 'pending') return 'verifying'
  for (const { kind } of state.members.values()) if (kind !== 'adviser') return 'executing'
  return 'approved'
}

export function isActive(milestone: Milestone): boolean {
  return milestone.status === 'working' || milestone.status === 'checking' || milestone.status === 'review'
}

export function isAbandoned(milestone: Milestone): boolean {
  return milestone.status === 'dropped' || milestone.status === 'skipped'
}

export function isSettled(milestone: Milestone): boolean {
  return milestone.status === 'accepted' || isAbandoned(milestone)
}

/** Whether its worker has asked for a file or a right and has no answer yet. */
export function isWaiting(state: State, milestone: Milestone): boolean {
  const asked = [...state.decisions.values()].some((each) => each.kind === 'scope' && each.milestone === milestone.id)
  return milestone.status === 'working' && (milestone.requests.size > 0 || asked)
}

/** Whether a gate's next move is the owner's. */
export function isHeld(state: State, gate: Gate): boolean {
  return [...state.decisions.values()].some((decision) => holds(decision, gate))
}

export function holds(decision: Decision, gate: Gate): boolean {
  return (
    (decision.kind === 'tests' ||
      decision.kind === 'verdict' ||
      decision.kind === 'sign-off' ||
      decision.kind === 'quota') &&
    decision.milestone === gate.id
  )
}

export function isAuditedByCritic(state: State): boolean {
  return (
    state.approved?.plan.mode === 'quick' &&
    state.milestones.size === 1 &&
    milestonesOf(state)[0]?.spec.command === undefined
  )
}

/** Every milestone that waits for this one, directly or through others. */
export function dependentsOf(state: State, id: string): Milestone[] {
  const found = new Set([milestoneOf(state, id)])
  for (const upstream of found) {
    for (const each of state.milestones.values()) if (each.spec.blocked_by.includes(upstream.id)) found.add(each)
  }
  return [...found].slice(1)
}

export function milestonesOf(state: State): Milestone[] {
  return [...state.milestones.values()]
}

export const isCandidate = ({ spec }: Milestone): boolean => spec.candidate_of !== undefined

/** The ids of the unfinished milestones that a new plan would remove. */
export function leftOutBy(state: State, plan: Plan): string[] {
  const kept = new Set(plan.milestones.map(({ id }) => id))
  return milestonesOf(state).flatMap(({ id, status }) => (status === 'accepted' || kept.has(id) ? [] : id))
}

/** The milestones that count as progress, which candidates do not. */
export function deliveriesOf(state: State): Milestone[] {
  return milestonesOf(state).filter((milestone) => !isCandidate(milestone))
}

export function candidatesOf(state: State, { id, spec }: Milestone): Milestone[] {
  return spec.blocked_by
    .flatMap((name) => state.milestones.get(name) ?? [])
    .filter((each) => each.spec.candidate_of === id)
}

/** Whether a member works on this gate. An adviser has no milestone, and is not the final gate's either. */
export const serves = ({ milestone, kind }: Member, id: string | null): boolean =>
  milestone === id && kind !== 'adviser'

export function pendingPlan(state: State): Extract<Decision, { kind: 'plan' }> | undefined {
  return [...state.decisions.values()].find((decision) => decision.kind === 'plan')
}

export function known<Key, Value>(map: Map<Key, Value>, key: Key, what: string): Value {
  const value = map.get(key)
  if (value === undefined) throw new Error(`unknown ${what} ${String(key)}`)
  return value
}

export const milestoneOf = (state: State, id: string): Milestone => known(state.milestones, id, 'milestone')
export const memberOf = (state: State, id: string): Member => known(state.members, id, 'member')
export const decisionOf = (state: State, id: number): Decision => known(state.decisions, id, 'decision')
export const gateOf = (state: State, id: string | null): Gate => (id === null ? state.final : milestoneOf(state, id))

/** The distinct commands that must exit 0 before this gate goes to review. */
export function checksOf(state: State, gate: Gate): string[] {
  const checkOf = ({ spec, winner = '' }: Milestone): string | undefined =>
    spec.check ?? state.milestones.get(winner)?.spec.check
  if (gate.id !== null) return [checkOf(gate) ?? []].flat()
  const accepted = deliveriesOf(state).filter((milestone) => milestone.status === 'accepted')
  const commands = [...accepted.map(checkOf), state.approved?.plan.check]
  return [...new Set(commands.filter((command) => command !== undefined))]
}

export function plannedChecks(plan: Plan | undefined): string[] {
  return [...new Set([...(plan?.milestones ?? []), plan].flatMap((each) => each?.check ?? []))]
}

/** Whether a milestone's dependencies let it start, may yet, or never will. A parked one has finished, for now. */
export function readinessOf(state: State, { id, blocked_by, when }: MilestoneSpec): 'ready' | 'waiting' | 'never' {
  const all = blocked_by.map((name) => state.milestones.get(name))
  const prepares = (each?: Milestone): boolean => (each?.spec.candidate_of ?? each?.spec.derives) === id
  const readiness = readinessAfter(
    all.filter((each) => !prepares(each)),
    when,
  )
  // Its own candidates need only be over, while its derivation must be there.
  const own = all.flatMap((each) => (each && prepares(each) ? each : []))
  if (own.some((each) => each.spec.derives !== undefined && isAbandoned(each))) return 'never'
  return readiness === 'ready' && !own.every(isSettled) ? 'waiting' : readiness
}

function readinessAfter(
  dependencies: (Milestone | undefined)[],
  when: MilestoneSpec['when'],
): 'ready' | 'waiting' | 'never' {
  const succeeded = (each?: Milestone): boolean => each?.status === 'accepted'
  const givenUp = (each?: Milestone): boolean => each !== undefined && isAbandoned(each)
  if (when === 'all-finished')
    return dependencies.every((each) => succeeded(each) || givenUp(each) || each?.status === 'parked')
      ? 'ready'
      : 'waiting'
  const [needed, lost] =
    when === 'any-succeeded' && dependencies.length > 0 ? (['some', 'every'] as const) : (['every', 'some'] as const)
  return dependencies[needed](succeeded) ? 'ready' : dependencies[lost](givenUp) ? 'never' : 'waiting'
}

/** An accepted milestone's edits, from what it found to what it left. */
export function checkpointOf({ origins, measured }: Milestone): FileChange[] {
  return (measured?.changes ?? [])
    .map((change) => ({
      ...change,
      before: origins.has(change.path) ? (origins.get(change.path) ?? null) : change.before,
    }))
    .filter(({ before, after }) => before !== after)
}
