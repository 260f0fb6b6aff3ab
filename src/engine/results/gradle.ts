// Gradle. Its report files name every test; the output says whether the build got through.
import { countOf, explain, keep, type Finding, type Reader, type Reading } from './tally.ts'

const FAILURE = /^([^\s>]+) > (.+) FAILED$/
const TOTALS = /^(\d+) tests? completed, \d+ failed/
const FAILED_TASK = /^Execution failed for task '/

export function readGradle({ tallyOf }: Reading): Reader {
  const tally = tallyOf('Gradle')
  let failures: Finding[] = []
  let isAfterFailedTask = false

  function endTask(totals: string, total: number): void {
    const [failed, skipped] = [countOf(totals, 'failed'), countOf(totals, 'skipped')]
    tally.sum({ passed: total - failed - skipped, failed, skipped })
    for (const failure of failures) tally.add(failure)
    failures = []
  }

  return {
    line(text) {
      const [, owner, name = ''] = FAILURE.exec(text) ?? []
      const total = TOTALS.exec(text)?.[1]
      if (isAfterFailedTask && !text.startsWith('> There were failing tests')) tally.isIncomplete = true
      isAfterFailedTask = FAILED_TASK.test(text)
      if (owner !== undefined) keep(failures, { titles: [`${owner}.${name.replace(/\(\)$/, '')}`], outcome: 'failed' })
      else if (total !== undefined) endTask(text, Number(total))
      else if (/^> Task \S*:test (NO-SOURCE|SKIPPED)$/.test(text)) tally.isGlimpsed = true
      else if (text.startsWith('    ')) explain(failures.at(-1), text)
    },
  }
}
