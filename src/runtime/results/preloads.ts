// Puts the package's preloads where a sandboxed command can load them, and returns the variables that make it do so.
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Launch } from '../../engine/results/stops.ts'
import { PACKAGE_ROOT } from '../playbook/load.ts'

export const RUNS = 'runs'
export const SPOOLED_TAP = 'tap'

/** A shim changes what `which` finds, so one stands only where the command seems to need it. */
const SHIMS: [RegExp, string[]][] = [
  [/(\bgo|GO\w*[)}]) +test\b/, ['go']],
  [/\bcargo\b|CARGO[)}]/, ['cargo']],
  [/\bctest\b/, ['ctest']],
  [/\bNODE_OPTIONS *[:?]?=/, ['node']],
  [/\bPYTHONPATH *[:?]?=/, ['pytest', 'python', 'python3']],
]

/** Node's permission model would refuse to read a preload. */
const RESTRICTS_NODE = /--(experimental-)?permission\b/

const ahead = (ours: string, separator: string, theirs: string | undefined): string =>
  theirs ? ours + separator + theirs : ours

const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)))

function installShims(folder: string, preloads: string, text: string): Record<string, string> {
  const wanted = SHIMS.flatMap(([need, programs]) => (need.test(text) ? programs.filter(isOnPath) : []))
  if (wanted.length === 0) return {}
  const bin = join(folder, 'bin')
  mkdirSync(bin)
  // CMake would keep a shim's path in its cache. Its own shim takes them all off the path.
  for (const program of [...wanted, ...['cmake'].filter(isOnPath)]) {
    copyFileSync(join(preloads, 'shim.sh'), join(bin, program))
    chmodSync(join(bin, program), 0o700)
  }
  return { PATH: ahead(bin, delimiter, process.env.PATH) }
}

export function installPreloads(place: string, { command, recipes }: Launch): Record<string, string> {
  // Nothing that was put there earlier may pass for a result.
  rmSync(place, { recursive: true, force: true })
  mkdirSync(join(place, RUNS), { recursive: true, mode: 0o700 })
  // The preloads know their own entries in these variables by their real path.
  const folder = realpathSync(place)
  // Coverage tools leave out what lies under a folder of this name.
  const preloads = join(folder, 'node_modules', 'teamwork')
  const source = join(PACKAGE_ROOT, 'preloads')
  mkdirSync(preloads, { recursive: true })
  for (const name of readdirSync(source)) copyFileSync(join(source, name), join(preloads, name))

  const text = [command, ...recipes.values()].join('\n')
  const { NODE_OPTIONS, PYTHONPATH, PERL_TEST_HARNESS_DUMP_TAP } = process.env
  const required = `--require ${JSON.stringify(join(preloads, 'node.cjs'))}`
  const hasShims = process.platform !== 'win32' && !/[:"\\]/.test(folder)
  return {
    ...(!RESTRICTS_NODE.test(text) && { NODE_OPTIONS: ahead(required, ' ', NODE_OPTIONS) }),
    PYTHONPATH: ahead(preloads, delimiter, PYTHONPATH),
    ...(/\bprove\b/.test(text) && {
      PERL_TEST_HARNESS_DUMP_TAP: PERL_TEST_HARNESS_DUMP_TAP ?? join(folder, SPOOLED_TAP),
    }),
    ...(hasShims && installShims(folder, preloads, text)),
  }
}
