// Maven's Surefire and Failsafe. Their report files name every test; the output says whether the build got through.
import { figureOf, type Reader, type Reading } from './tally.ts'

const LEVEL = /^\[(?:INFO|WARNING|WARN|ERROR)\] ?/
const TOTALS = /^Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$/
const FAILURE = /^(?:([^\s(]+)\(([\w.$]+)\)|(\S.*?))(?: --)? +Time elapsed: [\d.,]+ s(?:ec)? +<<< (?:FAILURE|ERROR)!$/
const TROUBLE = /^(COMPILATION ERROR|The forked VM terminated|\S.* \.+ SKIPPED$)/

export function readMaven({ tallyOf }: Reading): Reader {
  const tally = tallyOf('Maven')
  let failures = new Set<string>()

  function endModule(totals: string): void {
    const failed = figureOf(totals, 'Failures') + figureOf(totals, 'Errors')
    const skipped = figureOf(totals, 'Skipped')
    tally.sum({ passed: figureOf(totals, 'Tests run') - failed - skipped, failed, skipped })
    if (failed > 0) for (const name of failures) tally.add({ titles: [name], outcome: 'failed' })
    failures = new Set()
  }

  return {
    line(whole) {
      const text = whole.replace(LEVEL, '')
      const isFailure = text.endsWith('!') && !text.startsWith('Tests run:') && text.length < 500
      const [, method, owner, name] = (isFailure && FAILURE.exec(text)) || []
      if (TOTALS.test(text)) endModule(text)
      else if ((name ?? method) !== undefined && failures.size < 10_000) failures.add(name ?? `${owner}.${method}`)
      else if (text === whole) return
      else if (/^(No tests to run|Tests are skipped)\.$/.test(text)) tally.sum({})
      else if (text.startsWith('Failed to execute goal '))
        tally.isIncomplete ||= !/There (are|were) test failures/.test(text)
      else if (TROUBLE.test(text)) tally.isIncomplete = true
    },
  }
}
