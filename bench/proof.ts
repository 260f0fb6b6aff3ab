// What proof costs in a large workspace, from the journal's own clock in one run of the real host.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { commitAll } from '../harness/corpus.ts'
import { boot, newPlace, scratchFolder } from '../harness/dsh.ts'
import { timedEventsIn } from '../harness/events.ts'
import { startModel, teamwork, write, type Script } from '../harness/model.ts'
import type { Event } from '../src/engine/events.ts'
import { BUILT_PLUGIN } from './campaigns.ts'
import { median, type Figure } from './figures.ts'

const FILES = 20_000
const IDS = ['m0', 'm1', 'm2', 'm3', 'm4']

/** When the model sent each kind of closing call. */
type Sent = Record<'approve' | 'submit' | 'verify', number[]>

function scriptOf(sent: Sent): Script {
  const milestones = IDS.map((id, index) => ({
    id,
    deliverable: 'Write a file',
    files: [`src/${id}/**`],
    check: `test -f src/${id}/out.ts`,
    blocked_by: IDS.slice(0, index),
  }))
  return async function* ({ role, milestone }) {
    if (role === 'chat') {
      yield teamwork('init', { objective: 'Write files' })
      yield teamwork('plan', { milestones })
      sent.approve.push(Date.now())
      yield teamwork('approve')
    } else if (role === 'worker') {
      yield write(`src/${milestone}/out.ts`, 'export const done = true\n')
      sent.submit.push(Date.now())
      yield teamwork('submit')
    } else if (role === 'critic') {
      sent.verify.push(Date.now())
      yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })
    } else yield teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] })
  }
}

export async function proofFigures(): Promise<Figure[]> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  writeFileSync(join(place.workspace, '.gitignore'), 'node_modules/\n*.log\ndist/\n')
  for (let index = 0; index < FILES; index++) {
    const parent = join(place.workspace, `lib/d${index % 400}`)
    mkdirSync(parent, { recursive: true })
    writeFileSync(join(parent, `${index}.ts`), `export const n${index} = ${index}\n`.repeat(1 + (index % 150)))
  }
  commitAll(place.workspace)
  const sent: Sent = { approve: [], submit: [], verify: [] }
  const model = await startModel(scriptOf(sent))
  const output = join(folder, 'stall.json')
  const name = pathToFileURL(join(import.meta.dirname, 'watched-plugin.ts')).href
  const patch = [{ insert: [{ id: 'watched-teamwork', name, config: { output, plugin: BUILT_PLUGIN } }] }]
  try {
    const { code, stderr } = await boot(place, 'headless', ['Write files'], { modelUrl: model.url, patch }).exited
    if (code !== 0) throw new Error(`The run failed: ${model.errors} ${stderr}`)
    const events = timedEventsIn(place.workspace)
    const until = (type: Event['type'], starts: number[]): number[] => {
      const ends = events.filter((event) => event.type === type)
      return starts.map((start, index) => (ends[index]?.at ?? NaN) - start)
    }
    const checks = events.flatMap((event) => (event.type === 'checks-ran' ? (event.runs[0]?.durationMs ?? 0) : []))
    const submits = until('review-opened', sent.submit).map((ms, index) => ms - (checks[index] ?? 0))
    return [
      {
        name: 'First snapshot of 20,000 files',
        value: median(until('decision-answered', sent.approve)),
        unit: 'ms',
        target: 3_000,
      },
      { name: 'From submit to review, less the check, median', value: median(submits), unit: 'ms', target: 300 },
      {
        name: 'From verdict to checkpoint, median',
        value: median(until('milestone-accepted', sent.verify)),
        unit: 'ms',
        target: 300,
      },
      {
        name: "Longest block of the host's event loop",
        value: Number(readFileSync(output, 'utf8')),
        unit: 'ms',
        target: 50,
      },
    ]
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
