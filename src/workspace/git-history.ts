// Follows what is done to the repository, by asking git for its reflogs. Nothing here changes it.
import { existsSync, readFileSync, watch, type FSWatcher } from 'node:fs'
import { resolve } from 'node:path'
import { z } from 'zod'
import { digest } from '../base/digest.ts'
import { parseJson } from '../base/validation.ts'
import { writePrivately } from './content.ts'
import { gitLater } from './git.ts'
import { lstatIfPresent } from './paths.ts'

const MAX_ENTRIES = 200
/** Not `commit`, which changes no file. */
const BRINGS_COMMITS = /^(pull|merge|rebase|cherry-pick|revert|am)\b/

/** What git has done to the workspace's files. Paths are relative to it. */
export interface GitNews {
  /** Changed by a pull, a merge or a rebase. */
  merged: Set<string>
  /** Changed by a switch, and where the last one went. */
  switched: Set<string>
  branch?: string
  /** A stash or a reset may have discarded uncommitted changes. */
  discarded?: 'stash' | 'reset'
  /** Saved by a commit that no reset has taken back. */
  committed: Set<string>
}

const position = z.object({ head: z.string(), stash: z.string() })

export class GitHistory {
  /** Something in the repository's folder has been touched since the last look. */
  mayHaveNews = false
  private readonly root: string
  /** Keeps how far the reflogs have been read, for the next host. */
  private readonly markPath: string
  private logs: string[] = []
  private stamps = ''
  private watcher: FSWatcher | undefined

  constructor(root: string, markPath: string) {
    this.root = root
    this.markPath = markPath
  }

  /** A folder in no repository never has news. */
  async open(onTouch: () => void): Promise<void> {
    const names = ['.', 'logs/HEAD', 'logs/refs/stash', 'reftable']
    const answer = await gitLater(this.root, ['rev-parse', ...names.flatMap((name) => ['--git-path', name])])
    const [folder, ...logs] = (answer ?? '')
      .split(/\r?\n/)
      .filter(Boolean)
      .map((path) => resolve(this.root, path))
    if (folder === undefined) return
    this.logs = logs
    try {
      this.watcher = watch(folder, { persistent: false }, () => {
        this.mayHaveNews = true
        onTouch()
      }).on('error', () => undefined)
    } catch {
      // Each sweep looks at the reflogs all the same.
    }
  }

  close(): void {
    this.watcher?.close()
  }

  /** What has been done since the last call, if anything. */
  async news(): Promise<GitNews | undefined> {
    this.mayHaveNews = false
    const stamps = this.logs
      .map((path) => lstatIfPresent(path))
      .map((stats) => `${stats?.size} ${stats?.ctimeMs}`)
      .join()
    if (stamps === this.stamps) return undefined
    this.stamps = stamps
    const [entries, [stash = '']] = await Promise.all([this.reflog('HEAD', MAX_ENTRIES), this.reflog('refs/stash', 1)])
    const last = existsSync(this.markPath)
      ? position.safeParse(parseJson(readFileSync(this.markPath, 'utf8'))).data
      : undefined
    writePrivately(this.markPath, JSON.stringify({ head: markOf(entries, 0), stash }))
    if (!last) return undefined

    const known = entries.findIndex((_entry, index) => markOf(entries, index) === last.head)
    const news: GitNews = { merged: new Set(), switched: new Set(), committed: new Set() }
    for (let index = (known === -1 ? entries.length : known) - 1; index >= 0; index--)
      await this.read(news, entries[index] ?? '', entries[index + 1])
    if (stash !== '' && stash !== last.stash) news.discarded = 'stash'
    return news
  }

  private async read(news: GitNews, entry: string, previous: string | undefined): Promise<void> {
    const [commit = '', , action = ''] = entry.split('\0')
    const [, branch] = /^checkout: moving from \S+ to (\S+)/.exec(action) ?? []
    if (action.startsWith('reset:')) news.discarded = 'reset'
    if (previous === undefined) return
    const changed = (): Promise<string[]> => this.changedBetween(previous.split('\0')[0] ?? '', commit)
    if (branch !== undefined) {
      news.branch = branch
      for (const path of await changed()) news.switched.add(path)
    } else if (BRINGS_COMMITS.test(action)) {
      for (const path of await changed()) news.merged.add(path)
    } else if (action.startsWith('reset:')) {
      if (news.committed.size > 0) for (const path of await changed()) news.committed.delete(path)
    } else if (action.startsWith('commit')) {
      for (const path of await changed()) news.committed.add(path)
    }
  }

  private async changedBetween(from: string, to: string): Promise<string[]> {
    const names = await gitLater(this.root, ['diff', '-z', '--name-only', '--no-renames', '--relative', from, to, '--'])
    return (names ?? '').split('\0').filter(Boolean)
  }

  /** Newest first: the commit, the time and the action of each entry. */
  private async reflog(ref: string, count: number): Promise<string[]> {
    const format = ['--no-show-signature', '--date=unix', '--format=%H%x00%gd%x00%gs']
    return ((await gitLater(this.root, ['log', '-g', `-${count}`, ...format, ref, '--'])) ?? '')
      .split('\n')
      .filter(Boolean)
  }
}

/** Entries have no ids, and two in one second can be alike, so one is known by those before it too. */
const markOf = (entries: string[], index: number): string => digest(entries.slice(index, index + 5).join('\n'))
