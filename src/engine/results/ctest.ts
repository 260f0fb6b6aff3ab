// CMake's ctest.
import { explain, MAX_TESTS, type Finding, type Reader, type Reading } from './tally.ts'

const RESULT = /^(?: *\d+\/\d+)? +Test +#\d+: (.+?) \.+(?: {3}|\*{3})(\w.*)/
const SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/
const LISTED = /^\t *\d+ - (.+) \(([^()]+)\)/
const LEFT_OUT = /^(Skipped|Disabled|Not Run \(Disabled\))/

export function readCtest({ tallyOf }: Reading): Reader {
  const tally = tallyOf('ctest')
  // A test that is repeated keeps its last result.
  let tests = new Map<string, Finding>()
  let [planned, isMidRun, isInList] = [0, false, false]
  let explained: Finding | undefined

  function take(name: string, status: string): void {
    const test = tests.get(name) ?? tally.add({ titles: [name], outcome: 'passed' })
    if (tests.size < MAX_TESTS) tests.set(name, test)
    if (LEFT_OUT.test(status)) test.outcome = 'skipped'
    else test.outcome = status.startsWith('Passed') ? 'passed' : 'failed'
    // Its program was not built, or its fixture failed.
    if (test.outcome === 'failed' && status.startsWith('Not Run')) tally.cutShort()
    test.message ??= status.split(/ {2,}/)[0]
    explained = test
  }

  function endRun(failed: number, total: number): void {
    const skipped = [...tests.values()].filter(({ outcome }) => outcome === 'skipped').length
    tally.sum({ passed: total - failed - skipped, failed })
    if (tests.size < planned && total < planned) tally.cutShort()
    ;[planned, isMidRun, isInList, explained] = [0, false, true, undefined]
  }

  return {
    line(text) {
      const [, name, status = ''] = RESULT.exec(text) ?? (isInList ? LISTED.exec(text) : null) ?? []
      const [, failed = 0, total] = SUMMARY.exec(text) ?? []
      if (name !== undefined) {
        planned = Number(/^ *\d+\/(\d+)/.exec(text)?.[1] ?? planned)
        take(name, status)
      } else if (total !== undefined) endRun(Number(failed), Number(total))
      else if (text.startsWith('Test project ')) [tests, isMidRun, isInList] = [new Map(), true, false]
      else if (/^No (tests were|test configuration file) found!/.test(text)) endRun(0, 0)
      else if (isMidRun && !/^ +Start +\d+: /.test(text)) explain(explained, text)
    },
    isMidRun: () => isMidRun,
    end: () => (isMidRun && tests.size > 0 ? tally.cutShort() : undefined),
  }
}
