import { readdirSync, type Dirent } from 'node:fs'
import { join } from 'node:path'
import { ancestorsOf, pathKey, STATE_FOLDER } from '../base/paths.ts'
import { Refusal } from '../base/refusal.ts'
import { eachPaced } from '../base/yielding.ts'
import type { IgnoreLayer, IgnoreRules } from './ignore.ts'

const MAX_FILES = 200_000
/** DSH's file tools write here first. A walk that meets one has only caught a write halfway. */
const STAGING_FOLDER = /^\..*\.\d+\.[\da-f-]{36}\.tmpdir$/s

export interface WalkOptions {
  root: string
  foldCase: boolean
  rules: IgnoreRules
  /** Keys of paths that the plan names; these are walked even where git ignores them. */
  declared: Iterable<string>
  /** Paths to treat as ignored whatever the rules now say. */
  excluded: ReadonlySet<string>
  /** Keys of the only places to look in; the whole tree if absent. */
  within?: Iterable<string>
}

export interface Listing {
  files: string[]
  /** The outermost ignored files and folders. */
  ignored: string[]
  /** The folders that were read. */
  folders: string[]
}

/** Tells a path at or below one of `places` from one that merely leads to them. */
function placesOf(places: Iterable<string>): { at: Set<string>; above: Set<string> } {
  const at = new Set(places)
  return { at, above: new Set([...at].flatMap(ancestorsOf)) }
}

interface Folder {
  path: string
  layers: IgnoreLayer[] | undefined
  zone: 'open' | 'ignored' | 'declared'
  wanted: boolean
}

export async function walk(options: WalkOptions): Promise<Listing> {
  const { listing, folders, read } = walker(options)
  await eachPaced(folders, read)
  return listing
}

/** For a guard, which cannot wait. */
export function walkNow(options: WalkOptions): Listing {
  const { listing, folders, read } = walker(options)
  for (const folder of folders) read(folder)
  return listing
}

/** Reading a folder adds the ones inside it to `folders`. */
function walker({ root, foldCase, rules, excluded, ...options }: WalkOptions): {
  listing: Listing
  folders: Folder[]
  read(folder: Folder): void
} {
  const [declared, within] = [placesOf(options.declared), placesOf(options.within ?? [''])]
  const listing: Listing = { files: [], ignored: [], folders: [] }
  const folders: Folder[] = [{ path: '', layers: undefined, zone: 'open', wanted: within.at.has('') }]
  const read = (folder: Folder): void => {
    listing.folders.push(folder.path)
    const layers = folder.zone === 'open' ? rules.enter(folder.path, folder.layers) : []
    for (const entry of entriesOf(join(root, folder.path))) {
      if (entry.name === STATE_FOLDER || (entry.name === '.git' && folder.path === '')) continue
      if (entry.isDirectory() && STAGING_FOLDER.test(entry.name)) continue
      const path = folder.path === '' ? entry.name : `${folder.path}/${entry.name}`
      const key = pathKey(path, foldCase)
      const wanted = folder.wanted || within.at.has(key)
      if (!wanted && !within.above.has(key)) continue
      let { zone } = folder
      if (zone === 'open' && (excluded.has(path) || rules.excludes(layers, path, entry.isDirectory()))) zone = 'ignored'
      if (zone === 'ignored' && declared.at.has(key)) zone = 'declared'
      // A submodule's .git is a file that ties it to its repository, and is kept like any other.
      const isRepository = entry.name === '.git' && entry.isDirectory()
      if (isRepository || (zone === 'ignored' && !declared.above.has(key))) listing.ignored.push(path)
      else if (entry.isDirectory()) folders.push({ path, layers, zone, wanted })
      else if (wanted) listing.files.push(path)
    }
    if (listing.files.length > MAX_FILES) throw tooLarge()
  }
  return { listing, folders, read }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    // Removed under us, or not ours to read: either way there is nothing to measure.
    if (['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return []
    throw error
  }
}

function tooLarge(): Refusal {
  const cause = `The workspace has more than ${MAX_FILES} files that git does not ignore.`
  return new Refusal('WORKSPACE_TOO_LARGE', cause, 'List data and build folders in .gitignore, then try again.')
}
