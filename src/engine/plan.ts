import { z } from 'zod'
import { defaultSpawns, spawnsOwed, spawnsUsed, withQuota } from './budget.ts'
import { condition, failurePolicy, mode, type MilestoneSpec, type Mode, type Plan } from './events.ts'
import { sameSpec } from './fold-roster.ts'
import { describeIssues } from './input.ts'
import { readPattern, type Locate } from './patterns.ts'
import { permissionsInput, readPermissions } from './permissions.ts'
import { correctedExample } from './plan-example.ts'
import { cyclesOf } from './plan-graph.ts'
import { panelFor } from './panel.ts'
import { Refusal } from './refusal.ts'
import { milestonesOf, type State } from './state.ts'

const MAX_MILESTONES = 500
const MAX_CHECK_SECONDS = 3_600
const MAX_PATTERNS = 20_000
const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'Cargo.lock', 'go.sum']
  .concat('poetry.lock', 'uv.lock', 'Gemfile.lock', 'composer.lock')
  .map((name) => `**/${name}`)

export const prose = z.string().trim().min(1).max(20_000)
const path = z.string().max(1_000)
const paths = z.array(path).max(MAX_PATTERNS)
// Ids name files under verifications/.
const id = z.string().refine((text) => /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(text), {
  error: 'must be up to 64 letters, digits, "_", "." or "-", such as "m1"',
})

export const tokenCount = z.int().min(1).max(1e12)

const milestoneInput = z.strictObject({
  id,
  deliverable: prose,
  files: paths.describe('Paths, folders or globs that it writes; [] if the answer is text'),
  acceptance: prose.optional().describe('What the critic holds it to'),
  check: prose.optional().describe('Shell command that exits 0 only when it is done'),
  blocked_by: z.array(z.string()).max(MAX_MILESTONES).optional(),
  when: condition.optional().describe('What blocked_by must reach; default: all-succeeded'),
  command: prose.optional().describe('Shell command that does the work, in place of a worker'),
  tokens: tokenCount.optional().describe("Its worker's quota"),
})
export const budgetInput = z.strictObject({
  spawns: z.int().min(1).max(10_000).optional(),
  parallel: z.int().min(1).max(64).optional(),
  tokens: tokenCount.optional(),
  warn: tokenCount.optional().describe('Tokens at which the owner is told'),
  reserve: z.number().min(0).max(0.9).optional().describe('Share of tokens kept for verification; default: 0.2'),
})

export const planInput = z.strictObject({
  milestones: z.array(milestoneInput).min(1).max(MAX_MILESTONES),
  check: prose.optional().describe('Shell command for the finished whole'),
  boundary: paths.optional().describe('Where workers may also write; default: the workspace'),
  shared: paths.optional().describe('Files that any worker may edit; default: lockfiles'),
  budget: budgetInput.optional(),
  mode: mode.optional().describe('How much review; default: standard'),
  on_failure: failurePolicy.optional().describe('What the others do while a milestone is parked; default: continue'),
  sign_off: z.boolean().optional().describe('The owner has the last word after the final audit'),
  check_timeout: z.number().min(1).max(MAX_CHECK_SECONDS).optional().describe('Seconds; default: 3600'),
  permissions: permissionsInput.optional().describe('Further limits, only if the user asks for them'),
})

// Keeps what is usable of a malformed plan, so that one refusal can list its deeper problems too.
const usable = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined)
const usableList = z.array(usable(path)).transform((items) => items.filter((item) => item !== undefined))
const draftMilestone = z.object({
  id: z.string().catch(''),
  deliverable: prose.catch(''),
  files: usableList.catch([]),
  acceptance: usable(prose),
  check: usable(prose),
  blocked_by: usableList.catch([]),
  when: usable(condition),
  command: usable(prose),
  tokens: usable(tokenCount),
})
const draftPlan = z.object({
  milestones: z.array(draftMilestone.catch(() => draftMilestone.parse({}))).catch([]),
  check: usable(prose),
  boundary: usable(usableList),
  shared: usable(usableList),
  budget: usable(budgetInput),
  mode: usable(mode),
  on_failure: usable(failurePolicy),
  sign_off: usable(z.boolean()),
  check_timeout: usable(z.number()),
})

