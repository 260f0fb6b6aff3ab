// Chunks of text to lines, in bounded memory however long a line is.

const MAX_LINE = 16_000

export class LineSplitter {
  private readonly onLine: (line: string) => void
  private open = ''

  /** `onLine` gets the start of each line, without its ending. */
  constructor(onLine: (line: string) => void) {
    this.onLine = onLine
  }

  take(chunk: string): void {
    let from = 0
    for (let to = chunk.indexOf('\n'); to !== -1; to = chunk.indexOf('\n', from)) {
      this.extend(chunk, from, to)
      this.flush()
      from = to + 1
    }
    this.extend(chunk, from, chunk.length)
  }

  end(last = ''): void {
    this.take(last)
    if (this.open !== '') this.flush()
  }

  private extend(chunk: string, from: number, to: number): void {
    this.open += chunk.slice(from, Math.min(to, from + MAX_LINE - this.open.length))
  }

  private flush(): void {
    this.onLine(this.open.endsWith('\r') ? this.open.slice(0, -1) : this.open)
    this.open = ''
  }
}
