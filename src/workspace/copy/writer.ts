// Writes into a copy. It replaces nothing and follows no link, so it can also fill the gaps in one that is in use.
import { constants, copyFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { utimesSync, writeFileSync, type Stats } from 'node:fs'
import { copyFile } from 'node:fs/promises'
import { join, posix, resolve, sep } from 'node:path'
import { eachPaced } from '../../base/yielding.ts'
import { linkTypeOf, lstatIfPresent } from '../paths.ts'
import type { Entry } from './inventory.ts'
import type { Source } from './links.ts'

/** A reflink where the volume has them. A hard link would share its writes. */
const CLONE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL
/** A larger file would stall the host if it were copied in step. */
const SMALL_BYTES = 1024 * 1024
/** What installers write the project's absolute path into. Left so, a copy's pip or pnpm would work on the project. */
const NAMES_ITS_HOME =
  /(^|\/)(node_modules\/(\.bin\/[^/]+|\.pnpm-workspace-state[^/]*)|\.?venv\/bin\/[^/]+|site-packages\/([^/]+\.pth|__editable__[^/]+))$/

export class CopyWriter {
  readonly failed: string[] = []
  /** Links that could not be made, and whose place the file that they lead to has taken. */
  readonly unlinked: string[] = []
  private readonly root: string
  private readonly copy: string
  private readonly folders = new Map([['.', true]])

  constructor(root: string, copy: string) {
    this.root = root
    this.copy = copy
  }

  /** Makes the folder. False if a link or a file is in its way. */
  makeFolder(path: string): boolean {
    let isFolder = this.folders.get(path)
    if (isFolder === undefined) {
      if (this.isVacant(path)) mkdirSync(join(this.copy, path))
      isFolder = this.makeFolder(posix.dirname(path)) && lstatIfPresent(join(this.copy, path))?.isDirectory() === true
      this.folders.set(path, isFolder)
    }
    return isFolder
  }

  /** Makes the folders on the way, and tells whether something can be put there. */
  isVacant(path: string): boolean {
    return this.makeFolder(posix.dirname(path)) && !lstatIfPresent(join(this.copy, path))
  }

  async write(entries: readonly Entry[]): Promise<void> {
    const large: (Source & { stats: Stats })[] = []
    const refused: (Source & { target: string })[] = []
    await eachPaced(entries, (entry) => {
      try {
        if (entry.kind === 'folder') this.makeFolder(entry.path)
        else if (entry.kind === 'link') this.link(entry, entry.target)
        else if (entry.kind !== 'file' || !this.isVacant(entry.path)) return
        else if (entry.stats.size > SMALL_BYTES) large.push(entry)
        else this.copySmall(entry, entry.stats)
      } catch (error) {
        if (entry.kind === 'link' && (error as NodeJS.ErrnoException).code === 'EPERM') refused.push(entry)
        else this.failed.push(entry.path)
      }
    })
    for (const { from, path, stats } of large) {
      await copyFile(from, join(this.copy, path), CLONE).then(
        () => this.date(path, stats),
        () => this.failed.push(path),
      )
    }
    // From the copy, which lacks the files that may not be read.
    for (const { path, target } of refused) {
      await copyFile(resolve(this.copy, path, '..', target), join(this.copy, path), CLONE).then(
        () => this.unlinked.push(path),
        () => this.failed.push(path),
      )
    }
  }

  link({ from, path }: Source, target: string): void {
    if (this.isVacant(path)) symlinkSync(target, join(this.copy, path), linkTypeOf(from))
  }

  private copySmall({ from, path }: Source, stats: Stats): void {
    const text = NAMES_ITS_HOME.test(path) ? readFileSync(from, 'utf8') : undefined
    if (text === undefined || /[\0\uFFFD]/.test(text)) copyFileSync(from, join(this.copy, path), CLONE)
    else writeFileSync(join(this.copy, path), this.relocated(text), { mode: stats.mode, flag: 'wx' })
    this.date(path, stats)
  }

  private relocated(text: string): string {
    const [first = '', ...rest] = text.split(this.root)
    // A longer name that only begins like the project's is another folder.
    const isWhole = (after: string): boolean => after === '' || `${sep}"'\r\n`.includes(after.charAt(0))
    return first + rest.map((after) => (isWhole(after) ? this.copy : this.root) + after).join('')
  }

  private date(path: string, { mtime }: Stats): void {
    utimesSync(join(this.copy, path), new Date(), mtime)
  }
}
