// Reads the globs that a plan or an operator writes. What comes out has no braces, and lies inside the workspace.
import { isWithin, STATE_FOLDER } from '../../base/paths.ts'

const MAX_EXPANSIONS = 256
// Matching backtracks once per star, so an uncapped glob can take seconds on one name.
const MAX_STARS = 3
const BRACE_LIST = /\{([^{}]*,[^{}]*)\}/

/** Splits a glob into its leading literal segments and the rest, which is '' for a plain path. */
export function splitGlob(glob: string): { base: string; rest: string } {
  const wildcard = glob.search(/[*?]/)
  if (wildcard === -1) return { base: glob, rest: '' }
  const slash = glob.lastIndexOf('/', wildcard)
  if (slash === -1) return { base: '', rest: glob }
  return { base: glob.slice(0, slash) || '/', rest: glob.slice(slash + 1) }
}

/** Maps a path as a user wrote it to its real workspace-relative form, or undefined if it lies outside. */
export type Locate = (path: string) => string | undefined

export type GlobReading = { globs: string[] } | { problem: string }

/** Reads one entry of `files`, `boundary` or `shared`. */
export function readGlob(written: string, locate: Locate): GlobReading {
  if (/\p{Cc}/u.test(written)) return { problem: 'contains a control character; separate folders with "/"' }
  const spelled = written.trim().replaceAll('\\', '/')
  if (spelled.startsWith('!')) return { problem: 'is a negation; list what is included instead' }
  const expansions = expandBraces(spelled)
  if (!expansions) return { problem: `expands to more than ${MAX_EXPANSIONS} patterns; use a wildcard` }
  const globs: string[] = []
  for (const expansion of expansions) {
    const reading = readExpansion(expansion, locate)
    if ('problem' in reading) return reading
    globs.push(...reading.globs)
  }
  return { globs }
}

function expandBraces(glob: string): string[] | undefined {
  const done = new Set<string>()
  const queue = new Set([glob])
  for (const current of queue) {
    queue.delete(current)
    const list = BRACE_LIST.exec(current)
    if (!list) done.add(current)
    else {
      const [head, tail] = [current.slice(0, list.index), current.slice(list.index + list[0].length)]
      for (const choice of list[0].slice(1, -1).split(',')) queue.add(head + choice.trim() + tail)
    }
    if (done.size + queue.size > MAX_EXPANSIONS) return undefined
  }
  return [...done]
}

function readExpansion(glob: string, locate: Locate): GlobReading {
  if (glob === '') return { problem: 'is empty' }
  const { base, rest } = splitGlob(glob)
  const located = /^~(\/|$)/.test(base) ? undefined : locate(base)
  if (located === undefined) return { problem: 'is outside the workspace; use a path inside it' }
  if ([STATE_FOLDER, '.git'].some((folder) => isWithin(folder, located.toLowerCase()))) {
    return { problem: 'is in a folder that agents may not write' }
  }
  const segments = rest.split('/').filter((segment) => segment !== '' && segment !== '.')
  if (rest.endsWith('/') && segments.at(-1) !== '**') segments.push('**')
  const problem = wildcardProblem(segments)
  if (problem) return { problem }
  return { globs: [[located, ...segments].filter(Boolean).join('/') || '**'] }
}

function wildcardProblem(segments: string[]): string | undefined {
  const named = segments.filter((segment) => segment !== '**')
  if (named.includes('..')) return 'has ".." after a wildcard'
  if (named.some((name) => name.includes('**'))) return 'uses ** inside a name; give it its own segment: src/**/*.js'
  if (segments.length - named.length > MAX_STARS) return `has more than ${MAX_STARS} ** segments`
  if (named.join('').split('*').length - 1 > MAX_STARS) return `has more than ${MAX_STARS} single stars`
  return undefined
}
