// Questions to the user's repository. Nothing here changes it.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { realPath } from './paths.ts'

const TIMEOUT_MS = 20_000

export type GitSet = 'modified' | 'staged' | 'untracked' | 'ignored' | 'tracked' | 'stashed'

function git(cwd: string, args: string[]): string | undefined {
  // Without these, asking for the status would rewrite the index and could start a monitor.
  const passive = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=false']
  const { status, stdout } = spawnSync('git', [...passive, ...args], {
    cwd,
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
    maxBuffer: 1 << 28,
  })
  return status === 0 ? stdout : undefined
}

const QUERIES: Record<GitSet, string[]> = {
  modified: ['ls-files', '-z', '--modified'],
  staged: ['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff', '--cached'],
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

/** Absolute paths. An ignored folder is listed as one entry. */
export function filesIn(repository: string, set: GitSet, stashEntry?: string): string[] {
  const entry =
    set === 'stashed' && stashEntry !== undefined && /^(stash@\{\d+\}|\d+)$/.test(stashEntry) ? [stashEntry] : []
  const listed = git(repository, [...QUERIES[set], ...entry]) ?? ''
  return listed
    .split('\0')
    .filter(Boolean)
    .map((path) => join(repository, path.replace(/\/$/, '')))
}
