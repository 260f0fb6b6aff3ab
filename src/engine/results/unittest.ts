// Python's unittest: failures from their headings, and with -v every test.
import { explain, figureOf, MAX_TESTS, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^\s()]+)\)/
const VERBOSE = /^(\w+) \(([^\s()]+)\) \.\.\. (ok$|skipped |expected failure$)/
const NO_TEST = /^(setUp|tearDown)(Class|Module)$/
const UNLOADED = 'unittest.loader._FailedTest'

export function readUnittest({ tallyOf }: Reading): Reader {
  const tally = tallyOf('unittest')
  const tests = new Map<string, Finding>()
  let [ran, headings, isBroken, previous] = [-1, 0, false, '']
  let explained: Finding | undefined

  function take(name: string, place: string, outcome: Outcome): Finding {
    // Before Python 3.11, the brackets hold only the class.
    const id = place.endsWith(`.${name}`) ? place : `${place}.${name}`
    const finding = { titles: [place.startsWith(UNLOADED) ? name : id], outcome }
    isBroken ||= place.startsWith(UNLOADED) || NO_TEST.test(name)
    if (tests.size < MAX_TESTS) tests.set(id, finding)
    return finding
  }

  function endRun(verdict: string): void {
    const reported = ['failures', 'errors', 'unexpected successes'].reduce(
      (sum, word) => sum + figureOf(verdict, word),
      0,
    )
    const named = [...tests.values()].filter((test) => reported > 0 || test.outcome !== 'failed')
    // Each subtest that fails has a heading of its own.
    const failed = named.filter((test) => test.outcome === 'failed').length + Math.max(0, reported - headings)
    const skipped = figureOf(verdict, 'skipped') + figureOf(verdict, 'expected failures')
    tally.sum({ passed: ran - failed - skipped, failed, skipped })
    for (const test of named) tally.add(test)
    if (isBroken && reported > 0) tally.cutShort()
    tests.clear()
    ;[ran, headings, isBroken, explained] = [-1, 0, false, undefined]
  }

  return {
    line(text) {
      const failure = previous.startsWith('======') ? FAILURE.exec(text) : null
      const verbose = VERBOSE.exec(text)
      previous = text
      if (failure) {
        headings++
        explained = take(failure[1] ?? '', failure[2] ?? '', 'failed')
      } else if (verbose) take(verbose[1] ?? '', verbose[2] ?? '', verbose[3] === 'ok' ? 'passed' : 'skipped')
      else if (/^Ran \d+ tests? in [\d.]+s$/.test(text)) ran = parseInt(text.slice(4))
      else if (ran >= 0 && /^(OK|FAILED|NO TESTS RAN)( \(|$)/.test(text)) endRun(text)
      else if (!/^( |Traceback |------|======)/.test(text)) explain(explained, text)
    },
  }
}
