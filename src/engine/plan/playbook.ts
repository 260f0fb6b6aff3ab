// The roles and templates that a workspace can use: the built-in ones, with the project's own laid over them.
import { digest } from '../../base/digest.ts'
import type { Presets, Role } from '../events.ts'
import { Refusal } from '../../base/refusal.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { listed, oneLine } from '../../base/text.ts'

/** One milestone of a template. `decompose` turns its words for files and checks into the repository's own. */
export interface Step {
  id: string
  deliverable: string
  acceptance?: string
  writes: string[]
  check?: string
  per_folder?: boolean
  blocked_by?: string[]
  owner_role?: string
  verified_by?: string[]
}

export interface Template extends Presets {
  name: string
  description: string
  words: string[]
  milestones: Step[]
  guidance: string
}

/** A file that could not be loaded. */
export interface Mistake {
  kind: 'role' | 'template'
  name: string
  /** The file, the line, what is wrong and the fix. */
  text: string
}

export interface Playbook {
  roles: Map<string, Role>
  templates: Map<string, Template>
  mistakes: Mistake[]
}

/** Why no role or template goes by this name. */
export function absenceOf(playbook: Playbook, kind: Mistake['kind'], name: string): string {
  const mistake = playbook.mistakes.find((each) => each.kind === kind && each.name === name)
  const names = [...(kind === 'role' ? playbook.roles : playbook.templates).keys()]
  return mistake
    ? `the ${kind} "${name}" did not load. ${mistake.text}`
    : `there is no ${kind} ${JSON.stringify(oneLine(name, 64))}${didYouMean(name, names)}; the ${kind}s are ${listed(names, 40)}`
}

export function namedRole(playbook: Playbook, written: string): Role {
  const name = written.toLowerCase()
  const role = playbook.roles.get(name)
  if (role) return role
  throw new Refusal('BAD_INPUT', `role: ${absenceOf(playbook, 'role', name)}.`, 'See them all: {"action":"roles"}.')
}

export const projectRoles = ({ roles }: Playbook): Role[] => [...roles.values()].filter(({ project }) => project)

export function rolesHash(roles: readonly Role[] = []): string | undefined {
  if (roles.length === 0) return undefined
  // The same for a role that has been through the journal, which drops absent fields.
  const fieldsOf = (role: Role): unknown[] =>
    Object.entries(role)
      .filter(([, value]) => value !== undefined)
      .toSorted()
  return digest(JSON.stringify(roles.map(fieldsOf)))
}
