// A campaign's folder under the DSH home, and the way to it from a workspace.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, isAbsolute, join, sep } from 'node:path'
import { writeAtomically } from '../base/atomic-write.ts'
import { STATE_FOLDER } from '../base/paths.ts'
import { IF_PRESENT, namesIn, PRIVATE, textsIn, timeOf } from './files.ts'
import { savedRoot } from './home.ts'
import { idOf, JOURNAL } from './journal/line-id.ts'

const JSON_STRING = String.raw`"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-f]{4})*"`

interface Place {
  workspace: string
  journalPath: string
}

/** What a folder keeps through a rename and a reboot. An inode alone is soon given to another. */
interface FolderIdentity {
  inode: string
  born: string
}

/** A system that keeps no time of birth gives 0, or the time of the last change. */
function folderAt(path: string): FolderIdentity & { isBirthSure: boolean } {
  const { ino, birthtimeNs, ctimeNs } = statSync(path, { bigint: true })
  return { inode: String(ino), born: String(birthtimeNs), isBirthSure: birthtimeNs !== 0n && birthtimeNs !== ctimeNs }
}

export class SavedFolder {
  readonly path: string
  /** Holds the spare of the journal and of the evidence. */
  readonly spare: { path: string; journalPath: string }
  private readonly workspaceMark: string
  private readonly folderMark: string
  private readonly archivedMark: string

  constructor(path: string) {
    this.path = path
    this.spare = { path: join(path, 'state'), journalPath: join(path, 'state', JOURNAL) }
    this.workspaceMark = join(this.spare.path, 'workspace')
    this.folderMark = join(this.spare.path, 'folder')
    this.archivedMark = join(this.spare.path, 'archived')
  }

  static all(): SavedFolder[] {
    return namesIn(savedRoot()).map((name) => new SavedFolder(join(savedRoot(), name)))
  }

  /** The one for the campaign in this place, even if its journal is damaged or gone. */
  static of(place: Place): SavedFolder | undefined {
    const { campaign = '', saved = '', intact } = openingOf(place.journalPath)
    // The journal may have come with a cloned repository, so it must name a folder that a host made.
    const elsewhere = isAbsolute(saved) && !join(saved).startsWith(join(place.workspace, sep))
    const named = [join(savedRoot(), campaign), ...(elsewhere ? [saved] : [])]
      .filter((path) => basename(path) === campaign)
      .map((path) => new SavedFolder(path))
      .find(({ spare }) => existsSync(spare.journalPath))
    if (named || intact) return named
    const [newest] = SavedFolder.all()
      .filter((each) => each.isFor(place))
      .toSorted((a, b) => b.lastUsed - a.lastUsed)
    return newest?.isArchived ? undefined : newest
  }

  /** Where hosts have run the campaign, latest first. A copy of a workspace shares this folder with its original. */
  get workspaces(): string[] {
    return existsSync(this.workspaceMark) ? readFileSync(this.workspaceMark, 'utf8').split('\0') : []
  }

  get isArchived(): boolean {
    return existsSync(this.archivedMark)
  }

  get lastUsed(): number {
    return Math.max(timeOf(this.spare.journalPath), timeOf(this.archivedMark))
  }

  /** False for a copy of the workspace, whose history may have gone another way. True for one that was moved. */
  isFor({ workspace }: Place): boolean {
    if (this.workspaces[0] === workspace) return true
    const { inode, born } = this.lastFolder ?? {}
    const found = folderAt(workspace)
    return born !== '' && born === found.born && inode === found.inode
  }

  /** False if another folder has taken the path since. Earlier releases kept only the path. */
  wasDrivenIn(place: Place): boolean {
    const { lastFolder } = this
    const { inode, born } = folderAt(place.workspace)
    if (!lastFolder) return this.isFor(place)
    return lastFolder.inode === inode && (lastFolder.born === '' || lastFolder.born === born)
  }

  private get lastFolder(): FolderIdentity | undefined {
    if (!existsSync(this.folderMark)) return undefined
    const [inode = '', born = ''] = readFileSync(this.folderMark, 'utf8').split(' ')
    return { inode, born }
  }

  /** Whether a workspace other than this one still holds the campaign. A journal that cannot be read may. */
  isHeldBeyond(workspace?: string): boolean {
    return this.workspaces.some((other) => {
      const journalPath = join(other, STATE_FOLDER, JOURNAL)
      if (other === workspace || !existsSync(journalPath)) return false
      const { campaign, intact } = openingOf(journalPath)
      return !intact || campaign === basename(this.path)
    })
  }

  markDrivenIn({ workspace }: Place): void {
    const { inode, born, isBirthSure } = folderAt(workspace)
    writeAtomically(this.workspaceMark, [...new Set([workspace, ...this.workspaces])].join('\0'), PRIVATE)
    writeAtomically(this.folderMark, `${inode} ${isBirthSure ? born : ''}`, PRIVATE)
    rmSync(this.archivedMark, { force: true })
  }

  markArchived(): void {
    try {
      writeFileSync(this.archivedMark, '', PRIVATE)
    } catch {
      // The campaign is archived all the same, and its saved content is merely kept.
    }
  }
}

/** What can still be read of a journal's first line. */
export function openingOf(journalPath: string): { campaign?: string; saved?: string; intact: boolean } {
  for (const text of statSync(journalPath, IF_PRESENT)?.isFile() ? textsIn(journalPath) : []) {
    if (text.trim() === '') continue
    const field = (name: string): string | undefined => {
      const [, value] = new RegExp(`"${name}":(${JSON_STRING})`).exec(text) ?? []
      return value === undefined ? undefined : String(JSON.parse(value))
    }
    const campaign = field('campaign')
    const saved = field('saved')
    return { campaign, saved, intact: saved !== undefined && text.trimEnd().endsWith(`"${idOf(text)}"}`) }
  }
  return { intact: false }
}
