// What a campaign's events add up to. Only the fold gets a `Draft`; everything else gets the read-only types.
import type { Frozen } from '../base/frozen.ts'
import type {
  Budget,
  CheckFault,
  CheckRun,
  Decision,
  DriverIdentity,
  Entry,
  Event,
  EventOf,
  Failure,
  FileChange,
  GateId,
  Measurement,
  MilestoneSpec,
  Need,
  PatchedFile,
  Pitfall,
  Plan,
  Presets,
  Rank,
  Role,
  Suspect,
  Verdict,
  Version,
  Weakening,
} from './events.ts'
import type { PathSet } from './files/path-set.ts'

export type Status =
  | 'pending'
  | 'working'
  | 'checking'
  | 'review'
  | 'accepted'
  | 'parked'
  | 'dropped'
  | 'skipped'
  /** The campaign ended after it had begun. Its edits are where they were. */
  | 'stopped'

/** One verdict that a review needs, and the verifier that is to give it, once there is one. */
export interface Seat {
  readonly role: string
  readonly member?: string
}

/** What a milestone and the final gate share: checks, then independent verdicts. */
interface GateBase {
  status: Status
  /** Changes with every move, so that a result from an earlier step is recognised and dropped. */
  step: number
  /** Inconclusive tries since the last real progress. */
  repeats: number
  interruption?: string
  /** The files whose change voided the last of those tries. */
  disturbedBy?: readonly string[]
  /** Those that have yet to pass it. */
  seats: readonly Seat[]
  measured?: Measurement
  runs: readonly CheckRun[]
  /** Later rounds of checks, at whichever gate, have higher numbers. */
  round: number
  /** Its checks failed while others were at work, and run again once those are at rest. */
  isDeferred: boolean
  /** The peers that it then also waits to be rid of, as their patches could not be set aside. */
  entangled?: readonly string[]
  /** The changes to tests that its last checks found, and that the plan allows. */
  plannedChanges: readonly Weakening[]
  verdicts: Verdict[]
  failures: Failure[]
}

/** Where a milestone goes once its edits are on the shelf. */
export type Departure = { to: 'parked'; reason: string; replan?: boolean } | { to: 'replanned' } | { to: 'dropped' }

export interface MilestoneDraft extends GateBase {
  readonly kind: 'milestone'
  readonly id: string
  spec: MilestoneSpec
  /** Its declared files. */
  paths: PathSet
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
  /** What a file held when it was leased or, for a candidate, how its copy began where that is not as at approval. */
  origins: Map<string, Version>
  /** Set while its edits are on their way to the shelf; it keeps its leases until they are there. */
  leaving?: Departure
  shelved?: EventOf<'edits-shelved'>
  /** Shelved files that could not come back because they had changed meanwhile. */
  conflicts: readonly string[]
  isRepair: boolean
  pausedBy?: EventOf<'milestone-paused'>['by']
  /** Why its author could not go on, and under which revision of the plan. */
  escalation?: { reason: string; revision: number | undefined; isAnswered: boolean }
  /** Fresh tokens of its workers and their helpers. */
  tokens: number
  commandRun?: CheckRun
  /** The failures beside others that its author has been shown in this attempt. */
  looks: EventOf<'checks-disturbed'>[]
  /** So its work may also be in ignored files, such as a build or installed packages, which cannot be set aside. */
  hasRunCommands: boolean
  /** The same goes for these checks of others, which ran with its edits in the tree. */
  builtBy: Set<string>
  /** Whether its check fails without its code. */
  discriminates?: boolean
  /** The owner's choice for its next author. */
  model?: string
  /** How many citations were found to exist. */
  cited?: number
  rank?: Rank
  /** The candidate whose change it was given. */
  winner?: string
}

/** `working` means that a repair is due, and `parked` that the owner must decide. */
interface FinalGateDraft extends GateBase {
  readonly kind: 'final'
  /** How events name it. */
  readonly id: null
  repairsLeft: number
  /** The failure that no repair has answered yet. */
  unrepaired?: Failure
}

export type GateDraft = MilestoneDraft | FinalGateDraft

export type Assignment =
  | { readonly kind: 'author'; readonly milestone: string }
  | { readonly kind: 'verifier'; readonly milestone: GateId }
  | { readonly kind: 'adviser'; readonly milestone: null; readonly advice: number }

