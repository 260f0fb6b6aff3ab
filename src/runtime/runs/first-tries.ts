// A check that others' edits keep breaking wastes its first run beside them, and a turn of its worker's too. So after
// each such failure it skips that try for a while, and for longer if it happens again.

const SKIPS = { first: 2, most: 16 }

export class FirstTries {
  private readonly byCommand = new Map<string, { left: number; granted: number }>()

  /** Uses up one skip. */
  skips(command: string): boolean {
    const skips = this.byCommand.get(command)
    return skips !== undefined && skips.left-- > 0
  }

  passedBeside(command: string): void {
    this.byCommand.delete(command)
  }

  passedOnlyWithout(command: string): void {
    const granted = Math.min(SKIPS.most, 2 * (this.byCommand.get(command)?.granted ?? 0) || SKIPS.first)
    this.byCommand.set(command, { left: granted, granted })
  }
}
