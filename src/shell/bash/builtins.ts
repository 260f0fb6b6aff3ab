import { homedir } from 'node:os'
import { posix } from 'node:path'
import { parse } from 'unbash'
import type { Outcome, Status } from '../analysis.ts'
import { Options } from '../programs/program.ts'
import { formatted } from '../programs/streams.ts'
import { alike, isKnown, NUL, UNKNOWN } from '../text.ts'
import { statusOf, testArguments } from './conditions.ts'
import { ARGUMENTS, arrayOf, CWD, FOLDER_STACK, FOREIGN, type Jump, type Shell } from './shell.ts'
import { numberIn } from './words.ts'

type Builtin = (shell: Shell, args: string[]) => Outcome

const silently = (status: Status): Outcome => ({ status, output: () => '' })

function changeFolder(shell: Shell, args: string[]): Outcome {
  const options = new Options(args)
  const [wanted = homedir()] = options.operands
  const from = shell.get(CWD)
  const path = wanted === '-' ? shell.get('OLDPWD') || UNKNOWN : wanted
  // Unlike every program, cd takes ".." as written rather than from where a link leads.
  const known = isKnown(path) && (isKnown(from) || path.startsWith('/'))
  const to = !known
    ? UNKNOWN
    : options.has('P') || process.platform === 'win32'
      ? shell.site.at(path).cwd
      : posix.resolve(from, path)
  if (shell.site.exists(to, 'folder') === false) return silently('fail')
  shell.variables.set('OLDPWD', from).set(CWD, to)
  return {
    status: isKnown(to) && !shell.analysis.found.opaque ? 'ok' : 'likely',
    output: () => (wanted === '-' ? `${to}\n` : ''),
  }
}

/** The next record of the standard input; undefined at its end. */
function nextRecord({ input }: Shell, delimiter: string): string | undefined {
  if (!input.lines) {
    const text = input.text()
    const records = isKnown(text) ? text.split(delimiter).toReversed() : [UNKNOWN]
    const lines = records[0] === '' ? records.slice(1) : records
    Object.assign(input, {
      lines,
      text: () =>
        lines
          .toReversed()
          .map((line) => line + delimiter)
          .join(''),
    })
  }
  return input.lines?.[0] === UNKNOWN ? UNKNOWN : input.lines?.pop()
}

function delimiterOf(options: Options): string {
  return options.has('d') ? options.value('d') || NUL : '\n'
}

function read(shell: Shell, args: string[]): Outcome {
  const options = new Options(args, { valued: 'a d n N p t u' })
  const names = options.operands.length > 0 ? options.operands : ['REPLY']
  const record = options.has('n N u') ? UNKNOWN : nextRecord(shell, delimiterOf(options))
  const separators = shell.get('IFS')
  const trimmed = /\s/.test(separators) ? record?.trim() : record
  const splitter = new RegExp(`([${separators.replace(/[\\\]^-]/g, '\\$&')}]${/\s/.test(separators) ? '+' : ''})`)
  const pieces = trimmed?.split(splitter) ?? []
  const fields = pieces.filter((_, index) => index % 2 === 0)
  const array = options.value('a')
  if (array) shell.variables.set(array, arrayOf(fields))
  for (const [index, name] of names.entries()) {
    const field = index === names.length - 1 ? pieces.slice(2 * index).join('') : (fields[index] ?? '')
    shell.variables.set(name, record === UNKNOWN ? UNKNOWN : field)
  }
  return silently(record === UNKNOWN ? 'unsure' : record === undefined ? 'fail' : 'ok')
}

function mapfile(shell: Shell, args: string[]): Outcome {
  const options = new Options(args, { valued: 'd n s u C c O' })
  const records: string[] = []
  while (records.at(-1) !== UNKNOWN) {
    const record = options.hasOnly('t d') ? nextRecord(shell, delimiterOf(options)) : UNKNOWN
    if (record === undefined) break
    records.push(record)
  }
  if (options.has('C')) shell.analysis.opaque()
  shell.variables.set(options.operands[0] ?? 'MAPFILE', arrayOf(records))
  return silently('ok')
}

function set(shell: Shell, args: string[]): Outcome {
  if (args.length === 0) shell.analysis.variables.add('*')
  const start = args.findIndex(
    (arg, index) => arg === '--' || (!/^[-+]/.test(arg) && !/^[-+]\w*o$/.test(args[index - 1] ?? '')),
  )
  for (const flags of start === -1 ? args : args.slice(0, start)) {
    if (/^[-+]\w*f/.test(flags)) shell.variables.set('.option noglob', flags.startsWith('-') ? 'on' : 'off')
  }
  if (start !== -1) shell.variables.set(ARGUMENTS, arrayOf(args.slice(start + Number(args[start] === '--'))))
  return silently('ok')
}

