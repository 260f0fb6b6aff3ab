// What the checks run, and whether they would still find a test that has moved.
import { isWithin } from '../../base/paths.ts'
import { extensionOf } from './languages.ts'
import { isCode, isRunnableTest, nameOf, stemOf } from './test-files.ts'

/** What the approved checks are seen to run. */
export interface CheckReach {
  programs: ReadonlySet<string>
  /** Workspace paths among their arguments. */
  paths: readonly string[]
  /** Their arguments that hold a `*`. */
  globs?: readonly string[]
  /** The scripts and targets that they ask a package manager or `make` for. */
  packageScripts: ReadonlySet<string>
  /** Their words, in lower case, that name no approved file, and so may ask for a test that is yet to be written. */
  selectors?: readonly string[]
  /** The project had tests at approval. Without any, setting a runner up narrows nothing. */
  hadTests: boolean
}

const UNSEARCHED = /(^|\/)([._][^/_]|(node_modules|vendor|venv|testdata)\/)/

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

const markOf = (path: string): string | undefined =>
  /^test_?|[._-]?test(?=s?$)|IT$/i.exec(stemOf(path).replace(/\.spec$/, '.test'))?.[0]

const folderOf = (path: string): string => path.slice(0, -nameOf(path).length)

/** A guess, for runs that list no tests. Nothing says that an unknown runner looks in other folders. */
function looksAlike(from: string, to: string): boolean {
  if (!isRunnableTest(from)) return isCode(from) || folderOf(from) === folderOf(to)
  const [was, is = ''] = [markOf(from), markOf(to)]
  const isMarked = was === undefined || is.startsWith(was)
  const isNear = isCode(from) ? !UNSEARCHED.test(to) : folderOf(from) === folderOf(to)
  return isNear && isMarked && (isRunnableTest(to) || extensionOf(to) === 'rs')
}

/** Whether a check that ran the first path would run the second. `isListed`: runs will show it if not. */
export function staysInRun(reach: CheckReach, isListed: boolean): (from: string, to: string) => boolean {
  const isNamed = (path: string): boolean => reach.paths.some((folder) => isWithin(folder, path))
  const isGlobbed = globMatcher(reach.globs ?? [])
  return (from, to) =>
    [isNamed, isGlobbed].every((isRun) => !isRun(from) || isRun(to)) && (isListed || looksAlike(from, to))
}
