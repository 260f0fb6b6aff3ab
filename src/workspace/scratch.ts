// A throwaway copy of the workspace, close enough to it that a check behaves the same there.
import { constants, existsSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { cp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { isSaved } from './content.ts'
import { eachPaced } from '../base/yielding.ts'
import { lstatIfPresent, realPath, relativeWithin } from './paths.ts'
import type { Scan, Tree } from './tree.ts'

const MAX_COPIED = { entries: 5_000, bytes: 200 * 1024 * 1024 }
const PACKAGES = 'node_modules'
const CACHES = /^\.(cache|vite.*)$/
const GIT_STATE = ['HEAD', 'index', 'config', 'packed-refs', 'refs', 'info', 'shallow']

export async function inScratchCopy<Result>(
  tree: Tree,
  scan: Scan,
  work: (copy: string) => Promise<Result>,
): Promise<Result> {
  const holder = mkdtempSync(join(realPath(tmpdir()), 'teamwork-copy-'))
  try {
    return await work(await makeCopy(tree, scan, holder))
  } finally {
    await rm(holder, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Returns the copy, which lies inside `holder`. */
export async function makeCopy(tree: Tree, scan: Scan, holder: string): Promise<string> {
  // Some tools name the project after its folder.
  const copy = join(holder, basename(tree.root))
  mkdirSync(copy, { recursive: true, mode: 0o700 })
  // A submodule's link to its repository would lead nowhere from here.
  await eachPaced(
    [...scan.files].filter(([path]) => basename(path) !== '.git'),
    ([path, version]) =>
      isSaved(version) ? tree.content.put(join(copy, path), version) : link(join(tree.root, path), join(copy, path)),
  )
  for (const path of scan.ignored) await bringIgnored(tree.root, copy, path)
  await bringRepository(join(tree.root, '.git'), join(copy, '.git'))
  return copy
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true })
  if (!lstatIfPresent(path)) symlinkSync(target, path, lstatIfPresent(realPath(target))?.isFile() ? 'file' : 'junction')
}

/** Build output is copied, so that the check cannot overwrite the real one; only what is too large is linked. */
async function bringIgnored(root: string, copy: string, path: string): Promise<void> {
  const [from, to] = [join(root, path), join(copy, path)]
  if (basename(path) === PACKAGES && lstatIfPresent(from)?.isDirectory()) return linkPackages(root, copy, path)
  const spent = { entries: 0, bytes: 0 }
  const fits = (): boolean => spent.entries <= MAX_COPIED.entries && spent.bytes <= MAX_COPIED.bytes
  const filter = (source: string): boolean => {
    const stats = lstatIfPresent(source)
    Object.assign(spent, { entries: spent.entries + 1, bytes: spent.bytes + (stats?.size ?? 0) })
    return fits() && stats !== undefined && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())
  }
  const options = {
    recursive: true,
    force: false,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter,
  }
  const copied = await cp(from, to, options).then(fits, () => false)
  if (copied) return
  await rm(to, { recursive: true, force: true })
  link(from, to)
}

/** Installed packages are linked one by one, and those that are the workspace's own lead into the copy. */
function linkPackages(root: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true })
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name)
    const own = entry.isSymbolicLink() ? relativeWithin(root, realPath(join(root, path))) : undefined
    if (entry.name.startsWith('@') && entry.isDirectory()) linkPackages(root, copy, path)
    else if (!CACHES.test(entry.name))
      link(own === undefined || own.includes(PACKAGES) ? join(root, path) : join(copy, own), join(copy, path))
  }
}

/** A repository of the copy's own, which borrows the real one's objects and can change nothing in it. */
async function bringRepository(real: string, copy: string): Promise<void> {
  if (!existsSync(join(real, 'objects'))) return
  mkdirSync(join(copy, 'objects', 'info'), { recursive: true })
  writeFileSync(join(copy, 'objects', 'info', 'alternates'), `${join(real, 'objects')}\n`)
  for (const name of GIT_STATE)
    if (existsSync(join(real, name))) await cp(join(real, name), join(copy, name), { recursive: true })
}
