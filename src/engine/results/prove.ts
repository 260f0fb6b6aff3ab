// Perl's prove, which names files and gives their failing tests by number.
import { keep, type Finding, type Reader, type Reading } from './tally.ts'

const FILE = /^(?:\[[\d:]+\] )?(\S+\.\w+) \.{2,} ?(ok\b|skipped|$)/
const PROBLEM = /^(\S+) +\(Wstat: (\d+)\b.* Tests: \d+ Failed: (\d+)\)$/
const TOTALS = /^Files=\d+, Tests=(\d+),/

export function readProve({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('prove')
  let files: Finding[] = []
  let [total, isMidRun, isBroken] = [-1, false, false]

  function readProblem(path: string, status: number, failed: number): void {
    const file = locate(path)
    if (failed === 0 && status === 0) return
    // Test::More exits with the number of its failures.
    isBroken ||= failed === 0 || (status !== 0 && status !== failed * 256 && status !== 256)
    keep(files, { titles: [file ?? path], outcome: 'failed', file, message: `${failed} of its tests failed` })
  }

  function endRun(verdict: string): void {
    tally.sum({ passed: total - files.filter(({ outcome }) => outcome === 'failed').length })
    for (const file of files) tally.add(file)
    if (isBroken || (verdict === 'FAIL' && !tally.hasFailures)) tally.cutShort()
    ;[files, total, isMidRun, isBroken] = [[], -1, false, false]
  }

  return {
    line(text) {
      const [, started, word] = FILE.exec(text) ?? []
      const [, path, status, failed] = PROBLEM.exec(text) ?? []
      total = Number(TOTALS.exec(text)?.[1] ?? total)
      if (started !== undefined) isMidRun ||= word === '' && locate(started) !== undefined
      else if (path !== undefined) readProblem(path, Number(status), Number(failed))
      else if (/^( {2}Parse errors: |Bailout called)/.test(text)) isBroken = true
      else if (total >= 0 && text.startsWith('Result: ')) endRun(text.slice(8))
    },
    isMidRun: () => isMidRun,
  }
}
