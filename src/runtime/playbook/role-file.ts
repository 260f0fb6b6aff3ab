// One role's file: its front matter is checked against its kind, the role that it overrides and the operator's ceiling.
import { z } from 'zod'
import { modelName, shortName } from '../../base/fields.ts'
import {
  right,
  roleKind,
  verdictEffect,
  type Right,
  type Role,
  type RoleCeiling,
  type RoleKind,
} from '../../engine/events.ts'
import { readGlob } from '../../engine/files/globs.ts'
import { FINAL_AUDITOR } from '../../engine/team/roles.ts'
import { asWritten } from '../config.ts'
import { FileMistake, listOf, readPage } from './front-matter.ts'

const MAX_PROMPT_CHARACTERS = 16_000
const DEFAULT_STEPS = 100
/** The status and the guards use these words for other actors. */
const RESERVED = new Set(['lead', 'owner', 'helper', 'bystander', 'visitor', 'check', 'engine', 'all'])

/** Before approval no snapshot exists to show what a command did, so advisers run none. */
const RIGHTS: Record<RoleKind, Right[]> = {
  adviser: ['read', 'web'],
  verifier: ['read', 'run', 'web', 'spawn'],
  author: ['read', 'run', 'write', 'web', 'spawn'],
}

const frontMatter = z
  .strictObject({
    name: shortName,
    description: z.string().trim().min(1).max(300),
    kind: roleKind,
    rights: listOf(right),
    writes: listOf(z.string().min(1).max(500), 1),
    verdicts: z.record(z.string(), verdictEffect, {
      error: 'give each word its effect, as in {SOUND: pass, UNSOUND: rework}',
    }),
    steps: z.int().min(1).max(10_000),
    model: modelName,
  })
  .partial()

export interface RoleFile {
  role: Role
  prompt: string
}

/** A role's file as it was written, and what it is read against. */
interface Source {
  name: string
  fields: z.infer<typeof frontMatter>
  /** The built-in role that it overrides. */
  base: Role | undefined
  ceiling: RoleCeiling
  wrong(field: string, text: string): FileMistake
}

/** A project's file need only say what differs from the built-in role of its name. Throws its first mistake. */
export function readRoleFile(path: string, name: string, base?: RoleFile, ceiling: RoleCeiling = {}): RoleFile {
  if (!/^[a-z][a-z\d-]{0,39}$/.test(name) || RESERVED.has(name))
    throw new FileMistake(1, `"${name}" cannot name a role; rename the file to a word of letters, digits and "-".`)
  const { fields, body, mistake } = readPage(path, frontMatter)
  const wrong = (field: string, text: string): FileMistake => mistake({ path: [field], text: `${field}: ${text}` })
  const source: Source = { name, fields, base: base?.role, ceiling, wrong }
  const { kind, description } = readIdentity(source)
  const rights = readRights(source, kind)
  const steps = readSteps(source)
  const model = readModel(source)
  const writes = readWrites(source, rights)
  const verdicts = readVerdicts(source, kind)
  const prompt = body || base?.prompt
  if (prompt === undefined) throw mistake({ path: [], text: 'It has no prompt; write one below the front matter' })
  if (prompt.length > MAX_PROMPT_CHARACTERS)
    throw mistake({ path: [], text: `Its prompt is over ${MAX_PROMPT_CHARACTERS} characters; shorten it` })
  return { role: { name, kind, description, rights, writes, verdicts, steps, model }, prompt }
}

function readIdentity({ name, fields, base, wrong }: Source): Pick<Role, 'kind' | 'description'> {
  const kind = fields.kind ?? base?.kind
  const description = fields.description ?? base?.description
  if ((fields.name?.toLowerCase() ?? name) !== name) throw wrong('name', `must match the file's name, "${name}"`)
  if (kind === undefined) throw wrong('kind', 'missing; add adviser, author or verifier')
  if (description === undefined) throw wrong('description', 'missing; add one line on what the role does')
  if (base && kind !== base.kind) throw wrong('kind', `the ${name} stays a ${base.kind}; rename the file to add a role`)
  return { kind, description }
}

function readRights({ fields, base, ceiling, wrong }: Source, kind: RoleKind): Role['rights'] {
  const allowed = RIGHTS[kind].filter((each) => each === 'read' || (ceiling.rights?.includes(each) ?? true))
  const rights = fields.rights ?? (base?.rights ?? RIGHTS[kind]).filter((each) => allowed.includes(each))
  const beyond = rights.find((each) => !allowed.includes(each))
  if (beyond) {
    const who = RIGHTS[kind].includes(beyond) ? "this DSH's operator does not allow" : `no ${kind} may have`
    throw wrong('rights', `${who} "${beyond}"; choose from ${allowed.join(', ')}`)
  }
  if (!rights.includes('read')) throw wrong('rights', 'every role reads; add "read"')
  return rights
}

function readSteps({ fields: { steps }, base, ceiling, wrong }: Source): number {
  const most = ceiling.steps ?? Infinity
  if (steps === undefined) return Math.min(base?.steps ?? DEFAULT_STEPS, most)
  if (steps > most) throw wrong('steps', `this DSH's operator allows at most ${most}`)
  return steps
}

function readModel({ fields: { model }, ceiling: { models }, wrong }: Source): string | undefined {
  if (model !== undefined && models && !models.includes(model))
    throw wrong('model', `this DSH's operator allows ${models.join(', ') || 'none; take the line out'}`)
  return model
}

function readWrites({ fields, base, wrong }: Source, rights: Role['rights']): Role['writes'] {
  if (!fields.writes) return base?.writes
  if (!rights.includes('write')) throw wrong('writes', 'only an author with "write" has files; take it out')
  return fields.writes.flatMap((entry) => {
    const reading = readGlob(entry, asWritten)
    if ('problem' in reading) throw wrong('writes', `${JSON.stringify(entry)} ${reading.problem}`)
    return reading.globs
  })
}

function readVerdicts({ name, fields, base, wrong }: Source, kind: RoleKind): Role['verdicts'] {
  const verdicts = fields.verdicts
    ? Object.entries(fields.verdicts).map(([word, effect]) => ({
        word: word.toUpperCase().replace(/[_-]/g, ' '),
        effect,
      }))
    : (base?.verdicts ?? [])
  const problem = verdictsProblem(name, kind, verdicts)
  if (problem !== undefined) throw wrong('verdicts', problem)
  return verdicts
}

function verdictsProblem(name: string, kind: RoleKind, verdicts: Role['verdicts']): string | undefined {
  if (verdicts.length === 0)
    return kind === 'verifier' ? 'missing; add, for example, {SOUND: pass, UNSOUND: rework}' : undefined
  if (kind === 'author') return 'an author gives none; take them out'
  if (verdicts.some(({ word }) => !/^[\p{L}\d][\p{L}\d ]{0,39}$/u.test(word)))
    return 'each word is up to 40 letters, digits and spaces'
  const passing = verdicts.filter(({ effect }) => effect === 'pass').length
  if (passing === 0 || passing === verdicts.length)
    return 'one word must pass and one must not, as in {SOUND: pass, UNSOUND: rework}'
  const isPlain = verdicts.every(({ effect }) => effect === 'pass' || effect === 'rework')
  return isPlain || (kind === 'verifier' && name !== FINAL_AUDITOR)
    ? undefined
    : `the ${name}'s words can only pass or rework`
}
