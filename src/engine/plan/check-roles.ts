// Whether the roles and territories that a plan names exist and fit their milestones.
import { didYouMean } from '../../base/did-you-mean.ts'
import { listed } from '../../base/text.ts'
import type { MilestoneSpec, Plan, RoleKind, Territory } from '../events.ts'
import { mayAuthor } from '../files/claims.ts'
import { contains, pathSetOf, type PathSet } from '../files/path-set.ts'
import { absenceOf, type Playbook } from './playbook.ts'

type Staffed = Pick<Plan, 'milestones' | 'territories' | 'verified_by'>

const PLAIN_FILE = /^[^*?]+\.\w+$/
const SHOWN_FILES = 3

export function staffingProblems(plan: Staffed, playbook: Playbook, foldCase: boolean): string[] {
  const { territories = [] } = plan
  const boundaries = new Map(territories.map(({ name, boundary }) => [name, pathSetOf(boundary, foldCase)]))
  const ofMilestones = plan.milestones.flatMap((spec, index) =>
    [
      ...authorProblems(playbook, spec),
      ...verifierProblems(playbook, spec),
      ...boundaryProblems(spec, boundaries, foldCase),
    ].map((problem) => `milestones[${index}].${problem}`),
  )
  const ofTerritories = territories.flatMap((territory, index) =>
    [...nameProblems(plan, territory), ...verifierProblems(playbook, territory)].map(
      (problem) => `territories[${index}].${problem}`,
    ),
  )
  return [...verifierProblems(playbook, plan), ...ofMilestones, ...ofTerritories]
}

export function roleProblem(playbook: Playbook, where: string, name: string, kind: RoleKind): string[] {
  const role = playbook.roles.get(name)
  if (!role) return [`${where}: ${absenceOf(playbook, 'role', name)}`]
  if (role.kind === kind) return []
  const fitting = [...playbook.roles.values()].filter((each) => each.kind === kind).map((each) => each.name)
  return [`${where}: the ${name} is no ${kind}; the ${kind}s are ${listed(fitting, 20)}`]
}

function verifierProblems(playbook: Playbook, { verified_by = [] }: Pick<Plan, 'verified_by'>): string[] {
  return verified_by.flatMap((name) => roleProblem(playbook, 'verified_by', name, 'verifier'))
}

function authorProblems(playbook: Playbook, { owner_role: name, files }: MilestoneSpec): string[] {
  if (name === undefined) return []
  const author = playbook.roles.get(name)
  if (author?.kind !== 'author') return roleProblem(playbook, 'owner_role', name, 'author')
  const barred = files.find((file) => PLAIN_FILE.test(file) && !mayAuthor(author, file))
  return barred === undefined ? [] : [`files: a ${name} may not write "${barred}"`]
}

function boundaryProblems(
  { territory, files }: MilestoneSpec,
  boundaries: Map<string, PathSet>,
  foldCase: boolean,
): string[] {
  if (territory === undefined) return []
  const boundary = boundaries.get(territory)
  if (!boundary) return [`territory: "${territory}" is not in "territories"${didYouMean(territory, boundaries.keys())}`]
  return files
    .filter((file) => !contains(boundary, file, foldCase))
    .slice(0, SHOWN_FILES)
    .map((file) => `files: "${file}" lies outside the boundary of territory ${territory}`)
}

/** The owner names a territory or a milestone to /teamwork-budget in the same way. */
function nameProblems({ territories, milestones }: Staffed, territory: Territory): string[] {
  const { name } = territory
  const isTaken =
    territories?.find((other) => other.name === name) !== territory || milestones.some(({ id }) => id === name)
  return isTaken ? [`name: "${name}" names a milestone or another territory; choose another`] : []
}