export type MemberDraft = Assignment & {
  readonly id: string
  readonly role: string
  /** `done` lets it finish its turn; `dismissed` has it stopped. */
  duty: 'on' | 'done' | 'dismissed'
  /** How often it has been started or revived. */
  shifts: number
  nudges: number
  /** The requests that the model has answered in this attempt, over all of its shifts. */
  steps: number
  revivable: boolean
}

interface AdviceDraft {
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

/** One unbroken run of a maker's edits to a file. */
export interface Step extends FileChange {
  /** Later steps, whoever made them, have higher numbers. */
  readonly order: number
}

/** Each file's steps, oldest first. */
export type PatchDraft = Map<string, Step[]>

export interface Breach extends FileChange {
  readonly holder: string | null
  readonly suspects: readonly Suspect[]
  /** One of the suspects was allowed to make the change. */
  readonly ambiguous: boolean
}

interface Letter {
  readonly from: string
  readonly to: string
  readonly text: string
  inbox: string
  receipt: 'queued' | 'delivered' | 'read'
}

/** What waits for a decision's answer: the whole of its gate, only that gate's author, or nothing that is running. */
export type Blocked = 'gate' | 'author' | 'nothing'

export type WaitingDecision = Decision & { readonly blocks: Blocked }

export interface Draft {
  readonly id: string
  /** The owner's own words. */
  readonly request: string
  readonly foldCase: boolean
  readonly saved: string
  readonly relayed?: boolean
  readonly projectRoles?: string
  readonly followsLimit?: boolean
  /** What the owner has said since, oldest first. */
  ownerWords: string[]
  /** For plans that name none. */
  presets: Presets
  roles: Map<string, Role>
  advice: Map<number, AdviceDraft>
  /** How often a plan has been sent back since the owner was last shown one. */
  sendBacks: number
  blackboard: Map<string, Entry>
  pitfalls: Map<string, Pitfall>
  objective: string
  lead: string
  driver?: DriverIdentity
  /** The driver before this one, if it never let go, and the members that it had running. */
  killedHost?: { pid: number; sessions: string[] }
  pause?: Pick<EventOf<'campaign-paused'>, 'by' | 'reason' | 'looping'>
  /** How often in a row the provider has turned members away, and whether dispatch is waiting that out. */
  backoff: { count: number; waiting: boolean }
  /** Each time that the fallback model took over. Lifting a pause gives the first model another try. */
  takeovers: EventOf<'fallback-started'>[]
  isOnFallback: boolean
  /** How many agents have been stopped in a loop, by post. */
  loops: Map<string, number>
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
    boundary: PathSet
    shared: PathSet
    territories: Map<string, PathSet>
  }
  rejection?: { revision: number; why?: string }
  budget: Budget
  milestones: Map<string, MilestoneDraft>
  /** Every milestone's declared files, with its id as holder. */
  declared: PathSet
  /** File key to milestone id, for leases beyond the plan. */
  leases: Map<string, string>
  /** False only in a stored campaign that was begun without them, until it is resumed. */
  tracksPatches: boolean
  /** The changes that are in the workspace, by who made them. */
  patches: { milestones: Map<string, PatchDraft>; lead: PatchDraft; outside: PatchDraft; unclear: PatchDraft }
  editCount: number
  /** What each file was last seen to hold, for those that have changed since the approval. */
  versions: Map<string, Version>
  /** Patches that are on their way into or out of the workspace, by milestone. */
  moves: Map<string, EventOf<'move-begun'>>
  /** What files hold for a run in place of their own content, by the swap's number, oldest first. */
  swaps: Map<number, readonly FileChange[]>
  swapCount: number
  /** The last shelving of each milestone that was given up or removed while its patch was still in the workspace. */
  tidied: Map<string, EventOf<'edits-shelved'>>
  /** What verifiers and advisers changed. */
  putBack: EventOf<'changes-put-back'>[]
  /** The owner's answers about accepted work that was taken out, by milestone and file. */
  missingWork: Map<string, PatchedFile & { ruling: 'allowed' | 'put-back' }>
  /** The versions that a write under a grant replaced. */
  replacedByGrants: Set<Version>
  /** The size of the saved content, once that is large. */
  savedBytes?: number
  /** What each accepted milestone left in its files. */
  checkpoints: Map<string, Version>
  /** Each check's run on the untouched tree, by command. */
  baseline?: Map<string, CheckRun>
  /** Each check's run in the latest acceptance, by command. */
  acceptedRuns: Map<string, CheckRun>
  roundCount: number
  /** Checks whose last run showed a fault of the plan, by command. */
  faultyChecks: Map<string, CheckFault>
  /** The tests that failed in a run, by its content and command. */
  failedOn: Map<string, readonly string[]>
  /** Checks that failed and then passed on the same content, with those tests. */
  flaky: Map<string, readonly string[]>
  /** Red checks, and other failures, that the owner lets pass. */
  waived: Set<string>
  /** The latest allowed run of each waived check, so that a failure once mended cannot come back. */
  waivedRuns: Map<string, CheckRun>
  /** The owner's answers about weakened tests, by finding. */
  testRulings: Map<string, Weakening & { approved: boolean }>
  /** Counts what may have changed a check's outcome without changing the tree: authors' calls, and the owner's answers. */
  activityCount: number
  /** Deliverables that a new plan took out unfinished, by milestone id. */
  removed: Map<string, string>
  /** Those of them that the owner had dropped. */
  removedAfterDrop: Set<string>
  /** The owner's grants that are still good, by decision id. One with no milestone is the lead's. */
  grants: Map<number, { milestone: string | null; need: Need; once: boolean }>
  /** Unexplained changes that nobody has restored, by file key. */
  breaches: Map<string, Breach>
  notices: Map<string, string[]>
  /** How many urgent notices the lead has been sent, and how many of those have reached it. */
  alerts: { posted: number; delivered: number }
  /** Keys of files written with a file tool. */
  written: Set<string>
  leadWrites: Set<string>
  /** The kinds of file that checks leave behind, which therefore cannot make a verdict stale. */
  byproducts: Set<string>
  final: FinalGateDraft
  members: Map<string, MemberDraft>
  /** Helper id to the lead or member that it works for. */
  helpers: Map<string, string>
  runningMembers: Set<MemberDraft>
  runningHelpers: Set<string>
  decisions: Map<number, WaitingDecision>
  decisionCount: number
  steps: number
  /** The moves in its history that the table of transitions does not allow. */
  illegalMoves: string[]
  tokens: { fresh: number; cached: number }
  /** What the requests with a price came to, and their fresh tokens. Absent until there is one. */
  cost?: { currency: string; amount: number; byVerifiers: number; pricedTokens: number }
  refusals: number
  overruled: number
  /** Something has happened that the lead has not been told. */
  unreported: boolean
  ended?: EventOf<'campaign-ended'>
}

