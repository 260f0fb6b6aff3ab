// Lists the names of the guarded files. It follows no symlink, and reads no folder that holds only ignored ones.
import { readdirSync, type Dirent } from 'node:fs'
import { ancestorsOf, pathKey } from '../base/paths.ts'
import { Refusal } from '../base/refusal.ts'
import { grouped } from '../base/group-by.ts'
import { eachPaced } from '../base/yielding.ts'
import { excludedAmong } from './git.ts'
import type { Keeper } from './ignore.ts'
import { Scope, type Folder, type ScopeOptions, type Standing } from './scope.ts'

const MAX_FILES = 200_000

export interface WalkOptions extends ScopeOptions {
  /** Keys of the only places to look in; the whole tree if absent. */
  within?: Iterable<string>
}

export interface Listing {
  files: string[]
  /** The outermost ignored files and folders that hold no guarded file. */
  ignored: string[]
  /** The folders that were read. */
  folders: string[]
}

/** A folder that is still to be read. The root has no parent. */
interface Waiting {
  parent: Folder | undefined
  path: string
  standing: Standing
  wanted: boolean
}

export async function walk(options: WalkOptions): Promise<Listing> {
  await options.rules.refresh()
  const { listing, waiting, read } = walker(options)
  await eachPaced(waiting, read)
  return listing
}

/** For a guard, which cannot wait. */
export function walkNow(options: WalkOptions): Listing {
  const { listing, waiting, read } = walker(options)
  for (const folder of waiting) read(folder)
  return listing
}

/** Has git confirm each reading of the patterns, and walks again for as long as it corrects one. */
export async function walkConfirmed(options: WalkOptions & { declared: string[] }): Promise<Listing> {
  const answers = new Map<string, boolean>()
  for (;;) {
    const guesses: { keeper: Keeper; path: string; guess: boolean }[] = []
    const overrule = ({ rules: { keepers } }: Folder, path: string, guess: boolean): boolean => {
      if (keepers[0].hasSay && !answers.has(path)) guesses.push({ keeper: keepers[0], path, guess })
      return answers.get(path) ?? guess
    }
    const listing = await walk({ ...options, overrule })
    for (const [{ repository, skip }, asked] of grouped(guesses, ({ keeper }) => keeper)) {
      const paths = asked.map(({ path }) => path.slice(skip))
      const excluded = await excludedAmong(repository.folder, paths)
      for (const { path, guess } of asked) answers.set(path, excluded?.has(path.slice(skip)) ?? guess)
    }
    if (guesses.every(({ path, guess }) => answers.get(path) === guess)) return listing
  }
}

/** Reading a folder adds the ones inside it to `waiting`. */
function walker(options: WalkOptions): { listing: Listing; waiting: Waiting[]; read(folder: Waiting): void } {
  const scope = new Scope(options)
  const places = new Set(options.within ?? [''])
  const abovePlaces = new Set([...places].flatMap(ancestorsOf))
  const listing: Listing = { files: [], ignored: [], folders: [] }
  const waiting: Waiting[] = [{ parent: undefined, path: '', standing: 'open', wanted: places.has('') }]
  const read = (next: Waiting): void => {
    listing.folders.push(next.path)
    const entries = entriesOf(`${options.root}/${next.path}`)
    const holdsGit = entries.some(({ name }) => name === '.git')
    const folder = next.parent ? scope.enter(next.parent, next.path, next.standing, holdsGit) : scope.top()
    for (const entry of entries) {
      const path = next.path === '' ? entry.name : `${next.path}/${entry.name}`
      const wanted = next.wanted || places.has(pathKey(path, options.foldCase))
      if (!wanted && !abovePlaces.has(pathKey(path, options.foldCase))) continue
      const standing = scope.standingIn(folder, entry.name, path, entry.isDirectory())
      if (standing === 'unseen') continue
      if (standing === 'ignored') listing.ignored.push(path)
      else if (entry.isDirectory()) waiting.push({ parent: folder, path, standing, wanted })
      else if (wanted) listing.files.push(path)
    }
    if (listing.files.length > MAX_FILES) throw tooLarge()
  }
  return { listing, waiting, read }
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
  const cause = `The workspace has more than ${MAX_FILES} files that git tracks or does not ignore.`
  return new Refusal('WORKSPACE_TOO_LARGE', cause, 'List data and build folders in .gitignore, then try again.')
}
