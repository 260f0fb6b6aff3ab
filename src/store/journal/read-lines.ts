// A journal's lines, for readers that want the events themselves and cannot hold them all.
import { reading, stretchesOf, textsBackwards, textsOf } from '../files.ts'
import { intactLine, type Head, type Line } from './line.ts'
import { isVoid, type Progress } from './replay.ts'

export function lastLineIn(path: string): Line | undefined {
  for (const { text } of reading(path, textsBackwards)) {
    const line = intactLine(text)
    if (line) return line
  }
  return undefined
}

/** The lines that a replay counted, oldest first. With `isNew`, only those after the last one that is not. */
export function countedLines(path: string, progress: Progress, isNew?: (line: Line) => boolean): Generator<Line> {
  const { size, overrules, head: last } = progress
  return reading(path, function* (fd) {
    let { offset, head } = (isNew && lastOldLine(fd, size, last, isNew)) ?? { offset: 0, head: { seq: 0, id: null } }
    for (const stretch of stretchesOf(fd, offset, size)) {
      for (const text of textsOf(stretch)) {
        const line = intactLine(text)
        if (line?.prev !== head.id || isVoid(line, { head, overrules })) continue
        head = line
        yield line
      }
    }
  })
}

/** Follows the chain back from its head, so that recent lines cost the same in any journal. */
function lastOldLine(
  fd: number,
  size: number,
  head: Head,
  isNew: (line: Line) => boolean,
): { offset: number; head: Head } | undefined {
  let wanted = head.id
  for (const { text, offset } of textsBackwards(fd, size)) {
    const line = intactLine(text)
    if (line?.id !== wanted) continue
    if (!isNew(line)) return { offset, head: line }
    wanted = line.prev
  }
  return undefined
}
