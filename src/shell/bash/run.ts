// Bash's control flow. A condition that can be decided is followed; otherwise every branch is.
import { parse, type AndOr, type Case, type Elif, type If, type Pipeline, type SyntaxNode } from 'unbash'
import { tooDeep, type Outcome, type Status } from '../analysis.ts'
import type { ShellMemory } from '../effects.ts'
import type { Site } from '../site.ts'
import { isKnown, UNKNOWN, unknownOutput, type Output } from '../text.ts'
import { runTraps } from './builtins.ts'
import { runCommand, withRedirects } from './command.ts'
import { matchesPattern, statusOf, testExpression } from './conditions.ts'
import { ARGUMENTS, arrayOf, CWD, Shell, type Value } from './shell.ts'
import { fieldsOf, numberOf, patternOf, textOf } from './words.ts'

const MAX_COUNTED_PASSES = 300

export function runBash(
  site: Site,
  script: string,
  args: string[],
  input: Output,
): Outcome & { memory(): ShellMemory } {
  const variables = new Map<string, Value>(site.environment())
  variables
    .set(CWD, site.cwd)
    .set('0', args[0] ?? 'bash')
    .set(ARGUMENTS, arrayOf(args.slice(1)))
  const shell = new Shell(site.analysis, variables, new Map(), evaluate)
  shell.input = { text: input }
  // Unknown text inside a script can be any syntax at all.
  if (!isKnown(script)) site.opaque()
  const status = evaluate(shell, parse(site.analysis.made(script)))
  runTraps(shell)
  return { status, output: shell.output, memory: () => shell.memory() }
}

function sequence(shell: Shell, statements: readonly SyntaxNode[]): Status {
  let status: Status = 'ok'
  for (const statement of statements) if (!shell.jump) status = evaluate(shell, statement)
  return status
}

function inSubshell(shell: Shell, node: SyntaxNode): Status {
  const child = shell.subshell()
  const status = evaluate(child, node)
  shell.printed.push(child.output)
  return status
}

const numberStatus = (value: number): Status => statusOf(Number.isNaN(value) ? undefined : value !== 0)

function evaluate(shell: Shell, node: SyntaxNode): Status {
  const { analysis } = shell
  analysis.spend(1)
  switch (node.type) {
    case 'Script':
      if (node.errors?.some(({ message }) => message.includes('nesting depth'))) throw tooDeep()
      if (node.errors?.length) analysis.opaque()
      return analysis.nested(() => sequence(shell, node.commands))
    case 'CompoundList':
      return analysis.nested(() => sequence(shell, node.commands))
    case 'Statement':
      return node.background ? (inSubshell(shell, node.command), 'ok') : evaluate(shell, node.command)
    case 'Command':
      return runCommand(shell, node)
    case 'Pipeline':
      return pipeline(shell, node)
    case 'AndOr':
      return andOr(shell, node)
    case 'Redirected':
      return withRedirects(shell, node.redirects, () => evaluate(shell, node.command))
    case 'BraceGroup':
      return evaluate(shell, node.body)
    case 'Subshell':
    case 'Coproc':
      return inSubshell(shell, node.body)
    case 'Function':
      shell.functions.set(node.name.value, node.body)
      return 'ok'
    case 'If':
      return choose(shell, [node, ...node.elif], node.else)
    case 'Case':
      return selectCase(shell, node)
    case 'TestCommand':
      return statusOf(testExpression(shell, node.expression))
    case 'ArithmeticCommand':
      return numberStatus(numberOf(shell, node.expression))
    case 'For':
    case 'Select': {
      const items = node.wordlist?.flatMap((word) => fieldsOf(shell, word)) ?? shell.items(ARGUMENTS)
      const rest = (node.type === 'For' ? items : [UNKNOWN]).toReversed()
      const take = (): Status => {
        const item = rest.at(-1) === UNKNOWN && rest.length === 1 ? UNKNOWN : rest.pop()
        if (item !== undefined) shell.variables.set(node.name.value, item)
        return item === undefined ? 'fail' : item === UNKNOWN && rest[0] === UNKNOWN ? 'unsure' : 'ok'
      }
      return loop(shell, take, node.body, Infinity)
    }
    case 'While': {
      const test = (): Status =>
        node.kind === 'while' ? evaluate(shell, node.clause) : negated(evaluate(shell, node.clause))
      return loop(shell, test, node.body, MAX_COUNTED_PASSES)
    }
    case 'ArithmeticFor': {
      numberOf(shell, node.initialize)
      const test = (): Status => (node.test ? numberStatus(numberOf(shell, node.test)) : 'unsure')
      return loop(shell, test, node.body, MAX_COUNTED_PASSES, () => numberOf(shell, node.update))
    }
    default:
      analysis.opaque()
      return 'unsure'
  }
}

