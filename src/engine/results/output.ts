// A command's output, offered line by line to every reader.
import { readNodeTest } from './node-test.ts'
import { Tally, type Locate, type Reader, type ReaderOf } from './tally.ts'
import { readTap } from './tap.ts'

const READERS: Record<string, ReaderOf> = { 'node:test': readNodeTest, TAP: readTap }

export class OutputReader {
  private readonly tallies: Tally[] = []
  private readonly readers: Reader[]

  constructor(locate: Locate) {
    this.readers = Object.entries(READERS).map(([runner, readerOf]) => {
      const tally = new Tally(runner)
      this.tallies.push(tally)
      return readerOf(tally, locate)
    })
  }

  line(text: string): void {
    for (const reader of this.readers) reader.line(text)
  }

  end(): Tally[] {
    for (const reader of this.readers) reader.end?.()
    return this.tallies.filter(({ isSeen }) => isSeen)
  }
}
