// From what the lead wrote to a whole plan: its own terms, then the approved plan's, then the defaults.
import { Refusal } from '../../base/refusal.ts'
import { describeIssues } from '../../base/validation.ts'
import type { Plan, Presets } from '../events.ts'
import { readGlob, type Locate } from '../files/globs.ts'
import { readPermissions } from '../files/permissions-schema.ts'
import { milestonesOf, type State } from '../state.ts'
import { conflictsWithProgress, graphProblems } from './check-graph.ts'
import { staffingProblems } from './check-roles.ts'
import { correctedExample } from './example.ts'
import { expandPattern, shapeProblems } from './expand-pattern.ts'
import { budgetFor, costProblems, spawnProblems, withCandidatesQuotas } from './limits.ts'
import { absenceOf, projectRoles, type Playbook } from './playbook.ts'
import { presetOf, settledPresets, withIntegrityBans } from './presets.ts'
import { acceptedPlan, draftPlan, MAX_CHECK_SECONDS, MAX_MILESTONES, MAX_PATTERNS, type DraftPlan } from './schema.ts'
import { isGenerated } from './spec.ts'
import { withInherited, type Terms } from './terms.ts'

const LOCKFILES =
  `package-lock.json pnpm-lock.yaml yarn.lock bun.lock Cargo.lock go.sum poetry.lock uv.lock Gemfile.lock composer.lock`
    .split(' ')
    .map((name) => `**/${name}`)

/** Throws one refusal that lists everything wrong with the input. */
export function readPlan(input: Record<string, unknown>, state: State, locate: Locate, playbook: Playbook): Plan {
  const draft = draftPlan.parse(input)
  const entries = [draft.boundary, draft.shared, ...draft.milestones.map(({ files }) => files)].flat().length
  if (draft.milestones.length > MAX_MILESTONES || entries > MAX_PATTERNS) throw tooLarge()

  const problems = describeIssues(acceptedPlan, input)
  const template = draft.template === undefined ? undefined : playbook.templates.get(draft.template)
  if (draft.template !== undefined && !template)
    problems.push(`template: ${absenceOf(playbook, 'template', draft.template)}`)
  const asked: Terms = {
    ...termsIn(draft, globReader(locate, problems)),
    permissions: readPermissions(input.permissions, locate, problems),
    roles: projectRoles(playbook),
    mistakes: playbook.mistakes.map(({ text }) => text),
  }
  const terms = withInherited(state, asked)
  const plan = withDefaults(state, terms, settledPresets(terms, state.presets, template))
  if (plan.milestones.length > MAX_MILESTONES) throw tooLarge()
  const budget = withCandidatesQuotas(budgetFor(state, plan, terms.budget), plan, asked.budget)

  const written = { ...plan, milestones: terms.milestones }
  const graph = graphProblems(written.milestones, state)
  problems.push(
    ...(graph.length > 0 ? graph : graphProblems(plan.milestones, state)),
    ...conflictsWithProgress(plan.milestones, state),
    ...shapeProblems(written.milestones, plan.pattern),
    ...patternProblems(state, asked, plan),
    ...staffingProblems(written, playbook, state.foldCase),
    ...spawnProblems(state, plan, budget, asked.budget),
    ...costProblems(state, asked.budget),
  )
  if (problems.length === 0) return { ...plan, budget }
  const cause = `The plan was not saved:\n${problems.map((problem) => `- ${problem}\n`).join('')}`
  const nextStep = `Send the whole plan again. For example: ${correctedExample(written.milestones)}`
  throw new Refusal('BAD_PLAN', cause, nextStep)
}

type GlobReader = (where: string, written: readonly string[]) => string[]

/** Leaves out each entry that cannot be read, and adds why to `problems`. */
function globReader(locate: Locate, problems: string[]): GlobReader {
  let count = 0
  return (where, written) => {
    const globs = written.flatMap((entry) => {
      const reading = readGlob(entry, locate)
      if ('problem' in reading) {
        problems.push(`${where}: ${JSON.stringify(entry)} ${reading.problem}`)
        return []
      }
      count += reading.globs.length
      if (count > MAX_PATTERNS) throw tooLarge()
      return reading.globs
    })
    return [...new Set(globs)]
  }
}

function termsIn({ template: _template, ...draft }: DraftPlan, globsAt: GlobReader): Terms {
  const spenders = [...draft.milestones, ...(draft.territories ?? []).map(({ name, tokens }) => ({ id: name, tokens }))]
  const quotas = spenders.flatMap(({ id, tokens }) => (tokens === undefined ? [] : { milestone: id, tokens }))
  return {
    ...draft,
    milestones: draft.milestones.map(({ tokens: _quota, ...spec }, index) => ({
      ...spec,
      files: globsAt(`milestones[${index}].files`, spec.files),
      changes_tests: spec.changes_tests && globsAt(`milestones[${index}].changes_tests`, spec.changes_tests),
      blocked_by: [...new Set(spec.blocked_by)],
    })),
    boundary: draft.boundary && globsAt('boundary', draft.boundary),
    shared: draft.shared && globsAt('shared', draft.shared),
    territories: draft.territories?.map(({ tokens: _quota, ...territory }, index) => ({
      ...territory,
      boundary: globsAt(`territories[${index}].boundary`, territory.boundary),
    })),
    budget: quotas.length > 0 ? { ...draft.budget, quotas } : { ...draft.budget },
  }
}

function withDefaults(state: State, { budget: _budget, ...terms }: Terms, presets: Presets): Omit<Plan, 'budget'> {
  const isReadOnly = presets.pattern === 'research'
  const preset = presetOf(presets)
  return {
    ...terms,
    ...presets,
    mode: presets.mode ?? 'standard',
    milestones: expandPattern(terms.milestones, presets.pattern, (id) => isContest(state, presets, id)),
    boundary: isReadOnly ? [] : (terms.boundary ?? ['**']),
    shared: isReadOnly ? [] : (terms.shared ?? LOCKFILES),
    permissions: withIntegrityBans(terms.permissions, presets),
    verified_by: terms.verified_by ?? preset.verified_by,
    rounds: terms.rounds ?? preset.rounds,
    sign_off: terms.sign_off ?? false,
    check_timeout: terms.check_timeout ?? MAX_CHECK_SECONDS,
  }
}

const keepsPattern = ({ approved }: State, { pattern }: Presets): boolean =>
  approved !== undefined && approved.plan.pattern === pattern

/** A later plan's new milestones are no contests merely because the first plan had one. */
function isContest(state: State, presets: Presets, id: string): boolean {
  return !keepsPattern(state, presets) || milestonesOf(state).some(({ spec }) => spec.candidate_of === id)
}

function patternProblems(state: State, asked: Terms, plan: Omit<Plan, 'budget'>): string[] {
  if (plan.pattern === 'research' && (asked.boundary?.length || asked.shared?.length))
    return ['boundary, shared: research keeps the source read-only; leave both out']
  if (plan.pattern === 'tournament' && !keepsPattern(state, plan) && !plan.milestones.some(isGenerated))
    return ['pattern: a tournament needs a milestone that writes files']
  return []
}

function tooLarge(): Refusal {
  const cause = `A plan holds at most ${MAX_MILESTONES} milestones and ${MAX_PATTERNS} file patterns.`
  return new Refusal('BAD_PLAN', cause, 'Merge milestones, and name folders instead of single files.')
}
