// What proof costs in a large workspace and in the largest, from the journal's own clock in the real host.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { git } from '../harness/corpus.ts'
import { boot, newPlace, scratchFolder } from '../harness/dsh.ts'
import { timedEventsIn } from '../harness/events.ts'
import { startModel, teamwork, write, type Script } from '../harness/model.ts'
import type { Event } from '../src/engine/events.ts'
import { BUILT_PLUGIN } from './campaigns.ts'
import { median, type Figure } from './figures.ts'

const FILES = 20_000
/** The limit, less room for the files that the campaign adds. */
const MOST_FILES = 199_990
const FILES_PER_FOLDER = 50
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

/** In milliseconds; medians, but for the longest block. */
type Timings = Record<'snapshot' | 'submit' | 'checkpoint' | 'block', number>

async function timingsAt(files: number): Promise<Timings> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  writeFileSync(join(place.workspace, '.gitignore'), 'node_modules/\n*.log\ndist/\n')
  for (let index = 0; index < files; index++) {
    const parent = join(place.workspace, `lib/d${index % Math.ceil(files / FILES_PER_FOLDER)}`)
    mkdirSync(parent, { recursive: true })
    writeFileSync(join(parent, `${index}.ts`), `export const n${index} = ${index}\n`.repeat(1 + (index % 150)))
  }
  git(place.workspace, 'init', '-q', '-b', 'main')
  // Git would otherwise pack so many objects in the background, while the run is timed.
  git(place.workspace, 'config', 'gc.auto', '0')
  git(place.workspace, 'add', '-A')
  git(place.workspace, 'commit', '-q', '-m', 'Start')
  const sent: Sent = { approve: [], submit: [], verify: [] }
  const model = await startModel(scriptOf(sent))
  const output = join(folder, 'stall.json')
  const name = pathToFileURL(join(import.meta.dirname, 'watched-plugin.ts')).href
  const patch = [{ insert: [{ id: 'watched-teamwork', name, config: { output, plugin: BUILT_PLUGIN } }] }]
  const launch = { modelUrl: model.url, patch, timeoutMs: 600_000 }
  try {
    const { code, stderr } = await boot(place, 'headless', ['Write files'], launch).exited
    if (code !== 0) throw new Error(`The run failed: ${model.errors} ${stderr}`)
    const events = timedEventsIn(place.workspace)
    const until = (type: Event['type'], starts: number[]): number[] => {
      const ends = events.filter((event) => event.type === type)
      return starts.map((start, index) => (ends[index]?.at ?? NaN) - start)
    }
    const checks = events.flatMap((event) => (event.type === 'checks-ran' ? (event.runs[0]?.durationMs ?? 0) : []))
    const submits = until('review-opened', sent.submit).map((ms, index) => ms - (checks[index] ?? 0))
    return {
      snapshot: median(until('decision-answered', sent.approve)),
      submit: median(submits),
      checkpoint: median(until('milestone-accepted', sent.verify)),
      block: Number(readFileSync(output, 'utf8')),
    }
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

export async function proofFigures(): Promise<Figure[]> {
  const { snapshot, submit, checkpoint, block } = await timingsAt(FILES)
  const largest = await timingsAt(MOST_FILES)
  return [
    { name: 'First snapshot of 20,000 files', value: snapshot, unit: 'ms', target: 3_000 },
    { name: 'From submit to review, less the check, median', value: submit, unit: 'ms', target: 300 },
    { name: '  at 200,000 files, against 20,000', value: largest.submit / submit, unit: 'times', target: 10 },
    { name: 'From verdict to checkpoint, median', value: checkpoint, unit: 'ms', target: 300 },
    { name: "Longest block of the host's event loop", value: block, unit: 'ms', target: 50 },
  ]
}
