// Whether a field's value is a secret, going by the field's name, the value's look and where it stands.

/** What a field's name says of its value. */
interface Kind {
  holds: 'secrets' | 'anything' | 'keys'
  /** The name in snake case, without its suffix. */
  stem: string
  isPlural: boolean
}

export interface Field {
  joint: string
  value: string
  /** A value without quotes has its `line` to itself, as in YAML, is one `member` of an object, or stands `loose` in other text. */
  form: 'quoted' | 'listed' | 'block' | 'line' | 'member' | 'loose'
}

/** How the name of a field that may hold a secret ends. */
export const NAME_ENDING =
  /(?:pass(?:w(?:or)?d|phrase)?|pwd|secret|token|credential|auth(?:orization)?|cookie|key)(?:s|\d{1,2}|[_-]?(?:hash|confirm(?:ation)?|base|string|value))?/

/** These three read a stem. Such a field holds nothing but secrets. */
const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|secret|authorization|(?:^|_)pwd|(?:api|access|private|secret|signing|encryption)_?key|(?:access|refresh|auth|api|bearer|session|bot|secret|private|github|npm)_?token|(?:^|_)(?:db|mysql|pg|redis|smtp|mail|ftp|ssh|proxy|auth|user|admin|root)_?pass)$/
/** Parsers have tokens too, compilers have passes, and `fetch` has credentials. */
const SHARED_NAME = /(?:token|credential|(?:^|_)(?:pass|auth|cookie))$/
const KEY_NAME = /(?<!cache|sort|primary|foreign|partition|public|idempotency|object|row)_key$/
const SUFFIX = /(?:s(?<!pass)|_?(?:\d+|hash|confirm(?:ation)?|base|string|value))$/
const AFTER_USER = /\buser(?:name)?\\?["']?\s*[:=]\s*\S+\s*\\?["']?$/i

const PLACEHOLDER =
  /^(?:[^\p{L}\p{N}]*|\$\{.*\}|\$[A-Z_]+|\$\(.*\)|\{\{.*\}\}|<.*>|%\w|\[(?:redacted(?:-\w+)?|filtered)\])$/iu
/** What a validator says of a field. */
const COMPLAINT =
  /\b(?:must|should|cannot|can't|(?:may|does) not|expected|required|invalid|incorrect|missing|too (?:short|long|weak))\b/i
/** Small words, or a verb at the start, tell a sentence from a passphrase. */
const SENTENCE = /\b(?:not?|is|are|was|has|the|an?|of|to|for|in|with|and|or)\b|^[a-z]+(?:[^s]s|ed|ing) |[^\w !-]/i
const NO_SECRET =
  /^(?:true|false|yes|no|on|off|none|null|nil|undefined|string|str|bytes|number|int|bool(?:ean)?|any|unknown|text|varchar|required|optional|missing|invalid|valid|empty|unset|set|expired|denied|granted|ok|pass(?:ed)?|fail(?:ed|ure)?|error|skip(?:ped)?|[\d.]{1,5}(?:%|m?s)?)$/i
/** A word that has a number in it by nature. */
const TERM = /^(?:u?int|float|bytes|sha|md|utf|base|oauth|[hre]s)-?\d{1,3}(?:sum|url)?$/i
/** A member of an object, a place in a file, the id of a test, a call or a generic type. */
const CODE = /^[a-z_]+(?:\.[a-z_]+\d?)+$|\.\w{1,4}:\d|::|^[\w.]+[([<](?:.*[)\]>])?$|^[[{(]|[,;]$/i
/** A variable, a reference or a YAML tag, unless digits stand for its letters. */
const SIGIL = /^[$&*!](?!.*\d[a-z])/
const VARIABLE = /^(?:pw|pwd|hash|hashed|plain|value|input|[a-z])$|pass|secret|key|token|[a-z][A-Z_]/
const PATH = /^(?:[/~]|[a-z]:[\\/])/i
const WORD_BREAK = /[-_ ]|(?<=[a-z]{2})(?=[A-Z][a-z]{2})/
const WORD = /^(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15})$/

const isWords = (value: string): boolean => value.split(WORD_BREAK).every((word) => WORD.test(word))

const mixesDigits = (value: string, length: number): boolean =>
  value.length >= length && /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value) && !TERM.test(value)

const looksMadeUp = (value: string, length: number): boolean =>
  mixesDigits(value, length) || (/^[a-z]{16,}$/i.test(value) && !isWords(value))

const isQuoted = ({ form }: Field): boolean => form === 'quoted' || form === 'listed'

function isHarmless(field: Field): boolean {
  const { value } = field
  if (PLACEHOLDER.test(value)) return true
  if (isQuoted(field)) return COMPLAINT.test(value) && /\s|^\w+$/.test(value)
  return NO_SECRET.test(value) || CODE.test(value) || SIGIL.test(value)
}

/** Without quotes, a word after `password:` may as well begin a sentence or name a variable. */
function isBareSecret({ value, joint, form }: Field, stem: string): boolean {
  if (/\s/.test(value)) {
    const [first = ''] = value.split(/\s/)
    const isPhrase = !COMPLAINT.test(value) && !SENTENCE.test(value) && !NO_SECRET.test(first)
    return isPhrase && /pass/.test(stem) && joint === ':'
  }
  const echoesName = value.toLowerCase().includes(stem.slice(stem.lastIndexOf('_') + 1))
  if (joint === '=' && echoesName) return false
  if (mixesDigits(value, 6) || /^\d{6,}$/.test(value)) return true
  if (form === 'member') return !echoesName && !VARIABLE.test(value)
  return form === 'line' && !(echoesName && (joint.includes('=') || /[a-z][A-Z]/.test(value)))
}

/** Under a name with other meanings, words and short values are what a failing test compares. */
function isSharedSecret(field: Field): boolean {
  const { value } = field
  if (!isQuoted(field)) return looksMadeUp(value, 7)
  if (/\s/.test(value)) return value.split(/\s/).some((word) => looksMadeUp(word, 7))
  return value.length >= 6 && !TERM.test(value) && (!isWords(value) || /secret/i.test(value))
}

/** Nothing, if the name is not one for a secret. */
export function kindOf(name: string, before: string): Kind | undefined {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[.-]/g, '_').toLowerCase()
  const stem = words.replace(SUFFIX, '')
  const named = { stem, isPlural: words === `${stem}s` }
  if (SECRET_NAME.test(stem) || (stem === 'pass' && AFTER_USER.test(before))) return { ...named, holds: 'secrets' }
  if (SHARED_NAME.test(stem)) return { ...named, holds: 'anything' }
  return KEY_NAME.test(stem) ? { ...named, holds: 'keys' } : undefined
}

export function isSecret({ holds, stem, isPlural }: Kind, field: Field): boolean {
  const { value, form } = field
  if (form === 'block') return true
  if (isHarmless(field) || (stem.endsWith('pwd') && PATH.test(value))) return false
  if (holds === 'keys') return /^[\w.~+/=-]+$/.test(value) && looksMadeUp(value, 8)
  // Without a list, `secrets:` is mostly a heading or a setting.
  if (holds === 'anything' || (isPlural && form !== 'listed')) return isSharedSecret(field)
  return isQuoted(field) || isBareSecret(field, stem)
}
