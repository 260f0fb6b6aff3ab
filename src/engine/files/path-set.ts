// Sets of paths, given as globs. They are indexed by literal prefix, so a lookup costs the depth of the path rather
// than the size of the plan.
import picomatch from 'picomatch'
import { grouped } from '../../base/group-by.ts'
import { ancestorsOf, pathKey } from '../../base/paths.ts'
import { splitGlob } from './globs.ts'

interface Glob {
  readonly base: string
  readonly rest: string
  readonly holder: string
  /** Set for a name at any depth, as the default shared files are written. Every write is held against those. */
  readonly name?: string
}

export type PathSet = ReadonlyMap<string, readonly Glob[]>

export function pathSetOf(globs: readonly string[], foldCase: boolean): PathSet {
  return heldPathsOf([{ holder: '', globs }], foldCase)
}

/** A set that also knows whose each path is. */
export function heldPathsOf(holders: { holder: string; globs: readonly string[] }[], foldCase: boolean): PathSet {
  const all = holders.flatMap(({ holder, globs }) =>
    globs.map((glob): Glob => {
      const { base, rest } = splitGlob(pathKey(glob, foldCase))
      return { base, rest, holder, name: /^\*\*\/([^*?/]+)$/.exec(rest)?.[1] }
    }),
  )
  return grouped(all, ({ base }) => base)
}

/** Visits the globs that match, outermost first, until `visit` returns true. */
function someMatch(paths: PathSet, key: string, visit: (glob: Glob) => boolean): boolean {
  for (let end = 0; ; end = key.indexOf('/', end + 1)) {
    const globs = paths.get(end === -1 ? key : key.slice(0, end))
    if (globs) for (const glob of globs) if (matches(glob, key) && visit(glob)) return true
    if (end === -1) return false
  }
}

export function holdersOf(paths: PathSet, key: string): string[] {
  const holders = new Set<string>()
  someMatch(paths, key, ({ holder }) => {
    holders.add(holder)
    return false
  })
  return [...holders]
}

const atOnce = (): boolean => true

export const covers = (paths: PathSet, key: string): boolean => someMatch(paths, key, atOnce)

/** Whether the set spells out this very path, rather than reaching it through a folder or a wildcard. */
export function names(paths: PathSet, key: string): boolean {
  return paths.get(key)?.some((glob) => glob.rest === '') ?? false
}

/** Whether the set holds all that a glob matches. The glob is tried as a path that no literal name can match. */
export function contains(paths: PathSet, glob: string, foldCase: boolean): boolean {
  const key = pathKey(glob, foldCase)
  const asFile = key.replaceAll('**', '\0/\0').replaceAll('*', '\0\0').replaceAll('?', '\0')
  const isPlain = asFile === key
  return covers(paths, asFile) || (isPlain && covers(paths, `${key}/\0/\0`))
}

const compiled = new WeakMap<Glob, RegExp>()

/** `key` must lie within the glob's base. */
function matches(glob: Glob, key: string): boolean {
  if (glob.rest === '') return true
  if (key === glob.base) return false
  if (glob.rest === '**') return true
  if (glob.name !== undefined && !key.endsWith(glob.name)) return false
  let regex = compiled.get(glob)
  if (!regex) {
    // Only * and ? are wildcards: folders such as app/(group) and app/[id] are names.
    const escaped = glob.rest.replace(/[()[\]{}!+@|^$"]/g, '\\$&').replace(/\/\*\*$/, '/**/*')
    regex = picomatch.makeRe(escaped, { dot: true, flags: 's', fastpaths: false })
    compiled.set(glob, regex)
  }
  return regex.test(glob.base === '' ? key : key.slice(glob.base.length + 1))
}

/** Whether some path could belong to both sets. */
export function overlaps(a: PathSet, b: PathSet): boolean {
  return hasGlobMeeting(a, b) || hasGlobMeeting(b, a)
}

function hasGlobMeeting(outers: PathSet, inners: PathSet): boolean {
  for (const [base, globs] of inners) {
    const above = [...ancestorsOf(base), base].flatMap((folder) => outers.get(folder) ?? [])
    if (above.some((outer) => globs.some((inner) => meet(outer, inner)))) return true
  }
  return false
}

/** The inner glob's base lies within the outer one's. */
function meet(outer: Glob, inner: Glob): boolean {
  if (outer.rest === '') return true
  // Read as a folder, notes.md could hold x.js, and every plain file would wait for every ** glob.
  if (inner.rest === '' && /\.\w+$/.test(inner.base)) return matches(outer, inner.base)
  const segmentsOf = (glob: Glob): string[] => `${glob.base}/${glob.rest || '**'}`.split('/').filter(Boolean)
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
