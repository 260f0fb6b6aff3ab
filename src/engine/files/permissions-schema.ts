// Permissions as a plan or an operator writes them.
import { z } from 'zod'
import type { Permissions } from '../events.ts'
import { isRecord } from '../../base/validation.ts'
import { readPattern, type Locate } from './globs.ts'

const entries = z.array(z.string().trim().min(1).max(500)).max(500).optional()
const lists = z.strictObject({ allow: entries, deny: entries }).optional()

export const permissionsInput = z.strictObject({
  files: z.strictObject({ deny_read: entries, deny_write: entries }).optional(),
  commands: lists,
  network: lists,
  env: z.strictObject({ deny: entries }).optional(),
})

/** The permissions that this input describes, with whatever is wrong or cannot be enforced added to `problems`. */
export function readPermissions(input: unknown, locate: Locate, problems: string[]): Permissions | undefined {
  const unenforceable = (where: string, why: string): void =>
    void problems.push(`permissions.${where} cannot be enforced: ${why}`)
  if (isRecord(input) && isRecord(input.env) && 'allow' in input.env)
    unenforceable('env.allow', 'programs inherit the whole environment; use deny')
  const given = permissionsInput.safeParse(input).data
  if (!given) return undefined
  const patterns = (field: 'deny_read' | 'deny_write'): string[] | undefined =>
    given.files?.[field]?.flatMap((entry) => {
      const reading = readPattern(entry, locate)
      return 'patterns' in reading
        ? reading.patterns
        : (unenforceable(`files.${field}`, `${JSON.stringify(entry)} ${reading.problem}`), [])
    })
  const { commands, network, env } = given
  for (const host of [...(network?.allow ?? []), ...(network?.deny ?? [])]) {
    if (!/^(\*|(\*\.)?[\w.-]+)$/.test(host))
      unenforceable('network', `${JSON.stringify(host)} is not a host name; ports, paths and ranges are not checked`)
  }
  for (const command of [...(commands?.allow ?? []), ...(commands?.deny ?? [])]) {
    if (/[|;&<>*$]/.test(command))
      unenforceable('commands', `${JSON.stringify(command)} is not a program and its leading arguments`)
  }
  for (const name of env?.deny ?? [])
    if (!/^\*?\w*\*?$/.test(name))
      unenforceable('env.deny', `${JSON.stringify(name)} is not a name, with * at either end`)
  return { ...given, files: given.files && { deny_read: patterns('deny_read'), deny_write: patterns('deny_write') } }
}
