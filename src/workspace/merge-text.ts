// Three-way merges of text, line by line and byte for byte. Unlike git's, edits that merely touch do not conflict,
// since two agents so often add to the end of one file.
import { diffArrays } from 'diff'

/** Past this many differing lines, a side counts as one hunk, which keeps a rewritten lockfile from taking minutes. */
const MAX_EDITS = 2_000

/** Lines `start` up to `end` of the base give way to `lines`, which begin at line `at` of their own side. */
interface Hunk {
  start: number
  end: number
  lines: string[]
  at: number
}

interface Sides {
  original: string[]
  own: string[]
  other: string[]
  /** What joins the lines of the result. */
  ending: string
}

/** The first and last line of a conflict, counted from 1 in our side. */
export type LineRange = [number, number]

export type TextMerge = { merged: Buffer } | { conflicts: LineRange[] }

/** Makes in `ours` the change from `base` to `theirs`. */
export function mergeText(base: Buffer, ours: Buffer, theirs: Buffer): TextMerge {
  const { original, own, other, ending } = inLines(base, ours, theirs)
  const [late, theirLate] = [hunksOf(original, own), hunksOf(original, other)]
  const first = combine(original, late, theirLate, ending)
  if ('merged' in first) return first
  // Among repeated lines a hunk can be placed in several ways, and another may keep the two apart.
  const [early, theirEarly] = [earlyHunksOf(original, own), earlyHunksOf(original, other)]
  const others = [combine(original, early, theirLate, ending), combine(original, late, theirEarly, ending)]
  return others.find((merge) => 'merged' in merge) ?? first
}

/** The same, but where the two clash, a line goes if either removes it and both add theirs. It is for showing only. */
export function blendText(base: Buffer, ours: Buffer, theirs: Buffer): Buffer {
  const { original, own, other, ending } = inLines(base, ours, theirs)
  return applied(original, [...hunksOf(original, own), ...hunksOf(original, other)], ending)
}

/** The same, but where the two clash, our lines stay. */
export function keepOurText(base: Buffer, ours: Buffer, theirs: Buffer): Buffer {
  const { original, own, other, ending } = inLines(base, ours, theirs)
  const kept = hunksOf(original, own)
  const apart = hunksOf(original, other).filter(
    (hunk) => !kept.some((each) => overlap(each, hunk) || holds(each, hunk)),
  )
  return applied(original, [...kept, ...apart], ending)
}

export function differingLines(base: Buffer, ours: Buffer): LineRange[] {
  const { original, own } = inLines(base, ours, base)
  return hunksOf(original, own).map(rangeOf)
}

/** Whether some hunk of the change from `before` to `after` is gone from `now`, leaving its lines just as they were. */
export function lacksHunk(before: Buffer, now: Buffer, after: Buffer): boolean {
  const { original, own, other } = inLines(before, now, after)
  const present = [...hunksOf(original, own), ...earlyHunksOf(original, own)]
  return hunksOf(original, other).some(
    (hunk) => !present.some(({ start, end }) => start <= hunk.end && hunk.start <= end),
  )
}

/**
 * Latin-1 gives every byte a character, so any encoding comes back as it was. Git's `autocrlf`, or an editor, may have
 * changed every line's ending in our side, which is no change to any line.
 */
function inLines(base: Buffer, ours: Buffer, theirs: Buffer): Sides {
  const [original, own, other] = [base.toString('latin1'), ours.toString('latin1'), theirs.toString('latin1')]
  const [ofChange, ofOurs] = [endingsIn(`${original} ${other}`), endingsIn(own)]
  // Where endings are mixed, or the change itself converts them, a carriage return is part of its line.
  const isUniform = ofChange.length <= 1 && ofOurs.length <= 1
  const linesOf = (text: string): string[] => text.split(isUniform ? /\r?\n/ : '\n')
  const ending = (isUniform && (ofOurs[0] ?? ofChange[0])) || '\n'
  return { original: linesOf(original), own: linesOf(own), other: linesOf(other), ending }
}

const endingsIn = (text: string): string[] => [...new Set(text.match(/\r?\n/g))]

/** Each as late in the file as it can stand. */
function hunksOf(base: string[], side: string[]): Hunk[] {
  const shorter = Math.min(base.length, side.length)
  let head = 0
  while (head < shorter && base[head] === side[head]) head++
  let tail = 0
  while (tail < shorter - head && base.at(-1 - tail) === side.at(-1 - tail)) tail++
  const [from, to] = [base.slice(head, base.length - tail), side.slice(head, side.length - tail)]
  const parts = diffArrays(from, to, { maxEditLength: MAX_EDITS })
  if (!parts) return [{ start: head, end: head + from.length, lines: to, at: head }]

  const hunks: Hunk[] = []
  let [inBase, inSide] = [head, head]
  let open: Hunk | undefined
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined
    else if (!open) hunks.push((open = { start: inBase, end: inBase, lines: [], at: inSide }))
    if (!added) inBase += value.length
    if (!removed) inSide += value.length
    if (open && added) open.lines = open.lines.concat(value)
    if (open) open.end = inBase
  }
  return hunks
}

function earlyHunksOf(base: string[], side: string[]): Hunk[] {
  return hunksOf(base.toReversed(), side.toReversed())
    .map(({ start, end, lines, at }) => ({
      start: base.length - end,
      end: base.length - start,
      lines: lines.toReversed(),
      at: side.length - at - lines.length,
    }))
    .toReversed()
}

const rangeOf = ({ at, lines }: Hunk): LineRange => [at + 1, at + Math.max(lines.length, 1)]

const overlap = (a: Hunk, b: Hunk): boolean => a.start < b.end && b.start < a.end

/** Our hunk has made their change already, and perhaps more beside it. */
function holds(ours: Hunk, theirs: Hunk): boolean {
  if (ours.start > theirs.start || ours.end < theirs.end || theirs.lines.length === 0) return false
  const isAtOnePlace = overlap(ours, theirs) || (ours.start === theirs.start && ours.end === theirs.end)
  return isAtOnePlace && `\n${ours.lines.join('\n')}\n`.includes(`\n${theirs.lines.join('\n')}\n`)
}

function combine(base: string[], ours: Hunk[], theirs: Hunk[], ending: string): TextMerge {
  const needed = theirs.filter((hunk) => !ours.some((own) => holds(own, hunk)))
  const bothRemove = (a: Hunk, b: Hunk): boolean => a.lines.length === 0 && b.lines.length === 0
  const clashing = ours.filter((own) => needed.some((hunk) => overlap(own, hunk) && !bothRemove(own, hunk)))
  return clashing.length > 0
    ? { conflicts: clashing.map(rangeOf) }
    : { merged: applied(base, [...ours, ...needed], ending) }
}

function applied(base: string[], hunks: Hunk[], ending: string): Buffer {
  const pieces: string[][] = []
  let done = 0
  // The sort is stable, so where both add at one place, ours comes first.
  for (const { start, end, lines } of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(base.slice(done, start), lines)
    done = Math.max(done, end)
  }
  pieces.push(base.slice(done))
  return Buffer.from(pieces.flat().join(ending), 'latin1')
}
