// A plan as a lead writes it.
import { z } from 'zod'
import { identifier, prose, shortName } from '../../base/fields.ts'
import { condition, failurePolicy, integrity, mode, pattern, tier } from '../events.ts'
import { permissionsInput } from '../files/permissions-schema.ts'

export const MAX_MILESTONES = 500
export const MAX_CHECK_SECONDS = 3_600
export const MAX_PATTERNS = 20_000
const MAX_CANDIDATES = 8
const MAX_ROUNDS = 8
const MAX_KNOWN_FAILURES = 1_000

const path = z.string().max(1_000)
const paths = z.array(path).max(MAX_PATTERNS)
export const tokenCount = z.int().min(1).max(1e12)
const verifiers = z.union([shortName, z.array(shortName).min(1).max(8)], {
  error: 'expected a role or a list of roles',
})
const routes = z.array(prose).min(2).max(MAX_CANDIDATES)
const testNames = z.array(z.string().trim().min(1).max(1_000)).max(MAX_KNOWN_FAILURES)
const parallel = z.int().min(1).max(64)

export const milestoneInput = z.strictObject({
  id: identifier,
  deliverable: prose,
  files: paths.describe('Paths, folders or globs that it writes; [] if the answer is text'),
  acceptance: prose.optional().describe('What the verifiers hold it to'),
  check: prose.optional().describe('Shell command that exits 0 only when it is done'),
  changes_tests: paths.optional().describe('Files whose existing tests it is meant to change'),
  blocked_by: z.array(z.string()).max(MAX_MILESTONES).optional(),
  when: condition.optional().describe('What blocked_by must reach; default: all-succeeded'),
  command: prose.optional().describe('Shell command that does the work, in place of a worker'),
  tokens: tokenCount.optional().describe("Its worker's quota"),
  owner_role: shortName.optional().describe('Its author; default: worker'),
  verified_by: verifiers.optional().describe('Its verifiers, in order; default: critic'),
  territory: shortName.optional(),
  routes: routes.optional().describe('For a tournament: the approach of each candidate'),
})
const territoryInput = z.strictObject({
  name: identifier,
  boundary: paths.min(1),
  verified_by: verifiers.optional(),
  tokens: tokenCount.optional().describe("Quota for all its milestones' workers"),
  parallel: parallel.optional(),
})
export const budgetInput = z.strictObject({
  spawns: z.int().min(1).max(10_000).optional(),
  parallel: parallel.optional(),
  tokens: tokenCount.optional().describe('Default: grows with the plan'),
  cost: z.number().min(0.01).max(1e9).optional().describe('A sum of money, only if the user names one'),
  warn: tokenCount.optional().describe('Tokens at which the owner is told'),
  reserve: z.number().min(0).max(0.9).optional().describe('Share of tokens kept for verification; default: 0.2'),
})
export const presetsInput = z.object({
  mode: mode.optional().describe('How much review; default: standard'),
  pattern: pattern.optional(),
  tier: tier.optional(),
  integrity: integrity.optional(),
})

export const planInput = z.strictObject({
  milestones: z.array(milestoneInput).min(1).max(MAX_MILESTONES),
  objective: prose.optional().describe('Only if it has changed'),
  check: prose.optional().describe('Shell command for the finished whole'),
  known_failures: testNames.optional().describe('Tests that are red now and out of scope; the end of each name'),
  boundary: paths.optional().describe('Where workers may also write; default: the workspace'),
  shared: paths.optional().describe('Files that any worker may edit; default: lockfiles'),
  budget: budgetInput.optional(),
  ...presetsInput.shape,
  template: shortName.optional().describe('Fills in defaults; the patterns action lists them'),
  verified_by: verifiers.optional(),
  rounds: z.int().min(1).max(MAX_ROUNDS).optional().describe('Attempts at a milestone; default: 3'),
  territories: z.array(territoryInput).max(50).optional().describe('Named areas that milestones belong to'),
  vet: z.boolean().optional().describe('The sentinel reads the plan before the owner does'),
  on_failure: failurePolicy.optional().describe('What the others do while a milestone is parked; default: continue'),
  sign_off: z.boolean().optional().describe('The owner has the last word after the final audit'),
  check_timeout: z.number().min(1).max(MAX_CHECK_SECONDS).optional().describe('Seconds; default: 3600'),
  permissions: permissionsInput.optional().describe('Further limits, only if the user asks for them'),
})

/** Rival milestones each give their own `route`. The rest only labels a milestone or says what the engine works out. */
const label = z.unknown().optional()
export const acceptedPlan = planInput.extend({
  milestones: z
    .array(
      milestoneInput.extend({
        route: prose.optional(),
        title: label,
        kind: label,
        candidate: label,
        isolation: label,
        status: label,
      }),
    )
    .min(1)
    .max(MAX_MILESTONES),
})

// Keeps what is usable of a malformed plan, so that one refusal can list its deeper problems too.
const usable = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined)
const usableList = z.array(usable(path)).transform((items) => items.filter((item) => item !== undefined))
const roleList = usable(verifiers.transform((roles) => [roles].flat().map((role) => role.toLowerCase())))
const draftMilestone = z.object({
  id: z.string().catch(''),
  deliverable: prose.catch(''),
  files: usableList.catch([]),
  acceptance: usable(prose),
  check: usable(prose),
  changes_tests: usable(usableList),
  blocked_by: usableList.catch([]),
  when: usable(condition),
  command: usable(prose),
  tokens: usable(tokenCount),
  owner_role: usable(shortName.toLowerCase()),
  verified_by: roleList,
  territory: usable(shortName),
  routes: usable(routes),
  route: usable(prose),
})
const draftTerritory = z.object({
  name: z.string().catch(''),
  boundary: usableList.catch([]),
  verified_by: roleList,
  tokens: usable(tokenCount),
  parallel: usable(parallel),
})
export const draftPlan = z.object({
  milestones: z.array(draftMilestone.catch(() => draftMilestone.parse({}))).catch([]),
  objective: usable(prose),
  check: usable(prose),
  known_failures: usable(testNames),
  boundary: usable(usableList),
  shared: usable(usableList),
  budget: usable(budgetInput),
  mode: usable(mode),
  pattern: usable(pattern),
  tier: usable(tier),
  integrity: usable(integrity),
  template: usable(shortName),
  verified_by: roleList,
  rounds: usable(z.int()),
  territories: usable(z.array(draftTerritory)),
  vet: usable(z.boolean()),
  on_failure: usable(failurePolicy),
  sign_off: usable(z.boolean()),
  check_timeout: usable(z.number()),
} satisfies Record<Exclude<keyof typeof planInput.shape, 'permissions'>, z.ZodType>)

export type DraftPlan = z.infer<typeof draftPlan>
