// pytest's terminal report: failures from its short summary, and with -v every test.
import { countOf, MAX_TESTS, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const SUMMARY = /^(?:=+ )?(no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/
const KNOWN_COUNT = /no tests ran|\d (passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)\b/
const VERBOSE = /^([^\s:]+::.+?) (PASSED|SKIPPED|XFAIL|XPASS)\b/
const FAILURE = /^(?:FAILED|ERROR) ([^\s[]+(?:\[.*?\](?= - |$))?)(?: - (.*))?$/
const TROUBLE = /^(!{3,} |INTERNALERROR>|(FAIL|ERROR:) (Required test coverage|Coverage failure))/
const CONFTEST = /^ImportError while loading conftest '(.*)'/

export function readPytest({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('pytest')
  const tests = new Map<string, Finding>()
  let [depth, isInSummary, isBroken] = [0, false, false]

  function take(id: string, outcome: Outcome, message?: string): void {
    const [path = '', ...names] = id.split('::')
    const file = locate(path)
    isBroken ||= names.length === 0
    if (tests.size < MAX_TESTS) tests.set(id, { titles: [[file ?? path, ...names].join('::')], outcome, file, message })
  }

  function endRun(summary: string): void {
    const isNested = depth > 1
    depth = Math.max(0, depth - 1)
    isInSummary = false
    if (isNested) return
    const skipped = countOf(summary, 'skipped|xfailed')
    // A test that fails and then cannot tear down counts as both.
    const failed = Math.max(countOf(summary, 'failed'), countOf(summary, 'errors?'))
    tally.sum({ passed: countOf(summary, 'passed|xpassed'), failed, skipped })
    for (const test of tests.values()) if (failed > 0 || test.outcome !== 'failed') tally.add(test)
    if (isBroken) tally.cutShort()
    tests.clear()
    isBroken = false
  }

  function readResult(text: string): void {
    const [, failedId, message] = (isInSummary && FAILURE.exec(text)) || []
    const [, id, word = ''] = VERBOSE.exec(text) ?? []
    if (failedId !== undefined) take(failedId, 'failed', message)
    else if (id !== undefined) take(id, word.includes('PASS') ? 'passed' : 'skipped')
    isBroken ||= TROUBLE.test(text)
  }

  return {
    line(text) {
      const summary = SUMMARY.exec(text)?.[1]
      const conftest = CONFTEST.exec(text)?.[1]
      if (summary !== undefined && KNOWN_COUNT.test(summary)) endRun(summary)
      else if (/^=+ test session starts =+$/.test(text)) depth++
      else if (/^=+ (no tests|\d+(\/\d+)? tests?) collected/.test(text)) depth = 0
      else if (/^=+ short test summary info =+$/.test(text)) isInSummary = true
      else if (conftest !== undefined) tally.addBroken({ titles: [locate(conftest) ?? 'conftest.py'], message: text })
      else if (depth <= 1) readResult(text)
    },
    isMidRun: () => depth > 0,
    end: () => (depth > 0 ? tally.cutShort() : undefined),
  }
}
