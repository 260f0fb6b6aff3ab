// A repository's refs as a command would find them at each step: git's own list, which covers every way of storing
// them, and what the command's earlier steps may have added. Git is only asked, and once for each folder.
import { spawnSync } from 'node:child_process'
import { isKnown, linesOf } from './text.ts'

const TIMEOUT_MS = 5_000
/** Each question starts a process, so a loop over folders must not ask without end. */
const MAX_QUESTIONS = 16

/** Where git is run: the working folder, and the value of GIT_DIR. */
export interface Asker {
  cwd: string
  gitFolder: string | undefined
}

export interface RefList {
  /** Full names, such as refs/heads/main. */
  names: Set<string>
  /** The full name of the branch that is checked out. */
  current: string | undefined
}

export class Refs {
  /** Branches that a step would make at the current commit, each with whether it can: switching there changes no file. */
  readonly madeAtHead = new Map<string, () => boolean>()
  /** Names that an earlier step may have given to a ref. */
  readonly named = new Set<string>()
  /** An earlier step may have brought remote-tracking refs of any name. */
  fetched = false
  private readonly answers = new Map<string, string | undefined>()
  private readonly lists = new Map<string, RefList>()

  /** Undefined if git does not say. */
  list(asker: Asker): RefList | undefined {
    const answer = this.ask(asker, ['for-each-ref', '--format=%(HEAD)%(refname)'])
    if (answer === undefined) return undefined
    const list = this.lists.get(answer) ?? listFrom(linesOf(answer))
    this.lists.set(answer, list)
    return list
  }

  /** Whether git reads this as an object's name; undefined if it does not say. */
  resolves(asker: Asker, name: string): boolean | undefined {
    const answer = this.ask(asker, ['rev-parse', '--verify', '--quiet', name])
    return answer === undefined ? undefined : answer !== ''
  }

  private ask({ cwd, gitFolder }: Asker, question: string[]): string | undefined {
    const args = gitFolder === undefined ? question : [`--git-dir=${gitFolder}`, ...question]
    const key = JSON.stringify([cwd, args])
    if (!this.answers.has(key) && this.answers.size < MAX_QUESTIONS && [cwd, ...args].every(isKnown)) {
      const { status, stdout } = spawnSync('git', args, {
        cwd,
        encoding: 'utf8',
        timeout: TIMEOUT_MS,
        windowsHide: true,
        maxBuffer: 1 << 28,
      })
      // 1 is a plain "no". Git fails with 128.
      this.answers.set(key, status === 0 || status === 1 ? stdout : undefined)
    }
    return this.answers.get(key)
  }
}

const listFrom = (lines: string[]): RefList => ({
  names: new Set(lines.map((line) => line.slice(1))),
  current: lines.find((line) => line.startsWith('*'))?.slice(1),
})
