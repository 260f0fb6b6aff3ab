// Rewrites a check that throws a failure away, so that it keeps it.
import type { Dialect } from '../analyze.ts'
import { judges, roleOf } from './roles.ts'
import { edited, runsIn, type Chain, type Run, type Span, type Step } from './steps.ts'

const SEPARATORS_ONLY = /^[\s;&]*$/

export function unmasked(dialect: Dialect, source: string, outline: Step, subjects: ReadonlySet<Run>): string {
  const textOf = ({ start, end }: Span): string => source.slice(start, end)
  const holdsSubject = (step: Step): boolean => runsIn(step).some((run) => subjects.has(run))

  function strict(step: Step): string {
    if (step.kind === 'run' || !holdsSubject(step)) return textOf(step)
    const [first] = step.steps
    const isDropped = step.kind === 'background' || (step.kind === 'if' && first && holdsSubject(first))
    if (first && isDropped) return strict(first)
    if (step.kind === 'chain') return strictChain(step)
    if (step.kind === 'list' && step.steps.length > 1) return strictList(step, step.steps)
    // Only a loop's last round would count.
    const ending = step.kind === 'loop' && dialect === 'bash' ? ' || exit 1' : ''
    const edits = step.steps.filter(holdsSubject).map((inner) => ({ ...inner, text: strict(inner) + ending }))
    return edited(source, edits, step)
  }

  function strictChain({ steps, operators }: Chain): string {
    const first = steps.findIndex(holdsSubject)
    const links = steps.flatMap((link, at) => {
      const isExcuse = at > first && operators[at - 1] === '||' && !holdsSubject(link)
      return isExcuse ? [] : (at > 0 ? `${operators[at - 1]} ` : '') + strict(link)
    })
    return links.join(' ')
  }

  function strictList(list: Span, steps: Step[]): string {
    const [first, last] = [steps.findIndex(holdsSubject), steps.findLastIndex(holdsSubject)]
    const gapAfter = (at: number): string => source.slice(steps[at]?.end, steps[at + 1]?.start ?? list.end)
    // A gap that is more than a separator holds a here-document or a comment, and so must stay.
    const joined = steps.slice(0, last + 1).map((step, at) => {
      if (at === last) return strict(step)
      const canJoin = at >= first && dialect === 'bash' && SEPARATORS_ONLY.test(gapAfter(at))
      if (canJoin && holdsSubject(step)) return `${strict(step)} || exit 1; `
      return strict(step) + gapAfter(at)
    })
    const document = SEPARATORS_ONLY.test(gapAfter(last)) ? '' : gapAfter(last)
    const tidying = steps
      .slice(last + 1)
      .filter((step) => runsIn(step).some((run) => roleOf(run) === 'chore' || judges(run)))
      .map(textOf)
    if (tidying.length === 0) return (joined.join('') + document).trimEnd()
    const rest = dialect === 'bash' ? ['code=$?', ...tidying, 'exit $code'] : tidying
    return joined.join('') + (document || '; ') + rest.join('; ')
  }

  return edited(source, [{ ...outline, text: strict(outline) }])
    .replace(/(?<![\\;]);\s*$/, '')
    .trim()
}
