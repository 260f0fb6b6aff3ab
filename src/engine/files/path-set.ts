import picomatch from 'picomatch'
import { ancestorsOf, isWithin, pathKey, splitPattern } from './globs.ts'

interface Rule {
  readonly base: string
  readonly rest: string
  readonly holder: string
  /** Set for a pattern that is a name at any depth, as the default shared files are written. Every write is held against those. */
  readonly name?: string
}

/** Patterns indexed by literal prefix, so a lookup costs the depth of the path rather than the size of the plan. */
export type Scope = Map<string, Rule[]>

const compiled = new WeakMap<Rule, RegExp>()

export function scopeOf(patterns: Iterable<string>, foldCase: boolean): Scope {
  return extendScope(new Map(), patterns, foldCase, '')
}

export function extendScope(scope: Scope, patterns: Iterable<string>, foldCase: boolean, holder: string): Scope {
  for (const pattern of patterns) {
    const { base, rest } = splitPattern(pathKey(pattern, foldCase))
    const rule = { base, rest, holder, name: /^\*\*\/([^*?/]+)$/.exec(rest)?.[1] }
    const siblings = scope.get(rule.base)
    if (siblings) siblings.push(rule)
    else scope.set(rule.base, [rule])
  }
  return scope
}

/** Visits the rules that match, outermost first, until `visit` returns true. */
function someMatch(scope: Scope, key: string, visit: (rule: Rule) => boolean): boolean {
  for (let end = 0; ; end = key.indexOf('/', end + 1)) {
    const rules = scope.get(end === -1 ? key : key.slice(0, end))
    if (rules) for (const rule of rules) if (matches(rule, key) && visit(rule)) return true
    if (end === -1) return false
  }
}

export function holdersOf(scope: Scope, key: string): string[] {
  const holders = new Set<string>()
  someMatch(scope, key, ({ holder }) => !holders.add(holder))
  return [...holders]
}

const atOnce = (): boolean => true

export const covers = (scope: Scope, key: string): boolean => someMatch(scope, key, atOnce)

/** Whether the scope spells out this very path, rather than reaching it through a folder or a glob. */
export function names(scope: Scope, key: string): boolean {
  return scope.get(key)?.some((rule) => rule.rest === '') ?? false
}

/** `key` must lie within the rule's base. */
function matches(rule: Rule, key: string): boolean {
  if (rule.rest === '') return true
  if (key === rule.base) return false
  if (rule.rest === '**') return true
  if (rule.name !== undefined && !key.endsWith(rule.name)) return false
  let regex = compiled.get(rule)
  if (!regex) {
    // Only * and ? are wildcards: folders such as app/(group) and app/[id] are names.
    const glob = rule.rest.replace(/[()[\]{}!+@|^$"]/g, '\\$&').replace(/\/\*\*$/, '/**/*')
    regex = picomatch.makeRe(glob, { dot: true, flags: 's', fastpaths: false })
    compiled.set(rule, regex)
  }
  return regex.test(rule.base === '' ? key : key.slice(rule.base.length + 1))
}

/** Whether some path could belong to both scopes. */
export function overlaps(a: Scope, b: Scope): boolean {
  return hasRuleMeeting(a, b) || hasRuleMeeting(b, a)
}

function hasRuleMeeting(outers: Scope, inners: Scope): boolean {
  for (const [base, rules] of inners) {
    const above = [...ancestorsOf(base), base].flatMap((folder) => outers.get(folder) ?? [])
    if (above.some((outer) => rules.some((inner) => meet(outer, inner)))) return true
  }
  return false
}

/** The inner rule's base lies within the outer rule's. */
function meet(outer: Rule, inner: Rule): boolean {
  if (outer.rest === '' || (inner.rest === '' && isWithin(inner.base, outer.base))) return true
  // Read as a folder, notes.md could hold x.js, and every plain file would wait for every ** glob.
  if (inner.rest === '' && /\.\w+$/.test(inner.base)) return matches(outer, inner.base)
  const segmentsOf = (rule: Rule): string[] => `${rule.base}/${rule.rest || '**'}`.split('/').filter(Boolean)
  return intersect(segmentsOf(outer), segmentsOf(inner), '**', (x, y) =>
    intersect([...x], [...y], '*', (p, q) => p === q || p === '?' || q === '?'),
  )
}

/** Whether two sequences, in which `star` stands for any run of items, can describe the same thing. */
function intersect(a: string[], b: string[], star: string, agree: (x: string, y: string) => boolean): boolean {
  const visited = new Set<number>()
  const from = (i: number, j: number): boolean => {
    const cell = i * (b.length + 1) + j
    if (visited.has(cell)) return false
    visited.add(cell)
    const [x, y] = [a[i], b[j]]
    if (x === undefined && y === undefined) return true
    if (x === star || y === star) return (x !== undefined && from(i + 1, j)) || (y !== undefined && from(i, j + 1))
    return x !== undefined && y !== undefined && agree(x, y) && from(i + 1, j + 1)
  }
  return from(0, 0)
}