/** The plan that this input describes. Throws one refusal that lists everything wrong with it. */
export function readPlan(input: Record<string, unknown>, state: State, locate: Locate): Plan {
  const draft = draftPlan.parse(input)
  const entries = [draft.boundary, draft.shared, ...draft.milestones.map(({ files }) => files)].flat().length
  if (draft.milestones.length > MAX_MILESTONES || entries > MAX_PATTERNS) throw tooLarge()

  const problems = describeIssues(planInput, input)
  let patternCount = 0
  const patternsAt = (where: string, written: string[]): string[] => {
    const patterns = written.flatMap((entry) => {
      const reading = readPattern(entry, locate)
      if ('problem' in reading) problems.push(`${where}: ${JSON.stringify(entry)} ${reading.problem}`)
      else if ((patternCount += reading.patterns.length) > MAX_PATTERNS) throw tooLarge()
      return 'problem' in reading ? [] : reading.patterns
    })
    return [...new Set(patterns)]
  }
  const milestones = draft.milestones.map(({ tokens: _quota, ...milestone }, index) => ({
    ...milestone,
    files: patternsAt(`milestones[${index}].files`, milestone.files),
    blocked_by: [...new Set(milestone.blocked_by)],
  }))
  const boundary = patternsAt('boundary', draft.boundary ?? ['**'])
  const shared = draft.shared ? patternsAt('shared', draft.shared) : LOCKFILES
  // Limits that a new plan does not mention still stand.
  const permissions = readPermissions(input.permissions, locate, problems) ?? state.approved?.plan.permissions
  problems.push(...graphProblems(milestones, state), ...conflictsWithProgress(milestones, state))

  const open = milestones.filter((spec) => state.milestones.get(spec.id)?.status !== 'accepted')
  const standing = state.approved?.plan
  const review = {
    mode: draft.mode ?? standing?.mode ?? state.mode,
    on_failure: draft.on_failure ?? standing?.on_failure,
    sign_off: draft.sign_off ?? standing?.sign_off ?? false,
    check_timeout: draft.check_timeout ?? standing?.check_timeout ?? MAX_CHECK_SECONDS,
  }
  const spawns = draft.budget?.spawns ?? defaultSpawns(spawnsUsed(state), open.length, review.mode)
  const audits = review.mode === 'quick' && milestones.length === 1 ? 0 : 1
  const least = open.reduce((sum, spec) => sum + spawnsFor(spec, state, review.mode), spawnsUsed(state) + audits)
  if (spawns < least) {
    problems.push(
      `budget.spawns: ${spawns} cannot finish this plan; a worker and its verifiers per milestone, the final audit ` +
        `and the ${spawnsUsed(state)} already used need at least ${least}`,
    )
  }
  if (problems.length > 0) {
    const cause = `The plan was not saved:\n${problems.map((problem) => `- ${problem}\n`).join('')}`
    throw new Refusal('BAD_PLAN', cause, `Send the whole plan again. For example: ${correctedExample(milestones)}`)
  }
  let budget: Plan['budget'] = { ...state.budget, ...draft.budget, spawns }
  for (const each of draft.milestones) if (each.tokens !== undefined) budget = withQuota(budget, each.id, each.tokens)
  return { milestones, check: draft.check, boundary, shared, budget, permissions, ...review }
}

/** What a campaign planned and did not get accepted, as the input for a new plan. */
export function unfinishedPlan(state: State): Record<string, unknown> | undefined {
  if (!state.approved) return undefined
  const {
    milestones,
    budget: { parallel, tokens },
    ...rest
  } = state.approved.plan
  const isLeft = (name: string): boolean => state.milestones.get(name)?.status !== 'accepted'
  const left = milestones
    .filter((spec) => isLeft(spec.id))
    .map((spec) => ({ ...spec, blocked_by: spec.blocked_by.filter(isLeft) }))
  return left.length === 0 ? undefined : { ...rest, milestones: left, budget: { parallel, tokens } }
}

function tooLarge(): Refusal {
  const cause = `A plan holds at most ${MAX_MILESTONES} milestones and ${MAX_PATTERNS} file patterns.`
  return new Refusal('BAD_PLAN', cause, 'Merge milestones, and name folders instead of single files.')
}

function spawnsFor(spec: MilestoneSpec, state: State, reviewMode: Mode): number {
  if (spec.command !== undefined) return spec.files.length === 0 ? 0 : panelFor(reviewMode, 1).length
  const existing = state.milestones.get(spec.id)
  return existing && sameSpec(existing.spec, spec) && existing.status !== 'skipped' && existing.status !== 'dropped'
    ? spawnsOwed(state, existing)
    : 1 + panelFor(reviewMode, 1).length
}

function graphProblems(specs: MilestoneSpec[], state: State): string[] {
  const accepted = milestonesOf(state).filter(({ status }) => status === 'accepted')
  const ids = new Set([...specs, ...accepted].map((milestone) => milestone.id))
  const spellings = new Map(accepted.map((milestone) => [milestone.id.toLowerCase(), milestone.id]))
  const taken = new Set<string>()
  const problems = specs.flatMap((spec, index) => {
    const folded = spec.id.toLowerCase()
    const duplicate = spec.id !== '' && (taken.has(folded) || (spellings.get(folded) ?? spec.id) !== spec.id)
    const reserved = /^repair-\d+$/.test(folded) && !spellings.has(folded)
    taken.add(folded)
    return [
      ...(duplicate ? [`milestones[${index}].id: duplicate id "${spec.id}"`] : []),
      ...(reserved ? [`milestones[${index}].id: "${spec.id}" is reserved for the engine's own repairs`] : []),
      ...spec.blocked_by
        .filter((dependency) => !ids.has(dependency) || dependency === '')
        .map((dependency) => `milestones[${index}].blocked_by: unknown dependency ${JSON.stringify(dependency)}`),
    ]
  })
  return [...problems, ...cyclesOf(specs).map((cycle) => `blocked_by: dependency cycle ${cycle.join(' → ')}`)]
}

/** Accepted work stays as it was accepted, so a plan that rewrites it would be misread. */
export function conflictsWithProgress(specs: MilestoneSpec[], state: State): string[] {
  return specs.flatMap((spec) => {
    const existing = state.milestones.get(spec.id)
    if (existing?.status !== 'accepted' || sameSpec(existing.spec, spec)) return []
    return `${spec.id} is accepted and cannot change; leave it out and give the new work a new id`
  })
}
