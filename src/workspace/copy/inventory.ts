// Lists what a copy takes from the disk rather than from saved content, and chooses what fits the budget. A file or
// folder is taken whole or not at all, since half of a database's folder is worse than none.
import { readdirSync, readlinkSync, statfsSync, type Stats } from 'node:fs'
import { basename, join, posix } from 'node:path'
import { STATE_FOLDER } from '../../base/paths.ts'
import { eachPaced } from '../../base/yielding.ts'
import { lstatIfPresent, relativeWithin } from '../paths.ts'
import { planLink, type Source } from './links.ts'

export interface Size {
  entries: number
  bytes: number
}

export type Budget = Record<'packages' | 'data', Size>

const GIB = 1024 ** 3
export const BUDGET: Budget = {
  packages: { entries: 150_000, bytes: 3 * GIB },
  data: { entries: 50_000, bytes: GIB },
}
const PACKAGES = /(^|\/)(node_modules|\.?venv)$/
export const PACKAGE_CACHE = /(^|\/)node_modules\/\.(cache|vite[^/]*)$/

export type Entry = Source &
  ({ kind: 'folder' | 'repository' } | { kind: 'file'; stats: Stats } | { kind: 'link'; target: string })

export interface Item extends Source {
  entries: Entry[]
  bytes: number
}

export type Omission = 'denied' | 'large' | 'unfit'

export class Inventory {
  readonly leftOut = new Map<string, Omission>()
  /** Links that lead elsewhere in the copy, or whose place is taken by what they led to. */
  readonly relinked = new Set<string>()
  private readonly project: Source
  private readonly copy: string
  private readonly isDenied: (path: string) => boolean
  private readonly budget: Budget
  private readonly items: Item[] = []

  constructor(root: string, copy: string, isDenied: (path: string) => boolean, budget: Budget) {
    this.project = { from: root, path: '' }
    this.copy = copy
    this.isDenied = isDenied
    this.budget = budget
  }

  add(path: string): void {
    this.items.push({ from: join(this.project.from, path), path, entries: [], bytes: 0 })
  }

  /** The link to make, if any. What one of the project's own leads to outside it is added in its place. */
  follow(link: Source, target: string, scope = this.project): Entry | undefined {
    const plan = planLink(link, target, [scope, this.project])
    if (plan.kind === 'outside' || plan.target !== target) this.relinked.add(link.path)
    if (plan.kind === 'link') return { ...link, ...plan }
    const isAround = [this.project.from, this.copy].some((folder) => relativeWithin(plan.real, folder) !== undefined)
    const isFit = scope === this.project && !isAround && lstatIfPresent(plan.real)?.isSymbolicLink() === false
    if (isFit) this.items.push({ from: plan.real, path: link.path, entries: [], bytes: 0 })
    else this.leftOut.set(link.path, 'unfit')
    return undefined
  }

  /** Smallest first, so that one huge folder does not crowd out the rest. */
  async choose(): Promise<Item[]> {
    for (const item of this.items) await this.list(item)
    const { bavail, bsize } = statfsSync(this.copy)
    // The temporary folder may be memory, and other copies need room too.
    const disk = { bytes: (bavail * bsize) / 2 }
    const left = structuredClone(this.budget)
    const chosen: Item[] = []
    for (const item of this.items.toSorted((a, b) => this.shareOf(a) - this.shareOf(b))) {
      const room = left[kindOf(item)]
      if (item.entries.length > room.entries || item.bytes > Math.min(room.bytes, disk.bytes)) {
        this.leftOut.set(item.path, 'large')
        continue
      }
      room.entries -= item.entries.length
      room.bytes -= item.bytes
      disk.bytes -= item.bytes
      chosen.push(item)
    }
    return chosen
  }

  private shareOf(item: Item): number {
    const { entries, bytes } = this.budget[kindOf(item)]
    return Math.max(item.entries.length / entries, item.bytes / bytes)
  }

  private async list(item: Item): Promise<void> {
    const scope = relativeWithin(this.project.from, item.from) === undefined ? item : this.project
    const queue: Source[] = [{ from: item.from, path: item.path }]
    await eachPaced(queue, (source) => {
      const entry = this.shareOf(item) > 1 ? undefined : this.attempt(source, () => this.entryFor(source, scope))
      if (!entry) return
      item.entries.push(entry)
      if (entry.kind === 'file') item.bytes += entry.stats.size
      if (entry.kind !== 'folder') return
      for (const name of this.attempt(entry, () => readdirSync(entry.from)) ?? [])
        queue.push({ from: join(entry.from, name), path: `${entry.path}/${name}` })
    })
  }

  private entryFor(source: Source, scope: Source): Entry | undefined {
    const { from, path } = source
    const name = posix.basename(path)
    const stats = lstatIfPresent(from)
    if (!stats || name === STATE_FOLDER || from === this.copy || PACKAGE_CACHE.test(path)) return undefined
    if (name === '.git' && basename(from) === name) return { ...source, kind: 'repository' }
    if (stats.isDirectory()) return { ...source, kind: 'folder' }
    if (this.isDenied(path)) this.leftOut.set(path, 'denied')
    else if (stats.isFile()) return { ...source, kind: 'file', stats }
    else if (stats.isSymbolicLink()) return this.follow(source, readlinkSync(from), scope)
    else this.leftOut.set(path, 'unfit')
    return undefined
  }

  /** Others are at work in the project, and not all of it is ours to read. */
  private attempt<Result>({ path }: Source, read: () => Result): Result | undefined {
    try {
      return read()
    } catch {
      this.leftOut.set(path, 'unfit')
      return undefined
    }
  }
}

const kindOf = ({ path }: Source): keyof Budget => (PACKAGES.test(path) ? 'packages' : 'data')
