// `npm start`: one campaign on a copy of examples/spend, in the real host.
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import {
  AUTO_APPROVAL,
  boot,
  installPlugin,
  newPlace,
  PROJECT,
  scratchFolder,
  until,
  type Launch,
  type Place,
} from '../../harness/dsh.ts'
import { eventsIn } from '../../harness/events.ts'
import { startModel, type Model } from '../../harness/model.ts'
import { startWeb } from '../../harness/web.ts'
import { messageOf } from '../../src/base/refusal.ts'
import { reportText, UNAUDITED } from '../../src/engine/views/report.ts'
import { StateFolder } from '../../src/store/folder.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { narrate } from './narrate.ts'
import { OBJECTIVE, script } from './script.ts'

const USAGE = 'Usage: npm start [-- [--web] [--live "<objective>"]]'
const LIVE_TIMEOUT_MS = 6 * 3_600_000

function readOptions(): { web?: boolean; live?: string } {
  try {
    const { values } = parseArgs({ options: { web: { type: 'boolean' }, live: { type: 'string' } } })
    if (values.live?.trim() === '') throw new Error('--live needs an objective.')
    if (values.live && !process.env.DEEPSEEK_API_KEY) throw new Error('--live needs your key in DEEPSEEK_API_KEY.')
    return values
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`)
    return process.exit(2)
  }
}

/** Prints what has been added to the journal since it was last called. */
function narrator(workspace: string): () => void {
  let told = 0
  return () => {
    const events = eventsIn(workspace)
    for (const [who, what] of events.slice(told).flatMap(narrate)) console.log(`  ${who.padEnd(9)} ${what}`)
    told = events.length
  }
}

async function runHeadless(place: Place, objective: string, launch: Launch): Promise<string> {
  console.log('Headless profile. It has no dialog, so plans are approved automatically (approval: auto).\n')
  const task = `Run a Teamwork campaign with the teamwork tool (init, plan, approve) for this objective: ${objective}`
  const { stdout, stderr } = await boot(place, 'headless', [task], { ...launch, patch: [AUTO_APPROVAL] }).exited
  return `${stdout}${stderr}`.trim()
}

async function runWeb(place: Place, objective: string, launch: Launch, model: Model | undefined): Promise<string> {
  const web = await startWeb(place, launch)
  try {
    const owner = model ? 'The demo plays the owner and approves the plan.' : 'Open it to approve the plan.'
    console.log(`Web profile at ${web.url}. ${owner}\n`)
    const begun = await (await web.chat()).command(`/teamwork ${objective}`)
    if (begun.kind === 'error') return begun.text
    if (model) await (await until(() => web.dialogs[0])).choose('Approve')
    const journal = new Journal(new StateFolder(place.workspace).journalPath)
    const over = (): boolean => {
      journal.refresh()
      const { state } = journal
      // A person can answer a later decision in the browser; the script cannot.
      const stuck = model !== undefined && state?.approved !== undefined && state.decisions.size > 0
      return web.running.child.exitCode !== null || stuck || (state?.ended !== undefined && !state.driver)
    }
    await until(over, launch.timeoutMs)
    return journal.state
      ? reportText(journal.state, { driven: false, skippedLines: [] }, UNAUDITED)
      : web.running.output()
  } finally {
    await web.stop()
  }
}

const { web, live } = readOptions()
const folder = scratchFolder()
console.log(
  live
    ? 'LIVE MODEL: this run spends tokens on your own key.'
    : 'SCRIPTED MODEL: every model reply is fixed in examples/demo/script.ts. The host, plugin and checks are real.',
)
console.log('Packing the plugin and installing it in a scratch DSH home…')
await installPlugin(folder, [web ? 'web' : 'headless'])
const place = newPlace(folder)
cpSync(join(PROJECT, 'examples/spend'), place.workspace, { recursive: true })

const objective = live ?? OBJECTIVE
const model = live ? undefined : await startModel(script)
const launch = { modelUrl: model?.url, timeoutMs: live ? LIVE_TIMEOUT_MS : 50_000 }
console.log(`Objective: ${objective}`)
const tellNews = narrator(place.workspace)
const telling = setInterval(tellNews, 100)
try {
  const report = await (web ? runWeb(place, objective, launch, model) : runHeadless(place, objective, launch))
  tellNews()
  console.log(`\n${report}\n\nThe result is in ${place.workspace}`)
} finally {
  clearInterval(telling)
  model?.close()
  // A live run's home holds its transcripts and any shelved edits.
  if (!live) rmSync(place.home, { recursive: true, force: true })
}
const complete = eventsIn(place.workspace).some(
  (event) => event.type === 'campaign-ended' && event.ending === 'complete',
)
process.exitCode = complete ? 0 : 1
