// One simple command: its assignments, redirects and the thing that it runs.
import type { Assignment, Command, HereDoc, Redirection, SyntaxNode } from 'unbash'
import type { Outcome, Status } from '../analysis.ts'
import { isKnown, UNKNOWN, unknownOutput, type Output } from '../text.ts'
import { numberText } from './arithmetic.ts'
import { BUILTINS, printToVariable } from './builtins.ts'
import { keyOf } from './parameters.ts'
import { ARGUMENTS, arrayOf, type Shell, type Value } from './shell.ts'
import { fieldsOf, numberIn, operandsOf, processSubstitution, textOf, textOfParts } from './words.ts'

const DECLARERS = new Set(['export', 'local', 'declare', 'typeset', 'readonly'])

function hereText(shell: Shell, { body, delimiter, operator }: HereDoc): string {
  const plain = delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1')
  const text = body.parts ? textOfParts(shell, body.parts) : plain
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text
}

/** Carries out one redirect. Returns the new standard input if it sets one. */
function redirect(
  shell: Shell,
  node: Redirection,
  opened: (fill: (content: Output) => void) => void,
): Output | undefined {
  if (node.type === 'HereDoc') {
    const text = hereText(shell, node)
    return () => text
  }
  if (!node.target) return undefined
  const [only] = node.target.parts ?? []
  if (node.operator === '<' && only?.type === 'ProcessSubstitution')
    return processSubstitution(shell, only.script, false).child.output
  const text = node.type === 'HereString' ? textOf(shell, node.target) : (fieldsOf(shell, node.target)[0] ?? '')
  if (node.type === 'HereString') return () => `${text}\n`
  if (node.operator === '<') return shell.site.read(text)
  if (node.operator === '<&') return unknownOutput
  if (node.operator !== '>&' || !/^(\d+-?|-)$/.test(text)) opened(shell.site.open(text, node.operator.endsWith('>>')))
  return undefined
}

export function withRedirects(shell: Shell, redirects: readonly Redirection[], work: () => Status): Status {
  const { input, printed } = shell
  let fill: ((content: Output) => void) | undefined
  for (const node of redirects) {
    const text = redirect(shell, node, (opened) => {
      if (node.descriptor === undefined) fill = opened
    })
    const descriptor =
      node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : node.descriptor ? -1 : undefined
    if (node.descriptor?.type === 'FileDescriptorVariable') shell.variables.set(node.descriptor.name, '10')
    if (text && (descriptor ?? 0) === 0) shell.input = { text }
    if (!text && (descriptor ?? 1) === 1) shell.printed = []
  }
  try {
    const status = work()
    fill?.(shell.output)
    return status
  } finally {
    shell.input = input
    shell.printed = printed
  }
}

function assign(shell: Shell, { name, value, index, append }: Assignment): void {
  const current = shell.variables.get(name)
  const entries = (): [string, string][] => (typeof current === 'string' ? [['0', current]] : [...(current ?? [])])
  if (value.type === 'ArrayValue') {
    const items = value.elements.flatMap((word) =>
      word.text.startsWith('[') ? textOf(shell, word) : fieldsOf(shell, word),
    )
    const next = new Map(append ? entries() : [])
    for (const item of items) {
      const [, key = String(next.size), text = item] = /^\[([^\]]*)\]=(.*)/s.exec(item) ?? []
      next.set(key, text)
    }
    shell.analysis.spend(next.size)
    return void shell.variables.set(name, next)
  }
  const text = textOf(shell, value)
  if (shell.variables.has(`.integer ${name}`)) {
    return void shell.variables.set(name, numberText(numberIn(shell, text) + (append ? Number(shell.get(name)) : 0)))
  }
  if (!index) return void shell.variables.set(name, shell.analysis.made(append ? shell.get(name) + text : text))
  const key = keyOf(shell, name, index, operandsOf(shell))
  shell.analysis.spend(entries().length)
  shell.variables.set(name, isKnown(key) && !append ? new Map([...entries(), [key, text]]) : UNKNOWN)
}

