// Everything that can be recorded. These shapes and names are the stored format: add to them, and change none.
import { z } from 'zod'
import type { Frozen } from '../base/frozen.ts'
import { checkFault, checkRun } from './stored/check-run.ts'
import { count, text, texts } from './stored/scalars.ts'

const role = text
/** A milestone's id, or null for the campaign's final run and audit. */
const gate = text.nullable()
/** `<mode>:<hash>` of a file's content, or null where there is no file. */
const version = text.nullable()

export const condition = z.enum(['all-succeeded', 'any-succeeded', 'all-finished'])
export const failurePolicy = z.enum(['continue', 'stop'])
const milestoneSpec = z.object({
  id: text,
  deliverable: text,
  files: texts,
  acceptance: text.optional(),
  check: text.optional(),
  /** Its check cannot fail, and so counts as none. */
  vacuous: z.boolean().optional(),
  /** Files whose tests it is meant to change. */
  changes_tests: texts.optional(),
  blocked_by: texts,
  when: condition.optional(),
  /** Run in place of a worker. */
  command: text.optional(),
  owner_role: role.optional(),
  verified_by: texts.optional(),
  territory: text.optional(),
  routes: texts.optional(),
  /** The milestone that it competes for, and the approach that it was given. */
  candidate_of: text.optional(),
  route: text.optional(),
  /** The milestone whose results it works out independently. */
  derives: text.optional(),
})
const budget = z.object({
  spawns: count,
  /** Nobody chose `spawns`, so it grows with the plan. */
  grows: z.boolean().optional(),
  parallel: count,
  tokens: count.optional(),
  /** Nobody chose `tokens`, so it grows with the plan. */
  tokensGrow: z.boolean().optional(),
  /** In the currency of the operator's prices. */
  cost: count.optional(),
  warn: count.optional(),
  reserve: count.optional(),
  /** `milestone` may name a territory. */
  quotas: z.array(z.object({ milestone: text, tokens: count })).optional(),
})
const rules = z.object({ allow: texts.optional(), deny: texts.optional() }).optional()
export const right = z.enum(['read', 'run', 'write', 'web', 'spawn'])
/** The most that a project's own role may have. */
const roleCeiling = z.object({ rights: z.array(right), steps: count, models: texts }).partial()
const permissions = z.object({
  roles: roleCeiling.optional(),
  files: z.object({ deny_read: texts.optional(), deny_write: texts.optional() }).optional(),
  commands: rules,
  network: rules,
  env: rules,
})
const need = z.object({ domain: z.enum(['read', 'write', 'command', 'host', 'variable']), subject: text })
export const suspect = z.object({
  agent: text,
  /** A member's role, or lead, bystander or check. */
  role,
  milestone: gate,
  tool: text,
})
export const mode = z.enum(['standard', 'quick', 'strict'])
export const tier = z.enum(['L1', 'L2', 'L3'])
export const integrity = z.enum(['development', 'demo', 'benchmark'])
export const pattern = z.enum([
  'distributed-coding',
  'iterative-coding',
  'document-review',
  'math-proof',
  'self-verification',
  'research',
  'tournament',
])
const presets = z.object({ mode, tier, integrity, pattern }).partial()
export const roleKind = z.enum(['adviser', 'author', 'verifier'])
export const verdictEffect = z.enum(['pass', 'rework', 'replan', 'ask'])
const roleRules = z.object({
  name: text,
  kind: roleKind,
  description: text,
  rights: z.array(right),
  /** Narrows an author's files: patterns, or `tests`. */
  writes: texts.optional(),
  verdicts: z.array(z.object({ word: text, effect: verdictEffect })),
  steps: count,
  model: text.optional(),
  /** A project's own prompt is stored, so that the one approved is the one that runs. */
  project: z.object({ file: text, prompt: text.optional() }).optional(),
})
const territory = z.object({ name: text, boundary: texts, verified_by: texts.optional(), parallel: count.optional() })
/** `neutral` notes come from neither an author nor a verifier. */
const signed = { author: text, neutral: z.boolean() }
const entry = z.object({ key: text, value: text, category: text, milestone: gate, ...signed })
const pitfall = z.object({
  round: count,
  candidate: text,
  milestone: text.optional(),
  verdict: text,
  reason: text,
  highlights: text.optional(),
  evidence: text.optional(),
  ...signed,
})
/** What candidates are ranked by. */
const rank = z.object({ weakened: count, score: count.optional(), lines: count })
const plan = z.object({
  ...presets.shape,
  mode,
  objective: text.optional(),
  vet: z.boolean().optional(),
  verified_by: texts.optional(),
  rounds: count.optional(),
  territories: z.array(territory).optional(),
  /** The project's own roles, as they were when the plan was made. */
  roles: z.array(roleRules).optional(),
  /** The project's role and template files that did not load. */
  mistakes: texts.optional(),
  sign_off: z.boolean(),
  on_failure: failurePolicy.optional(),
  /** Seconds. */
  check_timeout: count,
  milestones: z.array(milestoneSpec),
  check: text.optional(),
  /** The ends of the names of tests that are red already, and out of scope. */
  known_failures: texts.optional(),
  boundary: texts,
  shared: texts,
  budget,
  permissions: permissions.optional(),
})
export const fileChange = z.object({ path: text, before: version, after: version })
const measurement = z.object({
  hash: text,
  /** The gate's own patch. */
  changes: z.array(fileChange),
  /** The other files under its judgement that are not as at approval, and those of its own that others have rewritten. */
  beside: z.array(fileChange).optional(),
})
/** Whose a change is. An `outside` one is the owner's, as no agent's call can have made it. */
const maker = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('milestone'), milestone: text }),
  z.object({ kind: z.enum(['lead', 'outside', 'unclear']) }),
])
/** A file that a patch could not be merged into or out of, with the first and last line of each clash, if it has lines. */
const conflict = z.object({ path: text, lines: z.array(z.tuple([count, count])) })
const patchedFile = z.object({ milestone: text, path: text })
const weakening = z.object({
  key: text,
  path: text,
  what: text,
  lines: texts,
  trespass: z.boolean().optional(),
  planned: z.boolean().optional(),
})
const failure = z.object({
  cause: text,
  detail: text,
  signature: text,
  command: text.optional(),
  /** What the owner could waive to let this pass. */
  waiver: text.optional(),
  /** The owner has asked for it to be mended. */
  ordered: z.boolean().optional(),
})
const verdict = z.object({ member: text, role, result: text, reason: text.optional(), hash: text })
const driver = z.object({
  id: text,
  pid: count,
  /** Tells its process from a later one with the same id. */
  started: text.optional(),
  machine: text,
  approval: z.enum(['owner', 'auto']),
  /** That of its prices, if it has any. */
  currency: text.optional(),
})
const decision = z.discriminatedUnion('kind', [
  z.object({ id: count, kind: z.literal('plan'), revision: count, plan, vetting: text.optional() }),
  z.object({ id: count, kind: z.literal('parked'), milestone: text, reason: text, replan: z.boolean().optional() }),
  z.object({ id: count, kind: z.literal('tests'), milestone: gate, findings: z.array(weakening) }),
  z.object({ id: count, kind: z.literal('verdict'), milestone: gate, reason: text, member: text.optional() }),
  z.object({ id: count, kind: z.literal('check'), milestone: gate, command: text, fault: checkFault, failure }),
  z.object({ id: count, kind: z.literal('missing'), milestone: z.null(), files: z.array(patchedFile) }),
  z.object({ id: count, kind: z.literal('sign-off'), milestone: z.null() }),
  z.object({ id: count, kind: z.literal('scope'), milestone: gate, need, why: text.optional() }),
  z.object({ id: count, kind: z.literal('budget'), budget }),
  z.object({ id: count, kind: z.literal('quota'), milestone: text, tokens: count, territory: text.optional() }),
  z.object({ id: count, kind: z.literal('final'), reason: text, dropped: texts.optional() }),
])
const route = z.object({ provider: text, model: text })
const answerChannel = z.enum(['command', 'dialog', 'auto'])
const adviceOutcome = z.enum(['given', 'sent-back', 'failed'])
const ending = z.enum(['complete', 'partial', 'aborted'])

