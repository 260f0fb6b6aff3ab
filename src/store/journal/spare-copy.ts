// The spare: a second journal outside the workspace, from which a damaged or deleted one is put back.
import { closeSync, copyFileSync, fstatSync, mkdirSync, openSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { renamePatiently, writeAtomically } from '../../base/atomic-write.ts'
import { bytesIn, IF_PRESENT, PRIVATE } from '../files.ts'
import { checksumOf, type Progress } from './replay.ts'

/** Makes `spare` a copy of the journal. A longer one may hold events that the journal has lost, so it is kept too. */
export function copyToSpare(journal: string, spare: string): void {
  mkdirSync(dirname(spare), { recursive: true, mode: 0o700 })
  writeAtomically(spare, (draft) => {
    copyFileSync(journal, draft)
    if ((statSync(spare, IF_PRESENT)?.size ?? 0) > statSync(draft).size)
      renamePatiently(spare, `${spare}.${Date.now()}`)
  })
}

/** Gives the spare whatever is appended to the journal. */
export class SpareWriter {
  readonly path: string
  /** Why it stopped. It then lacks the journal's end, and nothing else. */
  fault: unknown
  private readonly fd: number
  /** How much of the journal needs no copying. */
  private copied: number

  constructor(path: string, copied?: number) {
    this.path = path
    this.fd = openSync(path, 'a', PRIVATE.mode)
    this.copied = copied ?? fstatSync(this.fd).size
  }

  /** One that equals the journal. Where the spare only lacks its end, as after a restart, the rest is not copied again. */
  static of(journal: string, { size, checksum }: Pick<Progress, 'size' | 'checksum'>, spare: string): SpareWriter {
    const held = statSync(spare, IF_PRESENT)?.size ?? Infinity
    const isBehind = held <= size && checksumOf(bytesIn(spare), bytesIn(journal, held, size)) === checksum
    if (!isBehind) copyToSpare(journal, spare)
    const writer = new SpareWriter(spare)
    writer.catchUp(journal, size)
    return writer
  }

  add(bytes: Buffer): void {
    if (this.fault !== undefined) return
    try {
      writeFileSync(this.fd, bytes)
      this.copied += bytes.length
    } catch (error) {
      // The journal is no worse for it.
      this.fault = error
    }
  }

  catchUp(journal: string, size: number): void {
    for (const chunk of bytesIn(journal, this.copied, size)) this.add(chunk)
  }

  close(): void {
    closeSync(this.fd)
  }
}
