// Minitest and RSpec: the failures' names, and the counts.
import { countOf, explain, keep, type Finding, type Reader, type Reading } from './tally.ts'

const MINITEST = {
  heading: /^(?: +\d+\) )?(?:Failure|Error):$/,
  name: /^(\S.*#.+?)(?: \[[^[\]]*\])?:$/,
  totals: /^\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/,
}
const RSPEC = {
  totals: /^\d+ examples?, \d+ failures?(?:, \d+ pending)?(, \d+ errors? occurred outside of examples)?$/,
  failure: /^rspec \S+ # (.+)$/,
}

export function readMinitest({ tallyOf }: Reading): Reader {
  const tally = tallyOf('Minitest')
  const failures: Finding[] = []
  let previous = ''
  return {
    line(text) {
      const name = MINITEST.heading.test(previous) ? MINITEST.name.exec(text)?.[1] : undefined
      previous = text
      if (name !== undefined) return keep(failures, { titles: [name], outcome: 'failed' })
      if (!MINITEST.totals.test(text)) return failures.at(-1)?.message ? undefined : explain(failures.at(-1), text)
      const [failed, skipped] = [countOf(text, 'failures|errors'), countOf(text, 'skips')]
      tally.sum({ passed: countOf(text, 'runs') - failed - skipped, failed, skipped })
      for (const failure of failures.splice(0)) if (failed > 0) tally.add(failure)
    },
  }
}

export function readRspec({ tallyOf }: Reading): Reader {
  const tally = tallyOf('RSpec')
  return {
    line(text) {
      const name = tally.hasFailures ? RSPEC.failure.exec(text)?.[1] : undefined
      if (name !== undefined) tally.add({ titles: [name], outcome: 'failed' })
      const totals = RSPEC.totals.exec(text)
      if (!totals) return
      const [failed, skipped] = [countOf(text, 'failures?'), countOf(text, 'pending')]
      tally.sum({ passed: countOf(text, 'examples?') - failed - skipped, failed, skipped })
      if (totals[1]) tally.cutShort()
    },
  }
}
