// Makes a change to one file in content that may have moved on since, whatever kind of file it is.
import type { FileChange, Version } from '../engine/events.ts'
import { ContentStore, isLink, modeOf } from './content.ts'
import { blendText, differingLines, keepOurText, lacksHunk, mergeText, type LineRange } from './merge-text.ts'

const MAX_MERGED_BYTES = 8 * 1024 * 1024
const NOTHING = Buffer.alloc(0)

/** With no lines named, the file conflicts as a whole. */
export type Merge = { version: Version } | { conflicts: LineRange[] }

const WHOLE_FILE: Merge = { conflicts: [] }

/** `isShared` lets a file that the change adds or removes keep the lines that others have put in it. */
export function merge(content: ContentStore, current: Version, { before, after }: FileChange, isShared = false): Merge {
  if (current === after || before === after) return { version: current }
  if (current === before) return content.has(before) && content.has(after) ? { version: after } : WHOLE_FILE
  if (current === null || [current, before, after].some((version) => !content.has(version) || isLink(version)))
    return WHOLE_FILE
  if ((before === null || after === null) && !isShared) return mergeWhole(content, current, before, after)

  const mode = after !== null && before !== null && modeOf(current) === modeOf(before) ? modeOf(after) : modeOf(current)
  const [base, ours, theirs] = [bytesOf(content, before), bytesOf(content, current), bytesOf(content, after)]
  if (base.equals(theirs) || ours.equals(theirs)) return { version: content.add(ours, mode) }
  if (base.equals(ours)) return { version: after === null ? null : content.add(theirs, mode) }
  if (![base, ours, theirs].every(isText)) return WHOLE_FILE
  const result = mergeText(base, ours, theirs)
  return 'merged' in result ? { version: content.add(result.merged, mode) } : result
}

/** A version to show, where `merge` finds a conflict. What is not text is shown as the change leaves it. */
export function blend(content: ContentStore, current: Version, change: FileChange): Version {
  const merged = merge(content, current, change, true)
  if ('version' in merged) return merged.version
  return combinedText(content, current, change, blendText) ?? change.after
}

/** As much of the change as does not clash with `current`. */
export function mergeWhatFits(content: ContentStore, current: Version, change: FileChange): Version {
  const merged = merge(content, current, change)
  if ('version' in merged) return merged.version
  const isWhole = [current, change.before, change.after].includes(null)
  return isWhole ? current : (combinedText(content, current, change, keepOurText) ?? current)
}

/** Undefined unless all three are text. */
function combinedText(
  content: ContentStore,
  current: Version,
  { before, after }: FileChange,
  combine: typeof blendText,
): string | undefined {
  if ([current, before, after].some((version) => !content.has(version) || isLink(version))) return undefined
  const [base, ours, theirs] = [bytesOf(content, before), bytesOf(content, current), bytesOf(content, after)]
  if (![base, ours, theirs].every(isText)) return undefined
  return content.add(combine(base, ours, theirs), modeOf(current ?? after ?? ''))
}

/** A file that is added or removed whole. A checkout may have changed its mode or its line endings, and nothing more. */
function mergeWhole(content: ContentStore, current: string, before: Version, after: Version): Merge {
  const [ours, whole] = [bytesOf(content, current), bytesOf(content, before ?? after)]
  const areTexts = isText(ours) && isText(whole)
  if (ours.equals(whole) || (areTexts && withBareNewlines(ours) === withBareNewlines(whole)))
    return { version: after === null ? null : current }
  return areTexts ? { conflicts: differingLines(whole, ours) } : WHOLE_FILE
}

/** The lines of `ours` that differ, unless the two hold the same lines in some order. */
export function disagreement(content: ContentStore, ours: Version, theirs: Version): LineRange[] | undefined {
  if (ours === theirs) return undefined
  if ([ours, theirs].some((version) => !content.has(version))) return []
  const [own, other] = [bytesOf(content, ours), bytesOf(content, theirs)]
  if (!isText(own) || !isText(other)) return []
  const sorted = (bytes: Buffer): string => withBareNewlines(bytes).split('\n').filter(Boolean).toSorted().join('\n')
  return sorted(own) === sorted(other) ? undefined : differingLines(other, own)
}

/** Whether a change has been taken back out of this content, wholly or by the hunk. Rewriting its lines is not that. */
export function isTakenOut(content: ContentStore, current: Version, { before, after }: FileChange): boolean {
  if (current === after) return false
  if (current === before || current === null) return true
  if (before === null || after === null || [current, before, after].some((version) => !content.has(version)))
    return false
  const [old, now, changed] = [bytesOf(content, before), bytesOf(content, current), bytesOf(content, after)]
  return [old, now, changed].every(isText) && lacksHunk(old, now, changed)
}

const bytesOf = (content: ContentStore, version: Version): Buffer =>
  version === null ? NOTHING : content.read(version)

const isText = (bytes: Buffer): boolean => bytes.length <= MAX_MERGED_BYTES && !bytes.includes(0)

const withBareNewlines = (bytes: Buffer): string => bytes.toString('latin1').replaceAll('\r\n', '\n')
