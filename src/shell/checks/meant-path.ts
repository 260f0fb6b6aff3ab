// Finds the file or pattern that a check's missing one was meant to be.
import { posix } from 'node:path'
import picomatch from 'picomatch'
import { nearest } from '../../base/did-you-mean.ts'
import type { Folder } from './project.ts'

const SEARCH_DEPTH = 6
const TEST_MARK = /^tests?[_.-]|[_.-](tests?|spec)$/i

export const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined)

/** The same name in another folder, or a name one slip away. pytest's `::test` is kept. */
export function meantPath(folder: Folder, word: string): string | undefined {
  const [written = '', ...test] = word.replaceAll('\\', '/').split('::')
  if (folder.has(written)) return undefined
  const wanted = posix.normalize(written).replace(/\/$/, '')
  const paths = folder.paths(SEARCH_DEPTH)
  if (/[*?]/.test(wanted)) return globFor(wanted, paths)
  const namesakes = paths.filter((path) => posix.basename(path) === posix.basename(wanted))
  const siblings = paths.filter((path) => posix.dirname(path) === posix.dirname(wanted))
  const meant = only(namesakes) ?? only(siblings.filter((path) => isSlip(wanted, path)))
  return meant && [meant, ...test].join('::')
}

/** Without their shared marks, which would make a.test.js a slip for b.test.js. */
function isSlip(wanted: string, path: string): boolean {
  const [a, b] = [posix.parse(wanted).name, posix.parse(path).name]
  const [written, found] = [a.replace(TEST_MARK, ''), b.replace(TEST_MARK, '')]
  if (TEST_MARK.test(a) !== TEST_MARK.test(b)) return false
  return written === found || (written.length > 3 && nearest(written, [found]) !== undefined)
}

/** The one small change that makes a pattern match something. */
function globFor(glob: string, paths: string[]): string | undefined {
  const matches = (pattern: string): boolean => paths.some((path) => picomatch.isMatch(path, pattern))
  if (glob.length > 200 || glob.split('*').length > 8 || matches(glob)) return undefined
  const changed = [
    glob.replace(/\btests?(?=\/)/, (name) => (name === 'test' ? 'tests' : 'test')),
    glob.replace(/\.(test|spec)\./, (mark) => (mark === '.test.' ? '.spec.' : '.test.')),
    ...['js', 'mjs', 'cjs', 'ts'].map((extension) => glob.replace(/\.[cm]?[jt]s$/, `.${extension}`)),
  ]
  const deeper = glob.replace(/[^/]*$/, '**/$&')
  return only([...new Set(changed)].filter(matches)) ?? (matches(deeper) ? deeper : undefined)
}
