import { existsSync, lstatSync, realpathSync, statSync, type Stats } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

export function lstatIfPresent(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false })
  } catch (error) {
    // A file stands where the path has a folder, or a folder on the way is not ours to enter.
    if (['ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

/** Where a write to this absolute path lands: symlinks resolved as far as the path exists, as the host does it. */
export function realPath(absolute: string): string {
  if (existsSync(absolute)) return realpathSync.native(absolute)
  const parent = dirname(absolute)
  return parent === absolute ? absolute : join(realPath(parent), basename(absolute))
}

/** `real` as seen from `folder`, with forward slashes, or undefined if it lies outside. Both must be real paths. */
export function relativeWithin(folder: string, real: string): string | undefined {
  const path = real.startsWith(folder + sep) ? real.slice(folder.length + 1) : relative(folder, real)
  if (path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path)) return undefined
  return sep === '/' ? path : path.replaceAll(sep, '/')
}

/** A path from a plan, relative to the real workspace root. */
export function locateInWorkspace(root: string, written: string): string | undefined {
  // On other systems "C:/x" would pass for a folder named "C:".
  if (/^[a-z]:\//i.test(written) && !isAbsolute(written)) return undefined
  return relativeWithin(root, realPath(resolve(root, written)))
}

/** Whether the volume ignores letter case, judged by an existing path whose name is in lower case. */
export function foldsCase(existing: string): boolean {
  const shouted = statSync(join(dirname(existing), basename(existing).toUpperCase()), { throwIfNoEntry: false })
  return shouted?.ino === statSync(existing).ino
}

/** Windows lets anyone make a junction, but only to a folder. A link to a file needs Developer Mode. */
export function linkTypeOf(target: string): 'junction' | 'file' {
  return existsSync(target) && statSync(target).isDirectory() ? 'junction' : 'file'
}
