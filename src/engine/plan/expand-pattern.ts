// The milestones that a pattern adds to a plan, and the shapes that it rules out.
import { grouped } from '../../base/group-by.ts'
import type { MilestoneSpec, Pattern } from '../events.ts'
import { CANDIDATE_VERIFIERS } from './presets.ts'

type Specs = readonly MilestoneSpec[]

const DEFAULT_ROUTES = [
  'The simplest change that meets the acceptance.',
  'The most robust design: begin from the edge cases.',
  'A different algorithm or structure from the obvious one.',
]

export const isDocument = (path: string): boolean =>
  /\.(md|mdx|markdown|txt|rst|adoc)$/i.test(path) &&
  !/(requirements|constraints|cmakelists|robots)[^/]*\.txt$/i.test(path)

const canCompete = ({ files, command }: MilestoneSpec): boolean => files.length > 0 && command === undefined

export function shapeProblems(specs: Specs, pattern: Pattern | undefined): string[] {
  return specs.flatMap((spec, index) => problemsOf(spec, pattern).map((problem) => `milestones[${index}].${problem}`))
}

function problemsOf(spec: MilestoneSpec, pattern: Pattern | undefined): string[] {
  const problems: string[] = []
  const source = spec.files.find((file) => !isDocument(file))
  if (pattern === 'research' && source !== undefined)
    problems.push(
      `files: research keeps the source read-only, so "${source}" cannot be written; give [] and the findings are the deliverable, or name a report such as REPORT.md`,
    )
  if (pattern === 'document-review' && !spec.acceptance)
    problems.push('acceptance: document-review needs it; say what a reader must find')
  if (spec.routes && !canCompete(spec))
    problems.push('routes: candidates compete at writing files, so it needs files and no command')
  return problems
}

/** `isContest` says which milestones a tournament that names no routes is held for. */
export function expandPattern(specs: Specs, pattern: Pattern | undefined, isContest: (id: string) => boolean): Specs {
  const needsRoutes = pattern === 'tournament' && !specs.some(({ routes }) => routes)
  return (needsRoutes ? withContests(specs, isContest) : specs).flatMap((spec) => {
    if (spec.routes) return withCandidates(spec, spec.routes)
    return pattern === 'self-verification' && spec.command === undefined ? withDerivation(spec) : spec
  })
}

/** Milestones that write the same files after the same others are read as rivals for one; failing that, each gets three. */
function withContests(specs: Specs, isContest: (id: string) => boolean): Specs {
  const alike = grouped(specs.filter(canCompete), ({ files, blocked_by }) =>
    JSON.stringify([files.toSorted(), blocked_by.toSorted()]),
  )
  const rivalries = [...alike.values()].filter((group) => group.length > 1)
  if (rivalries.length > 0) return withPrizes(specs, rivalries)
  return specs.map((spec) => (canCompete(spec) && isContest(spec.id) ? { ...spec, routes: DEFAULT_ROUTES } : spec))
}

function withPrizes(specs: Specs, rivalries: Specs[]): Specs {
  const contests = new Map(
    rivalries.flatMap((rivals, index) => {
      const prize = index === 0 ? 'winner' : `winner-${index + 1}`
      return rivals.map(({ id }) => [id, { prize, rivals }] as const)
    }),
  )
  return specs.flatMap((written) => {
    // What waited for a rival waits for the prize.
    const blocked_by = [...new Set(written.blocked_by.map((id) => contests.get(id)?.prize ?? id))]
    const spec = { ...written, blocked_by }
    const contest = contests.get(spec.id)
    if (!contest) return spec
    const candidate = { ...spec, candidate_of: contest.prize, verified_by: spec.verified_by ?? CANDIDATE_VERIFIERS }
    return contest.rivals.at(-1) === written ? [candidate, prizeFor(spec, contest.prize, contest.rivals)] : candidate
  })
}

function prizeFor(last: MilestoneSpec, id: string, rivals: Specs): MilestoneSpec {
  // Where the rivals' checks differ, the prize is held to the winner's.
  const common = (field: 'check' | 'acceptance'): string | undefined =>
    rivals.every((rival) => rival[field] === last[field]) ? last[field] : undefined
  return {
    ...last,
    id,
    deliverable: `The best of these: ${rivals.map(({ deliverable }) => deliverable).join(' | ')}`,
    blocked_by: [...last.blocked_by, ...rivals.map((rival) => rival.id)],
    check: common('check'),
    acceptance: common('acceptance'),
    verified_by: undefined,
    route: undefined,
  }
}

function withCandidates(spec: MilestoneSpec, routes: readonly string[]): Specs {
  const candidates = routes.map((route, index) => ({
    ...spec,
    id: `${spec.id}.${index + 1}`,
    routes: undefined,
    route,
    candidate_of: spec.id,
    verified_by: CANDIDATE_VERIFIERS,
  }))
  return [...candidates, { ...spec, blocked_by: [...spec.blocked_by, ...candidates.map(({ id }) => id)] }]
}

/** The derivation comes first, so that it cannot be copied from the work. */
function withDerivation(spec: MilestoneSpec): Specs {
  const derivation: MilestoneSpec = {
    id: `${spec.id}.derive`,
    derives: spec.id,
    deliverable: `Work out, by hand or by an unusual route, the results that the following must give. Do not build it.\n${spec.deliverable}`,
    acceptance: 'It gives concrete expected results, and shows how each was reached.',
    files: [],
    blocked_by: spec.blocked_by,
    when: spec.when,
    territory: spec.territory,
  }
  return [derivation, { ...spec, blocked_by: [...spec.blocked_by, derivation.id] }]
}
