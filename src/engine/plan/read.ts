import { SCOPING_BUDGET, spawnsNeeded, spawnsUsed, withQuota } from '../budget/spawns.ts'
import type { Budget, MilestoneSpec, Permissions, Plan, Presets } from '../events.ts'
import { sameSpec } from '../milestones/transitions.ts'
import { describeIssues } from '../../base/validation.ts'
import { readPattern, type Locate } from '../files/globs.ts'
import { readPermissions } from '../files/permissions-schema.ts'
import { correctedExample } from './example.ts'
import { cyclesOf } from './graph.ts'
import { draftPlan, MAX_CHECK_SECONDS, MAX_MILESTONES, MAX_PATTERNS, acceptedPlan } from './schema.ts'
import { isGenerated, shaped, shapeProblems } from './expand-pattern.ts'
import { staffingProblems } from './check-roles.ts'
import { absenceOf, projectRoles, type Playbook } from './playbook.ts'
import { INTEGRITY, PATTERNS, settled, TIERS } from './presets.ts'
import { Refusal } from '../../base/refusal.ts'
import { milestonesOf, type State } from '../state.ts'
import { didYouMean } from '../../base/did-you-mean.ts'

const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'Cargo.lock', 'go.sum']
  .concat('poetry.lock', 'uv.lock', 'Gemfile.lock', 'composer.lock')
  .map((name) => `**/${name}`)

/** Whether the sentinel reads a plan first. Once it has sent one back, the next cannot go round it. */
export function wantsVetting(input: Record<string, unknown>, state: State, { tier }: Plan): boolean {
  return state.sendBacks > 0 || (draftPlan.shape.vet.parse(input.vet) ?? (tier !== undefined && TIERS[tier].vet))
}

/** The plan that this input describes. Throws one refusal that lists everything wrong with it. */
export function readPlan(input: Record<string, unknown>, state: State, locate: Locate, playbook: Playbook): Plan {
  const draft = draftPlan.parse(input)
  const entries = [draft.boundary, draft.shared, ...draft.milestones.map(({ files }) => files)].flat().length
  if (draft.milestones.length > MAX_MILESTONES || entries > MAX_PATTERNS) throw tooLarge()

  const problems = describeIssues(acceptedPlan, input)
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
  const standing = state.approved?.plan
  const template = playbook.templates.get(draft.template ?? '')
  if (draft.template !== undefined && !template)
    problems.push(`template: ${absenceOf(playbook, 'template', draft.template)}`)
  const presets = settled(draft, standing, state.presets, template)
  const preset = PATTERNS[presets.pattern ?? 'distributed-coding']
  // What a new plan does not mention still stands, unless it came with the pattern that the new one replaces.
  const kept = standing?.pattern === presets.pattern ? standing : undefined
  const isReadOnly = presets.pattern === 'research'
  if (isReadOnly && [draft.boundary, draft.shared].some((list) => list?.length))
    problems.push('boundary, shared: research keeps the source read-only; leave both out')

  const written = draft.milestones.map((milestone, index) => ({
    ...milestone,
    files: patternsAt(`milestones[${index}].files`, milestone.files),
    blocked_by: [...new Set(milestone.blocked_by)],
  }))
  // A later plan's new milestones are no contests merely because the first plan had one.
  const isContest = (id: string): boolean => !kept || kept.milestones.some((spec) => spec.candidate_of === id)
  const drafted = shaped(written, presets.pattern, isContest)
  if (drafted.length > MAX_MILESTONES) throw tooLarge()
  const unfunded: Omit<Plan, 'budget'> = {
    ...presets,
    mode: presets.mode ?? 'standard',
    milestones: drafted.map(({ tokens: _quota, ...spec }) => spec),
    check: draft.check,
    boundary: isReadOnly ? [] : patternsAt('boundary', draft.boundary ?? ['**']),
    shared: isReadOnly ? [] : draft.shared ? patternsAt('shared', draft.shared) : LOCKFILES,
    territories:
      draft.territories?.map(({ tokens: _quota, ...territory }, index) => ({
        ...territory,
        boundary: patternsAt(`territories[${index}].boundary`, territory.boundary),
      })) ?? standing?.territories,
    permissions: underIntegrity(readPermissions(input.permissions, locate, problems) ?? withoutBans(standing), presets),
    verified_by: draft.verified_by ?? kept?.verified_by ?? preset.verified_by,
    rounds: draft.rounds ?? kept?.rounds ?? preset.rounds,
    roles: projectRoles(playbook),
    mistakes: playbook.mistakes.map(({ text }) => text),
    on_failure: draft.on_failure ?? standing?.on_failure,
    sign_off: draft.sign_off ?? standing?.sign_off ?? false,
    check_timeout: draft.check_timeout ?? standing?.check_timeout ?? MAX_CHECK_SECONDS,
  }
  const graph = graphProblems(written, state)
  problems.push(
    ...(graph.length > 0 ? graph : graphProblems(unfunded.milestones, state)),
    ...conflictsWithProgress(unfunded.milestones, state),
    ...shapeProblems(written, presets.pattern),
    ...(presets.pattern === 'tournament' && !kept && !drafted.some(isGenerated)
      ? ['pattern: a tournament needs a milestone that writes files']
      : []),
    ...staffingProblems({ ...unfunded, milestones: written }, playbook, state.foldCase),
  )
  const fresh = {
    tier: standing?.tier === presets.tier ? undefined : presets.tier,
    parallel: kept ? undefined : preset.parallel,
  }
  let budget = budgetFor(unfunded, state, draft.budget, fresh, problems)
  if (problems.length > 0) {
    const cause = `The plan was not saved:\n${problems.map((problem) => `- ${problem}\n`).join('')}`
    throw new Refusal('BAD_PLAN', cause, `Send the whole plan again. For example: ${correctedExample(written)}`)
  }
  for (const { id, tokens } of drafted) if (tokens !== undefined) budget = withQuota(budget, id, tokens)
  for (const { name, tokens } of draft.territories ?? [])
    if (tokens !== undefined) budget = withQuota(budget, name, tokens)
  return { ...unfunded, budget }
}

