// How each language writes comments and strings, and what ends its statements. No more is needed to compare two versions.

export interface Language {
  /**
   * `braces`: blocks in braces, and a line ends a statement. `script` is the same with JavaScript's object literals.
   * `layout`: blocks are told by indentation, whatever word closes them. `lines`: each line is a statement.
   */
  syntax: 'python' | 'script' | 'braces' | 'semicolons' | 'layout' | 'lines'
  /** Matches one token, with the group `comment` or `text` set for a comment or an unusual string. */
  token: RegExp
  /** In a layout, what a brace holds where the language allows only one thing. */
  brace?: 'block' | 'value'
}

const NOTHING = /(?!)/
const SLASHES = /\/\/(?!go:build| \+build).*|\/\*[^]*?(?:\*\/|$)/
const HASH = /(?<![$\\{])#.*/
const DOCUMENTATION = /(?<![^\n])(?:=[a-z][^]*?(?:\n=(?:end|cut)\b|$)|__END__[^]*)/
const DOUBLE_QUOTED = /"(?:[^"\\\n]|\\.)*"?/
const QUOTED = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,200}'|`(?:[^`\\]|\\[^])*`?/
const PLAIN_QUOTED = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/
const TRIPLE_QUOTED = /"""[^]*?(?:"""|$)/
const RAW = /R"(?<mark>\w{0,16})\([^]*?(?:\)\k<mark>"|$)|r#"[^]*?(?:"#|$)|@"(?:[^"\\]|""|\\[^])*"?/
const HERE_DOCUMENT = /<<[-~<]?['"]?(?<tag>[A-Z_]{2,30})\b[^]*?(?:\n[ \t]*\k<tag>\b|$)/
/** Read whole, as its brackets and quotes need not pair up. */
const PATTERN = /\/(?<=(?:[(,=:[!&|?~]\s{0,40}|\bqr)\/)(?![*/])(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,100}\]){1,300}\//

const either = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|')

function tokens(comments: RegExp[], words: RegExp[], texts = [NOTHING]): RegExp {
  const rest = either([...words, /[\p{L}\p{N}_$]+|=>|\n[ \t]*|\S/u])
  return new RegExp(`(?<comment>\\\\\\n|${either(comments)})|(?<text>${either(texts)})|${rest}`, 'gu')
}

const C_LIKE = tokens([SLASHES], [/\/\/.*/, TRIPLE_QUOTED, QUOTED], [RAW])
/** A string may span lines, and a lone quote begins a lifetime. */
const RUST = tokens(
  [SLASHES],
  [/"(?:[^"\\]|\\[^])*"?|'(?:[^'\\\n]|\\[^'\n]{1,9}|\\')'/],
  [/\bb?r(?<hashes>#{0,9})"[^]*?(?:"\k<hashes>|$)/],
)
const HASHED = tokens([/<#[^]*?(?:#>|$)/, HASH], [TRIPLE_QUOTED, PLAIN_QUOTED], [HERE_DOCUMENT])
const PERL_LIKE = tokens([HASH, DOCUMENTATION], [PATTERN, PLAIN_QUOTED, /\\./], [HERE_DOCUMENT])
/** PHPUnit reads some of its marks from comments. */
const PHP = tokens(
  [/<\?php|#(?!\[).*|\/\/.*|(?:\/\*|(?<=@(?:test|requires)))[^]*?(?:\*\/|$|(?=@(?:test|requires)\b))/],
  [/@(?:test|requires)\b/, PLAIN_QUOTED],
  [HERE_DOCUMENT],
)
const LUA = tokens([/--\[=*\[[^]*?(?:\]=*\]|$)|--.*/], [PLAIN_QUOTED], [/\[\[[^]*?(?:\]\]|$)/])
const ML_LIKE = tokens([/\{-[^]*?(?:-\}|$)|\(\*(?!\))[^]*?(?:\*\)|$)|--.*|\/\/.*/], [DOUBLE_QUOTED])

const BY_EXTENSIONS: Record<string, Language> = {
  py: { syntax: 'python', token: tokens([/#.*/], [TRIPLE_QUOTED, /'''[^]*?(?:'''|$)/, PLAIN_QUOTED]) },
  'js jsx mjs cjs ts tsx mts cts': { syntax: 'script', token: tokens([SLASHES], [PATTERN, QUOTED]) },
  rs: { syntax: 'braces', token: RUST },
  'go kt kts swift scala groovy v odin gleam': { syntax: 'braces', token: C_LIKE },
  'java c h cc cpp cxx c++ hh hpp hxx cu m mm cs dart zig sol vala hx': { syntax: 'semicolons', token: C_LIKE },
  php: { syntax: 'semicolons', token: PHP },
  'pl pm t raku rakutest': { syntax: 'semicolons', token: PERL_LIKE },
  'rb cr': { syntax: 'layout', token: PERL_LIKE },
  'sh bash zsh bats ps1 psm1 coffee gd awk': { syntax: 'layout', token: HASHED },
  'ex exs jl nim': { syntax: 'layout', token: HASHED, brace: 'value' },
  'r tcl test': { syntax: 'layout', token: tokens([HASH], [DOUBLE_QUOTED, /'[^'\n]*'/]), brace: 'block' },
  lua: { syntax: 'layout', token: LUA, brace: 'value' },
  'hs elm purs ml fs fsx adb pas vhd': { syntax: 'layout', token: ML_LIKE, brace: 'value' },
  'erl plt': { syntax: 'layout', token: tokens([/%.*/], [DOUBLE_QUOTED]), brace: 'value' },
  'f90 f95': { syntax: 'layout', token: tokens([/!.*/], [PLAIN_QUOTED]), brace: 'value' },
  vb: { syntax: 'layout', token: tokens([/'.*/], [DOUBLE_QUOTED]), brace: 'value' },
  'clj cljs cljc lisp el scm rkt': {
    syntax: 'layout',
    token: tokens([/;.*|#\|[^]*?(?:\|#|$)/], [DOUBLE_QUOTED, /[\w-]+/]),
    brace: 'value',
  },
  'feature robot': { syntax: 'lines', token: tokens([/(?<!\S)#.*/], [/"[^"\n]*"|'[^'\n]*'/]) },
}

const LANGUAGES = new Map(
  Object.entries(BY_EXTENSIONS).flatMap(([all, language]) => all.split(' ').map((each) => [each, language] as const)),
)

export const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? ''

export const hasKnownLanguage = (path: string): boolean => LANGUAGES.has(extensionOf(path))

/** Indentation shows the blocks of nearly any other language. */
export const languageOf = (path: string): Language =>
  LANGUAGES.get(extensionOf(path)) ?? { syntax: 'layout', token: HASHED }
