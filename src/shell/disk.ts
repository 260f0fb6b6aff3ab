// The disk as a command would find it at each step: the real one, with the command's earlier steps laid over it.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Dirent, type Stats } from 'node:fs'
import { basename, dirname, parse, sep } from 'node:path'
import { UNKNOWN, type Output } from './text.ts'

const MAX_LINK_HOPS = 40
const MAX_READ_BYTES = 256 * 1024
const SEPARATORS = sep === '/' ? '/' : /[\\/]/

export type Kind = 'file' | 'folder' | 'link'

export interface Entry {
  kind: Kind
  path: string
  parent: Entry | undefined
  /** Null for a name known to be absent. */
  children: Map<string, Entry | null>
  /** `children` is complete. */
  listed: boolean
  /** Made by the command, so the real disk knows nothing of it. */
  made: boolean
  target?: string
  /** What the command wrote there, where that can be told. */
  content?: Output
}

/** A name in a folder. `entry` is what is there now, and `parent` is absent if the folder is. */
export interface Place {
  path: string
  name: string
  parent: Entry | undefined
  entry: Entry | undefined
}

const childPath = (folder: string, name: string): string => (folder.endsWith(sep) ? folder + name : folder + sep + name)
const kindOf = (found: Stats | Dirent): Kind =>
  found.isSymbolicLink() ? 'link' : found.isDirectory() ? 'folder' : 'file'

function rootIn(path: string): string {
  if (sep !== '/') return parse(path).root
  return path.startsWith('/') ? '/' : ''
}

/** With every field set, so that all entries have one shape. */
function newEntry(kind: Kind, path: string, parent: Entry | undefined): Entry {
  return { kind, path, parent, children: new Map(), listed: false, made: false, target: undefined, content: undefined }
}

/** What cannot be read is taken as absent: the command itself would fail on it. */
function orAbsent<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

export class Disk {
  private readonly roots = new Map<string, Entry>()
  /** The working folder, where most paths begin, until the command removes or replaces it or a folder above it. */
  private start: Entry | undefined

  /** `realFolder` is known to exist and to hold no symlink, which saves a stat for each of its segments. */
  constructor(realFolder: string) {
    const root = rootIn(realFolder)
    let folder = this.rootOf(root)
    for (const name of realFolder.slice(root.length).split(sep)) if (name) folder = this.attach(folder, name, 'folder')
    this.start = folder
  }

  /** Resolves as the kernel does: ".." after a symlink climbs from where the link leads. */
  locate(absolute: string, followLast: boolean): Place {
    const { start } = this
    const isBelowStart = start !== undefined && absolute.startsWith(start.path) && absolute[start.path.length] === '/'
    const head = isBelowStart ? start.path : rootIn(absolute)
    let folder: Entry = isBelowStart ? start : this.rootOf(head)
    const missing: string[] = []
    const todo = absolute.slice(head.length).split(SEPARATORS).toReversed()
    for (let hops = 0, name = todo.pop(); name !== undefined; name = todo.pop()) {
      if (name === '' || name === '.') continue
      if (name === '..') {
        if (missing.pop() === undefined) folder = folder.parent ?? folder
        continue
      }
      const entry = missing.length === 0 ? this.child(folder, name) : undefined
      if (entry?.kind === 'link' && (followLast || todo.length > 0) && hops++ < MAX_LINK_HOPS) {
        const target = this.targetOf(entry)
        const targetRoot = rootIn(target)
        if (targetRoot) folder = this.rootOf(targetRoot)
        todo.push(...target.slice(targetRoot.length).split(SEPARATORS).toReversed())
      } else if (entry) folder = entry
      else missing.push(name)
    }
    const name = missing.at(-1)
    if (name === undefined)
      return { path: folder.path, name: basename(folder.path), parent: folder.parent, entry: folder }
    const parent = missing.length === 1 && folder.kind === 'folder' ? folder : undefined
    return { path: childPath(folder.path, missing.join(sep)), name, parent, entry: undefined }
  }

  targetOf(link: Entry): string {
    return (link.target ??= orAbsent(() => readlinkSync(link.path)) ?? '')
  }

  list(folder: Entry): [name: string, entry: Entry][] {
    if (folder.kind !== 'folder') return []
    if (!folder.listed) {
      for (const found of orAbsent(() => readdirSync(folder.path, { withFileTypes: true })) ?? []) {
        if (!folder.children.has(found.name)) this.attach(folder, found.name, kindOf(found))
      }
      folder.listed = true
    }
    const present = [...folder.children].filter((pair): pair is [string, Entry] => pair[1] !== null)
    return present.toSorted(([a], [b]) => (a < b ? -1 : 1))
  }

  /** Undefined where the command has changed the file. */
  stats(entry: Entry): Stats | undefined {
    return entry.made ? undefined : orAbsent(() => lstatSync(entry.path))
  }

  text(entry: Entry | undefined): string {
    if (entry?.content) return entry.content()
    const stats = entry && this.stats(entry)
    if (!entry || !stats?.isFile() || stats.size > MAX_READ_BYTES) return UNKNOWN
    return orAbsent(() => readFileSync(entry.path, 'utf8')) ?? UNKNOWN
  }

  /** Puts something new at a place, making any folders on the way. */
  make(place: Place, kind: Kind, target?: string): Entry {
    const above = place.parent ? undefined : this.locate(dirname(place.path), true)
    const parent = place.parent ?? (above && !above.entry ? this.make(above, 'folder') : above?.entry)
    const entry = this.attach(parent ?? this.rootOf(rootIn(place.path)), place.name, kind)
    entry.listed = entry.made = true
    entry.target = target
    this.disturb(place)
    return entry
  }

  remove(place: Place): void {
    place.parent?.children.set(place.name, null)
    this.disturb(place)
  }

  private disturb({ path }: Place): void {
    if (this.start?.path.startsWith(path)) this.start = undefined
  }

  private child(folder: Entry, name: string): Entry | undefined {
    const known = folder.children.get(name)
    if (known !== undefined || folder.kind !== 'folder' || folder.made) return known ?? undefined
    const stats = orAbsent(() => lstatSync(childPath(folder.path, name), { throwIfNoEntry: false }))
    if (stats) return this.attach(folder, name, kindOf(stats))
    folder.children.set(name, null)
    return undefined
  }

  private attach(parent: Entry, name: string, kind: Kind): Entry {
    const entry = newEntry(kind, childPath(parent.path, name), parent)
    parent.children.set(name, entry)
    return entry
  }

  private rootOf(spelled: string): Entry {
    const path = sep === '/' ? spelled : spelled.replaceAll('/', sep).toUpperCase()
    const root = this.roots.get(path) ?? newEntry('folder', path, undefined)
    this.roots.set(path, root)
    return root
  }
}
