// Tells a check that could not start from one that ran and failed.
import { exactly, oneLine } from '../../base/text.ts'
import { FAILED_TEST, SIGNS, TOOL, type FaultKind, type Sign } from './start-signs.ts'

export interface EndedCheck {
  command: string
  shell: 'bash' | 'pwsh'
  exitCode: number | null
  output: string
}

export interface StartFault {
  kind: FaultKind
  /** A sentence. */
  cause: string
  /** The program, script, target, path or option at fault, as the command spells it. */
  word: string
  /** A file's name is relative to the workspace, as far as that can be told. Any of `others` would do as well. */
  missing?: { kind: 'program' | 'file'; name: string; others?: string[] }
}

/** A check that does not start says little, and says it first or last. */
const READ_CHARACTERS = 32_000
const LINE_CHARACTERS = 500
/** How npm, pnpm and yarn show the script that they run. */
const ECHO = /^[>$] (?!\S+@\S* )(.+)/
const MOVE =
  /(?:^|[\s;&(])(?:cd|pushd|Set-Location|Push-Location)\s+(?:-Path\s+)?("[^"]*"|'[^']*'|[^\s;&|)'"-][^\s;&|)]*)/gi
/** A move that has been taken back. */
const ROUND_TRIP = /\([^()]*\)|\b(?:pushd|Push-Location)\b[^]{0,500}?\b(?:popd|Pop-Location)\b/gi
const NOTHING_MISSING = new Set<FaultKind>(['syntax', 'option', 'and-or', 'policy', 'pipes', 'cache'])
const BUILT = /^(build|dist|out|target|bin)\//
const BUILDING = /\b(build|make|tsc|compile|package)\b[^;&\n]{0,200}[;&\n]/
const FOLDER_OPTION = /\s(?:--prefix|--dir|--cwd|-C)[\s=]+([^\s;&|)]+)/

export const NO_PIPES =
  "The sandbox lets no Node program read a child process's output (spawn EPERM), as on Windows. Run the tests in one process (node --test --experimental-test-isolation=none, jest --runInBand), or have the owner give the chat full access."

export const lockedCacheText = (setting: string): string =>
  `The sandbox does not let the tool write its cache. In the check, point ${setting} at a folder in the project that git ignores, or have the owner give the chat full access.`

const CAUSES: Record<FaultKind, (word: string, shell: string) => string> = {
  program: (word) => `The program ${word} was not found.`,
  syntax: (_, shell) => `The command is not valid in ${shell}, which runs the checks.`,
  script: (word) => `package.json has no script ${word}.`,
  target: (word) => `make has no rule to run for ${word}.`,
  module: (word) => `Python has no module ${word}.`,
  folder: (word) => `The folder ${word} does not exist.`,
  file: (word) => `Nothing is found at ${word}.`,
  manifest: (word) => `There is no ${word} where the check runs.`,
  option: (word) => `The runner does not know the option ${word}.`,
  permission: (word) => `${word} is not executable.`,
  'and-or': () =>
    'Windows PowerShell 5.1 has no && or ||. Join commands with ; and any that fails will fail the check.',
  policy: () =>
    "PowerShell's execution policy blocks a script. Write npm.cmd, npx.cmd or pnpm.cmd, or have the owner run Set-ExecutionPolicy -Scope CurrentUser RemoteSigned.",
  pipes: () => NO_PIPES,
  cache: lockedCacheText,
}

export function startFaultOf(check: EndedCheck): StartFault | undefined {
  if (check.exitCode === null) return undefined
  const lines = linesOf(check.output)
  const hasFailedTest = lines.some((line) => FAILED_TEST.test(line))
  const scripts = /\b(npm|pnpm|yarn|bun)\b/.test(check.command)
    ? lines.flatMap((line) => ECHO.exec(line)?.[1] ?? [])
    : []
  const written = [check.command, ...scripts.slice(0, 10)].join('\n')
  const words = new Set(wordsOf(written))
  const folders = new Set(movesIn(check.command))
  for (const sign of SIGNS) {
    if ((hasFailedTest && !sign.looksLikeTest) || !applies(sign, check, written)) continue
    for (const line of lines) {
      const found = sign.line.exec(line)
      const word = found ? subjectOf(sign, found, sign.isMove ? folders : words) : undefined
      if (word !== undefined && !isUnbuilt(word, check.command)) return faultOf(sign, word, check)
    }
  }
  return undefined
}