function event<const Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  fields: Fields,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Fields> {
  return z.object({ type: z.literal(type), ...fields })
}

export const eventSchema = z.discriminatedUnion('type', [
  event('campaign-opened', {
    campaign: text,
    lead: text,
    objective: text,
    request: text,
    foldCase: z.boolean(),
    /** The hash of the project's own roles, if it has any. */
    projectRoles: text.optional(),
    /** The request is the lead's wording, as the owner did not use /teamwork. */
    relayed: z.boolean().optional(),
    /** The one before it was aborted at a limit, so only the owner can give this one a budget. */
    followsLimit: z.boolean().optional(),
    /** Where file content is saved. */
    saved: text,
    /** Every change is recorded with its maker. A campaign without this gets a `patches-begun` when it is resumed. */
    patches: z.boolean().optional(),
  }),
  event('patches-begun', {}),
  event('files-changed', { by: maker, changes: z.array(fileChange) }),
  event('file-disowned', patchedFile.shape),
  event('changes-put-back', { suspect, changes: z.array(fileChange), folder: text, stuck: texts }),
  event('move-begun', {
    purpose: z.enum(['shelve', 'undo', 'return', 'apply', 'reinstate']),
    milestone: text,
    /** From what each file holds to what it is to hold. */
    changes: z.array(fileChange),
    conflicts: z.array(conflict),
    /** Where what is taken out has been copied to. */
    folder: text.optional(),
  }),
  event('move-ended', { milestone: text, stuck: texts }),
  /** Files are made to hold other content for a run. Whoever finds this without its end puts them back. */
  event('swap-begun', { swap: count, changes: z.array(fileChange) }),
  event('swap-ended', { swap: count }),
  event('saved-measured', { bytes: count }),
  event('objective-restated', { objective: text }),
  event('owner-spoke', { text }),
  event('roles-loaded', { roles: z.array(roleRules) }),
  event('presets-chosen', { presets }),
  event('advice-asked', { advice: count, role, task: text, plan: plan.optional() }),
  event('advice-concluded', { advice: count, outcome: adviceOutcome, reason: text.optional() }),
  event('entries-posted', { entries: z.array(entry), by: text.optional() }),
  event('pitfall-recorded', { pitfall }),
  event('candidate-eliminated', { milestone: text }),
  event('winner-chosen', { milestone: text, winner: text }),
  event('milestone-reassigned', { milestone: text, model: text.optional() }),
  event('milestone-failed', { milestone: text, reason: text }),
  event('driver-elected', { driver, lead: text }),
  event('driver-released', {}),
  event('campaign-paused', {
    reason: text,
    by: z.enum(['owner', 'lead', 'provider', 'engine']),
    /** The lead was stopped in a loop, and the owner's next words to it lift the pause. */
    looping: z.boolean().optional(),
    /** The tries before it were lost to the provider, so every step has all of its repeats again. */
    refunds: z.boolean().optional(),
  }),
  event('campaign-resumed', {}),
  event('milestone-paused', { milestone: text, by: z.enum(['owner', 'lead']) }),
  event('milestone-resumed', { milestone: text }),
  event('backoff-started', { reason: text }),
  event('backoff-ended', {}),
  /** `during` lists the milestones that were under way. */
  event('fallback-started', { from: route, to: route, reason: text, during: texts }),
  event('loop-stopped', { agent: text, post: text, milestone: gate }),
  event('milestone-escalated', { milestone: text, member: text, text }),
  event('budget-changed', { budget }),
  event('token-warning-sent', { warn: count }),
  event('message-sent', { from: text, to: text, inbox: text, text }),
  event('member-replaced', { member: text }),
  event('command-ran', { milestone: text, run: checkRun }),
  event('lines-overruled', {}),
  event('decision-queued', { decision }),
  event('decision-answered', {
    decision: count,
    approved: z.boolean(),
    via: answerChannel,
    why: text.optional(),
    once: z.boolean().optional(),
    waive: z.boolean().optional(),
  }),
  event('attempt-started', { milestone: text }),
  event('milestone-prepared', { milestone: text, origins: z.array(z.tuple([text, version])), conflicts: texts }),
  event('file-leased', { milestone: text, path: text, origin: version }),
  event('shared-file-edited', { milestone: text, path: text, origin: version }),
  event('file-requested', { milestone: text, path: text }),
  event('file-handed-over', { milestone: text, path: text }),
  event('file-released', { milestone: text, path: text }),
  event('milestone-taken-over', { milestone: text }),
  event('milestone-handed-back', { milestone: text }),
  event('grant-used', { decision: count, agent: text }),
  event('granted-write', { decision: count, change: fileChange }),
  event('breach-found', {
    changes: z.array(fileChange),
    holder: gate,
    suspects: z.array(suspect),
    ambiguous: z.boolean(),
  }),
  event('files-restored', { agent: text, changes: z.array(fileChange) }),
  /** An `urgent` one wakes the lead. */
  event('notice-posted', { to: text, text, urgent: z.boolean().optional() }),
  event('notices-delivered', { inboxes: texts, agent: text }),
  event('member-waiting', { member: text }),
  event('member-dispatched', { member: text, role, milestone: gate, advice: count.optional() }),
  event('member-nudged', { member: text }),
  /** One that the provider has `turnedAway` has not had a try. */
  event('member-stopped', { member: text, lost: z.boolean(), turnedAway: z.boolean().optional() }),
  event('helper-started', { agent: text, principal: text }),
  event('helper-stopped', { agent: text }),
  event('work-submitted', { milestone: text, member: text, summary: text, measured: measurement }),
  event('checks-ran', {
    milestone: gate,
    runs: z.array(checkRun),
    byproducts: texts,
    cited: count.optional(),
    standing: rank.optional(),
    /** The runs that did not decide it. */
    others: z.array(checkRun).optional(),
    discriminates: z.boolean().optional(),
    /** The changes to tests that the plan allows. */
    planned: z.array(weakening).optional(),
  }),
  /** Its author gets a look at a failure that may not be its own. `hash` is that of the work as submitted. */
  event('checks-disturbed', { milestone: text, failure, hash: text }),
  event('checks-deferred', { milestone: gate, entangled: texts.optional() }),
  event('milestone-rechecked', { milestone: text, runs: z.array(checkRun) }),
  event('milestone-reopened', { milestone: text, failure }),
  event('baseline-ran', { runs: z.array(checkRun), byproducts: texts }),
  event('review-opened', { milestone: gate, measured: measurement, panel: z.array(role) }),
  /** Without a member, here and below, it is about the first seat. */
  event('seat-passed', { milestone: gate, member: text.optional() }),
  event('milestone-skipped', { milestone: text }),
  event('milestone-undone', { milestone: text }),
  event('verdict-given', { milestone: gate, verdict }),
  event('milestone-accepted', { milestone: text }),
  event('attempt-failed', { milestone: gate, failure }),
  event('step-inconclusive', {
    milestone: gate,
    reason: text,
    recheck: measurement.optional(),
    changed: texts.optional(),
    member: text.optional(),
  }),
  event('parking-started', { milestone: gate, reason: text, replan: z.boolean().optional() }),
  event('edits-shelved', {
    milestone: text,
    shelf: z.array(fileChange),
    folder: text,
    leftInPlace: texts,
    conflicts: z.array(conflict).optional(),
  }),
  event('verification-started', {}),
  event('repair-added', { spec: milestoneSpec }),
  event('campaign-ended', {
    ending,
    reason: text,
    by: z.enum(['engine', 'lead', 'owner']),
    /** It was aborted at a limit that the owner had not raised. */
    atLimit: z.boolean().optional(),
  }),
  event('report-sent', {}),
  event('tokens-used', {
    agent: text,
    fresh: count,
    cached: count,
    cost: count.optional(),
    compaction: z.boolean().optional(),
  }),
  event('tool-used', {
    agent: text,
    role: text,
    milestone: gate,
    tool: text,
    outcome: z.enum(['ok', 'failed', 'refused']),
    path: text.optional(),
    command: text.optional(),
    /** The workspace files that a command named. */
    writes: texts.optional(),
    /** It ran a program whose effects could not be read in advance. */
    opaque: z.boolean().optional(),
    exitCode: count.optional(),
    refusal: text.optional(),
    fingerprint: text.optional(),
  }),
])

