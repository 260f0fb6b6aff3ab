// Word expansion: from a word as written to the arguments that a program gets.
import { homedir } from 'node:os'
import type { ArithmeticExpression, ParsedScript, Word, WordPart } from 'unbash'
import { escapeGlob, expandGlob, hasWildcard, unescapeGlob } from '../glob.ts'
import { isKnown, UNKNOWN } from '../text.ts'
import { calculate, calculateText, numberText, type Expand } from './arithmetic.ts'
import { expandBraces } from './braces.ts'
import { expandParameter, type Operands } from './parameters.ts'
import type { Shell } from './shell.ts'

/** `quoted` text is final, `glob` is pattern syntax, `open` is yet to be split, and `next` begins a new argument. */
interface Piece {
  kind: 'quoted' | 'glob' | 'open' | 'next'
  text: string
}

const quoted = (text: string): Piece => ({ kind: 'quoted', text })

function substitute(shell: Shell, script: ParsedScript | undefined): string {
  const child = shell.subshell()
  if (script) child.evaluate(child, script)
  else shell.analysis.opaque()
  const text = child.output()
  let end = text.length
  while (text[end - 1] === '\n') end--
  return text.slice(0, end)
}

const expanderOf =
  (shell: Shell): Expand =>
  (node) =>
    node.type === 'ArithmeticWord' ? textOfParts(shell, node.parts ?? []) : substitute(shell, node.script)

export const numberOf = (shell: Shell, expression: ArithmeticExpression | undefined): number =>
  calculate(shell, expression, expanderOf(shell))
export const numberIn = (shell: Shell, text: string): number => calculateText(shell, text, expanderOf(shell))

export const operandsOf = (shell: Shell): Operands => ({
  text: (word) => textOf(shell, word),
  pattern: (word) => patternOf(shell, word),
  number: (word) => numberIn(shell, textOf(shell, word)),
})

function piecesOfPart(shell: Shell, part: WordPart, inQuotes: boolean): Piece[] {
  const kind = inQuotes ? 'quoted' : 'open'
  const values = (all: string[], joined: boolean): Piece[] =>
    (joined && inQuotes ? [all.join(shell.get('IFS').charAt(0))] : all).flatMap((text, index): Piece[] => [
      ...(index > 0 ? [{ kind: 'next', text: ' ' } as const] : []),
      { kind, text: shell.analysis.made(text) },
    ])
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [quoted(part.value)]
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0 ? [quoted('')] : part.parts.flatMap((child) => piecesOfPart(shell, child, true))
    case 'SimpleExpansion': {
      const name = part.text.slice(1)
      return values('@*'.includes(name) ? shell.items(name) : [shell.get(name)], name === '*')
    }
    case 'ParameterExpansion': {
      const expanded = shell.analysis.nested(() => expandParameter(shell, part, operandsOf(shell)))
      return values(expanded, (part.index?.value ?? part.parameter) === '*')
    }
    case 'CommandExpansion':
      return values([substitute(shell, part.script)], false)
    case 'ArithmeticExpansion':
      return [quoted(numberText(shell.analysis.nested(() => numberOf(shell, part.expression))))]
    case 'ProcessSubstitution':
      return [quoted(processSubstitution(shell, part.script, part.operator === '>').path)]
    default:
      // Expansions inside a pattern are still run, but the pattern is then unknown.
      if (!part.parts?.some((child) => child.type.endsWith('Expansion'))) return [{ kind: 'glob', text: part.text }]
      textOfParts(shell, part.parts)
      return [quoted(UNKNOWN)]
  }
}

export function processSubstitution(
  shell: Shell,
  script: ParsedScript | undefined,
  receives: boolean,
): { path: string; child: Shell } {
  const child = shell.subshell()
  if (receives) child.input = { text: () => UNKNOWN }
  if (script) child.evaluate(child, script)
  else shell.analysis.opaque()
  return { path: '/dev/fd/63', child }
}

function piecesOf(shell: Shell, word: Word): Piece[] {
  const pieces = word.parts?.flatMap((part) => piecesOfPart(shell, part, false)) ?? [quoted(word.value)]
  const [first] = pieces
  if (!first || !word.text.startsWith('~')) return pieces
  const [user = ''] = first.text.split('/', 1)
  const home =
    user === '~' ? homedir() : user === '~+' ? shell.get('PWD') : user === '~-' ? shell.get('OLDPWD') : UNKNOWN
  return [quoted(home + first.text.slice(user.length)), ...pieces.slice(1)]
}

export function textOfParts(shell: Shell, parts: readonly WordPart[]): string {
  return parts.flatMap((part) => piecesOfPart(shell, part, true).map(({ text }) => text)).join('')
}

/** A word's value where it is neither split nor matched against files, as in an assignment. */
export function textOf(shell: Shell, word: Word): string {
  return piecesOf(shell, word)
    .map(({ text }) => text)
    .join('')
}

export function patternOf(shell: Shell, word: Word): string {
  return piecesOf(shell, word)
    .map(({ kind, text }) => (kind === 'quoted' ? escapeGlob(text) : text))
    .join('')
}

export function fieldsOf(shell: Shell, word: Word): string[] {
  if (!word.parts && !word.text.startsWith('~')) return [word.value]
  return expandBraces(shell.analysis, word).flatMap((each) =>
    split(shell, piecesOf(shell, each)).flatMap((field) => matchFiles(shell, field)),
  )
}

/** The arguments as patterns, with quoted text escaped. */
function split(shell: Shell, pieces: Piece[]): string[] {
  const fields: (string | undefined)[] = [undefined]
  const extend = (text: string): void => void fields.push((fields.pop() ?? '') + text)
  for (const { kind, text } of pieces) {
    if (kind === 'next') fields.push(undefined)
    else if (kind !== 'open') extend(kind === 'quoted' ? escapeGlob(text) : text)
    else {
      const separators = shell.get('IFS')
      const parts = isKnown(separators)
        ? text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`))
        : [UNKNOWN]
      shell.analysis.spend(parts.length)
      for (const [index, part] of parts.entries()) {
        if (index > 0) fields.push(undefined)
        if (part !== '') extend(part.replace(/[\\()]/g, '\\$&'))
      }
    }
  }
  return fields.filter((field) => field !== undefined)
}

function matchFiles(shell: Shell, pattern: string): string[] {
  const isOn = (option: string): boolean => shell.variables.get(`.option ${option}`) === 'on'
  if (!hasWildcard(pattern) || !isKnown(pattern) || isOn('noglob')) return [unescapeGlob(pattern)]
  const options = { hidden: isOn('dotglob'), globstar: isOn('globstar'), ignoreCase: isOn('nocaseglob') }
  const paths = expandGlob(shell.site, pattern, options)
  return paths.length > 0 || isOn('nullglob') ? paths : [unescapeGlob(pattern)]
}
