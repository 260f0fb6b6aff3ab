// What the live route answers with. These types are all that the panel knows of the engine.
import type { RoleKind } from '../../events.ts'
import type { Summary } from '../summary-type.ts'

export type { RoleKind }

export type Activity =
  'working' | 'checking' | 'reviewing' | 'waiting' | 'blocked' | 'recovering' | 'paused' | 'done' | 'stopped'

/** As in the report: measured from files and commands, observed in the host, or said by an agent. */
export type Basis = 'measured' | 'observed' | 'claim'

export type Topic = 'decisions' | 'work' | 'proof' | 'files' | 'refusals' | 'messages' | 'tools'

export interface Entry {
  /** The journal line that it is on, and its place among that line's entries. */
  seq: number
  index: number
  at: number
  /** The event's type, or a finer name such as `check-failed`. */
  what: string
  basis: Basis
  topic: Topic
  tone?: 'good' | 'bad' | 'warn'
  milestone?: string
  role?: string
  /** A refusal's code, a verdict's word or an exit code. */
  code?: string
  /** A path or a command. */
  subject?: string
  text?: string
}

export interface LiveMember {
  /** Its session, and the session that started it. */
  id: string
  parent: string
  role: string
  kind: RoleKind
  /** What its role is for, in English. */
  duty: string
  milestone: string | null
  activity: Activity
  /** With those of its helpers. */
  tokens: { fresh: number; cached: number }
  helpers: number
  lastAction?: Entry
}

/** Something between two robots that still bears on the work. */
export interface Signal {
  kind: 'refusal' | 'request' | 'handover' | 'rework'
  role: string
  milestone: string | null
  member?: string
  /** The milestone that holds, or held, the file. */
  other?: string
  code?: string
  subject?: string
}

export interface Spec {
  id: string
  deliverable: string
  files: string[]
  after: readonly string[]
  /** An exit code decides it, and not verifiers alone. */
  checked: boolean
  acceptance?: string
  check?: string
  /** The milestone that it competes for. */
  candidateOf?: string
  /** A candidate's approach. */
  route?: string
  /** Run in place of a worker. */
  command?: string
}

export interface Proof {
  status: string
  runs: { command: string; outcome: string; exitCode: number | null; durationMs: number; evidence: string }[]
  /** `current` ones were given on the content as it is now. */
  verdicts: { role: string; result: string; reason?: string; current: boolean }[]
  failures: string[]
}

export interface PlanNode extends Spec, Proof {
  attempts: number
  tokens: number
  paused: boolean
  leased: string[]
  changed: string[]
  changedCount: number
  claim?: string
  /** The candidate that won it. */
  winner?: string
}

export interface Limits {
  spawns: number
  parallel: number
  tokens?: number
  cost?: number
}

export interface Proposal {
  revision: number
  milestones: Spec[]
  /** The final one. */
  check?: string
  /** Each distinct check, with its outcome on the untouched tree once that is known. */
  checks: { command: string; baseline?: string }[]
  budget: Limits
  boundary: string[]
  knownFailures: string[]
  /** The files whose tests the milestones may change. */
  changedTests: string[]
  removed: string[]
  /** The project's own roles that a yes lets run, with their rights. */
  roles: string[]
}

export interface Bilingual {
  en: string
  zh: string
}

/** A decision's card. The panel shows whichever fields are there, and knows no kind by name. */
export interface Grounds {
  id: number
  title: Bilingual
  /** What a yes and a no do. */
  effect?: Bilingual
  /** Its gate has checks or verdicts to look at. */
  hasEvidence?: boolean
  proposal?: Proposal
  findings?: { path: string; what: string; lines: readonly string[] }[]
  /** The findings are all files that the milestone may not write, and none is about a test. */
  trespass?: boolean
  need?: { domain: string; subject: string }
  /** The engine's reason, and an agent's. */
  reason?: string
  claim?: string
  limits?: Partial<Limits>
  /** The limit is this territory's, not the milestone's own. */
  territory?: string
  /** A word that may follow the approval. */
  option?: 'once' | 'waive'
}

export interface Span {
  milestone: string | null
  /** A role, or null for the engine's own checks. */
  role: string | null
  member?: string
  from: number
  /** Absent while it runs. */
  to?: number
  failed?: boolean
}

export interface Archived {
  name: string
  objective: string
  phase: string
}

export interface Live extends Summary {
  campaign: { id: string; ended: boolean; reason?: string; archived?: string } | null
  /** Why the records cannot be used, with the repair. */
  damage?: string
  /** Why nothing is moving, if so. */
  halt?: { by: string; reason?: string }
  /** The warnings that `halt` does not cover. */
  cautions: string[]
  progress: { accepted: number; total: number }
  running: { used: number; limit: number }
  /** The engine is running a check, or the baseline. */
  checking: boolean

  grounds: Grounds[]
  members: LiveMember[]
  signals: Signal[]
  plan: { nodes: PlanNode[]; criticalPath: string[]; final?: Proof }
  timeline: { from: number; to: number; spans: Span[]; omitted: number }
  /** Entries after `since`. A cursor is good only while `epoch` stays the same. */
  events: Entry[]
  cursor: number
  epoch: string
  eventCount: number
  history: Archived[]
  now: number
}