type Stored<Schema> = Frozen<z.infer<Schema>>

export type Event = Stored<typeof eventSchema>
export type GateId = Stored<typeof gate>
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>
export type MilestoneSpec = Stored<typeof milestoneSpec>
export type Budget = Stored<typeof budget>
export type Plan = Stored<typeof plan>
export type Permissions = Stored<typeof permissions>
export type Mode = Stored<typeof mode>
export type Weakening = Stored<typeof weakening>
export type Need = Stored<typeof need>
export type Suspect = Stored<typeof suspect>
export type Version = Stored<typeof version>
export type FileChange = Stored<typeof fileChange>
export type Maker = Stored<typeof maker>
export type Conflict = Stored<typeof conflict>
export type PatchedFile = Stored<typeof patchedFile>
export type Measurement = Stored<typeof measurement>
export type CheckRun = Stored<typeof checkRun>
export type CheckFault = Stored<typeof checkFault>
export type Failure = Stored<typeof failure>
export type Verdict = Stored<typeof verdict>
export type DriverIdentity = Stored<typeof driver>
export type Decision = Stored<typeof decision>
export type DecisionOf<Kind extends Decision['kind']> = Extract<Decision, { kind: Kind }>
export type PlanDecision = DecisionOf<'plan'>
export type Territory = Stored<typeof territory>
export type AnswerChannel = Stored<typeof answerChannel>
export type Tier = Stored<typeof tier>
export type Integrity = Stored<typeof integrity>
export type Pattern = Stored<typeof pattern>
export type Presets = Stored<typeof presets>
export type Role = Stored<typeof roleRules>
export type RoleKind = Stored<typeof roleKind>
export type Right = Stored<typeof right>
export type VerdictEffect = Stored<typeof verdictEffect>
export type Entry = Stored<typeof entry>
export type Pitfall = Stored<typeof pitfall>
export type Route = Stored<typeof route>
export type Rank = Stored<typeof rank>
export type RoleCeiling = Stored<typeof roleCeiling>
