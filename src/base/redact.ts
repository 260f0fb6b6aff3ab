// Masks secrets in text before it is stored or shown. It reads the environment, so the engine may not import it.
import { createHash } from 'node:crypto'
import { maskFields, type Mask } from './secret-fields.ts'

const blank: Mask = () => '[redacted]'
const fingerprint: Mask = (secret) => `[redacted-${createHash('sha256').update(secret).digest('hex').slice(0, 8)}]`
/** With the punctuation of the object that it stands in. */
const MASKED = /^\[redacted(?:-[\da-f]{8})?\][,;)}\]]*$/

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(_|$)/i
const MIN_SECRET_LENGTH = 8

const SECRET_SHAPES = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=:,\\-]{0,8000}?-----END [A-Z ]{0,20}PRIVATE KEY-----/,
    /\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|npm_(?!config_|package_|lifecycle_|node_)|xox[abprs]-|AIza)(?=[a-zA-Z_-]{0,60}\d)[\w-]{16,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  ]
    .map((shape) => shape.source)
    .join('|'),
  'g',
)

/** A variable, a placeholder or a port in the password's place is no secret. */
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,100}:)(?![$<{]|\d{1,5}[?#,])[^\s/"']{1,200}(?=@)/g

/** Each keeps its first group, the label, and loses the value after it. */
const LABELLED_SECRETS = [
  /(\bBearer |\bAuthorization: ?(?:Basic|token) )[\w.~+/=-]{12,}/gi,
  /((?:API_?KEY|ACCESS_KEY|PRIVATE_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD|PASSWD)=["']?)[^\s"'$]{4,}/g,
  // In any case, unless it reads as a count, a switch, a comparison or a keyword argument in a traceback.
  /((?:(?:api|access|private|secret)[_-]?key|secret|passw(?:or)?d|passphrase|[a-z]_(?:pass|pwd)|;pwd)=(?!(?:true|false|none|null|undefined|\d{1,5})\b|=|[\w.]{1,80}[,()])["']?)[^\s"'$]{4,}/gi,
  // Parsers have tokens and maps have keys, so these need a value that looks made up.
  /((?:token|_key)=["']?)(?=[\w.~+/-]{0,80}\d)(?=[\w.~+/-]{0,80}[a-z])[\w.~+/=-]{8,}/gi,
  /(\b(?:x-[a-z-]{0,40}(?:key|token|secret)|api-key|private-token): ?)(?![a-z]{1,11}(?![^\s"',.;]))[^\s"'$]{4,}/gi,
  /(--(?:password|token|secret|api-key)[= ]["']?)[^\s"'$-][^\s"']{3,}/gi,
  /((?<!\S)(?:-u ?|--(?:proxy-)?user[= ])["']?[a-z][\w.@-]{0,100}:)[^\s"'$/][^\s"']*/gi,
]

/** Each of those needs one of these, and most commands have none. */
const LABEL_SIGN = /[=:]|--|bearer /i

let secretValues: string[] | undefined

function maskAfter(labelled: RegExp, text: string, mask: Mask): string {
  return text.replace(labelled, (whole, label: string) => {
    const value = whole.slice(label.length)
    return MASKED.test(value) ? whole : label + mask(value)
  })
}

function maskKnown(text: string, mask: Mask): string {
  secretValues ??= Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/') ? [value] : [],
  )
  let safe = text.replace(SECRET_SHAPES, mask)
  if (safe.includes('://')) safe = maskAfter(URL_PASSWORD, safe, mask)
  for (const value of secretValues) safe = safe.replaceAll(value, mask)
  return safe
}

function maskAll(text: string, mask: Mask): string {
  const known = maskKnown(text, mask)
  if (!LABEL_SIGN.test(text)) return known
  return LABELLED_SECRETS.reduce((safe, labelled) => maskAfter(labelled, safe, mask), maskFields(known, mask))
}

/** Masks well-known token shapes, passwords in URLs and the values of this process's secret variables. Safe for prose that agents act on. */
export const redact = (text: string): string => maskKnown(text, blank)

/** For commands and their output, where what follows a label such as `--password` is the secret itself. */
export const redactOutput = (text: string): string => maskAll(text, blank)

/** Verdicts compare tests by name, so names that differ only in a secret must still differ. */
export function redactTestName(name: string): string {
  // A plan gives only the end of a name. That is masked like the whole if neither starts a line, as YAML would.
  const leadIn = '> '
  return maskAll(leadIn + name, fingerprint).slice(leadIn.length)
}

/** Like `redactOutput`, for a command's words, of which an option labels the next. */
export function redactWords(words: string[]): string[] {
  return words.map((word, index) => {
    const label = /^-[\w-]+$/.test(words[index - 1] ?? '') ? `${words[index - 1]} ` : ''
    const safe = redactOutput(label + word)
    return safe.startsWith(label) ? safe.slice(label.length) : redactOutput(word)
  })
}
