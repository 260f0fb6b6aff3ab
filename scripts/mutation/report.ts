// The mutants that no test noticed, and a score for each part of the engine.
import type { MutantResult } from '@stryker-mutator/api/core'

export const PARTS = ['rules', 'views', 'proof'] as const
export type Part = (typeof PARTS)[number]

const MAX_SHOWN = 70

export function partOf(file: string): Part {
  return PARTS.find((part) => file.startsWith(`src/engine/${part}/`) && part !== 'rules') ?? 'rules'
}

export const isDetected = ({ status }: MutantResult): boolean => status === 'Killed' || status === 'Timeout'

/** Stricter than Stryker's own score: a mutant that ended in an error, or was ignored, counts against it. */
export const scoreOf = (mutants: MutantResult[]): number => (100 * mutants.filter(isDetected).length) / mutants.length

export function scoreLine(name: string, mutants: MutantResult[]): string {
  const counts = [...Map.groupBy(mutants, ({ status }) => status)].map(([status, all]) => `${all.length} ${status}`)
  // Rounded down, so that a score which fails never reads as one that passes.
  const score = (Math.floor(scoreOf(mutants) * 10) / 10).toFixed(1)
  return `${score.padStart(5)}%  ${name} (${counts.toSorted((a, b) => parseInt(b) - parseInt(a)).join(', ')})`
}

function brief(code: string): string {
  const flat = code.replace(/\s+/g, ' ')
  return flat.length > MAX_SHOWN ? `${flat.slice(0, MAX_SHOWN - 21)}…${flat.slice(-20)}` : flat
}

/** A long expression is shown from just before the first place where the mutant differs. */
function change(original: string, replacement: string): string {
  const [from = '', to = ''] = [original, replacement].map((code) => code.replace(/\s+/g, ' '))
  let same = 0
  while (same < from.length && from[same] === to[same]) same++
  const start = from.length > MAX_SHOWN ? Math.max(0, same - 20) : 0
  return [from, to].map((code) => (start > 0 ? '…' : '') + brief(code.slice(start))).join(' → ')
}

export function missedLines(file: string, source: string, mutants: MutantResult[]): string[] {
  const rows = source.split('\n')
  return mutants
    .filter((mutant) => !isDetected(mutant))
    .toSorted(({ location: a }, { location: b }) => a.start.line - b.start.line || a.start.column - b.start.column)
    .map(({ location: { start, end }, replacement = '', status }) => {
      const spanned = [...rows.slice(start.line - 1, end.line - 1), rows[end.line - 1]?.slice(0, end.column - 1)]
      return `${file}:${start.line} ${status}  ${change(spanned.join('\n').slice(start.column - 1), replacement)}`
    })
}