/** The approved plan's permissions, without those that only its integrity level brought. */
function withoutBans(plan: Plan | undefined): Permissions | undefined {
  const { permissions, integrity = 'development' } = plan ?? {}
  const { denied } = INTEGRITY[integrity]
  const deny = permissions?.commands?.deny?.filter((command) => !denied?.includes(command))
  return denied ? { ...permissions, commands: { ...permissions?.commands, deny } } : permissions
}

function underIntegrity(
  permissions: Permissions | undefined,
  { integrity = 'development' }: Presets,
): Permissions | undefined {
  const { denied } = INTEGRITY[integrity]
  const deny = [...new Set([...(permissions?.commands?.deny ?? []), ...(denied ?? [])])]
  return denied ? { ...permissions, commands: { ...permissions?.commands, deny } } : permissions
}

/** `fresh` holds the presets that the approved plan did not have, since its own limits stand otherwise. */
function budgetFor(
  plan: Omit<Plan, 'budget'>,
  state: State,
  asked: Partial<Budget> | undefined,
  fresh: Pick<Presets, 'tier'> & Partial<Pick<Budget, 'parallel'>>,
  problems: string[],
): Budget {
  const [used, needed] = [spawnsUsed(state), spawnsNeeded(plan, state)]
  const tier = fresh.tier && TIERS[fresh.tier]
  // Room for each review three times over, and for repairs, audits and a few helpers.
  const roomy = Math.max(SCOPING_BUDGET.spawns, used + (plan.mode === 'strict' ? 4 : 2) * Math.max(needed - 1, 2) + 8)
  const spawns = asked?.spawns ?? (tier && needed + 2 <= tier.spawns ? used + tier.spawns : roomy)
  if (spawns < used + needed) {
    problems.push(
      `budget.spawns: ${spawns} cannot finish this plan; a worker and its verifiers per milestone, the final audit ` +
        `and the ${used} already used need at least ${used + needed}`,
    )
  }
  return { ...state.budget, parallel: fresh.parallel ?? tier?.parallel ?? state.budget.parallel, ...asked, spawns }
}

/** What a campaign planned and did not get accepted, as the input for a new plan. */
export function unfinishedPlan(state: State): Record<string, unknown> | undefined {
  if (!state.approved) return undefined
  const { milestones, budget, roles: _roles, mistakes: _mistakes, ...rest } = state.approved.plan
  const left = milestones.filter((spec) => !isGenerated(spec) && state.milestones.get(spec.id)?.status !== 'accepted')
  const ids = new Set(left.map(({ id }) => id))
  const quotaOf = (name: string): number | undefined =>
    budget.quotas?.find(({ milestone }) => milestone === name)?.tokens
  const reopened = left.map(({ route: _route, ...spec }) => {
    const routes = milestones.flatMap((each) => (each.candidate_of === spec.id ? (each.route ?? each.deliverable) : []))
    const blocked_by = spec.blocked_by.filter((id) => ids.has(id))
    return { ...spec, blocked_by, routes: routes.length > 0 ? routes : undefined, tokens: quotaOf(spec.id) }
  })
  if (left.length === 0) return undefined
  return {
    ...rest,
    pattern: rest.pattern === 'tournament' && !reopened.some(({ routes }) => routes) ? undefined : rest.pattern,
    territories: rest.territories?.map((territory) => ({ ...territory, tokens: quotaOf(territory.name) })),
    milestones: reopened,
    budget: { parallel: budget.parallel, tokens: budget.tokens },
  }
}

function tooLarge(): Refusal {
  const cause = `A plan holds at most ${MAX_MILESTONES} milestones and ${MAX_PATTERNS} file patterns.`
  return new Refusal('BAD_PLAN', cause, 'Merge milestones, and name folders instead of single files.')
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
        .map(
          (dependency) =>
            `milestones[${index}].blocked_by: unknown dependency ${JSON.stringify(dependency)}${didYouMean(dependency, ids)}`,
        ),
    ]
  })
  return [...problems, ...cyclesOf(specs).map((cycle) => `blocked_by: dependency cycle ${cycle.join(' → ')}`)]
}

/** Accepted work stays as it was accepted, so a plan that rewrites it would be misread. */
export function conflictsWithProgress(specs: MilestoneSpec[], state: State): string[] {
  return specs.flatMap((spec) => {
    const existing = state.milestones.get(spec.id)
    if (existing?.status !== 'accepted' || spec.candidate_of !== undefined || sameSpec(existing.spec, spec)) return []
    return `${spec.id} is accepted and cannot change; leave it out and give the new work a new id`
  })
}
