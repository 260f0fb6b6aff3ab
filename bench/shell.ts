import { rmSync } from 'node:fs'
import { checkCommand } from 'cc-safety-net/api'
import { casesIn, layOutFixture, type Case } from '../harness/corpus.ts'
import { scratchFolder } from '../harness/dsh.ts'
import { analyze } from '../src/shell/analyze.ts'
import { median, quantile, type Figure } from './figures.ts'

/** Microseconds per command, on a second pass so that neither side pays for its compilation. */
function timeEach(cases: Case[], work: (each: Case) => unknown): number[] {
  for (const each of cases) work(each)
  return cases.map((each) => {
    const started = performance.now()
    work(each)
    return (performance.now() - started) * 1000
  })
}

export function shellFigures(): Figure[] {
  const cwd = scratchFolder()
  try {
    layOutFixture(cwd)
    const cases = casesIn(cwd)
    const ours = timeEach(cases, ({ shell, command }) => analyze(shell, command, { cwd, variables: new Map() }))
    const theirs = timeEach(cases, ({ command }) => checkCommand({ command, cwd }))
    const [short = 0, long = 0] = [5_000, 50_000].map((lines) => {
      const command = 'echo "line $n" >> notes.txt\n'.repeat(lines).slice(0, 1_000_000)
      const each = { id: '', shell: 'bash', command, static: true, writes: [] } as const satisfies Case
      return (
        median(timeEach([each, each, each], () => analyze('bash', command, { cwd, variables: new Map() }))) /
        command.length
      )
    })
    return [
      { name: `Analysis of a shell command (${cases.length}), median`, value: median(ours), unit: 'µs', target: 100 },
      { name: '  99th percentile', value: quantile(ours, 0.99), unit: 'µs', target: 1_000 },
      { name: '  cc-safety-net on the same commands, median', value: median(theirs), unit: 'µs' },
      { name: '  ours against cc-safety-net', value: median(ours) / median(theirs), unit: 'times', target: 0.2 },
      { name: '  time per character, 1 MB against 140 kB', value: long / short, unit: 'times', target: 2 },
    ]
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
