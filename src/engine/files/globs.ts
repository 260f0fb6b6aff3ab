const MAX_EXPANSIONS = 256
// Matching backtracks once per star, so an uncapped pattern can take seconds on one name.
const MAX_STARS = 3
const BRACE_LIST = /\{([^{}]*,[^{}]*)\}/

export const STATE_FOLDER = '.teamwork'

/** The spelling under which two names for one file compare equal. */
export function pathKey(path: string, foldCase: boolean): string {
  const composed = path.normalize('NFC')
  return foldCase ? composed.toLowerCase() : composed
}

/** A file's name with its numbers and hashes blurred, so that report-1.xml and report-2.xml are one kind. */
export function kindOfFile(key: string): string {
  const slash = key.lastIndexOf('/') + 1
  return key.slice(0, slash) + key.slice(slash).replace(/[\da-f]+/gi, (run) => (/\d/.test(run) ? '#' : run))
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`)
}

/** The folders above a relative path, outermost first, starting with the root (''). */
export function ancestorsOf(path: string): string[] {
  const folders = ['']
  for (let slash = path.indexOf('/'); slash !== -1; slash = path.indexOf('/', slash + 1)) {
    folders.push(path.slice(0, slash))
  }
  return folders
}

/** Splits a pattern into its leading literal segments and the rest, which is '' for a plain path. */
export function splitPattern(pattern: string): { base: string; rest: string } {
  const wildcard = pattern.search(/[*?]/)
  if (wildcard === -1) return { base: pattern, rest: '' }
  const slash = pattern.lastIndexOf('/', wildcard)
  return { base: pattern.slice(0, slash === 0 ? 1 : Math.max(slash, 0)), rest: pattern.slice(slash + 1) }
}

/** Maps a path as a user wrote it to its real workspace-relative form, or undefined if it lies outside. */
export type Locate = (path: string) => string | undefined

export type PatternReading = { patterns: string[] } | { problem: string }

/** Turns one entry of `files`, `boundary` or `shared` into brace-free, workspace-relative patterns. */
export function readPattern(written: string, locate: Locate): PatternReading {
  if (/\p{Cc}/u.test(written)) return { problem: 'contains a control character; separate folders with "/"' }
  const spelled = written.trim().replaceAll('\\', '/')
  if (spelled.startsWith('!')) return { problem: 'is a negation; list what is included instead' }
  const expansions = expandBraces(spelled)
  if (!expansions) return { problem: `expands to more than ${MAX_EXPANSIONS} patterns; use a wildcard` }
  const patterns: string[] = []
  for (const expansion of expansions) {
    const reading = readExpansion(expansion, locate)
    if ('problem' in reading) return reading
    patterns.push(...reading.patterns)
  }
  return { patterns }
}

function expandBraces(pattern: string): string[] | undefined {
  const done = new Set<string>()
  const queue = new Set([pattern])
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

function readExpansion(pattern: string, locate: Locate): PatternReading {
  if (pattern === '') return { problem: 'is empty' }
  const { base, rest } = splitPattern(pattern)
  const located = /^~(\/|$)/.test(base) ? undefined : locate(base)
  if (located === undefined) return { problem: 'is outside the workspace; use a path inside it' }
  if ([STATE_FOLDER, '.git'].some((folder) => isWithin(folder, located.toLowerCase()))) {
    return { problem: 'is in a folder that agents may not write' }
  }
  const segments = rest.split('/').filter((segment) => segment !== '' && segment !== '.')
  if (rest.endsWith('/') && segments.at(-1) !== '**') segments.push('**')
  const problem = globProblem(segments)
  if (problem) return { problem }
  return { patterns: [[located, ...segments].filter(Boolean).join('/') || '**'] }
}

function globProblem(segments: string[]): string | undefined {
  const names = segments.filter((segment) => segment !== '**')
  if (names.includes('..')) return 'has ".." after a wildcard'
  if (names.some((name) => name.includes('**'))) return 'uses ** inside a name; give it its own segment: src/**/*.js'
  if (segments.length - names.length > MAX_STARS) return `has more than ${MAX_STARS} ** segments`
  if (names.join('').split('*').length - 1 > MAX_STARS) return `has more than ${MAX_STARS} single stars`
  return undefined
}
