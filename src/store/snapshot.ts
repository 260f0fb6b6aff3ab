// A replay's progress, kept so that the next reader need not start at the first line. Losing one only costs time.
// It lives under the DSH home, where neither a cloned repository nor a sandboxed agent can put one.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import { digest } from '../engine/digest.ts'
import { stampOf, type Stamp } from '../engine/stamp.ts'
import { replaceFile } from './files.ts'
import { savedRoot, SNAPSHOTS } from './home.ts'
import { REPLAY_MODULE, type Progress } from './replay.ts'

export interface Snapshot {
  progress: Progress
  /** The journal as it was when every byte of it was checked. While that holds, none needs reading. */
  stamp: Stamp | undefined
}

const RELATIVE_IMPORT = /\b(?:from|import) ?["'](\.\.?\/[^"'\n]+)["']/g

/** Identifies a module and all that it imports by path, whether those are sources or a bundle's chunks. */
export function digestOfCode(entry: string): string {
  const modules = new Set([entry])
  const digests: string[] = []
  for (const path of modules) {
    const code = existsSync(path) ? readFileSync(path) : Buffer.alloc(0)
    digests.push(digest(code))
    for (const [, imported = ''] of code.toString('latin1').matchAll(RELATIVE_IMPORT))
      modules.add(join(dirname(path), imported))
  }
  return digest(digests.join())
}

// Read now, since an upgrade can replace the files under a host that still runs the old code.
const CODE = digestOfCode(fileURLToPath(REPLAY_MODULE))

export const snapshotPath = (journalPath: string): string =>
  join(savedRoot(), SNAPSHOTS, digest(realpathSync.native(journalPath)))

const sealOf = (path: string, payload: Buffer): Buffer => Buffer.from(digest(`${CODE} ${path} ${digest(payload)}`))
const SEAL_BYTES = CODE.length

/** Nothing, unless this very code wrote it for this journal and not a byte of it has changed. */
export function readSnapshot(journalPath: string): Snapshot | undefined {
  try {
    const path = snapshotPath(journalPath)
    const bytes = readFileSync(path)
    const payload = bytes.subarray(SEAL_BYTES)
    return sealOf(path, payload).equals(bytes.subarray(0, SEAL_BYTES)) ? (deserialize(payload) as Snapshot) : undefined
  } catch {
    return undefined
  }
}

export function writeSnapshot(journalPath: string, progress: Progress, checked?: Stamp): void {
  const stamp = checked && stampOf(checked)
  try {
    const path = snapshotPath(journalPath)
    const payload = serialize({ progress, stamp } satisfies Snapshot)
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    rmSync(path, { recursive: true, force: true })
    replaceFile(path, Buffer.concat([sealOf(path, payload), payload]))
  } catch {
    // A read-only or full home makes opening slower, and nothing else.
  }
}
