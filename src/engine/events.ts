import { z } from 'zod'
import { ROLE_NAMES } from './roles.ts'

const text = z.string()
const count = z.number()
const texts = z.array(text)
const role = z.enum(ROLE_NAMES)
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
  blocked_by: texts,
  when: condition.optional(),
  /** Run in place of a worker. */
  command: text.optional(),
})
const budget = z.object({
  spawns: count,
  parallel: count,
  tokens: count.optional(),
  warn: count.optional(),
  reserve: count.optional(),
  quotas: z.array(z.object({ milestone: text, tokens: count })).optional(),
})
const rules = z.object({ allow: texts.optional(), deny: texts.optional() }).optional()
const permissions = z.object({
  files: z.object({ deny_read: texts.optional(), deny_write: texts.optional() }).optional(),
  commands: rules,
  network: rules,
  env: rules,
})
const need = z.object({ domain: z.enum(['read', 'write', 'command', 'host', 'variable']), subject: text })
const suspect = z.object({
  agent: text,
  role: z.enum([...ROLE_NAMES, 'lead', 'bystander', 'check']),
  milestone: gate,
  tool: text,
})
export const mode = z.enum(['standard', 'quick', 'strict'])
const plan = z.object({
  mode,
  sign_off: z.boolean(),
  on_failure: failurePolicy.optional(),
  /** Seconds. */
  check_timeout: count,
  milestones: z.array(milestoneSpec),
  check: text.optional(),
  boundary: texts,
  shared: texts,
  budget,
  permissions: permissions.optional(),
})
export const fileChange = z.object({ path: text, before: version, after: version })
const measurement = z.object({ hash: text, changes: z.array(fileChange) })
const checkRun = z.object({
  command: text,
  outcome: z.enum(['passed', 'failed', 'interrupted']),
  exitCode: count.nullable(),
  timedOut: z.boolean(),
  durationMs: count,
  /** Names the output's file under evidence/. */
  evidence: text,
  /** Run on a copy without other milestones' unaccepted edits. */
  isolated: z.boolean(),
  shell: z.enum(['bash', 'pwsh']),
  /** The hash of the whole tree that it ran on. */
  content: text,
  /** Taken from an earlier run on the same content. */
  reused: z.boolean().optional(),
  /** It failed, but shows no failure that the baseline did not. */
  noWorse: z.boolean().optional(),
})
const weakening = z.object({ key: text, path: text, what: text, lines: texts })
const failure = z.object({
  cause: text,
  detail: text,
  signature: text,
  command: text.optional(),
  /** What the owner could waive to let this pass. */
  waiver: text.optional(),
})
const verdict = z.object({ member: text, role, result: text, reason: text.optional(), hash: text })
const driver = z.object({ id: text, pid: count, machine: text, approval: z.enum(['owner', 'auto']) })
const decision = z.discriminatedUnion('kind', [
  z.object({ id: count, kind: z.literal('plan'), revision: count, plan }),
  z.object({ id: count, kind: z.literal('parked'), milestone: text, reason: text, replan: z.boolean().optional() }),
  z.object({ id: count, kind: z.literal('tests'), milestone: gate, findings: z.array(weakening) }),
  z.object({ id: count, kind: z.literal('verdict'), milestone: gate, reason: text }),
  z.object({ id: count, kind: z.literal('sign-off'), milestone: z.null() }),
  z.object({ id: count, kind: z.literal('scope'), milestone: gate, need, why: text.optional() }),
  z.object({ id: count, kind: z.literal('budget'), budget }),
  z.object({ id: count, kind: z.literal('quota'), milestone: text, tokens: count }),
  z.object({ id: count, kind: z.literal('final'), reason: text }),
])
const answerChannel = z.enum(['command', 'dialog', 'auto'])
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
    mode: mode.optional(),
    /** Where file content is saved. */
    saved: text,
  }),
  event('objective-restated', { objective: text }),
  event('driver-elected', { driver, lead: text }),
  event('driver-released', {}),
  event('campaign-paused', { reason: text, by: z.enum(['owner', 'lead', 'provider', 'engine']) }),
  event('campaign-resumed', {}),
  event('milestone-paused', { milestone: text, by: z.enum(['owner', 'lead']) }),
  event('milestone-resumed', { milestone: text }),
  event('backoff-started', { reason: text }),
  event('backoff-ended', {}),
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
  event('notice-posted', { to: text, text }),
  event('notices-delivered', { inboxes: texts, agent: text }),
  event('member-waiting', { member: text }),
  event('member-dispatched', { member: text, role, milestone: gate }),
  event('member-nudged', { member: text }),
  event('member-stopped', { member: text, lost: z.boolean() }),
  event('helper-started', { agent: text, principal: text }),
  event('helper-stopped', { agent: text }),
  event('work-submitted', { milestone: text, member: text, summary: text, measured: measurement }),
  event('checks-ran', { milestone: gate, runs: z.array(checkRun), byproducts: texts }),
  event('baseline-ran', { runs: z.array(checkRun), byproducts: texts }),
  event('review-opened', { milestone: gate, measured: measurement, panel: z.array(role) }),
  event('seat-passed', { milestone: gate }),
  event('milestone-skipped', { milestone: text }),
  event('milestone-undone', { milestone: text }),
  event('verdict-given', { milestone: gate, verdict }),
  event('milestone-accepted', { milestone: text }),
  event('attempt-failed', { milestone: gate, failure }),
  event('step-inconclusive', { milestone: gate, reason: text, recheck: measurement.optional() }),
  event('parking-started', { milestone: gate, reason: text, replan: z.boolean().optional() }),
  event('edits-shelved', { milestone: text, shelf: z.array(fileChange), folder: text, leftInPlace: texts }),
  event('verification-started', {}),
  event('repair-added', { spec: milestoneSpec }),
  event('campaign-ended', { ending, reason: text, by: z.enum(['engine', 'lead', 'owner']) }),
  event('report-sent', {}),
  event('tokens-used', { agent: text, fresh: count, cached: count }),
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
    exitCode: count.optional(),
    refusal: text.optional(),
    fingerprint: text.optional(),
  }),
])

export type Event = z.infer<typeof eventSchema>
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>
export type MilestoneSpec = z.infer<typeof milestoneSpec>
export type Budget = z.infer<typeof budget>
export type Plan = z.infer<typeof plan>
export type Permissions = z.infer<typeof permissions>
export type Mode = z.infer<typeof mode>
export type Weakening = z.infer<typeof weakening>
export type Need = z.infer<typeof need>
export type Suspect = z.infer<typeof suspect>
export type Version = z.infer<typeof version>
export type FileChange = z.infer<typeof fileChange>
export type Measurement = z.infer<typeof measurement>
export type CheckRun = z.infer<typeof checkRun>
export type Failure = z.infer<typeof failure>
export type Verdict = z.infer<typeof verdict>
export type DriverIdentity = z.infer<typeof driver>
export type Decision = z.infer<typeof decision>
export type PlanDecision = Extract<Decision, { kind: 'plan' }>
export type AnswerChannel = z.infer<typeof answerChannel>
export type Ending = z.infer<typeof ending>
