// `node harness/record-fixture.ts <folder>` records the demo campaign in the real host, for later releases to open.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { OBJECTIVE, script } from '../examples/demo/script.ts'
import type { Event } from '../src/engine/events.ts'
import { summarize } from '../src/engine/summary.ts'
import { JOURNAL } from '../src/store/chain.ts'
import { StateFolder } from '../src/store/folder.ts'
import { countedLines } from '../src/store/history.ts'
import { Journal } from '../src/store/journal.ts'
import { encodeLine, type Head, type Line } from '../src/store/line.ts'
import { boot, newPlace, PROJECT, scratchFolder } from './dsh.ts'
import { startModel } from './model.ts'

/** The same lines, chained anew, without the names of the machine and folder that they were recorded in. */
function anonymous(lines: Iterable<Line>, folder: string): string {
  const scrub = (key: string, value: unknown): unknown =>
    key === 'machine' && value === hostname()
      ? 'demo'
      : typeof value === 'string'
        ? value.replaceAll(folder, '/demo')
        : value
  let head: Head = { seq: 0, id: null }
  const texts = [...lines].map(({ events, at }) => {
    const { line, text } = encodeLine(head, JSON.parse(JSON.stringify(events, scrub)) as Event[], at)
    head = line
    return `${text}\n`
  })
  return texts.join('\n')
}

const [target] = process.argv.slice(2)
if (target === undefined) throw new Error('Name the folder to record into.')
if (existsSync(join(target, JOURNAL)))
  throw new Error(`${target} holds a recording. Delete it first if it was never released.`)
const folder = scratchFolder()
const model = await startModel(script)
try {
  const place = newPlace(folder)
  cpSync(join(PROJECT, 'examples/spend'), place.workspace, { recursive: true })
  const name = pathToFileURL(join(PROJECT, 'index.ts')).href
  const patch = [{ insert: [{ id: 'teamwork', name, config: { approval: 'auto' } }] }]
  const { code, stderr } = await boot(place, 'headless', [OBJECTIVE], { modelUrl: model.url, patch }).exited
  process.env.DSH_HOME = place.home
  const { path, state, progress } = Journal.read(new StateFolder(place.workspace).journalPath)
  if (code !== 0 || !state || !progress) throw new Error(`The demo failed: ${stderr}`)
  // Only the fields that scripts are promised, since wording may change between releases.
  const { phase, paused, milestones, decisions, spawns, tokens } = summarize(state, { driven: false, skippedLines: [] })
  const stages = milestones.map(({ id, status, attempts }) => ({ id, status, attempts }))
  const expected = { events: progress.events, phase, paused, milestones: stages, decisions, spawns, tokens }
  mkdirSync(target, { recursive: true })
  writeFileSync(join(target, JOURNAL), anonymous(countedLines(path, progress), folder))
  writeFileSync(join(target, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`)
} finally {
  model.close()
  rmSync(folder, { recursive: true, force: true })
}
