// Secrets that are the value of a field, in JSON, YAML, TOML and the ways that languages write and print objects.

export const MASK = '[redacted]'

const NAMES =
  /passw(?:or)?d(?:[_-]?(?:hash|confirm(?:ation)?))?|passphrase|secret|token|credentials?|authorization|(?:api|access|private|secret|signing|encryption)[_-]?key|(?<=[a-z]_)(?:pass|pwd)/
/** The name's closing quote, which is escaped in JSON within JSON, and what joins it to its value. */
const JOINT = /\\{0,3}["']?\]?[ \t]{0,40}(?:=>|:=|:(?!:)|=(?![=~]))[ \t]{0,40}/
const FIELD = new RegExp(`(${NAMES.source})(${JOINT.source})`, 'gi')

/** Each of these is tried at one place, and none reads far. */
const OPENING_QUOTE = /(?:Some\(|[bru])?(\\{0,3}["'`])/y
const BARE_VALUE = /[^\s"'`,;(){}[\]<>]{1,500}(?![^\s,;)}\]>])/y
const LINE_END = /[ \t]{0,40}(?:$|[\r\n]|(?<=[ \t])#)/y
const BLOCK_START = /[|>][-+]?\r?\n([ \t]{1,200})/y
const CONTEXT = 80

/** Nothing but the name is before it on its line, as in YAML or an INI file, or in a diff of one. */
const LINE_START = /(?:^|\n)[-+ \t]*["']?[\w.-]*$/
const PARSER_SAYS = /\b(?:(?:un)?expected|unknown|unrecognized|illegal|next|last|current)[ _]?$/i
const PLACEHOLDER = /^(?:[^\p{L}\p{N}]*|\$\{.*\}|\$[A-Z_]+|\$\(.*\)|\{\{.*\}\}|<.*>|%\w|\[(?:redacted|filtered)\])$/iu
/** What a validator says of a field. */
const COMPLAINT = /\b(?:must|should|cannot|can't|expected|required|invalid|missing|too (?:short|long|weak))\b/i
const NO_SECRET =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|string|str|bytes|number|int|bool(?:ean)?|any|unknown|text|required|optional|missing|invalid|valid|empty|unset|set|expired|ok|pass(?:ed)?|fail(?:ed|ure)?|error|skip(?:ped)?|[\d.]{1,5}(?:%|m?s)?)$/i
/** A variable, a member of an object, a place in a file or the id of a test. */
const CODE = /^[$&*!]|^[a-z_]+(?:\.[a-z_]+\d?)+$|\.\w{1,4}:\d|::/i

interface Span {
  start: number
  end: number
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

/** One that was cut off ends with its line. */
function endOfQuoted(text: string, start: number, quote: string): number {
  let end = start
  while (end < text.length && !text.startsWith(quote, end) && text[end] !== '\n' && text[end] !== '\r')
    end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1
  return Math.min(end, text.length)
}

/** The lines that are indented at least as far as the first. */
function endOfBlock(text: string, start: number, indent: string): number {
  let end = text.indexOf('\n', start)
  while (end !== -1 && text.startsWith(indent, end + 1)) end = text.indexOf('\n', end + 1)
  if (end === -1) return text.length
  return text[end - 1] === '\r' ? end - 1 : end
}

const looksMadeUp = (value: string, length: number): boolean =>
  value.length >= length && /\d/.test(value) && /[a-z]/i.test(value)

/** Without quotes, a word after `password:` is as likely to begin a sentence. */
function isBareSecret(text: string, { start, end }: Span, name: string, joint: string, before: string): boolean {
  const value = text.slice(start, end)
  // `NAME=value` is the shell's, and has rules of its own.
  if (joint === '=' || NO_SECRET.test(value) || CODE.test(value) || PLACEHOLDER.test(value)) return false
  // Parsers have tokens too, and test runners count passes.
  if (/^(?:token|pass)$/i.test(name)) return looksMadeUp(value, 7)
  if (looksMadeUp(value, 6) || /^\d{6,}$/.test(value)) return true
  const isVariable =
    value.toLowerCase().includes(name.toLowerCase()) && (joint.includes('=') || /[a-z][A-Z]/.test(value))
  return !isVariable && LINE_START.test(before) && matchAt(LINE_END, text, end) !== null
}

/** The value of the field, if it has one, and whether that is a secret. */
function valueOf(text: string, field: RegExpExecArray): (Span & { isSecret: boolean }) | undefined {
  const [whole, name = '', joint = ''] = field
  const at = field.index + whole.length
  const before = text.slice(Math.max(0, field.index - CONTEXT), field.index)
  const [opening, quote = ''] = matchAt(OPENING_QUOTE, text, at) ?? []
  // In `input("Password: ")` the quote closes a prompt.
  if (opening !== undefined && !/^(?:[\s),;]|$)/.test(text.charAt(at + opening.length))) {
    const start = at + opening.length
    const end = endOfQuoted(text, start, quote)
    const value = text.slice(start, Math.min(end, start + CONTEXT * 2))
    const isLexed = /^token$/i.test(name) && PARSER_SAYS.test(before)
    const isComplaint = COMPLAINT.test(value) && /\s|^\w+$/.test(value)
    return { start, end, isSecret: !isLexed && !isComplaint && !PLACEHOLDER.test(value) }
  }
  const [block, indent = ''] = matchAt(BLOCK_START, text, at) ?? []
  if (block !== undefined)
    return { start: at + block.length, end: endOfBlock(text, at + block.length, indent), isSecret: true }
  const [bare] = matchAt(BARE_VALUE, text, at) ?? []
  const span = { start: at, end: at + (bare?.length ?? 0) }
  return bare !== undefined && isBareSecret(text, span, name, joint, before) ? { ...span, isSecret: true } : undefined
}

export function maskFields(text: string): string {
  let safe = ''
  let copied = 0
  let read = 0
  for (const field of text.matchAll(FIELD)) {
    const value = field.index < read ? undefined : valueOf(text, field)
    if (!value) continue
    read = value.end
    if (!value.isSecret) continue
    safe += text.slice(copied, value.start) + MASK
    copied = value.end
  }
  return safe + text.slice(copied)
}
