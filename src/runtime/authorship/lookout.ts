// Which files a sweep looks at: those where a change would do harm, always, and any other that the system says was touched.
import { isSettledStamp } from '../../base/file-stamp.ts'
import { ancestorsOf, pathKey, STATE_FOLDER } from '../../base/paths.ts'
import { eachPaced } from '../../base/yielding.ts'
import { covers } from '../../engine/files/path-set.ts'
import { isSettled } from '../../engine/milestones/status.ts'
import { milestonesOf, type State } from '../../engine/state.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { Tree } from '../../workspace/tree.ts'
import { FolderWatch } from '../../workspace/watch.ts'

export class Lookout {
  readonly watch: FolderWatch
  /** The files of unfinished milestones, those of any patch, and the owner's uncommitted work. */
  readonly always = new Set<string>()
  private readonly tree: Tree
  /** The folders that milestones' files can appear in, with their time of last change. */
  private folders = new Map<string, number>()
  private listedFor: State['declared'] | undefined

  constructor(tree: Tree) {
    this.tree = tree
    this.watch = new FolderWatch(tree.root)
  }

  async open(state: State): Promise<void> {
    const { files, dirty } = this.tree.snapshot
    for (const path of [...dirty, ...state.versions.keys()]) this.always.add(path)
    // A declared file may be gone already, and then no listing would show it.
    await eachPaced(
      files.keys(),
      (path) => covers(state.declared, pathKey(path, state.foldCase)) && this.always.add(path),
    )
    await this.list(state, [''])
    this.watch.probe(STATE_FOLDER)
  }

  /** The guarded files that have been touched, with all in a folder that has come, gone or moved. */
  async touched(state: State): Promise<string[]> {
    const { tree, watch } = this
    const files: string[] = []
    const folders: string[] = []
    const replaced = new Set<string>()
    await eachPaced(watch.take(), (path) => {
      const isFolder = lstatIfPresent(`${tree.root}/${path}`)?.isDirectory() === true
      if (watch.drop(path)) replaced.add(path)
      if (replaced.has(path) || isFolder) folders.push(path)
      if (this.always.has(path) || tree.snapshot.files.has(path) || state.versions.has(path)) files.push(path)
      else if (!isFolder && lstatIfPresent(`${tree.root}/${path}`) && tree.guards(path, state.declared))
        files.push(path)
    })
    if (folders.length === 0) return files
    const listed = await this.list(
      state,
      folders.map((folder) => pathKey(folder, state.foldCase)),
    )
    if (replaced.size === 0) return [...files, ...listed]
    const wasInOne = (path: string): boolean => ancestorsOf(path).some((folder) => replaced.has(folder))
    const earlier: string[] = []
    for (const paths of [tree.snapshot.files.keys(), state.versions.keys()])
      await eachPaced(paths, (path) => wasInOne(path) && earlier.push(path))
    return [...files, ...listed, ...earlier]
  }

  /** Lists the files of unfinished milestones again if a folder that could hold them has changed. */
  async relist(state: State): Promise<void> {
    const timeOf = (folder: string): number => {
      const stats = lstatIfPresent(`${this.tree.root}/${folder}`)
      return stats && !isSettledStamp(stats, Date.now()) ? NaN : (stats?.ctimeMs ?? 0)
    }
    if (this.listedFor === state.declared && [...this.folders].every(([folder, time]) => timeOf(folder) === time))
      return
    const open = milestonesOf(state).filter((milestone) => !isSettled(milestone))
    const began = Date.now()
    const listing = await this.tree.list(
      state.declared.keys(),
      open.flatMap(({ paths }) => [...paths.keys()]),
    )
    // A folder that changed while it was being listed is listed again next time.
    this.folders = new Map(listing.folders.map((folder) => [folder, timeOf(folder) < began ? timeOf(folder) : NaN]))
    for (const path of listing.files) if (covers(state.declared, pathKey(path, state.foldCase))) this.always.add(path)
    this.listedFor = state.declared
  }

  /** Watches the folders at these places, and returns their files. */
  private async list(state: State, places: string[]): Promise<string[]> {
    const { folders, files } = await this.tree.list(state.declared.keys(), places)
    await eachPaced(folders, (folder) => this.watch.add(folder))
    return files
  }
}
