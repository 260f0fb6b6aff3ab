// Questions to the user's repository. Nothing here changes it.
import { execFile, spawnSync } from 'node:child_process'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { realPath } from './paths.ts'

const TIMEOUT_MS = 20_000

export type GitSet = 'modified' | 'staged' | 'untracked' | 'ignored' | 'tracked' | 'stashed'

// Without these, asking for the status would rewrite the index and could start a monitor.
const PASSIVE = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false']
const LIMITS = { encoding: 'utf8', timeout: TIMEOUT_MS, maxBuffer: 1 << 28, windowsHide: true } as const

/** A host that was started from a git hook inherits these, which would point every question at one repository. */
const LOCATING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/

const environment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !LOCATING.test(name)))

function git(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', [...PASSIVE, ...args], { cwd, env: environment(), ...LIMITS })
  return status === 0 ? stdout : undefined
}

/** A question that has input is `check-ignore`, which exits with 1 when nothing matches. */
export function gitLater(cwd: string, args: string[], input?: string): Promise<string | undefined> {
  return new Promise<string | undefined>((answer) => {
    const child = execFile('git', [...PASSIVE, ...args], { cwd, env: environment(), ...LIMITS }, (error, stdout) =>
      answer(!error || (input !== undefined && error.code === 1) ? stdout : undefined),
    )
    // Git may exit before it has read anything; its status says so.
    child.stdin?.on('error', () => undefined).end(input)
  }).catch(() => undefined)
}

const DIFF = ['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff']

const QUERIES: Record<GitSet, string[]> = {
  modified: ['ls-files', '-z', '--modified'],
  staged: [...DIFF, '--cached'],
  untracked: ['ls-files', '-z', '--others', '--exclude-standard'],
  ignored: ['ls-files', '-z', '--others', '--exclude-standard', '--ignored', '--directory'],
  tracked: ['ls-files', '-z'],
  stashed: ['stash', 'show', '-z', '--name-only', '--no-renames', '--include-untracked'],
}

/** The top of the repository that a folder is in, or undefined if git does not know of one. */
export function repositoryOf(folder: string): string | undefined {
  const top = git(folder, ['rev-parse', '--show-toplevel'])
  return top === undefined ? undefined : realPath(top.replace(/\r?\n$/, ''))
}

const stashEntryOf = (written = ''): string => (/^stash@\{\d+\}$/.test(written) ? written : 'stash@{0}')

const pathsIn = (repository: string, args: string[]): string[] =>
  (git(repository, args) ?? '')
    .split('\0')
    .filter(Boolean)
    .map((path) => join(repository, path.replace(/\/$/, '')))

/** Absolute paths. An ignored folder is listed as one entry. */
export function filesIn(repository: string, set: GitSet, stashEntry?: string): string[] {
  if (set !== 'stashed') return pathsIn(repository, QUERIES[set])
  const entry = stashEntryOf(stashEntry)
  // An entry records the whole index, even for chosen paths. What the tree holds already is not brought back.
  const differing = new Set(pathsIn(repository, [...DIFF, entry, '--']))
  const tracked = new Set(pathsIn(repository, [...DIFF, `${entry}^`, entry, '--']))
  return pathsIn(repository, [...QUERIES.stashed, entry]).filter((path) => differing.has(path) || !tracked.has(path))
}

/** When a stash entry was made, to the second, or undefined if there is no such entry. */
export function stashedAt(repository: string, stashEntry?: string): number | undefined {
  const seconds = git(repository, ['log', '-1', '--no-show-signature', '--format=%ct', stashEntryOf(stashEntry), '--'])
  return seconds ? Number(seconds) * 1_000 : undefined
}

/** The files with uncommitted changes, relative to the folder; none if it is in no repository. */
export async function dirtyFiles(cwd: string): Promise<string[]> {
  const queries = [QUERIES.modified, QUERIES.untracked, [...QUERIES.staged, '--relative']]
  const answers = await Promise.all(queries.map((args) => gitLater(cwd, args)))
  return answers.flatMap((listed = '') => listed.split('\0')).filter(Boolean)
}

/** The paths that the index holds below a folder, relative to it, each ended by a NUL. */
export const trackedFiles = (folder: string): Promise<string | undefined> => gitLater(folder, QUERIES.tracked)
export const trackedFilesNow = (folder: string): string | undefined => git(folder, QUERIES.tracked)

/** Where a repository keeps what decides which files are its own. Paths are absolute. */
export interface Setup {
  top: string
  index: string
  /** The files of patterns that are not in the tree, strongest first. */
  excludes: string[]
  ignoreCase: boolean
}

const SETUP = [
  ['rev-parse', '--show-toplevel', '--git-path', 'index', '--git-path', 'info/exclude'],
  ['config', '-z', '--path', '--get', 'core.excludesFile'],
  ['config', '--bool', '--get', 'core.ignoreCase'],
]

export async function setupOf(folder: string): Promise<Setup | undefined> {
  const answers: (string | undefined)[] = []
  // Starting a process stalls the host for a moment, so it gets a turn between them.
  for (const args of SETUP) answers.push(await gitLater(folder, args))
  return setupFrom(folder, answers)
}

export function setupOfNow(folder: string): Setup | undefined {
  const answers = SETUP.map((args) => git(folder, args))
  return setupFrom(folder, answers)
}

function setupFrom(folder: string, [places = '', configured, ignoreCase]: (string | undefined)[]): Setup | undefined {
  const [top, index, exclude] = places.split(/\r?\n/)
  if (!top || !index || !exclude) return undefined
  const byDefault = join(process.env.XDG_CONFIG_HOME || join(process.env.HOME ?? homedir(), '.config'), 'git', 'ignore')
  return {
    top: realPath(top),
    index: resolve(folder, index),
    excludes: [resolve(folder, exclude), resolve(top, configured?.slice(0, -1) ?? byDefault)],
    ignoreCase: ignoreCase?.trim() === 'true',
  }
}

/** Those of these paths below a folder that git's patterns exclude, tracked or not; undefined if it does not say. */
export async function excludedAmong(folder: string, paths: string[]): Promise<Set<string> | undefined> {
  // It refuses literal pathspecs, and "./" keeps a name that begins with a colon from being read as magic.
  const args = ['--no-literal-pathspecs', 'check-ignore', '--no-index', '--stdin', '-z', '--verbose']
  const answer = await gitLater(folder, args, paths.map((path) => `./${path}\0`).join(''))
  if (answer === undefined) return undefined
  // Source, line, pattern and path, also where the pattern is a negation.
  const matched = [...answer.matchAll(/[^\0]*\0\d+\0([^\0]*)\0\.\/([^\0]*)\0/g)]
  return new Set(matched.flatMap(([, pattern = '', path = '']) => (pattern.startsWith('!') ? [] : path)))
}
