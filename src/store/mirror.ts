import { closeSync, copyFileSync, fstatSync, openSync, renameSync, statSync, writeSync } from 'node:fs'
import { chunksOf, IF_PRESENT, replaceFile } from './files.ts'

/** Makes `spare` a copy of the journal. A longer one may hold events that the journal has lost, so it is kept too. */
export function copyJournal(journal: string, spare: string): void {
  replaceFile(spare, (draft) => {
    copyFileSync(journal, draft)
    if ((statSync(spare, IF_PRESENT)?.size ?? 0) > statSync(draft).size) renameSync(spare, `${spare}.${Date.now()}`)
  })
}

/** A second file that gets whatever is appended to the journal. */
export class Mirror {
  readonly path: string
  private readonly fd: number
  /** How much of the journal needs no copying. */
  private copied: number

  constructor(path: string, copied?: number) {
    this.path = path
    this.fd = openSync(path, 'a')
    this.copied = copied ?? fstatSync(this.fd).size
  }

  add(bytes: Buffer): void {
    this.copied += writeSync(this.fd, bytes)
  }

  catchUp(journalFd: number, size: number): void {
    for (const chunk of chunksOf(journalFd, this.copied, size)) this.add(chunk)
  }

  close(): void {
    closeSync(this.fd)
  }
}
