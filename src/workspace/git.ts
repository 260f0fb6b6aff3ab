// Questions to the user's repository. Nothing here changes it.
import { execFile, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { realPath } from './paths.ts'

const TIMEOUT_MS = 20_000

export type GitSet = 'modified' | 'staged' | 'untracked' | 'ignored' | 'tracked' | 'stashed'

// Without these, asking for the status would rewrite the index and could start a monitor.
const PASSIVE = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false']
const LIMITS = { encoding: 'utf8', timeout: TIMEOUT_MS, maxBuffer: 1 << 28 } as const

function git(cwd: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', [...PASSIVE, ...args], { cwd, ...LIMITS })
  return status === 0 ? stdout : undefined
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
  const ask = (args: string[]): Promise<string[]> =>
    promisify(execFile)('git', [...PASSIVE, ...args], { cwd, ...LIMITS }).then(
      ({ stdout }) => stdout.split('\0'),
      () => [],
    )
  return (await Promise.all(queries.map(ask))).flat().filter(Boolean)
}
