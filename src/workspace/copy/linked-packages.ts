// The last resort for a node_modules too large to copy. It is only for the engine's own runs, which the host's
// sandbox confines to the copy.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { realPath, relativeWithin } from '../paths.ts'
import { PACKAGE_CACHE } from './inventory.ts'
import type { CopyWriter } from './writer.ts'

/** Packages are linked one by one, and those that are the workspace's own lead into the copy. */
export function linkPackages(root: string, copy: string, folder: string, writer: CopyWriter): void {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`
    const from = join(root, path)
    const own = entry.isSymbolicLink() ? relativeWithin(root, realPath(from)) : undefined
    if (entry.name.startsWith('@') && entry.isDirectory()) linkPackages(root, copy, path, writer)
    else if (!PACKAGE_CACHE.test(path))
      writer.link({ from, path }, own === undefined || own.includes('node_modules') ? from : join(copy, own))
  }
}