function declare(shell: Shell, declarer: string, node: Command): void {
  let flags = ''
  for (const arg of node.args) {
    const word = arg.type === 'Word' ? textOf(shell, arg) : arg.name
    if (word.startsWith('-')) {
      flags += word
      continue
    }
    const [name = '', ...value] = word.split('=')
    const isLocal = declarer !== 'export' && declarer !== 'readonly' && !flags.includes('g')
    if (isLocal && shell.hidden && !shell.hidden.has(name)) shell.hidden.set(name, shell.variables.get(name))
    if (flags.includes('A')) shell.variables.set(`.associative ${name}`, 'on')
    if (flags.includes('i')) shell.variables.set(`.integer ${name}`, 'on')
    if (arg.type === 'Assignment') assign(shell, arg)
    else if (value.length > 0) shell.variables.set(name, value.join('='))
    // References and case conversion change what a later assignment means.
    if (/[nlu]/.test(flags) && declarer !== 'export') shell.variables.set(name, UNKNOWN)
  }
  if (node.args.every((arg) => arg.text.startsWith('-')) && declarer !== 'local') shell.analysis.variables.add('*')
}

function restore(shell: Shell, saved: Map<string, Value | undefined>): void {
  for (const [name, value] of saved) {
    if (value === undefined) shell.variables.delete(name)
    else shell.variables.set(name, value)
  }
}

function callFunction(shell: Shell, body: SyntaxNode, args: string[]): Status {
  const outer = shell.hidden
  const hidden = new Map([[ARGUMENTS, shell.variables.get(ARGUMENTS)]])
  shell.hidden = hidden
  shell.variables.set(ARGUMENTS, arrayOf(args))
  try {
    return shell.analysis.call(() => shell.evaluate(shell, body)) ?? 'likely'
  } finally {
    restore(shell, hidden)
    shell.hidden = outer
    if (shell.jump === 'return') shell.jump = undefined
  }
}

function dispatch(shell: Shell, argv: string[]): Outcome {
  const name = argv[0] ?? ''
  const args = argv.slice(1)
  if (name === 'command' && /^-[vV]/.test(args[0] ?? '')) return { status: 'unsure' }
  if (name === 'command' || name === 'builtin' || name === 'exec') {
    const rest = args.slice(Number(args[0] === '-p' || args[0] === '--'))
    return rest.length === 0 ? {} : shell.analysis.nested(() => dispatch(shell, rest))
  }
  if (name === 'printf' && args[0] === '-v') return printToVariable(shell, args.slice(1))
  const { input } = shell
  return BUILTINS.get(name)?.(shell, args) ?? shell.site.run(argv, () => input.text())
}

export function runCommand(shell: Shell, node: Command): Status {
  const assignments = node.prefix.filter((item) => item.type === 'Assignment')
  const declarer = node.name && DECLARERS.has(node.name.text) ? node.name.text : undefined
  if (declarer) declare(shell, declarer, node)
  const words = node.name && !declarer ? [node.name, ...node.args] : []
  const argv = words.flatMap((word) => (word.type === 'Word' ? fieldsOf(shell, word) : word.text))
  // Before a command, assignments last only as long as it does.
  const saved = new Map(argv.length > 0 ? assignments.map(({ name }) => [name, shell.variables.get(name)]) : [])
  for (const assignment of assignments) assign(shell, assignment)

  const status = withRedirects(shell, node.redirects, () => {
    const name = argv[0]
    if (name === undefined) {
      // $(< file) prints the file.
      if (assignments.length === 0 && node.redirects[0]?.operator === '<') shell.printed.push(shell.input.text)
      return 'likely'
    }
    const body = shell.functions.get(name)
    if (body) return callFunction(shell, body, argv.slice(1))
    const outcome = dispatch(shell, argv)
    shell.printed.push(outcome.output ?? unknownOutput)
    return outcome.status ?? 'likely'
  })
  restore(shell, saved)
  if (argv[0] === 'exec' && node.redirects.some(({ operator, descriptor }) => operator.startsWith('<') && !descriptor))
    shell.input = { text: unknownOutput }
  return status
}
