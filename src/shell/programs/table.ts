import type { Outcome } from '../analysis.ts'
import type { Site } from '../site.ts'
import { baseName, isKnown, type Output } from '../text.ts'
import { ARCHIVERS } from './archives.ts'
import { BUILDERS } from './builders.ts'
import { EDITORS } from './editors.ts'
import { FILE_PROGRAMS } from './files.ts'
import { FINDERS } from './find.ts'
import { FORMATTERS } from './formatters.ts'
import { git } from './git.ts'
import { NETWORK_CLIENTS } from './network.ts'
import { launching, type Program } from './program.ts'
import { READERS } from './readers.ts'
import { STREAMS } from './streams.ts'
import { TOOLCHAIN } from './toolchain.ts'
import { WRAPPERS } from './wrappers.ts'

const PROGRAMS = new Map<string, Program>([
  ...READERS,
  ...STREAMS,
  ...FILE_PROGRAMS,
  ...EDITORS,
  ...ARCHIVERS,
  ...FINDERS,
  ...FORMATTERS,
  ...TOOLCHAIN,
  ...BUILDERS,
  ...NETWORK_CLIENTS,
  ...WRAPPERS,
  ['git', git],
])

export const isDescribed = (name: string): boolean => PROGRAMS.has(name)

/** `./rm` is somebody's script; `/usr/bin/rm` and `node_modules/.bin/prettier` are the real thing. */
function programName(word: string): string {
  if (isDescribed(word)) return word
  const path = word.replaceAll('\\', '/')
  const installed =
    !path.includes('/') ||
    /(^\/|^[a-z]:|venv).*\b(s?bin|scripts|cmd|system32)\/[^/]+$|\/\.bin\/[^/]+$/i.test(path.slice(-200))
  return installed
    ? baseName(path)
        .replace(/\.(exe|cmd)$/i, '')
        .replace(/^(python3)\.\d+$/, '$1')
    : word
}

/** Anything that the table does not describe is opaque, unless it is only asked for its version. */
export function runProgram(site: Site, argv: string[], input: Output): Outcome {
  const [word, ...args] = argv
  if (word === undefined) return {}
  const name = programName(word)
  site.analysis.spend(argv.length)
  site.analysis.found.commands.push([name, ...args])
  const program = PROGRAMS.get(name)
  if (program) {
    const run = (): Outcome => site.analysis.nested(() => program({ site, name, args, input })) ?? {}
    return word === name ? run() : launching(site, (first) => first === name && [word], run)
  }
  const [, interpreter] = /^#!(?:\S*\/env +)?(\S+)/.exec(name.includes('/') ? site.script(name) : '') ?? []
  if (name.includes('/') && isKnown(site.script(name)))
    return site.analysis.call(() => site.run([interpreter ?? 'sh', name, ...args], input)) ?? {}
  if (name.includes('/') || args.length !== 1 || args[0] !== '--version') site.opaque()
  return {}
}
