import { isKnown, UNKNOWN } from '../text.ts'
import type { Expression } from './ast.ts'
import { callMethod, callStatic, propertyOf, setProperty } from './members.ts'
import { operate } from './operators.ts'
import type { Session } from './session.ts'
import { is, listOf, single, table, textOf, truthOf, type Value } from './values.ts'

export function evaluate(session: Session, node: Expression): Value {
  const { analysis } = session
  const valueOf = (inner: Expression): Value => evaluate(session, inner)
  analysis.spend(1)
  switch (node.type) {
    case 'constant':
      return node.value
    case 'block':
    case 'type':
      return node
    case 'text':
      return analysis.made(node.parts.map((part) => textOf(valueOf(part))).join(''))
    case 'variable':
      return session.get(node.name)
    case 'list':
      return node.items.map(valueOf)
    case 'group': {
      const values = groupValues(session, node)
      return node.asList ? values : single(values)
    }
    case 'table':
      return table(node.entries.map(([key, value]) => [textOf(valueOf(key)), single(session.run([value])())]))
    case 'cast':
      return cast(session, node.name, valueOf(node.operand))
    case 'unary':
      return unary(session, node.operator, node.operand)
    case 'binary': {
      const [first = null, ...rest] = node.operands.map(valueOf)
      if (node.operators.some((operator) => operator.endsWith('match'))) session.variables.set('matches', UNKNOWN)
      for (const operand of rest.flatMap(listOf)) if (is(operand, 'block')) session.withItem(operand, UNKNOWN)
      return rest.reduce<Value>(
        (left, right, index) => operate(analysis, node.operators[index] ?? '', left, right),
        first,
      )
    }
    case 'choice': {
      const holds = truthOf(valueOf(node.test))
      if (holds !== undefined) return valueOf(holds ? node.yes : node.no)
      session.maybe(
        () => void valueOf(node.yes),
        () => void valueOf(node.no),
      )
      return UNKNOWN
    }
    case 'member': {
      const [target, name] = [valueOf(node.target), textOf(valueOf(node.name)).toLowerCase()]
      return node.args ? callMethod(session, target, name, node.args.map(valueOf)) : propertyOf(session, target, name)
    }
    case 'index': {
      const [target, index] = [valueOf(node.target), valueOf(node.index)]
      if (is(target, 'table')) return propertyOf(session, target, textOf(index).toLowerCase())
      const items = typeof target === 'string' ? [UNKNOWN] : listOf(target)
      return typeof index === 'number' && !items.includes(UNKNOWN) ? (items.at(index) ?? null) : UNKNOWN
    }
  }
}

/** `($x = …)` passes the value on, unlike a bare assignment. */
function groupValues(session: Session, { body }: Extract<Expression, { type: 'group' }>): Value[] {
  const values = session.run(body)()
  return body.length === 1 && body[0]?.type === 'assignment' ? [UNKNOWN] : values
}

function cast(session: Session, type: string, value: Value): Value {
  if (type === 'void') return null
  if (type === 'string') return textOf(value)
  if (/^(int|long|double)/.test(type))
    return isKnown(textOf(value)) && !Number.isNaN(Number(textOf(value))) ? Number(textOf(value)) : UNKNOWN
  // A cast to one of these types calls its constructor.
  if (/^io\.(fileinfo|directoryinfo|streamwriter)$/.test(type)) return callStatic(session, type, 'new', [value])
  return /^(ordered|hashtable|pscustomobject|array|(string|object)\[\])$/.test(type) ? value : UNKNOWN
}

function unary(session: Session, operator: string, operand: Expression): Value {
  const value = evaluate(session, operand)
  if (operator === ',') return [value]
  if (operator === '-not' || operator === '!') return truthOf(value) === undefined ? UNKNOWN : !truthOf(value)
  if (operator === '-join') return listOf(value).map(textOf).join('')
  if (operator === '-' && typeof value === 'number') return -value
  if (operator === '++' || operator === '--')
    assign(session, operand, operate(session.analysis, operator.charAt(0), value, 1))
  return UNKNOWN
}

export function assign(session: Session, target: Expression, value: Value): void {
  if (target.type === 'variable') session.set(target.name, value)
  else if (target.type === 'cast') assign(session, target.operand, cast(session, target.name, value))
  else if (target.type === 'list') {
    const items = listOf(value)
    const share = (index: number): Value =>
      index === target.items.length - 1 ? single(items.slice(index)) : (items[index] ?? null)
    target.items.forEach((part, index) => assign(session, part, items.includes(UNKNOWN) ? UNKNOWN : share(index)))
  } else if (target.type === 'member' || target.type === 'index') {
    const holder = evaluate(session, target.target)
    if (Array.isArray(holder)) holder.splice(0, holder.length, UNKNOWN)
    setProperty(
      session,
      holder,
      textOf(evaluate(session, target.type === 'member' ? target.name : target.index)),
      value,
    )
  } else session.analysis.opaque()
}
