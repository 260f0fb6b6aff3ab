// What git says of one repository: where its rules are kept, and which files it tracks. Each answer is kept until
// the file that it rests on changes, so that a guard can consult it on every write.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isUnchanged, type Stamp } from '../base/file-stamp.ts'
import { pathKey } from '../base/paths.ts'
import { setupOf, setupOfNow, trackedFiles, trackedFilesNow, type Setup } from './git.ts'
import { lstatIfPresent } from './paths.ts'

interface Answer<Value> {
  value: Value
  stamp: Stamp | undefined
}

/** The paths in an index, from the folder where git was asked. A submodule is one path. */
export class TrackedPaths {
  private readonly foldCase: boolean
  /** Git's list comes all but sorted, so this is several times faster to build than a set. */
  private readonly sorted: string[]

  constructor(listed: string, foldCase: boolean) {
    this.foldCase = foldCase
    this.sorted = pathKey(listed, foldCase).split('\0').toSorted()
  }

  has(path: string): boolean {
    const key = pathKey(path, this.foldCase)
    return this.firstFrom(key) === key
  }

  hasBelow(folder: string): boolean {
    const prefix = `${pathKey(folder, this.foldCase)}/`
    return this.firstFrom(prefix)?.startsWith(prefix) ?? false
  }

  private firstFrom(key: string): string | undefined {
    let [low, high] = [0, this.sorted.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.sorted[middle] ?? '') < key) low = middle + 1
      else high = middle
    }
    return this.sorted[low]
  }
}

/** The nearest folder, from this one up, that holds a `.git`. */
export function nearestTop(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : nearestTop(dirname(folder))
}

/** The repository that a folder is in. There need be none yet, and git need not be installed. */
export class Repository {
  readonly folder: string
  private readonly foldCase: boolean
  private knownSetup: Answer<Setup | undefined> = { value: undefined, stamp: undefined }
  private knownPaths: Answer<TrackedPaths>

  constructor(folder: string, foldCase: boolean) {
    this.folder = folder
    this.foldCase = foldCase
    this.knownPaths = { value: new TrackedPaths('', foldCase), stamp: undefined }
  }

  /** Undefined while git knows of no repository here. */
  setup(): Setup | undefined {
    const stamp = this.reasonToAskSetup()
    if (stamp) this.knownSetup = { value: setupOfNow(this.folder), stamp }
    return this.knownSetup.value
  }

  tracked(): TrackedPaths {
    const stamp = this.reasonToAskPaths()
    if (stamp) this.keepPaths(trackedFilesNow(this.folder), stamp)
    return this.knownPaths.value
  }

  /** Asks what the two above would have to, without stalling the host. */
  async refresh(): Promise<void> {
    const records = this.reasonToAskSetup()
    if (records) this.knownSetup = { value: await setupOf(this.folder), stamp: records }
    const index = this.reasonToAskPaths()
    if (index) this.keepPaths(await trackedFiles(this.folder), index)
  }

  /** The stamp of a `.git` that has appeared or changed since git last had no answer. */
  private reasonToAskSetup(): Stamp | undefined {
    const top = this.knownSetup.value ? undefined : nearestTop(this.folder)
    return top === undefined ? undefined : ifChanged(join(top, '.git'), this.knownSetup.stamp)
  }

  /** Git never writes into an index, but renames a new one over it, so no change leaves the stamp as it was. */
  private reasonToAskPaths(): Stamp | undefined {
    const index = this.setup()?.index
    return index === undefined ? undefined : ifChanged(index, this.knownPaths.stamp)
  }

  /** If git fails, its last answer stands, or tracked files would seem to have been deleted. */
  private keepPaths(listed: string | undefined, stamp: Stamp): void {
    const value = listed === undefined ? this.knownPaths.value : new TrackedPaths(listed, this.foldCase)
    this.knownPaths = { value, stamp }
  }
}

function ifChanged(file: string, known: Stamp | undefined): Stamp | undefined {
  const stamp = lstatIfPresent(file)
  return isUnchanged(stamp, known) ? undefined : stamp
}
