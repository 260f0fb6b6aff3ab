// The one way that a file is replaced or moved. On Windows a virus scanner or an editor that has a file open makes a
// rename fail for a moment, with EPERM, EACCES or EBUSY.
import { rmSync, writeFileSync } from 'node:fs'
import stubborn from 'stubborn-fs'

const PATIENCE_MS = 1_000

export interface WriteOptions {
  mode?: number
  /** Beside the file. A fixed name lets the next write clear what a killed one left. */
  draft?: string
}

export function renamePatiently(from: string, to: string): void {
  stubborn.retry.renameSync({ timeout: PATIENCE_MS })(from, to)
}

/** Replaces what is at the path, even a link, in one step or not at all. `content` may be a function that makes the draft. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array | ((draft: string) => void),
  { mode, draft = `${path}.${process.pid}.tmp` }: WriteOptions = {},
): void {
  try {
    if (typeof content === 'function') content(draft)
    else writeFileSync(draft, content, { mode })
    renamePatiently(draft, path)
  } catch (error) {
    discard(draft)
    throw error
  }
}

function discard(draft: string): void {
  try {
    rmSync(draft, { force: true })
  } catch {
    // The write's own error says more.
  }
}
