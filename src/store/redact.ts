const MASK = '[redacted]'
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

/** Each keeps its first group, the label, and loses the value after it. */
const LABELLED_SECRETS = [
  /(\bBearer |\bAuthorization: ?(?:Basic|token) )[\w.~+/=-]{12,}/gi,
  /(:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
  /((?:API_?KEY|ACCESS_KEY|PRIVATE_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD|PASSWD)=["']?)[^\s"'$]{4,}/g,
  /(--(?:password|token|secret|api-key)[= ]["']?)[^\s"'$-][^\s"']{3,}/g,
]

let secretValues: string[] | undefined

/** Masks well-known token shapes and the values of this process's secret variables. Safe for prose that agents act on. */
export function redact(text: string): string {
  secretValues ??= Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH && !value.startsWith('/') ? [value] : [],
  )
  let safe = text.replace(SECRET_SHAPES, MASK)
  for (const value of secretValues) safe = safe.replaceAll(value, MASK)
  return safe
}

/** For commands and their output, where what follows a label such as `--password` is the secret itself. */
export function redactOutput(text: string): string {
  return LABELLED_SECRETS.reduce((safe, labelled) => safe.replace(labelled, `$1${MASK}`), redact(text))
}