function evaluateText(shell: Shell, text: string): Outcome {
  if (!isKnown(text)) {
    shell.analysis.opaque()
    shell.variables.set(FOREIGN, 'on')
  }
  return silently(shell.analysis.call(() => shell.evaluate(shell, parse(shell.analysis.made(text)))) ?? 'likely')
}

const jumps =
  (jump: Jump): Builtin =>
  (shell, [code]) => {
    shell.jump = jump
    return silently(code === undefined ? 'likely' : statusOf(isKnown(code) ? code === '0' : undefined))
  }

const forgets: Builtin = (shell, args) => {
  for (const name of args) if (/^\w+$/.test(name)) shell.variables.set(name, UNKNOWN)
  return { status: 'unsure' }
}

export const BUILTINS = new Map<string, Builtin>([
  [':', () => silently('ok')],
  ...alike(
    'wait jobs umask hash alias unalias dirs help history disown times compgen complete ulimit',
    (): Outcome => ({}),
  ),
  ['type', () => ({ status: 'unsure' })],
  ['test', (shell, args) => silently(statusOf(testArguments(shell, args)))],
  ['[', (shell, args) => silently(statusOf(testArguments(shell, args.slice(0, -1))))],
  ['cd', changeFolder],
  [
    'pushd',
    (shell, args) => {
      const stack = arrayOf([...shell.items(FOLDER_STACK), shell.get(CWD)])
      const { status } = changeFolder(shell, args.length === 1 && !/^[-+]/.test(args[0] ?? '') ? args : [UNKNOWN])
      if (status !== 'fail') shell.variables.set(FOLDER_STACK, stack)
      return { status }
    },
  ],
  [
    'popd',
    (shell, args) => {
      const stack = shell.items(FOLDER_STACK)
      const top = args.length > 0 ? UNKNOWN : stack.pop()
      shell.variables.set(FOLDER_STACK, arrayOf(stack))
      // A persistent shell may have pushed a folder in an earlier command.
      return { status: changeFolder(shell, [top ?? UNKNOWN]).status }
    },
  ],
  ['read', read],
  ...alike('mapfile readarray', mapfile),
  ['set', set],
  [
    'shopt',
    (shell, args) => {
      const options = new Options(args)
      if (options.has('s u'))
        for (const name of options.operands) shell.variables.set(`.option ${name}`, options.has('s') ? 'on' : 'off')
      if (options.operands.includes('expand_aliases')) shell.analysis.opaque()
      return {}
    },
  ],
  [
    'shift',
    (shell, [count = '1']) => {
      const items = shell.items(ARGUMENTS)
      shell.variables.set(
        ARGUMENTS,
        isKnown(count) && !items.slice(0, Number(count)).includes(UNKNOWN)
          ? arrayOf(items.slice(Number(count)))
          : UNKNOWN,
      )
      return silently('likely')
    },
  ],
  [
    'unset',
    (shell, args) => {
      for (const name of new Options(args).operands)
        shell.variables.set(name.replace(/\[.*/s, ''), name.includes('[') ? UNKNOWN : null)
      return silently('ok')
    },
  ],
  ['let', (shell, args) => (args.forEach((text) => numberIn(shell, text)), silently('unsure'))],
  ['getopts', forgets],
  ['eval', (shell, args) => evaluateText(shell, args.join(' '))],
  ...alike('source .', (shell: Shell, [file = '']: string[]) =>
    evaluateText(shell, file === '/dev/stdin' ? shell.input.text() : shell.site.script(file)),
  ),
  [
    'trap',
    (shell, args) => {
      // It runs later, if at all, so it must not disturb what follows.
      if (args.length > 1 && args[0] !== '-') shell.traps.push(args[0] ?? '')
      return silently('ok')
    },
  ],
  ['exit', jumps('exit')],
  ['return', jumps('return')],
  ['break', jumps('break')],
  ['continue', jumps('continue')],
])

/** `printf -v name` assigns instead of printing. */
export function printToVariable(shell: Shell, [name = '', ...args]: string[]): Outcome {
  shell.variables.set(name, formatted(args))
  return silently('ok')
}

export function runTraps(shell: Shell): void {
  for (const text of shell.traps.splice(0)) {
    shell.jump = undefined
    evaluateText(shell, text)
  }
}
