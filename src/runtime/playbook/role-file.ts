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

/** A project's file need only say what differs from the built-in role of its name. */
export function readRoleFile(path: string, name: string, base?: RoleFile, ceiling: RoleCeiling = {}): RoleFile {
  if (!/^[a-z][a-z\d-]{0,39}$/.test(name) || RESERVED.has(name))
    throw new FileMistake(1, `"${name}" cannot name a role; rename the file to a word of letters, digits and "-".`)
  const { fields, body, mistake } = readPage(path, frontMatter)
  const wrong = (field: string, text: string): FileMistake => mistake({ path: [field], text: `${field}: ${text}` })
  const [kind, description] = [fields.kind ?? base?.role.kind, fields.description ?? base?.role.description]
  if ((fields.name?.toLowerCase() ?? name) !== name) throw wrong('name', `must match the file's name, "${name}"`)
  if (kind === undefined) throw wrong('kind', 'missing; add adviser, author or verifier')
  if (description === undefined) throw wrong('description', 'missing; add one line on what the role does')
  if (base && kind !== base.role.kind)
    throw wrong('kind', `the ${name} stays a ${base.role.kind}; rename the file to add a role`)

  const allowed = RIGHTS[kind].filter((each) => each === 'read' || (ceiling.rights?.includes(each) ?? true))
  const rights = fields.rights ?? (base?.role.rights ?? RIGHTS[kind]).filter((each) => allowed.includes(each))
  const beyond = rights.find((each) => !allowed.includes(each))
  if (beyond) {
    const who = RIGHTS[kind].includes(beyond) ? "this DSH's operator does not allow" : `no ${kind} may have`
    throw wrong('rights', `${who} "${beyond}"; choose from ${allowed.join(', ')}`)
  }
  if (!rights.includes('read')) throw wrong('rights', 'every role reads; add "read"')
  const { steps: mostSteps = Infinity, models } = ceiling
  if ((fields.steps ?? 0) > mostSteps) throw wrong('steps', `this DSH's operator allows at most ${mostSteps}`)
  if (fields.model !== undefined && models && !models.includes(fields.model))
    throw wrong('model', `this DSH's operator allows ${models.join(', ') || 'none; take the line out'}`)
  if (fields.writes && !rights.includes('write'))
    throw wrong('writes', 'only an author with "write" has files; take it out')
  const writes = fields.writes?.flatMap((entry) => {
    const reading = readGlob(entry, asWritten)
    if ('problem' in reading) throw wrong('writes', `${JSON.stringify(entry)} ${reading.problem}`)
    return reading.globs
  })

  const given = fields.verdicts && Object.entries(fields.verdicts)
  const verdicts =
    given?.map(([word, effect]) => ({ word: word.toUpperCase().replace(/[_-]/g, ' '), effect })) ??
    base?.role.verdicts ??
    []
  const problem = verdictsProblem(name, kind, verdicts)
  if (problem !== undefined) throw wrong('verdicts', problem)
  const prompt = body || base?.prompt
  if (prompt === undefined) throw mistake({ path: [], text: 'It has no prompt; write one below the front matter' })
  if (prompt.length > MAX_PROMPT_CHARACTERS)
    throw mistake({ path: [], text: `Its prompt is over ${MAX_PROMPT_CHARACTERS} characters; shorten it` })
  const steps = fields.steps ?? Math.min(base?.role.steps ?? DEFAULT_STEPS, mostSteps)
  const role = {
    name,
    kind,
    description,
    rights,
    writes: writes ?? base?.role.writes,
    verdicts,
    steps,
    model: fields.model,
  }
  return { role, prompt }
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
