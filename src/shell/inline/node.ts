import { posix } from 'node:path'
import { expandGlob, namesIn } from '../glob.ts'
import type { Site } from '../site.ts'
import { alike, isKnown, UNKNOWN, words } from '../text.ts'
import { followScript } from './script.ts'
import { fieldOf, listOf, onText, runChild, textOf, type Arguments, type Routine, type Value } from './values.ts'

const HARMLESS_MODULES = words(
  'path os util assert crypto url readline events stream zlib buffer querystring perf_hooks timers',
)
const PARTLY_KNOWN = ['fs', 'fs.promises', 'child_process', 'process']
const HARMLESS_NAMES =
  /^(fs(\.promises)?\.((l|f)?stat|exists|access|realpath|readlink|read|close|write|opendir)(Sync)?|fs\.constants.*|process\.(env|std(in|out|err)|versions?|platform|arch|exit|exitCode|pid|on|hrtime|uptime|memoryUsage|nextTick|execPath)\b.*|\.{0,2}\/.*\.json\..*)$/
const REFLECTION = new Set(
  words(
    'eval Function globalThis global module Worker WebAssembly fetch http https net vm cluster repl v8 worker_threads',
  ),
)

/** One routine under its callback, synchronous and promise names. */
const fs = (names: string, routine: Routine): [string, Routine][] =>
  words(names).flatMap((name) => alike(`fs.${name} fs.${name}Sync fs.promises.${name}`, routine))

const pure =
  (compute: (...texts: string[]) => string): Routine =>
  ({ list }) =>
    list.every((value) => isKnown(textOf(value))) && list.length > 0 ? compute(...list.map(textOf)) : UNKNOWN

const spawn: Routine = ({ site, list: [command, args, options] }) => {
  const settings = Array.isArray(args) ? options : args
  const argv = [command ?? UNKNOWN, ...(Array.isArray(args) ? args : typeof args === 'string' ? [UNKNOWN] : [])]
  runChild(site, fieldOf(settings, 'shell') === undefined ? argv : argv.map(textOf).join(' '), fieldOf(settings, 'cwd'))
}

const ROUTINES = new Map<string, Routine>([
  ...alike('require import process.chdir', () => undefined),
  ...fs(
    'writeFile appendFile createWriteStream truncate chmod',
    onText((site, file) => site.write(file)),
  ),
  ...fs(
    'readFile createReadStream',
    onText((site, file) => void site.read(file)),
  ),
  ...fs('open', ({ site, list: [file, flags = 'r'] }) => (flags === 'r' ? undefined : site.write(textOf(file)))),
  ...fs(
    'unlink',
    onText((site, file) => site.remove(file)),
  ),
  ...fs('rm rmdir', ({ site, list }) => site.remove(textOf(list[0]), list.length > 1)),
  ...fs(
    'mkdir',
    onText((site, folder) => site.makeFolder(folder)),
  ),
  ...fs(
    'rename',
    onText((site, source, destination) => site.move(source, destination)),
  ),
  ...fs(
    'copyFile cp',
    onText((site, source, destination) => site.copy(source, destination, { recursive: true })),
  ),
  ...fs(
    'symlink link',
    onText((site, target, link) => site.link(link, target)),
  ),
  ...fs('readdir', ({ site, list }) =>
    list.length === 1 && isKnown(textOf(list[0])) ? namesIn(site, textOf(list[0])) : UNKNOWN,
  ),
  ...fs('glob', ({ site, list }) =>
    list.length === 1 ? expandGlob(site, textOf(list[0]), { globstar: true }) : UNKNOWN,
  ),
  ['fs.existsSync', onText((site, file) => (site.exists(file) === false ? '' : UNKNOWN))],
  ['path.join', pure(posix.join)],
  ['path.resolve', (given) => pure((...parts) => posix.resolve(given.site.cwd, ...parts))(given)],
  ['path.dirname', pure((file) => posix.dirname(file))],
  ['path.extname', pure((file) => posix.extname(file))],
  ['path.basename', pure((file, suffix) => posix.basename(file, suffix))],
  ['process.cwd', ({ site }) => site.cwd],
  ...alike('child_process.exec child_process.execSync', ({ site, list }: Arguments) =>
    runChild(site, textOf(list[0]), fieldOf(list[1], 'cwd')),
  ),
  ...alike('child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync', spawn),
  ['String', onText((_, text) => text)],
  ['Object.keys', ({ list }) => (Array.isArray(list[0]) ? UNKNOWN : listOf(list[0]))],
  [
    'Object.entries',
    ({ list }) =>
      listOf(Array.isArray(list[0]) ? UNKNOWN : list[0]).map((key) => [key, fieldOf(list[0], textOf(key)) ?? UNKNOWN]),
  ],
])

export function followNode(site: Site, source: string, argv: string[]): void {
  for (const [, variable] of source.matchAll(/process\.env\b(?:(?:\.|\[["'])(\w+))?/g))
    site.analysis.variables.add(variable ?? '*')
  const constants = new Map<string, Value>([
    ['process.argv', argv],
    ['__dirname', site.cwd],
  ])
  const library = {
    routines: ROUTINES,
    constant: (name: string) => constants.get(name),
    isHarmless(name: string) {
      if (!name.includes('.')) return !REFLECTION.has(name) && !PARTLY_KNOWN.includes(name)
      const known = [...HARMLESS_MODULES, 'Object'].includes(name.slice(0, name.indexOf('.')))
      return known || HARMLESS_NAMES.test(name) || (name.endsWith('.') && PARTLY_KNOWN.includes(name.slice(0, -1)))
    },
    method(_receiver: Value, name: string, given: Arguments) {
      if (/^\.?(constructor|mainModule)$/.test(name)) given.site.opaque()
      return undefined
    },
  }
  followScript(site, source, 'javascript', library, [...HARMLESS_MODULES, 'fs', 'child_process', 'process', 'Object'])
}