const negated = (status: Status): Status => (status === 'ok' ? 'fail' : status === 'fail' ? 'ok' : 'unsure')

function pipeline(shell: Shell, node: Pipeline): Status {
  let status: Status = 'ok'
  const [only, second] = node.commands
  if (only && !second) status = evaluate(shell, only)
  else {
    let { input } = shell
    for (const command of node.commands) {
      const stage = Object.assign(shell.subshell(), { input })
      status = evaluate(stage, command)
      input = { text: stage.output }
    }
    shell.printed.push(input.text)
  }
  return node.prefixes.filter(({ type }) => type === 'Negation').reduce(negated, status)
}

/** Follows the chain while each link is decided. From the first real fork on, the rest may or may not run. */
function andOr(shell: Shell, { commands, operators }: AndOr): Status {
  let status: Status = 'ok'
  for (const [index, command] of commands.entries()) {
    const wantsSuccess: boolean = operators[index - 1] !== '||'
    if (shell.jump || status === (wantsSuccess ? 'fail' : 'ok')) continue
    if (status === 'ok' || status === 'fail' || (status === 'likely' && wantsSuccess)) {
      const next = evaluate(shell, command)
      status = status === 'likely' && next !== 'unsure' ? (next === 'ok' ? 'likely' : 'unsure') : next
    } else {
      const fallsBack: boolean = !wantsSuccess && operators[index] === undefined
      const rest = commands.slice(index)
      // Each "||" starts from the state before the fork, since what came before it may not have run.
      const starts = rest.flatMap((_, offset) => (offset === 0 || operators[index + offset - 1] === '||' ? offset : []))
      const run = (start: number, position: number) => (): void => {
        for (const link of rest.slice(start, starts[position + 1])) {
          evaluate(shell, link)
          shell.jump = undefined
        }
      }
      shell.maybe(...starts.map(run))
      return fallsBack ? 'likely' : 'unsure'
    }
  }
  return status
}

function choose(shell: Shell, clauses: readonly (If | Elif)[], otherwise: SyntaxNode | undefined): Status {
  const possible: SyntaxNode[] = []
  let certain = otherwise
  for (const clause of clauses) {
    const status = evaluate(shell, clause.clause)
    if (status === 'ok') {
      certain = clause.then
      break
    }
    if (status !== 'fail') possible.push(clause.then)
  }
  return takeOne(shell, possible, certain)
}

function selectCase(shell: Shell, node: Case): Status {
  const subject = textOf(shell, node.word)
  const possible: SyntaxNode[] = []
  let fallsThrough = false
  for (const { pattern, body, terminator = ';;' } of node.items) {
    const answers = pattern.map((word) => matchesPattern(shell, subject, patternOf(shell, word)))
    if (answers.includes(true) && terminator === ';;') return takeOne(shell, possible, body)
    const taken: boolean = fallsThrough || answers.some((answer) => answer !== false)
    if (taken) possible.push(body)
    fallsThrough = taken && terminator === ';&'
  }
  return takeOne(shell, possible, undefined)
}

/** `last` runs if none of the `possible` ones does. */
function takeOne(shell: Shell, possible: SyntaxNode[], last: SyntaxNode | undefined): Status {
  if (possible.length === 0) return last ? evaluate(shell, last) : 'ok'
  shell.maybe(...[...possible, ...(last ? [last] : [])].map((body) => () => void evaluate(shell, body)))
  return 'likely'
}

function loop(shell: Shell, test: () => Status, body: SyntaxNode, maxPasses: number, update?: () => void): Status {
  const pass = (): void => {
    evaluate(shell, body)
    if (shell.jump === 'continue') shell.jump = undefined
    update?.()
  }
  let status = test()
  for (let passes = 0; status === 'ok' && !shell.jump && passes < maxPasses; passes++) {
    pass()
    if (!shell.jump) status = test()
  }
  if (status !== 'fail' && !shell.jump) {
    shell.analysis.repeat(shell.variables, () => {
      pass()
      shell.jump = undefined
      test()
    })
    shell.printed.push(unknownOutput)
  }
  if (shell.jump === 'break') shell.jump = undefined
  return 'likely'
}
