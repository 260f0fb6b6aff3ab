// Finds the values of fields, in JSON, YAML, TOML and the ways that languages write and print objects, and masks the secret ones.
import { isSecret, kindOf, NAME_ENDING, type Field } from './secret-values.ts'

/** What stands in for a secret. */
export type Mask = (secret: string) => string

/** The name's closing quote is escaped in JSON within JSON. */
const NAME_END = /\\{0,3}["']?\]?/
/** In a list of variables, the name is itself a value, and the field after it holds the secret. */
const VALUE_FIELD = /,?\s{0,80}(?:[-+][ \t]{1,80})?\\{0,3}["']?value\\{0,3}["']?/
const JOINT = /=>|:=|:(?!:)|=(?![=~])/
const FIELD = new RegExp(
  String.raw`(${NAME_ENDING.source})${NAME_END.source}(${VALUE_FIELD.source})?([ \t]{0,40}(?:${JOINT.source})[ \t]{0,40})`,
  'gi',
)

/** Each of these is tried at one place, and none reads far. */
const OPENING_QUOTE = /(?:\r?\n[ \t]{1,200})?(?:Some\(|string\(\d{1,9}\) |[bru])?("""|'''|\\{0,3}["'`])/y
const FIRST_ITEM = /\[\s{0,200}(\\{0,3}["'])/y
const NEXT_ITEM = /\\{0,3}["'],\s{0,200}(\\{0,3}["'])/y
const NAME_OF_NEXT = /\\{0,3}["'] ?:/y
const BLOCK_START = /[|>][-+]?\r?\n([ \t]{1,200})/y
const REST_OF_LINE = /[^\s"'`]{1,500}(?: [^\s"'`#]{1,40}){0,11}(?=[ \t]{0,40}(?:$|[\r\n])|[ \t]{1,40}#)/y
const BARE_VALUE = /[^\s"'`,;(){}[\]<>]{1,500}(?![^\s,;)}\]>])/y
const MEMBER_END = /,| ?[)}\]]| \w{1,40}:/y
const CONTEXT = 80
const JUDGED_LENGTH = 500

/** These read the text before a name. Here there is none on its line, as in YAML or an INI file, or in a diff of one. */
const LINE_START = /(?:^|\n)[-+ \t]*["']?$/
const IN_OBJECT = /(?:\{|\b[A-Z]\w*[([])(?:[^(){}[\]\n]*[, ])?$/
const IN_CALL = /\((?:[^()\n]*, ?)?$/
const IS_NAMED = /(?:name|key)\\*["']? ?[:=] ?\\*["']?$/i

interface Value {
  start: number
  end: number
  form: Field['form']
}

function matchAt(pattern: RegExp, text: string, index: number): string[] {
  pattern.lastIndex = index
  return pattern.exec(text) ?? []
}

const isAt = (pattern: RegExp, text: string, index: number): boolean => matchAt(pattern, text, index).length > 0

/** One that was cut off ends with its line. */
function endOfQuoted(text: string, start: number, quote: string): number {
  const closing = quote === '"""' || quote === "'''" ? text.indexOf(quote, start) : -1
  if (closing !== -1) return closing
  let end = start
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') {
    const isDoubled = quote === "'" && text.startsWith("''", end)
    if (!isDoubled && text.startsWith(quote, end)) break
    end += isDoubled || (text[end] === '\\' && text[end + 1] !== '\n') ? 2 : 1
  }
  return Math.min(end, text.length)
}

/** The lines that are indented at least as far as the first. */
function endOfBlock(text: string, start: number, indent: string): number {
  let end = text.indexOf('\n', start)
  while (end !== -1 && text.startsWith(indent, end + 1)) end = text.indexOf('\n', end + 1)
  if (end === -1) return text.length
  return text[end - 1] === '\r' ? end - 1 : end
}

function quotedAt(text: string, at: number): Value | undefined {
  const [opening, quote = ''] = matchAt(OPENING_QUOTE, text, at)
  if (opening === undefined) return undefined
  const start = at + opening.length
  // In `input("Password: ")` the quote closes a prompt.
  if (quote !== '"""' && quote !== "'''" && /^[\s),;]?$/.test(text.charAt(start))) return undefined
  const end = endOfQuoted(text, start, quote)
  const isNestedField = opening.includes('\n') && isAt(NAME_OF_NEXT, text, end)
  return isNestedField ? undefined : { start, end, form: 'quoted' }
}

function blockAt(text: string, at: number): Value | undefined {
  const [opening, indent = ''] = matchAt(BLOCK_START, text, at)
  if (opening === undefined) return undefined
  const start = at + opening.length
  return { start, end: endOfBlock(text, start, indent), form: 'block' }
}

function* itemsAt(text: string, at: number): Generator<Value> {
  let end = at
  let [opening, quote = ''] = matchAt(FIRST_ITEM, text, at)
  while (opening !== undefined) {
    const start = end + opening.length
    end = endOfQuoted(text, start, quote)
    yield { start, end, form: 'listed' }
    ;[opening, quote = ''] = matchAt(NEXT_ITEM, text, end)
  }
}

/** The value may be the rest of the line, or else only its first word. */
function* bareAt(text: string, start: number, before: string, joint: string): Generator<Value> {
  // `NAME=value` is the shell's, and has rules of its own, unless an object is printed that way.
  const isTight = joint === '='
  const [line] = !isTight && LINE_START.test(before) ? matchAt(REST_OF_LINE, text, start) : []
  if (line !== undefined) yield { start, end: start + line.length, form: 'line' }
  const [word] = matchAt(BARE_VALUE, text, start)
  if (word === undefined) return
  const end = start + word.length
  const endsMember = isAt(MEMBER_END, text, end)
  if (endsMember && IN_OBJECT.test(before)) yield { start, end, form: 'member' }
  else if (!isTight || (endsMember && IN_CALL.test(before))) yield { start, end, form: 'loose' }
}

function* valuesAt(text: string, at: number, before: string, joint: string): Generator<Value> {
  const enclosed = quotedAt(text, at) ?? blockAt(text, at)
  if (enclosed) yield enclosed
  else if (isAt(FIRST_ITEM, text, at)) yield* itemsAt(text, at)
  else yield* bareAt(text, at, before, joint)
}

/** The whole name that has this ending, and the text before it. */
function nameAt(text: string, index: number, ending: string): { name: string; before: string } {
  let start = index
  while (index - start < CONTEXT && /[\w.-]/.test(text.charAt(start - 1))) start--
  return { name: text.slice(start, index) + ending, before: text.slice(Math.max(0, start - CONTEXT), start) }
}

export function maskFields(text: string, mask: Mask): string {
  let safe = ''
  let copied = 0
  let listed = 0
  for (const match of text.matchAll(FIELD)) {
    if (match.index < copied) continue
    const [whole, ending = '', valueField, joint = ''] = match
    const { name, before } = nameAt(text, match.index, ending)
    const kind = kindOf(name, before)
    if (!kind || (valueField !== undefined && !IS_NAMED.test(before))) continue
    // A `value:` on the next line has that line to itself.
    const leadIn = valueField?.includes('\n') ? '' : before
    for (const { start, end, form } of valuesAt(text, match.index + whole.length, leadIn, joint)) {
      // No item is read twice, or lists that open inside each other would take quadratic time.
      if (start < copied || (form === 'listed' && start < listed)) break
      if (form === 'listed') listed = end
      const value = text.slice(start, Math.min(end, start + JUDGED_LENGTH))
      if (isSecret(kind, { joint: joint.trim(), value, form })) {
        safe += text.slice(copied, start) + mask(text.slice(start, end))
        copied = end
      }
    }
  }
  return safe + text.slice(copied)
}
