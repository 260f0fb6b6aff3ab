// Reads the roles, templates and skills that ship with the plugin, and a project's own on top.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import type { Permissions, Role } from '../../engine/events.ts'
import type { Mistake, Playbook } from '../../engine/plan/playbook.ts'
import { messageOf } from '../../base/refusal.ts'
import { exactly } from '../../base/text.ts'
import { FileMistake, readPage } from './front-matter.ts'
import { readRoleFile, type RoleFile } from './role-file.ts'
import { readTemplateFile } from './template-file.ts'

export const PACKAGE_ROOT = dirname(fileURLToPath(import.meta.resolve('dsh-teamwork/package.json')))
/** Beside DSH's own project files, and meant to be committed, which `.teamwork/` is not. */
export const PROJECT_FOLDER = '.dsh/teamwork'
const MAX_FILES = 100

function pagesIn(folder: string): { name: string; file: string }[] {
  const files = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : []
  return files
    .filter((file) => /^(?!\.|readme\.md$).*\.md$/i.test(file))
    .toSorted()
    .map((file) => ({ name: file.slice(0, -3).toLowerCase(), file }))
}

let shipped: { files: Map<string, RoleFile>; playbook: Playbook } | undefined

function builtIn(): NonNullable<typeof shipped> {
  if (shipped) return shipped
  const agents = join(PACKAGE_ROOT, 'agents')
  const templates = join(PACKAGE_ROOT, 'templates')
  const files = new Map(pagesIn(agents).map(({ name, file }) => [name, readRoleFile(join(agents, file), name)]))
  const playbook: Playbook = {
    roles: new Map([...files].map(([name, { role }]) => [name, role])),
    templates: new Map(),
    mistakes: [],
  }
  for (const { name, file } of pagesIn(templates))
    playbook.templates.set(name, readTemplateFile(join(templates, file), name, playbook))
  return (shipped = { files, playbook })
}

export const builtInPlaybook = (): Playbook => builtIn().playbook

export const builtInRoles = (): Role[] => [...builtIn().playbook.roles.values()]

export const promptOf = ({ name, project }: Role): string => project?.prompt ?? builtIn().files.get(name)?.prompt ?? ''

/** A file with a mistake is left out and named; where it would have overridden a role, the built-in one stays. */
export function loadPlaybook(root: string, ceiling?: Permissions): Playbook {
  const { files, playbook: base } = builtIn()
  const playbook: Playbook = { roles: new Map(base.roles), templates: new Map(base.templates), mistakes: [] }
  const each = (
    kind: Mistake['kind'],
    folder: string,
    load: (path: string, name: string, file: string) => void,
  ): void => {
    const pages = pagesIn(join(root, PROJECT_FOLDER, folder))
    for (const [index, { name, file: fileName }] of pages.slice(0, MAX_FILES + 1).entries()) {
      const file = `${PROJECT_FOLDER}/${folder}/${fileName}`
      try {
        if (index === MAX_FILES) throw new FileMistake(1, `Only the first ${MAX_FILES} files load; remove some.`)
        if (pages.findIndex((page) => page.name === name) < index)
          throw new FileMistake(1, 'Another file has this name in other letter case; remove one.')
        load(join(root, file), name, file)
      } catch (error) {
        const what = error instanceof FileMistake ? error.message : `1: It cannot be read (${messageOf(error)}).`
        playbook.mistakes.push({ kind, name, text: `${exactly(file)}:${what}` })
      }
    }
  }
  each('role', 'agents', (path, name, file) => {
    const { role, prompt } = readRoleFile(path, name, files.get(name), ceiling?.roles)
    playbook.roles.set(name, {
      ...role,
      project: { file, prompt: prompt === files.get(name)?.prompt ? undefined : prompt },
    })
  })
  each('template', 'templates', (path, name) => playbook.templates.set(name, readTemplateFile(path, name, playbook)))
  return playbook
}

export const SKILLS = ['teamwork', 'teamwork-execute'] as const

export function readSkill(name: (typeof SKILLS)[number]): { name: string; description: string; content: string } {
  const path = join(PACKAGE_ROOT, 'skills', name, 'SKILL.md')
  const { fields, body } = readPage(path, z.object({ description: z.string() }))
  return { name, description: fields.description, content: body }
}