function linesOf(output: string): string[] {
  const isLong = output.length > 2 * READ_CHARACTERS
  const text = isLong ? `${output.slice(0, READ_CHARACTERS)}\n${output.slice(-READ_CHARACTERS)}` : output
  return text.split(/\r\n?|\n/).map((line) =>
    line
      .slice(0, LINE_CHARACTERS)
      .replace(/^\uFEFF/, '')
      .trimEnd(),
  )
}

const wordsOf = (text: string): string[] =>
  [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, a, b]) => a ?? b ?? '').concat(text.split(/[\s;&|()<>'"=]+/))

function applies({ shell, exitCodes, needs }: Sign, check: EndedCheck, written: string): boolean {
  const isItsShell = shell === undefined || shell === check.shell
  return (
    isItsShell && (exitCodes?.includes(check.exitCode ?? 0) ?? check.exitCode !== 0) && (needs?.test(written) ?? true)
  )
}

const slashed = (path: string): string => path.replaceAll('\\', '/').replace(/^(\.\/)+|(?<=.)\/(\.\.\.)?$/g, '')

/** What a message names must come from the command, or it is the project's own code that is speaking. */
function subjectOf(sign: Sign, found: RegExpExecArray, words: ReadonlySet<string>): string | undefined {
  const named = found.slice(1).find((group) => group !== undefined)
  if (named === undefined) return sign.word ?? ''
  if (words.has(named) || (sign.kind === 'program' && TOOL.test(named))) return named
  if (sign.kind === 'script' && named === 'test' && words.has('t')) return named
  if (sign.kind === 'option')
    return [...words].find((word) => word.replace(/^--?/, '') === named.replace(/^--?/, '') && word[0] === '-')
  if (sign.kind === 'module') return [...words].find((word) => word.startsWith(`${named}.`))
  if (sign.kind !== 'file' && sign.kind !== 'folder') return undefined
  const path = slashed(named)
  const isNamed = (word: string): boolean =>
    word !== '' && `/${path}`.endsWith(`/${slashed(word).replace(/^(\.\.\/)+/, '')}`)
  return [...words].filter(isNamed).toSorted((a, b) => b.length - a.length)[0]
}

/** In `npm run build && node dist/cli.js`, a missing file is the build's doing. */
const isUnbuilt = (word: string, command: string): boolean =>
  BUILT.test(slashed(word)) && BUILDING.test(command.slice(0, Math.max(command.lastIndexOf(word), 0)))

function faultOf(sign: Sign, word: string, { command, shell }: EndedCheck): StartFault {
  const kind = sign.kind === 'program' && /[\\/]/.test(word) ? 'file' : sign.kind
  const subject = sign.pathOf?.(word) ?? word
  const cause = CAUSES[kind](exactly(oneLine(subject, 200)), shell === 'pwsh' ? 'PowerShell' : 'bash')
  const missing = missingOf(kind, subject, (path) => placed(path, word, command))
  return { kind, cause, word, ...(missing && { missing }) }
}

function missingOf(kind: FaultKind, word: string, place: (path: string) => string): StartFault['missing'] {
  if (NOTHING_MISSING.has(kind)) return undefined
  if (kind === 'program' || (kind === 'module' && TOOL.test(word))) return { kind: 'program', name: word }
  if (kind === 'script') return { kind: 'file', name: place('package.json') }
  if (kind === 'target') return { kind: 'file', name: place('Makefile') }
  if (kind !== 'module') return { kind: 'file', name: place(word.split('::')[0] ?? '') }
  const path = word.replaceAll('.', '/')
  const [name = '', ...others] = ['', 'src/']
    .flatMap((top) => [`${top}${path}.py`, `${top}${path}/__main__.py`])
    .map(place)
  return { kind: 'file', name, others }
}

const movesIn = (command: string): string[] =>
  [...command.matchAll(MOVE)].map(([, folder = '']) => folder.replace(/^['"]|['"]$/g, ''))

/** Follows the command's moves up to the word at fault. */
function placed(path: string, word: string, command: string): string {
  if (/^([a-z]:)?[\\/]/i.test(path)) return slashed(path)
  const at = command.includes(word) ? command.lastIndexOf(word) : command.length
  const folders = movesIn(command.slice(0, at).replace(ROUND_TRIP, ''))
  const option = FOLDER_OPTION.exec(command)?.[1]
  const segments: string[] = []
  for (const segment of [...folders, option === path ? '' : (option ?? ''), path].flatMap((each) =>
    slashed(each).split('/'),
  )) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop()
    else if (segment !== '' && segment !== '.') segments.push(segment)
  }
  return segments.join('/')
}
