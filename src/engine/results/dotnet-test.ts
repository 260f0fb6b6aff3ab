// dotnet test: failures always, and at normal verbosity every test.
import { explain, figureOf, keep, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const RESULT = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[[<\d][\d mhs]*\])?$/
const TOTALS = /^(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: /
const FIGURE = /^ +(Passed|Failed|Skipped): (\d+)$/
const TROUBLE =
  /^(The active test run was aborted|Test Run Aborted)|: error [A-Z]+\d+:|: error : The \w+ \w+ coverage is below/
const NO_TESTS = /^No test (is available in|matches the given testcase filter)/

export function readDotnetTest({ tallyOf }: Reading): Reader {
  const tally = tallyOf('dotnet test')
  let tests: Finding[] = []
  let explained: Finding | undefined
  let isInTotals = false

  function endRun(totals: string): void {
    const [passed, failed, skipped] = ['Passed', 'Failed', 'Skipped'].map((word) => figureOf(totals, word))
    tally.sum({ passed: passed ?? 0, failed: failed ?? 0, skipped: skipped ?? 0 })
    for (const test of tests) tally.add(test)
    tests = []
  }

  return {
    line(text) {
      const [, word = '', name] = RESULT.exec(text) ?? []
      const [, counted = '', count] = (isInTotals && FIGURE.exec(text)) || []
      isInTotals = count !== undefined || /^Total tests: \d+$/.test(text)
      if (count !== undefined) tally.sum({ [counted.toLowerCase()]: Number(count) })
      else if (isInTotals || TOTALS.test(text) || NO_TESTS.test(text)) endRun(text)
      else if (TROUBLE.test(text)) tally.isIncomplete = true
      else if (name !== undefined && (text.endsWith(']') || word === 'Skipped')) {
        explained = { titles: [name], outcome: word.toLowerCase() as Outcome }
        keep(tests, explained)
      } else if (text === '  Stack Trace:') explained = undefined
      else if (text.startsWith('   ')) explain(explained, text)
    },
  }
}
