// Closes to other users what earlier releases left open to them.
import { chmod, lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { SCRATCH_FOLDER } from '../base/paths.ts'

const OWN_BITS = 0o700
const OTHERS_BITS = 0o077

/** A link may lead anywhere, so none is followed. It does what it can: not every file system has modes. */
export async function makePrivate(path: string, depth = Infinity): Promise<void> {
  const stats = process.platform === 'win32' ? undefined : await lstat(path).catch(() => undefined)
  if (!stats || stats.isSymbolicLink()) return
  if (stats.mode & OTHERS_BITS) await chmod(path, stats.mode & OWN_BITS).catch(() => undefined)
  const names = stats.isDirectory() && depth > 0 ? await readdir(path).catch(() => []) : []
  // Scratch folders hold copies of the project, whose modes are the project's.
  for (const name of names) if (name !== SCRATCH_FOLDER) await makePrivate(join(path, name), depth - 1)
}
