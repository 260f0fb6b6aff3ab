// Finds the files that runners name.
import { statSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Locate } from '../../engine/results/tally.ts'

/** Output is untrusted, and each new path in it costs a call to the system. */
const MAX_LOOKUPS = 20_000

function fileIn(root: string, path: string): string | undefined {
  try {
    const absolute = resolve(root, path.startsWith('file:') ? fileURLToPath(path) : path)
    const parts = relative(root, absolute).split(sep)
    const isInside = parts[0] !== '..' && !parts[0]?.endsWith(':')
    return isInside && statSync(absolute, { throwIfNoEntry: false })?.isFile() ? parts.join('/') : undefined
  } catch {
    return undefined
  }
}

export function locateIn(root: string): Locate {
  const known = new Map<string, string | undefined>()
  return (path) => {
    if (!known.has(path) && known.size < MAX_LOOKUPS) known.set(path, fileIn(root, path))
    return known.get(path)
  }
}
