// Which changed files only promise their content: empty bodies, placeholders, or code that gives up.
import { outline } from './outline.ts'
import type { Statement } from './statement.ts'
import { isCode, isTestMaterial } from './test-files.ts'
import type { TextChange } from './text-change.ts'

const PLACEHOLDER = /\b(TODO|FIXME|TBD|PLACEHOLDER)\b|<FILL|[Ll]orem ipsum|[Nn]ot (yet )?implemented|[Cc]oming soon/
const GIVES_UP =
  /NotImplemented|UnsupportedOperation|^(todo|unimplemented) !|^(throw|raise|panic)\b.*(todo|implemented|stub)/i
const DOES_NOTHING =
  /^(import |from |use |package |"use strict"$|pass$|\. \. \.$|return( (null|None|nil|undefined))?$|export default \w+$|(module \. exports =|export) (\w+|\{[\w ,]*\})$)/
/** A base class leaves its methods to others on purpose. */
const ABSTRACT =
  /\b(abstract(method)?|ABC|Protocol|interface|trait|[sS]ubclass(es)?)\b|\bclass (_?(Base|Abstract)([A-Z]\w*)?|\w+(Base|Interface|Mixin))\b/
/** Headings or comments are all that these need to hold. */
const NEEDS_NO_BODY = /(^|\/)(doc\.go|package-info\.java|(change(log|s)|history|news|release[-_]?notes)\.md)$/i
const MEANT_TO_BE_EMPTY = /(^|\/)(__init__\.py|py\.typed|\.[\w-]+)$/

function isHollowCode(text: string, path: string, isNamed: boolean): boolean {
  if (ABSTRACT.test(text)) return false
  const isPython = path.endsWith('.py')
  const statements = outline(text, path)
  const isFunction = ({ code }: Statement): boolean => /\b(function|def|func|fn)\b|=>$/.test(code)
  const isFrame = (each: Statement): boolean => each.opensBlock && (isFunction(each) || /\bclass\b/.test(each.code))
  const headers = new Set(statements.flatMap(({ within }) => within))
  const body = statements
    .filter((each) => !headers.has(each) && !isFrame(each) && !(isPython && each.code === '""'))
    .map((each) => (isPython ? each.text.replace(/^(async )?(def|class) .*?(\)|- > \w+) : /, '') : each.text))
    .filter((words) => !DOES_NOTHING.test(words))
  const promises = body.length > 0 || PLACEHOLDER.test(text) || (isNamed && statements.some(isFunction))
  return promises && body.every((words) => GIVES_UP.test(words))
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
    if (NEEDS_NO_BODY.test(path) && (isCode(path) || !PLACEHOLDER.test(text))) return false
    return isCode(path) ? isHollowCode(text, path, isNamed(path)) : isHollowText(text, path)
  }
  return changes.filter(({ path, after }) => isStub(after, path)).map(({ path }) => path)
}
