// `node harness/record-fixture.ts <demo | half-way> <folder>` records a campaign in the real host, for later releases to open.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { OBJECTIVE, script as demo } from '../examples/demo/script.ts'
import { summarize } from '../src/engine/views/summary.ts'
import { JOURNAL } from '../src/store/journal/line-id.ts'
import { StateFolder } from '../src/store/folder.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { boot, newPlace, PROJECT, scratchFolder, until, type Place } from './dsh.ts'
import { eventsIn } from './events.ts'
import { beginning, FILES, stalling } from './half-way.ts'
import { startModel, type Script } from './model.ts'
import { filesIn, rechained, RECORDED_IN } from './recording.ts'

/** Runs the host until it exits, or kills it once `isEnough`. */
async function play(place: Place, task: string, script: Script, isEnough?: () => boolean): Promise<void> {
  const model = await startModel(script)
  const name = pathToFileURL(join(PROJECT, 'index.ts')).href
  const patch = [{ insert: [{ id: 'teamwork', name, config: { approval: 'auto' } }] }]
  const env = { TMPDIR: join(dirname(place.home), 'tmp') }
  mkdirSync(env.TMPDIR, { recursive: true })
  const host = boot(place, 'headless', [task], { modelUrl: model.url, patch, env })
  try {
    if (isEnough) await until(isEnough).finally(() => host.child.kill('SIGKILL'))
    await host.exited
  } finally {
    model.close()
  }
}

async function recordDemo(place: Place): Promise<void> {
  cpSync(join(PROJECT, 'examples/spend'), place.workspace, { recursive: true })
  await play(place, OBJECTIVE, demo)
}

async function recordHalfWay(place: Place): Promise<void> {
  mkdirSync(join(place.workspace, 'src'))
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(place.workspace, path), text)
  await play(place, 'lead', beginning)
  for (const event of eventsIn(place.workspace)) {
    if (event.type !== 'decision-queued' || event.decision.kind !== 'scope') continue
    const verb = event.decision.milestone === 'help' ? 'approve' : 'reject'
    execFileSync(process.execPath, [join(PROJECT, 'cli.ts'), verb, String(event.decision.id)], { cwd: place.workspace })
  }
  await play(place, 'resume', stalling, () => {
    const events = eventsIn(place.workspace)
    const survived = events.some((event) => event.type === 'milestone-accepted' && event.milestone === 'search.1')
    return survived && events.some(({ type }) => type === 'granted-write')
  })
}

/** Only the fields that scripts are promised, since wording may change between releases. */
function expectedOf({ state, progress }: Journal): object {
  if (!state || !progress) throw new Error('No campaign was recorded.')
  const { phase, paused, milestones, decisions, spawns, tokens } = summarize(state, { driven: false, skippedLines: [] })
  return {
    events: progress.events,
    phase,
    paused,
    milestones: milestones.map(({ id, status, attempts }) => ({ id, status, attempts })),
    decisions: decisions.map(({ id, kind, milestone }) => ({ id, kind, milestone })),
    spawns,
    tokens,
  }
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

const [which, target] = process.argv.slice(2)
if ((which !== 'demo' && which !== 'half-way') || target === undefined)
  throw new Error('Name a campaign, demo or half-way, and the folder to record into.')
if (existsSync(join(target, JOURNAL)))
  throw new Error(`${target} holds a recording. Delete it first if it was never released.`)
const folder = scratchFolder()
try {
  const place = newPlace(folder)
  process.env.DSH_HOME = place.home
  await (which === 'demo' ? recordDemo(place) : recordHalfWay(place))
  const { journalPath } = new StateFolder(place.workspace)
  const anonymous = (key: string, text: string): string =>
    key === 'machine' && text === hostname() ? 'demo' : text.replaceAll(folder, RECORDED_IN)
  mkdirSync(target, { recursive: true })
  writeFileSync(join(target, JOURNAL), rechained(journalPath, anonymous))
  writeFileSync(join(target, 'expected.json'), json(expectedOf(Journal.read(journalPath))))
  writeFileSync(join(target, 'files.json'), json(filesIn(folder)))
} finally {
  rmSync(folder, { recursive: true, force: true })
}
