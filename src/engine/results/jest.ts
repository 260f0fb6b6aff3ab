// Jest's default reporter, which names only the failures.
import { countOf, explain, MAX_TESTS, type Finding, type Reader, type Reading } from './tally.ts'

const FILE = /^ ?(?:PASS|FAIL) +(?:\S+ +)??(\S+\.\w+)(?: \(|$)/
const NO_TEST = /^(Console$|Validation |Deprecation |Cannot log after|process\.exit called)/
const LOAD_FAILURE = 'Test suite failed to run'

export function readJest({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('jest')
  const failures = new Map<string, Finding>()
  let [path, isBroken] = ['', false]
  let explained: Finding | undefined

  function readFailure(title: string): void {
    const file = locate(path)
    const key = `${path} ${title}`
    isBroken ||= title === LOAD_FAILURE
    explained = undefined
    // Failures are printed again at the end of a long run.
    if (failures.has(key) || NO_TEST.test(title) || failures.size >= MAX_TESTS) return
    explained = { titles: [file ?? path, title !== LOAD_FAILURE && title], outcome: 'failed', file }
    failures.set(key, explained)
  }

  function endRun(summary: string): void {
    const failed = countOf(summary, 'failed')
    tally.sum({ passed: countOf(summary, 'passed'), failed, skipped: countOf(summary, 'skipped|todo') })
    if (failed > 0 || isBroken) for (const failure of failures.values()) tally.add(failure)
    if (isBroken) tally.cutShort()
    failures.clear()
    isBroken = false
  }

  return {
    line(text) {
      path = FILE.exec(text)?.[1] ?? path
      if (text.startsWith('  ● ')) readFailure(text.slice(4))
      else if (text.startsWith('Test Suites: ')) isBroken ||= / of \d+ total/.test(text) && text.includes('failed')
      else if (/^Tests: +(\d+ \w+, )*\d+ total$/.test(text)) endRun(text)
      else if (text.startsWith('No tests found, exiting with code')) tally.sum({})
      else if (/^Jest: .*threshold/.test(text)) isBroken = true
      else if (/^[ >]*\d+ \|/.test(text) || !/^( |$)/.test(text)) explained = undefined
      else explain(explained, text)
    },
  }
}
