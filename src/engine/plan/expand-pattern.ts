// The milestones that a pattern adds to a plan, and the shapes that it rules out.
import type { MilestoneSpec, Pattern } from '../events.ts'
import { grouped } from '../../base/group-by.ts'
import { CANDIDATE_VERIFIERS } from './presets.ts'

export type Drafted = MilestoneSpec & { tokens?: number }

const DEFAULT_ROUTES = [
  'The simplest change that meets the acceptance.',
  'The most robust design: begin from the edge cases.',
  'A different algorithm or structure from the obvious one.',
]

export const isDocument = (path: string): boolean =>
  /\.(md|mdx|markdown|txt|rst|adoc)$/i.test(path) &&
  !/(requirements|constraints|cmakelists|robots)[^/]*\.txt$/i.test(path)

/** Added by a pattern, and so not part of what the lead wrote. */
export const isGenerated = (spec: MilestoneSpec): boolean => (spec.candidate_of ?? spec.derives) !== undefined

export function shapeProblems(specs: Drafted[], pattern: Pattern | undefined): string[] {
  return specs.flatMap(({ files, acceptance, routes, command }, index) => {
    const [source] = pattern === 'research' ? files.filter((file) => !isDocument(file)) : []
    return [
      source !== undefined &&
        `files: research keeps the source read-only, so "${source}" cannot be written; give [] and the findings are the deliverable, or name a report such as REPORT.md`,
      pattern === 'document-review' &&
        !acceptance &&
        'acceptance: document-review needs it; say what a reader must find',
      routes &&
        (files.length === 0 || command !== undefined) &&
        'routes: candidates compete at writing files, so it needs files and no command',
    ].flatMap((problem) => (problem ? `milestones[${index}].${problem}` : []))
  })
}

const canCompete = ({ files, command }: Drafted): boolean => files.length > 0 && command === undefined

export function shaped(specs: Drafted[], pattern: Pattern | undefined, isContest: (id: string) => boolean): Drafted[] {
  const routed = pattern === 'tournament' && !specs.some(({ routes }) => routes) ? withRoutes(specs, isContest) : specs
  return routed.flatMap((spec) => {
    if (spec.routes) return withCandidates(spec, spec.routes)
    return pattern === 'self-verification' && spec.command === undefined ? withDerivation(spec) : spec
  })
}

/** Milestones that write the same files after the same others are read as rivals for one; failing that, each gets three. */
function withRoutes(specs: Drafted[], isContest: (id: string) => boolean): Drafted[] {
  const entrants = specs.filter(canCompete)
  const rivalries = grouped(entrants, ({ files, blocked_by }) =>
    JSON.stringify([files.toSorted(), blocked_by.toSorted()]),
  )
  const groups = [...rivalries.values()].filter((group) => group.length > 1)
  if (groups.length === 0)
    return specs.map((spec) => (canCompete(spec) && isContest(spec.id) ? { ...spec, routes: DEFAULT_ROUTES } : spec))
  const prizeOf = new Map(
    groups.flatMap((group, index) => group.map(({ id }) => [id, index === 0 ? 'winner' : `winner-${index + 1}`])),
  )
  const redirected = (spec: Drafted): Drafted => ({
    ...spec,
    blocked_by: [...new Set(spec.blocked_by.map((id) => prizeOf.get(id) ?? id))],
  })
  return specs.map(redirected).flatMap((spec) => {
    const prize = prizeOf.get(spec.id)
    if (prize === undefined) return spec
    const group = groups.find((each) => each.some(({ id }) => id === spec.id)) ?? []
    const candidate = { ...spec, candidate_of: prize, verified_by: spec.verified_by ?? CANDIDATE_VERIFIERS }
    if (group.at(-1)?.id !== spec.id) return candidate
    const deliverable = `The best of these: ${group.map((each) => each.deliverable).join(' | ')}`
    const blocked_by = [...spec.blocked_by, ...group.map(({ id }) => id)]
    // Where the rivals' checks differ, the prize is held to the winner's.
    const common = (field: 'check' | 'acceptance'): string | undefined =>
      group.every((each) => each[field] === spec[field]) ? spec[field] : undefined
    const terms = { check: common('check'), acceptance: common('acceptance'), verified_by: undefined, route: undefined }
    return [candidate, { ...spec, id: prize, deliverable, blocked_by, ...terms }]
  })
}

function withCandidates(spec: Drafted, routes: string[]): Drafted[] {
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
function withDerivation(spec: Drafted): Drafted[] {
  const derivation: Drafted = {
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
