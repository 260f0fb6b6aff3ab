// Whether the roles and territories that a plan names exist and fit their milestones.
import type { MilestoneSpec, Plan, RoleKind } from '../events.ts'
import { mayAuthor } from '../files/judge-write.ts'
import { pathKey } from '../files/globs.ts'
import { absenceOf, type Playbook } from './playbook.ts'
import { covers, scopeOf, type Scope } from '../files/path-set.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { listed } from '../../base/text.ts'

type Staffed = Pick<Plan, 'milestones' | 'territories' | 'verified_by'>

export function roleProblem(playbook: Playbook, where: string, name: string, kind: RoleKind): string[] {
  const role = playbook.roles.get(name)
  if (!role) return [`${where}: ${absenceOf(playbook, 'role', name)}`]
  const fitting = [...playbook.roles.values()].flatMap((each) => (each.kind === kind ? each.name : []))
  return role.kind === kind ? [] : [`${where}: the ${name} is no ${kind}; the ${kind}s are ${listed(fitting, 20)}`]
}

export function staffingProblems(plan: Staffed, playbook: Playbook, foldCase: boolean): string[] {
  const verifiers = (where: string, names: string[] = []): string[] =>
    names.flatMap((name) => roleProblem(playbook, `${where}verified_by`, name, 'verifier'))
  const territories = plan.territories ?? []
  const scopes = new Map(territories.map(({ name, boundary }) => [name, scopeOf(boundary, foldCase)]))
  const ofMilestone = (spec: MilestoneSpec, index: number): string[] => {
    const where = `milestones[${index}].`
    const author = playbook.roles.get(spec.owner_role ?? '')
    const barred = spec.files.find((file) => author && /^[^*?]+\.\w+$/.test(file) && !mayAuthor(author, file))
    return [
      ...(spec.owner_role === undefined ? [] : roleProblem(playbook, `${where}owner_role`, spec.owner_role, 'author')),
      ...(author?.kind === 'author' && barred ? [`${where}files: a ${author.name} may not write "${barred}"`] : []),
      ...verifiers(where, spec.verified_by),
      ...territoryProblem(spec, scopes, foldCase).map((problem) => where + problem),
    ]
  }
  return [
    ...verifiers('', plan.verified_by),
    ...plan.milestones.flatMap(ofMilestone),
    ...territories.flatMap(({ name, verified_by }, index) => {
      // The owner names either one to /teamwork-budget.
      const isTaken =
        territories.findIndex((other) => other.name === name) < index || plan.milestones.some(({ id }) => id === name)
      const clash = `territories[${index}].name: "${name}" names a milestone or another territory; choose another`
      return [...(isTaken ? [clash] : []), ...verifiers(`territories[${index}].`, verified_by)]
    }),
  ]
}

function territoryProblem(
  { territory, files }: MilestoneSpec,
  scopes: Map<string, Scope>,
  foldCase: boolean,
): string[] {
  if (territory === undefined) return []
  const scope = scopes.get(territory)
  if (!scope) return [`territory: "${territory}" is not in "territories"${didYouMean(territory, scopes.keys())}`]
  // A pattern is tried as a path that it matches, and a plain path also as a folder.
  const fits = (file: string): boolean =>
    [file.replaceAll('**', '\0/\0').replace(/[*?]/g, '\0'), `${file}/\0/\0`].some((path) =>
      covers(scope, pathKey(path, foldCase)),
    )
  return files
    .filter((file) => !fits(file))
    .slice(0, 3)
    .map((file) => `files: "${file}" lies outside the boundary of territory ${territory}`)
}
