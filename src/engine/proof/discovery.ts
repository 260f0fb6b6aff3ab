// Whether a runner that found a test in one file would find it in another.
import { isRunnableTest } from './test-files.ts'
import type { TextChange } from './text-change.ts'

/** What the approved checks are seen to run. */
export interface CheckReach {
  programs: ReadonlySet<string>
  /** Workspace paths among their arguments. */
  paths: readonly string[]
  /** Their arguments that hold a `*`. */
  globs?: readonly string[]
  packageScripts: ReadonlySet<string>
  /** The project had tests at approval. Without any, setting a runner up narrows nothing. */
  hadTests: boolean
}

const UNSEARCHED = /(^|\/)(\.[^/]|(node_modules|vendor|venv|testdata)\/)/
const GO_PLATFORM =
  /(_(aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd|plan9|solaris|wasip1|windows|zos))?(_(386|amd64|arm|arm64|loong64|mips\w{0,4}|ppc64(le)?|riscv64|s390x|sparc64|wasm))?_test\.go$/

/** The naming rules under which a runner picks the file up. A helper has none. */
function conventionsOf(path: string): string[] {
  if (UNSEARCHED.test(path)) return []
  const rules = (table: Record<string, RegExp>): string[] =>
    Object.keys(table).filter((name) => table[name]?.test(path))
  if (path.endsWith('.go')) {
    const suffix = GO_PLATFORM.exec(path)?.[0]
    return suffix === undefined || /(^|\/)_/.test(path) ? [] : [suffix]
  }
  if (path.endsWith('.py'))
    return rules({ unittest: /(^|\/)test[^/]*\.py$/, pytest: /(^|\/)test_[^/]*\.py$|_test\.py$/ })
  if (/\.(java|kt)$/.test(path))
    return rules({ unit: /(Tests?|TestCase)\.\w+$|(^|\/)Test[^/]*$/, integration: /IT(Case)?\.\w+$/ }).map(
      (name) => `${name} in ${/(?:^|\/)src\/(\w+)\//.exec(path)?.[1] ?? ''}`,
    )
  if (!isRunnableTest(path)) return []
  return [
    'script',
    ...rules({ dotted: /\.(test|spec)\.\w+$|(^|\/)__tests__\//, named: /[._-](test|spec)\.\w+$|(^|\/)__tests__\// }),
  ]
}

export function destinationsOf(changes: TextChange[]): (from: string, to: string) => boolean {
  const existing = new Set(changes.flatMap(({ path, before }) => (before === null ? [] : path)))
  const modules = new Set(
    changes.flatMap(({ after }) => [...(after ?? '').matchAll(/\bmod (\w+);/g)].map(([, name]) => name)),
  )
  /** Below the top of tests/, Cargo builds only a main.rs and the modules that are declared. */
  const isBuilt = (path: string): boolean =>
    /(^|\/)tests\/([^/]+|[^/]+\/main)\.rs$|(^|\/)src\//.test(path) ||
    existing.has(path) ||
    modules.has(/(\w+)(\/mod)?\.rs$/.exec(path)?.[1])
  return (from, to) => {
    if (from.endsWith('.rs')) return to.endsWith('.rs') && (isBuilt(to) || !isBuilt(from))
    const offered = conventionsOf(to)
    // A test that leaves a platform's file for a general one runs in more places.
    return conventionsOf(from).every((name) => offered.includes(name) || offered.includes('_test.go'))
  }
}

function asExpression(globPart: string): string {
  if (globPart === '**/') return '(.*/)?'
  return globPart.startsWith('*') ? '[^/]*' : `\\${globPart}`
}

/** A pattern may match from any folder, as the command may have changed folder first. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => {
    const body = glob.replace(/^\.\//, '').replace(/\*\*\/|\*+|[^\w/]/g, asExpression)
    return new RegExp(`(^|/)${body}(/|$)`)
  })
  return (path) => patterns.some((pattern) => pattern.test(path))
}
