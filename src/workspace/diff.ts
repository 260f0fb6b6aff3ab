import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { eachPaced } from '../base/yielding.ts'
import type { FileChange, Version } from '../engine/events.ts'
import type { ContentStore } from './content.ts'

const MAX_DIFFED_BYTES = 1024 * 1024
const DIFF_TIMEOUT_MS = 40

export async function unifiedDiff(
  content: ContentStore,
  changes: readonly FileChange[],
  isHidden: (path: string) => boolean = () => false,
): Promise<string> {
  const patches: string[] = []
  await eachPaced(changes, (change) =>
    patches.push(
      isHidden(change.path) ? `${change.path}: changed; agents may not read it\n` : patchOf(content, change),
    ),
  )
  return patches.join('')
}

function patchOf(content: ContentStore, { path, before, after }: FileChange): string {
  const note = (what: string): string => `${path}: ${what}\n`
  const happened = before === null ? 'added' : after === null ? 'deleted' : 'changed'
  const [old, current] = [textOf(content, before), textOf(content, after)]
  if (old === undefined || current === undefined) return note(`${happened}; binary or too large to show`)
  if (old === current) return note(happened === 'changed' ? 'file mode changed' : `${happened}, empty`)
  const [from, to] = [before === null ? '/dev/null' : `a/${path}`, after === null ? '/dev/null' : `b/${path}`]
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY }
  return createTwoFilesPatch(from, to, old, current, undefined, undefined, options) ?? note('rewritten; read it whole')
}

/** Undefined for content that is binary or too large. */
export function textOf(content: ContentStore, version: Version): string | undefined {
  if (version === null) return ''
  const bytes = content.has(version) ? content.read(version) : undefined
  return bytes && bytes.length <= MAX_DIFFED_BYTES && !bytes.includes(0) ? bytes.toString() : undefined
}
