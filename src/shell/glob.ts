// Wildcards and users' regular expressions, matched in bounded time.
import type { Analysis } from './analysis.ts'
import type { Site } from './site.ts'
import { isKnown, under, UNKNOWN } from './text.ts'

type Token = '*' | ((char: string) => boolean) | { operator: string; choices: Token[][] }

const MAX_PATTERN_LENGTH = 1_000
const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: ' \t\n',
}
const PIECE = /\\(.)|([?*+@!])\(([^()]{0,200})\)|\[([!^]?)(\]?(?:\[:\w+:\]|[^\]]){0,100})\]|(.)/gsu

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]()]/g, '\\$&')
export const unescapeGlob = (pattern: string): string => pattern.replace(/\\(.)/gs, '$1')
export const hasWildcard = (pattern: string): boolean => /[*?[(]/.test(pattern.replace(/\\./gs, ''))

function tokensOf(pattern: string): Token[] {
  return [...pattern.matchAll(PIECE)].map(([, escaped, operator, group = '', negated, set, plain]): Token => {
    if (operator) return { operator, choices: group.split('|').map(tokensOf) }
    if (set !== undefined) {
      const spelled = set.replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '')
      const ranges = [...spelled.matchAll(/(.)(?:-(.))?/gsu)]
      return (char) => ranges.some(([, low = '', high = low]) => char >= low && char <= high) !== Boolean(negated)
    }
    if (plain === '*') return '*'
    return plain === '?' ? () => true : (char) => char === (escaped ?? plain)
  })
}

/** Tracks every position that the pattern can have reached, so nothing is ever tried twice. */
export class Wildcard {
  private readonly analysis: Analysis
  private readonly tokens: Token[]
  private readonly ignoreCase: boolean

  constructor(analysis: Analysis, pattern: string, ignoreCase = false) {
    analysis.spend(pattern.length > MAX_PATTERN_LENGTH ? Infinity : pattern.length)
    this.analysis = analysis
    this.ignoreCase = ignoreCase
    this.tokens = tokensOf(ignoreCase ? pattern.toLowerCase() : pattern)
  }

  matches(text: string): boolean {
    const chars = [...(this.ignoreCase ? text.toLowerCase() : text)]
    return this.ends(chars, 0).at(-1) === chars.length
  }

  /** Where a match that begins at `start` can end, in rising order. */
  ends(chars: string[], start: number, tokens = this.tokens): number[] {
    let positions = [start]
    for (const token of tokens) {
      const [first] = positions
      if (first === undefined) break
      if (token === '*') positions = Array.from({ length: chars.length - first + 1 }, (_, offset) => first + offset)
      else if (typeof token !== 'function') positions = this.throughGroup(chars, positions, token)
      else positions = positions.filter((at) => at < chars.length && token(chars[at] ?? '')).map((at) => at + 1)
      this.analysis.spend((1 + positions.length) / 32)
    }
    return positions
  }

  private throughGroup(
    chars: string[],
    starts: number[],
    { operator, choices }: Extract<Token, object & { operator: string }>,
  ): number[] {
    const reached = new Set('?*'.includes(operator) ? starts : [])
    const pending = new Set(starts)
    for (const start of pending) {
      const ends = choices.flatMap((choice) => this.ends(chars, start, choice))
      const found = operator === '!' ? this.ends(chars, start, ['*']).filter((end) => !ends.includes(end)) : ends
      for (const end of found) {
        reached.add(end)
        if ('*+'.includes(operator)) pending.add(end)
      }
    }
    return [...reached].toSorted((a, b) => a - b)
  }
}

export interface GlobOptions {
  hidden?: boolean
  /** `**` crosses folders. */
  globstar?: boolean
  ignoreCase?: boolean
}

/** The existing paths that a pattern matches, spelled as the pattern spells them. */
export function expandGlob(site: Site, pattern: string, options: GlobOptions = {}): string[] {
  if (!isKnown(pattern) || !site.locate(pattern.startsWith('/') ? '/' : '.')) return [UNKNOWN]
  const isShown = (name: string): boolean => options.hidden === true || !name.startsWith('.')
  let paths = [pattern.startsWith('/') ? '/' : '']
  const segments = pattern.split('/').filter(Boolean)
  for (const [index, segment] of segments.entries()) {
    if (!hasWildcard(segment)) paths = paths.map((path) => under(path, unescapeGlob(segment)))
    else if (segment === '**' && options.globstar) {
      paths = [...new Set(paths.flatMap((path) => descendants(site, path, isShown, index === segments.length - 1)))]
    } else {
      const wildcard = new Wildcard(site.analysis, segment, options.ignoreCase)
      const wanted = (name: string): boolean => (isShown(name) || segment.startsWith('.')) && wildcard.matches(name)
      paths = paths.flatMap((path) =>
        namesIn(site, path)
          .filter(wanted)
          .map((name) => under(path, name)),
      )
    }
    site.analysis.spend(paths.length)
  }
  if (!paths.every(isKnown)) return [UNKNOWN]
  if (pattern.endsWith('/')) return paths.filter((path) => site.kind(path) === 'folder').map((path) => under(path, ''))
  return paths.filter((path) => site.kind(path, false))
}

export function namesIn(site: Site, folder: string): string[] {
  const entry = site.locate(folder || '.')?.entry
  const names = entry ? site.analysis.disk.list(entry).map(([name]) => name) : []
  site.analysis.spend(names.length / 4)
  return names
}

function descendants(site: Site, path: string, isShown: (name: string) => boolean, withFiles: boolean): string[] {
  const visible = (relative: string): boolean => relative.split('/').every(isShown)
  const walked = site.walk(path || '.', ({ relative }) => visible(relative))
  const found = walked?.filter(({ relative, entry }) => visible(relative) && (withFiles || entry.kind === 'folder'))
  return found?.map(({ relative }) => under(path, relative)) ?? [UNKNOWN]
}

const MAX_REGEX_INPUT = 300

/** A user's regular expression, if its shape and the input's length keep backtracking small. */
export function boundedRegex(analysis: Analysis, source: string, flags: string, input: string): RegExp | undefined {
  if (!isKnown(source + input) || source.length > MAX_REGEX_INPUT || input.length > MAX_REGEX_INPUT) return undefined
  const shape = source.replace(/\\[^\d]|\[[^\]]*\]/g, 'x')
  const [loops = 0, forks = 0] = [/[*+{]/g, /[?|]/g].map((marks) => shape.match(marks)?.length ?? 0)
  if (/\)[*+{]|\\\d|\[/.test(shape) || source.includes('[:') || loops > 3 || forks > 6) return undefined
  const steps = (input.length + 1) ** (loops + 1) * 2 ** forks
  if (steps > 2e7) return undefined
  analysis.spend(steps / 20_000)
  try {
    return new RegExp(source, flags)
  } catch {
    // Another dialect's syntax.
    return undefined
  }
}

/** A POSIX basic regular expression in the extended syntax. */
export function fromBasicRegex(source: string): string {
  return source.replace(/\\.|[(){}|+?]/gs, (piece) =>
    /^\\[(){}|+?]/.test(piece) ? piece.slice(1) : piece.length === 1 ? `\\${piece}` : piece,
  )
}
