// What the owner's own git commands mean for the campaign: their changes are the owner's, and some of them pause it.
import { pathKey } from '../../base/paths.ts'
import { listed } from '../../base/text.ts'
import type { Version } from '../../engine/events.ts'
import { claimsOn } from '../../engine/files/claims.ts'
import { isActive } from '../../engine/milestones/status.ts'
import { isUnderJudgement } from '../../engine/patches/patches.ts'
import type { State } from '../../engine/state.ts'
import { GitHistory, type GitNews } from '../../workspace/git-history.ts'
import { dirtyFiles } from '../../workspace/git.ts'
import { isLasting } from './call-log.ts'
import type { Finding } from './observe.ts'

/** Git writes its files first and its reflog last, so a sweep can find the one a little before the other. */
const REFLOG_DELAY_MS = 5_000

export class OwnersGit {
  readonly history: GitHistory
  private readonly root: string
  /** When each file was last found changed by no call that named it. */
  private readonly found = new Map<string, number>()
  /** What files held when the owner stashed them. */
  private readonly stashed = new Map<string, Version>()

  constructor(root: string, markPath: string) {
    this.root = root
    this.history = new GitHistory(root, markPath)
  }

  /** Call it before looking at the files, and use the result on what is found. */
  async look(): Promise<GitMoves | undefined> {
    const news = await this.history.news()
    return news && new GitMoves(news, new Set(news.discarded ? await dirtyFiles(this.root) : []))
  }

  /** Whether git made this change for the owner. A pop leaves nothing in a reflog, so it is known by its content. */
  made(finding: Finding, moves: GitMoves | undefined): boolean {
    const { path, before, after } = finding.change
    if (this.stashed.get(path) === after) return this.stashed.delete(path)
    if (!moves?.made(finding)) return false
    if (moves.news.discarded === 'stash') this.stashed.set(path, before)
    return true
  }

  /** Why the campaign must pause, if git has changed the files that it stands on. */
  reasonToPause(state: State, moves: GitMoves | undefined, findings: Finding[]): string | undefined {
    const now = Date.now()
    for (const { change } of findings) this.found.set(change.path, now)
    for (const [path, at] of this.found) if (now - at > REFLOG_DELAY_MS) this.found.delete(path)
    if (!moves) return undefined
    // A switch back cancels the changes of the switch away, and leaves nothing to stop for.
    const { outside, unclear } = state.patches
    const changed = [...this.found.keys()].filter((path) => outside.has(path) || unclear.has(path))
    const switched = changed.filter((path) => moves.news.switched.has(path))
    const discarded = changed.filter((path) => moves.wasDiscarded(path) && isCampaignsFile(state, moves.news, path))
    // Those are explained, and must not be put down to a reset that follows.
    for (const path of [...moves.news.merged, ...moves.news.committed]) this.found.delete(path)
    if (switched.length + discarded.length === 0) return undefined
    this.found.clear()
    const deed = switched.length > 0 ? `A git switch to ${moves.news.branch}` : `A git ${moves.news.discarded}`
    const paths = new Set([...discarded, ...switched])
    return `${deed} changed ${listed(paths)} under the campaign. Switch back or pop the stash first, unless the work should go on from the files as they are.`
  }
}

export class GitMoves {
  readonly news: GitNews
  private readonly dirty: Set<string>

  constructor(news: GitNews, dirty: Set<string>) {
    this.news = news
    this.dirty = dirty
  }

  /** A stash or a reset leaves the files that it reached as they are in the last commit. */
  wasDiscarded(path: string): boolean {
    return this.news.discarded !== undefined && !this.dirty.has(path) && !this.news.committed.has(path)
  }

  /** Agents are refused a merge or a switch, and name the files that they stash. A script of theirs may well reset. */
  made({ change: { path }, calls }: Finding): boolean {
    if (this.news.merged.has(path) || this.news.switched.has(path)) return true
    if (!this.wasDiscarded(path)) return false
    return this.news.discarded === 'stash' || calls.every((call) => call.onlyTests || isLasting(call))
  }
}

/** One that holds none of its work, and that a pull has changed, was not the stash's doing. */
function isCampaignsFile(state: State, { merged }: GitNews, path: string): boolean {
  if (isUnderJudgement(state, null, path)) return true
  return !merged.has(path) && claimsOn(state, pathKey(path, state.foldCase)).open.some(isActive)
}
