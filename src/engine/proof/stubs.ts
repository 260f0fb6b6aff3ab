import { outline } from './outline.ts'
import type { TextChange } from './test-changes.ts'
import { isCode, isTestMaterial } from './test-files.ts'

const PLACEHOLDER = /\b(TODO|FIXME|TBD|PLACEHOLDER)\b|<FILL|[Ll]orem ipsum|[Nn]ot (yet )?implemented|[Cc]oming soon/
const GIVES_UP =
  /NotImplemented|UnsupportedOperation|^(todo|unimplemented) !|^(throw|raise|panic)\b.*(todo|implemented|stub)/i
const DOES_NOTHING =
  /^(import |from |use |package |"|pass$|\. \. \.$|return( (null|None|nil|undefined))?$|export default \w+$|module \. exports = )/
const MEANT_TO_BE_EMPTY = /(^|\/)(__init__\.py|py\.typed|\.[\w-]+)$/

function isHollowCode(text: string, path: string): boolean {
  if (/\b(abstract(method)?|ABC|Protocol|interface|trait)\b/.test(text)) return false
  const statements = outline(text, path)
  const headers = new Set(statements.flatMap(({ within }) => within))
  const isSignature = (words: string): boolean =>
    /\b(function|def|func|fn|class)\b|=>$/.test(words) && !/=> ./.test(words)
  const body = statements.filter(
    (each) => !headers.has(each) && !isSignature(each.text) && !DOES_NOTHING.test(each.text),
  )
  return body.every((each) => GIVES_UP.test(each.text)) && (body.length > 0 || PLACEHOLDER.test(text))
}

function isHollowText(text: string, path: string): boolean {
  const rows = text.split('\n').filter((row) => row.trim() !== '')
  const body = path.endsWith('.md') ? rows.filter((row) => !row.startsWith('#')) : rows
  return body.length === 0
    ? rows.length > 1
    : body.every((row) => row.length < 80 && PLACEHOLDER.test(row)) && !/todo/i.test(path)
}

/** Files that the change leaves as no more than a promise. `isNamed` says that the plan spells a file out. */
export function stubsIn(changes: TextChange[], isNamed: (path: string) => boolean): string[] {
  const isStub = (text: string | null, path: string): boolean => {
    if (text === null || isTestMaterial(path) || MEANT_TO_BE_EMPTY.test(path)) return false
    if (text.trim() === '') return isNamed(path)
    return isCode(path) ? isHollowCode(text, path) : isHollowText(text, path)
  }
  return changes.filter(({ path, after }) => isStub(after, path)).map(({ path }) => path)
}