export interface State extends Frozen<Draft> {}
export interface Milestone extends Frozen<MilestoneDraft> {}
export interface FinalGate extends Frozen<FinalGateDraft> {}
export type Patch = Frozen<PatchDraft>
export type Gate = Milestone | FinalGate
export type Member = Frozen<MemberDraft>
export type Advice = Frozen<AdviceDraft>

/** How each event changes the state. */
export type Handlers = {
  [Type in Exclude<Event['type'], 'campaign-opened'>]: (draft: Draft, event: EventOf<Type>) => void
}

// The lookups give a draft's parts to the fold, and read-only ones to everyone else.

export function known<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key, what: string): Value {
  const value = map.get(key)
  if (value === undefined) throw new Error(`unknown ${what} ${String(key)}`)
  return value
}

interface Roster<Each> {
  readonly milestones: ReadonlyMap<string, Each>
}

export const milestonesOf = <Each>({ milestones }: Roster<Each>): Each[] => [...milestones.values()]

export const milestoneOf = <Each>({ milestones }: Roster<Each>, id: string): Each => known(milestones, id, 'milestone')

/** For an id that may be absent, or may name a milestone that a later plan has removed. */
export function findMilestone<Each>({ milestones }: Roster<Each>, id: GateId | undefined): Each | undefined {
  return typeof id === 'string' ? milestones.get(id) : undefined
}

export function gateOf<Each, Final>(state: Roster<Each> & { readonly final: Final }, id: GateId): Each | Final {
  return id === null ? state.final : milestoneOf(state, id)
}

export function memberOf<Each>({ members }: { readonly members: ReadonlyMap<string, Each> }, id: string): Each {
  return known(members, id, 'member')
}

/** The lead or member that an agent is, or helps. */
export const principalOf = ({ helpers }: State, agent: string): string => helpers.get(agent) ?? agent

/** Whether a member works on this gate. An adviser has no milestone, and is not the final gate's either. */
export const serves = ({ milestone, kind }: Member, id: GateId): boolean => milestone === id && kind !== 'adviser'
