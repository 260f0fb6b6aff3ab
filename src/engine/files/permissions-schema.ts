// Permissions as a plan or an operator writes them. A limit that cannot be enforced is a problem, never ignored.
import { z } from 'zod'
import { isRecord } from '../../base/validation.ts'
import type { Permissions } from '../events.ts'
import { readGlob, type Locate } from './globs.ts'
import type { RuleLists } from './permissions.ts'

const entries = z.array(z.string().trim().min(1).max(500)).max(500).optional()
const lists = z.strictObject({ allow: entries, deny: entries }).optional()

export const permissionsInput = z.strictObject({
  files: z.strictObject({ deny_read: entries, deny_write: entries }).optional(),
  commands: lists,
  network: lists,
  env: z.strictObject({ deny: entries }).optional(),
})

const HOST_NAME = /^(\*|(\*\.)?[\w.-]+)$/
const SHELL_SYNTAX = /[|;&<>*$]/
const VARIABLE_NAME = /^\*?\w*\*?$/

const everyRuleOf = ({ allow = [], deny = [] }: RuleLists = {}): string[] => [...allow, ...deny]

/** The permissions that this input describes, with whatever cannot be enforced added to `problems`. */
export function readPermissions(input: unknown, locate: Locate, problems: string[]): Permissions | undefined {
  const unenforceable = (where: string, why: string): void =>
    void problems.push(`permissions.${where} cannot be enforced: ${why}`)
  if (isRecord(input) && isRecord(input.env) && 'allow' in input.env)
    unenforceable('env.allow', 'programs inherit the whole environment; use deny')
  const given = permissionsInput.safeParse(input).data
  if (!given) return undefined

  for (const host of everyRuleOf(given.network).filter((each) => !HOST_NAME.test(each)))
    unenforceable('network', `${JSON.stringify(host)} is not a host name; ports, paths and ranges are not checked`)
  for (const command of everyRuleOf(given.commands).filter((each) => SHELL_SYNTAX.test(each)))
    unenforceable('commands', `${JSON.stringify(command)} is not a program and its leading arguments`)
  for (const name of everyRuleOf(given.env).filter((each) => !VARIABLE_NAME.test(each)))
    unenforceable('env.deny', `${JSON.stringify(name)} is not a name, with * at either end`)

  const globsIn = (field: 'deny_read' | 'deny_write'): string[] | undefined =>
    given.files?.[field]?.flatMap((entry) => {
      const reading = readGlob(entry, locate)
      if ('globs' in reading) return reading.globs
      unenforceable(`files.${field}`, `${JSON.stringify(entry)} ${reading.problem}`)
      return []
    })
  return { ...given, files: given.files && { deny_read: globsIn('deny_read'), deny_write: globsIn('deny_write') } }
}
