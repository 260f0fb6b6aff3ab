// PowerShell's control flow. A condition that can be decided is followed; otherwise every branch is.
import type { Outcome } from '../analysis.ts'
import type { ShellMemory } from '../effects.ts'
import type { Site } from '../site.ts'
import { asLines, isKnown, UNKNOWN } from '../text.ts'
import type { Expression, Stage, Statement } from './ast.ts'
import type { Argument } from './binding.ts'
import { runCommand, type CallOptions } from './commands.ts'
import { assign, evaluate } from './evaluate.ts'
import { operate } from './operators.ts'
import { blockOf, Session } from './session.ts'
import {
  is,
  listOf,
  nothing,
  pathOf,
  single,
  textOf,
  truthOf,
  unknownStream,
  type Stream,
  type Value,
} from './values.ts'

const MAX_COUNTED_PASSES = 300

type Of<Type extends Statement['type']> = Extract<Statement, { type: Type }>

export function runPwsh(site: Site, script: string): Outcome & { memory(): ShellMemory } {
  const session = new Session(site, sequence)
  const stream = runCommand(session, blockOf(session, script), [], undefined, optionsFor(session, false))
  return { output: () => asLines(stream().map(textOf)), memory: () => session.memory() }
}

const joined =
  (streams: Stream[]): Stream =>
  () =>
    streams.flatMap((stream) => stream())

function sequence(session: Session, statements: Statement[]): Stream {
  return joined(statements.map((statement) => (session.jump ? nothing : execute(session, statement))))
}

/** A lone expression keeps its shape; anything else is collected from the pipeline. */
function valueOf(session: Session, statement: Statement): Value {
  const [stage, second] = statement.type === 'pipeline' ? statement.stages : []
  if (stage && !second && !stage.call && stage.redirects.length === 0) return evaluate(session, stage.head)
  const values = execute(session, statement)()
  return statement.type === 'assignment' ? UNKNOWN : single(values)
}

function execute(session: Session, node: Statement): Stream {
  session.analysis.spend(1)
  switch (node.type) {
    case 'pipeline':
      return (
        node.stages.reduce<Stream | undefined>((input, stage) => runStage(session, stage, input), undefined) ?? nothing
      )
    case 'chain':
      return chain(session, node)
    case 'assignment': {
      const value = session.analysis.nested(() => valueOf(session, node.value))
      const operator = node.operator.slice(0, -1)
      assign(
        session,
        node.target,
        operator ? operate(session.analysis, operator, evaluate(session, node.target), value) : value,
      )
      return nothing
    }
    case 'if':
      return choose(session, node)
    case 'switch':
      return selectCase(session, node)
    case 'foreach': {
      const rest = listOf(valueOf(session, node.items)).toReversed()
      const take = (): boolean | undefined => {
        const value = rest.at(-1) === UNKNOWN && rest.length === 1 ? UNKNOWN : rest.pop()
        if (value !== undefined) session.set(node.name, value)
        return value === UNKNOWN && rest[0] === UNKNOWN ? undefined : value !== undefined
      }
      return loop(session, take, node.body, Infinity)
    }
    case 'loop': {
      const before = session.run(node.before)
      if (session.jump === 'break' || session.jump === 'continue') session.jump = undefined
      const test = (): boolean | undefined => {
        const holds = node.test && truthOf(valueOf(session, node.test))
        return holds === undefined ? undefined : holds !== node.until
      }
      return joined([before, loop(session, test, node.body, MAX_COUNTED_PASSES)])
    }
    case 'try': {
      const output = session.run(node.body)
      const { jump } = session
      session.jump = undefined
      if (node.handlers.length > 0) session.maybe(...node.handlers.map((handler) => () => session.run(handler)))
      session.run(node.after)
      session.jump ??= jump === 'throw' && node.handlers.length > 0 ? undefined : jump
      return output
    }
    case 'function':
      session.functions.set(node.name, node.block)
      return nothing
    case 'jump': {
      const output = node.value ? execute(session, node.value) : nothing
      session.jump = node.keyword
      return output
    }
  }
}

