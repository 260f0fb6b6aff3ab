// What has been settled about files earlier, and holds whatever git's rules now say.
import { ancestorsOf } from '../base/paths.ts'

export class Settled {
  private readonly originals: ReadonlyMap<string, unknown>
  private readonly ignored: ReadonlySet<string>
  private readonly later = new Set<string>()
  /** Those that lead to a kept file, listed when an ignored folder is first met. */
  private folders: Set<string> | undefined

  constructor(originals: ReadonlyMap<string, unknown> = new Map(), ignored: Iterable<string> = []) {
    this.originals = originals
    this.ignored = new Set(ignored)
  }

  /** Makes one more file stay guarded. */
  keep(path: string): void {
    this.later.add(path)
    this.noteFolders(path)
  }

  keeps(path: string): boolean {
    return this.originals.has(path) || this.later.has(path)
  }

  keepsBelow(folder: string): boolean {
    if (!this.folders) {
      this.folders = new Set()
      for (const paths of [this.originals.keys(), this.later]) for (const path of paths) this.noteFolders(path)
    }
    return this.folders.has(folder)
  }

  /** It stays ignored, but for what git tracks or the plan names. */
  ignores(path: string): boolean {
    return this.ignored.has(path)
  }

  private noteFolders(path: string): void {
    if (!this.folders || this.folders.has(path.slice(0, Math.max(0, path.lastIndexOf('/'))))) return
    for (const folder of ancestorsOf(path)) this.folders.add(folder)
  }
}
