import { parse, type Word } from 'unbash'
import type { Analysis } from '../analysis.ts'

const RANGE = /^(-?\d{1,9}|[a-zA-Z])\.\.(-?\d{1,9}|[a-zA-Z])(?:\.\.-?(\d{1,9}))?$/

function choicesOf(analysis: Analysis, inner: string): string[] {
  const [, from, to = '', stride] = RANGE.exec(inner) ?? []
  if (from === undefined) {
    const choices = ['']
    let depth = 0
    for (const [piece] of inner.matchAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|./gs)) {
      depth += Number('{('.includes(piece)) - Number('})'.includes(piece))
      if (piece === ',' && depth === 0) choices.push('')
      else choices[choices.length - 1] += piece
    }
    return choices
  }
  const letters = /[a-z]/i.test(from)
  const [first = 0, last = 0] = [from, to].map((end) => (letters ? end.charCodeAt(0) : Number(end)))
  const step = (Number(stride) || 1) * (last < first ? -1 : 1)
  const count = Math.floor((last - first) / step) + 1 || 0
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0
  analysis.spend(count)
  const spell = (value: number): string => (letters ? String.fromCharCode(value) : String(value).padStart(width, '0'))
  return Array.from({ length: count }, (_, index) => spell(first + index * step))
}

/** Braces expand as text, before anything else, so each result is read again as a word. */
export function expandBraces(analysis: Analysis, word: Word): Word[] {
  const braces = word.parts?.findIndex((part) => part.type === 'BraceExpansion') ?? -1
  if (!word.parts || braces === -1) return [word]
  const texts = word.parts.map((part) => part.text)
  const choices = choicesOf(analysis, texts[braces]?.slice(1, -1) ?? '')
  if (choices.length === 1 && !RANGE.test(texts[braces]?.slice(1, -1) ?? '')) return [word]
  const [head, tail] = [texts.slice(0, braces).join(''), texts.slice(braces + 1).join('')]
  analysis.spend((choices.length * (head.length + tail.length + 4)) / 4)
  const command = parse(`: ${choices.map((choice) => head + choice + tail).join(' ')}`).commands[0]?.command
  const words = command?.type === 'Command' ? command.args.filter((arg) => arg.type === 'Word') : []
  return words.flatMap((each) => analysis.nested(() => expandBraces(analysis, each)))
}
