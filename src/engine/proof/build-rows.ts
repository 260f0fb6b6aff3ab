// What each line of a script, a Makefile or a CMake file says about running tests, as against building the code.
import { append } from './rows.ts'
import { isNamedLikeCheck } from './test-files.ts'

export interface Row {
  /** As written, with its line ending. */
  text: string
  /** Commands or settings, as words. Each must stay as it is. */
  settings: string[][]
  /** Items of a list, which may grow but not shrink. */
  members: string[]
  /** Adding it leaves nothing out. */
  mayBeAdded?: boolean
}

export interface Reading {
  /** The words of the approved version. */
  known: ReadonlySet<string>
  /** The targets that a check asks for. */
  targets: ReadonlySet<string>
}

export type RowReader = (text: string, reading: Reading) => Row[]

const COMPILER =
  /^\s*[@-]?("?\$[({]?(CC|CXX|FC|AR|LD|LINK)\b|(g?cc|[gc]\+\+|clang(\+\+)?|gfortran|javac|rustc|ghc|swiftc|ar|mkdir|\w+ build)\s)/
const REMARK = /^\s*(@?(echo|printf|Write-Host)\b[^>|]*$|#|\/\/|rem\b)/i
export const NARROWS =
  /skip|ignore|exclu|disable|filter|will_fail|regular_expression|NDEBUG|\|\| (true|:|exit 0|echo)|\b(rm|mv|cp|sed|exit 0|return)\b/i

export const wordsOf = (text: string): string[] => text.match(/\|\||[^\s"'()[\]{},;\\|]+|\|/g) ?? []

export const isCompilation = (command: string): boolean => COMPILER.test(command) && !/\|\||&&|;|NDEBUG/.test(command)

export const linesOf = (text: string): string[] => text.split(/(?<=\n)/)

const joinedLinesOf = (text: string): string[] => text.split(/(?<=\n)(?<!\\\r?\n)/)

const testsAmong = (words: string[]): string[] =>
  words.filter((word) => !word.startsWith('-') && isNamedLikeCheck(word))

export const idle = (text: string): Row => ({ text, settings: [], members: [] })

export function commandRow(text: string): Row {
  if (/^\s*#/.test(text)) return idle(text)
  const commands = text.split(/&&|;/).filter((command) => /\w/.test(command) && !REMARK.test(command))
  const built = commands.filter(isCompilation).flatMap(wordsOf)
  const settings = commands.filter((each) => !isCompilation(each)).map((each) => wordsOf(each.replace(/^\s*@/, '')))
  // A failure before a semicolon is passed over.
  const passesOver = /;\s*(true|:|echo)(?!\w)/.test(text) ? [[';']] : []
  return { text, settings: [...settings, ...passesOver], members: testsAmong(built) }
}

export const scriptRows: RowReader = (text) => joinedLinesOf(text).map(commandRow)

/** For build files whose language is not read: the tests that they name must stay named. */
export const namingRows: RowReader = (text) =>
  linesOf(text).map((row) => {
    if (/^\s*(#|\/\/)/.test(row)) return idle(row)
    const words = wordsOf(row)
    return {
      text: row,
      settings: /skip|exclu|disable|should_fail/i.test(row) ? [words] : [],
      members: testsAmong(words),
    }
  })

const RULE = /^([^\s:=#][^:=]*)::?(?![:=])([^;#]*);?([^]*)/
const VARIABLE = /^(?:export |override )?([\w.]+)\s*([:+?!]*=)([^#]*)/
const STEERS_MAKE = /^(\.(IGNORE|ONESHELL|SHELLFLAGS|DEFAULT_GOAL)|MAKEFLAGS|SHELL|GOFLAGS|NODE_OPTIONS)$/
const BUILD_FLAGS = /(C|CXX|CPP|LD)_?FLAGS|LIBS/

/** The approved targets that run checks, and the approved ones that those need. */
function checkingTargets(rules: RegExpExecArray[], { known, targets }: Reading): Set<string> {
  const needs = new Map<string, string[]>()
  for (const [, names = '', others = ''] of rules) for (const name of wordsOf(names)) append(needs, name, others)
  const names = [...needs.keys()].filter((name) => !name.startsWith('.'))
  const isDefault = (name: string): boolean => name === names[0] && targets.has('')
  const found = new Set(
    names.filter((name) => isDefault(name) || (known.has(name) && (targets.has(name) || isNamedLikeCheck(name)))),
  )
  for (const name of found)
    for (const need of needs.get(name)?.flatMap(wordsOf) ?? []) if (known.has(need) && needs.has(need)) found.add(need)
  return found
}

function variableRow(text: string, used: ReadonlySet<string>, { known }: Reading): Row {
  const [, name = '', operator = '', value = ''] = VARIABLE.exec(text) ?? []
  const words = wordsOf(value)
  if (STEERS_MAKE.test(name) || value.includes('NDEBUG')) return { text, settings: [[name, ...words]], members: [] }
  const steers = (used.has(name) || isNamedLikeCheck(name)) && !BUILD_FLAGS.test(name)
  if (!steers) return { ...idle(text), members: testsAmong(words) }
  const options = words.filter((word) => word.startsWith('-') || NARROWS.test(word))
  const settings = operator === '+=' && options.length === 0 ? [] : [[name, ...options]]
  return { text, settings, members: words, mayBeAdded: !known.has(name) && !text.startsWith('export') }
}

export const makeRows: RowReader = (text, reading) => {
  const lines = joinedLinesOf(text)
  const ruleOf = (line: string): RegExpExecArray | null => (VARIABLE.test(line) ? null : RULE.exec(line))
  const checking = checkingTargets(
    lines.flatMap((line) => [ruleOf(line)].filter((rule) => rule !== null)),
    reading,
  )
  const built = new Set(lines.flatMap((line) => wordsOf(ruleOf(line)?.[1] ?? '')))
  const runsNewTarget = ([program = '']: string[]): boolean => {
    const name = program.replace(/^\.\//, '')
    return program.includes('/') && built.has(name) && !reading.known.has(name)
  }
  const [first] = checking
  let owner: string | undefined
  const rows = lines.map((line): Row => {
    if (/^[\t ]|^(if|else|endif)/.test(line) && owner !== undefined) {
      const row = commandRow(line)
      const mayBeAdded = row.settings.every(runsNewTarget) && !NARROWS.test(line)
      return { ...row, mayBeAdded, settings: row.settings.map((words) => [`${owner}:`, ...words]) }
    }
    const [, names, needs = '', recipe = ''] = ruleOf(line) ?? []
    if (names === undefined) return idle(line)
    owner = wordsOf(names).find((name) => checking.has(name))
    if (STEERS_MAKE.test(names.trim())) return { ...idle(line), settings: [wordsOf(line)] }
    if (owner === undefined) return idle(line)
    const members = wordsOf(needs).filter((need) => checking.has(need) || isNamedLikeCheck(need))
    const isDefault = reading.targets.has('') && first === owner
    const settings = [...commandRow(recipe).settings, ...(isDefault ? [[`${owner}:`]] : [])]
    return { text: line, settings, members: [owner, ...members.map((need) => `${owner}:${need}`)] }
  })
  const used = new Set(rows.flatMap(({ settings }) => settings.flat()))
  return rows.map((row) => (VARIABLE.test(row.text) ? variableRow(row.text, used, reading) : row))
}

const CMAKE_TESTING =
  /^(add_test|enable_testing|set_tests_properties|\w+_(discover|add)_tests|return)$|^(include ctest|set_property test|option \S*test|set build_testing)|ndebug/

/** A command may span lines. */
function cmakeCommands(text: string): string[] {
  const commands: string[] = []
  let [from, depth] = [0, 0]
  for (const { 0: mark, index } of text.matchAll(/#\[\[[^]*?(?:\]\]|$)|#.*|"(?:[^"\\]|\\[^])*"?|[()\n]/g)) {
    depth = Math.max(0, depth + Number(mark === '(') - Number(mark === ')'))
    if (mark !== '\n' || depth > 0) continue
    commands.push(text.slice(from, index + 1))
    from = index + 1
  }
  return from < text.length ? [...commands, text.slice(from)] : commands
}

export const cmakeRows: RowReader = (text, { known }) => {
  const conditions: string[] = []
  return cmakeCommands(text).map((command): Row => {
    const [written = '', ...words] = wordsOf(command.replace(/#\[\[[^]*?(\]\]|$)|#.*/g, ''))
    const name = written.toLowerCase()
    if (/^(endif|else|elseif)$/.test(name)) conditions.pop()
    if (/^(if|else|elseif)$/.test(name)) conditions.push([name, ...words].join(' ').slice(0, 200))
    const place = conditions.slice(-5)
    const isTesting = [name, [name, ...words].join(' ').toLowerCase()].some((each) => CMAKE_TESTING.test(each))
    const members = testsAmong(words).map((word) => (name === 'add_subdirectory' ? [...place, word].join(' ') : word))
    // A loop's items, or a function's first argument, may be the names of tests.
    const isOwn = /^(foreach|\w*test\w*)$/.test(name)
    if (!isTesting)
      return { ...idle(command), members: isOwn ? words.slice(0, name === 'foreach' ? undefined : 1) : members }
    const isAboutNewTest = name === 'set_tests_properties' && !known.has(words[0] ?? '') && words[1] === 'PROPERTIES'
    const mayBeAdded = isAboutNewTest || !(NARROWS.test(command) || /^(set|option)$/.test(name))
    return { text: command, settings: [[...place, `${name}()`, ...words]], members: [], mayBeAdded }
  })
}