function argumentsOf(session: Session, args: Stage['args']): Argument[] {
  return args.flatMap((arg): Argument[] => {
    if (arg.type === 'flag') return [{ flag: arg.name, value: arg.value && evaluate(session, arg.value) }]
    const value = evaluate(session, arg)
    if (arg.type !== 'variable' || !arg.splat) return [{ value, literal: isQuoted(arg) }]
    if (is(value, 'table')) return [...value.fields.values()].map(([flag, field]) => ({ flag, value: field }))
    // An unknown splat may hold any parameter.
    return listOf(value).map((each) => (each === UNKNOWN ? { flag: UNKNOWN } : { value: each }))
  })
}

const isQuoted = (node: Expression): boolean => node.type === 'constant' || (node.type === 'text' && !node.bare)

const optionsFor = (session: Session, ownFrame: boolean): CallOptions => ({
  ownFrame,
  evaluate: (node) => evaluate(session, node),
})

function runStage(session: Session, { head, call, args, redirects }: Stage, input: Stream | undefined): Stream {
  const value = evaluate(session, head)
  const output = call
    ? runCommand(session, value, argumentsOf(session, args), input, optionsFor(session, call === '&'))
    : () => listOf(value)
  for (const { target, takesOutput, appends } of redirects) {
    const fill = session.site.open(pathOf(evaluate(session, target)) ?? '', appends)
    if (takesOutput) fill(() => asLines(output().map(textOf)))
  }
  return redirects.some(({ takesOutput }) => takesOutput) ? nothing : output
}

function chain(session: Session, { links, operators }: Of<'chain'>): Stream {
  for (const [index, link] of links.entries()) {
    const wantsSuccess = operators[index - 1] !== '||'
    if (index > 0 && session.succeeded === !wantsSuccess) continue
    if (wantsSuccess || session.succeeded === false) execute(session, link)
    else session.maybe(() => execute(session, link))
  }
  return unknownStream
}

/** `last` runs if none of the `possible` ones does. */
function takeOne(session: Session, possible: Statement[][], last: Statement[] | undefined): Stream {
  if (possible.length === 0) return session.run(last ?? [])
  return session.maybe(...[...possible, last ?? []].map((body) => () => session.run(body)))
}

function choose(session: Session, { clauses, otherwise }: Of<'if'>): Stream {
  const possible: Statement[][] = []
  for (const [test, body] of clauses) {
    const holds = truthOf(valueOf(session, test))
    if (holds) return takeOne(session, possible, body)
    if (holds === undefined) possible.push(body)
  }
  return takeOne(session, possible, otherwise)
}

function selectCase(session: Session, { subject, mode, clauses }: Of<'switch'>): Stream {
  const outputs = listOf(valueOf(session, subject)).flatMap((value) => {
    session.set('_', value)
    let matched: boolean | undefined = false
    const streams = clauses.map(([label, body]) => {
      const pattern = evaluate(session, label)
      const isDefault = textOf(pattern).toLowerCase() === 'default'
      const test = is(pattern, 'block')
        ? single(session.withItem(pattern, value))
        : operate(session.analysis, mode, value, pattern)
      const holds = isDefault
        ? matched === undefined
          ? undefined
          : !matched
        : isKnown(textOf(value))
          ? truthOf(test)
          : undefined
      if (holds === false || session.jump) return nothing
      matched ||= holds
      return takeOne(session, holds ? [] : [body], holds ? body : undefined)
    })
    if (session.jump === 'break' || session.jump === 'continue') session.jump = undefined
    return streams
  })
  return joined(outputs)
}

function loop(session: Session, test: () => boolean | undefined, body: Statement[], maxPasses: number): Stream {
  const pass = (): Stream => {
    const output = session.run(body)
    if (session.jump === 'continue') session.jump = undefined
    return output
  }
  const outputs: Stream[] = []
  let holds = test()
  for (let passes = 0; holds && !session.jump && passes < maxPasses; passes++) {
    outputs.push(pass())
    if (!session.jump) holds = test()
  }
  if (holds !== false && !session.jump) {
    session.analysis.repeat(session.variables, () => {
      pass()
      session.jump = undefined
      test()
    })
    outputs.push(unknownStream)
  }
  if (session.jump === 'break') session.jump = undefined
  return joined(outputs)
}
