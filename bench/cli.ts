// Every verb of the built command line, as a whole process.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { queueDecision } from '../src/engine/decisions/queue.ts'
import { StateFolder } from '../src/store/folder.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { timeCli, type Prepared } from './campaigns.ts'
import { bareStart, median, repeated, type Figure } from './figures.ts'

export async function cliFigures({ place, journalPath, size, approvalMs }: Prepared): Promise<Figure[]> {
  const timed = (...args: string[]): number => timeCli(place.workspace, ...args)
  const figure = (name: string, value: number): Figure => ({ name, value, unit: 'ms' })
  const verb = (line: string, times = 3): Figure =>
    figure(line, median(repeated(times, () => timed(...line.split(' ')))))
  const journal = Journal.read(journalPath)
  const answering = (answer: string): number => {
    journal.commit((state) =>
      state.approved
        ? [queueDecision(state, { kind: 'plan', revision: state.revisions + 1, plan: state.approved.plan })]
        : [],
    )
    return timed(answer)
  }
  // In turns, so that a busy moment slows both.
  const against = (prepare: () => unknown): number[][] =>
    repeated(11, () => (prepare(), [timed('status'), bareStart()]))
  const ratioOf = (pairs: number[][]): number => median(pairs.map(([status = NaN, bare = NaN]) => status / bare))
  const atRest = against(() => undefined)
  const busy = against(() => journal.commit(() => [{ type: 'tokens-used', agent: 'lead', fresh: 1, cached: 0 }]))

  // The journal is read and checked whole, so the ten-times campaign is only reported.
  const target = size.events <= 100_000 ? 5 : undefined
  const figures = [
    figure('status', median(atRest.map(([status = NaN]) => status))),
    { name: '  against a bare Node start', value: ratioOf(atRest), unit: 'times', target },
    { name: '  when the journal has just grown', value: ratioOf(busy), unit: 'times', target },
    ...['status --json', 'report', 'dag'].map((line) => verb(line)),
    figure(
      'logs, the last 50',
      median(repeated(3, () => timed('logs', '--since', String((journal.progress?.head.seq ?? 0) - 50)))),
    ),
    ...['logs', 'replay', 'budget spawns=1500', 'pause', 'resume'].map((line) => verb(line, 1)),
    figure('explain', median(repeated(3, () => timed('explain', 'sed -i s/a/b/ src/api/*.ts')))),
    figure('approve, the first plan', approvalMs),
    ...['approve', 'reject'].map((answer) => figure(answer, answering(answer))),
  ]
  journal.close()

  // On a copy, which later sections do not need.
  const copy = new StateFolder(join(dirname(place.workspace), 'copy'))
  mkdirSync(copy.path, { recursive: true })
  cpSync(dirname(journalPath), copy.path, { recursive: true })
  const bytes = readFileSync(journalPath)
  writeFileSync(copy.journalPath, bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 8))
  const repair =
    size.events <= 100_000
      ? [figure('doctor, with a repair and one profile to boot', timeCli(copy.workspace, 'doctor'))]
      : []
  cpSync(journalPath, copy.journalPath)
  timeCli(copy.workspace, 'status')
  return [...figures, ...repair, figure('end', timeCli(copy.workspace, 'end'))]
}
