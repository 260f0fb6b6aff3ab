// The campaigns that the interfaces are timed on: planned in the real host, approved, and then aged.
import { spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { commitAll } from '../harness/corpus.ts'
import { boot, newPlace, PROJECT, scratchFolder, type Place } from '../harness/dsh.ts'
import { growJournal } from '../harness/journals.ts'
import { startModel, teamwork } from '../harness/model.ts'
import { seeded } from '../harness/random.ts'
import type { Event } from '../src/engine/events.ts'
import { milestonesOf, type State } from '../src/engine/state.ts'
import { StateFolder } from '../src/store/folder.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { Tree } from '../src/workspace/tree.ts'
import { millisecondsOf, repeated } from './figures.ts'

export interface Size {
  name: string
  milestones: number
  files: number
  /** How many of those belong to milestones. */
  owned: number
  events: number
}

const LARGE_SIZE = { milestones: 200, files: 20_000, owned: 1_000 }
export const SMALL: Size = { name: 'small', milestones: 3, files: 100, owned: 6, events: 100 }
export const LARGE: Size = { name: 'large', ...LARGE_SIZE, events: 100_000 }
export const TEN_TIMES: Size = { name: 'ten-times', ...LARGE_SIZE, events: 1_000_000 }

/** What users run is the build, so that is what is timed. */
export const BUILT_PLUGIN = pathToFileURL(join(PROJECT, 'lib/index.js')).href
export const BUILT_CLI = join(PROJECT, 'lib/cli.js')

/** The one milestone that can start. The actions' examples name it and its file. */
export const RUNNING = 'api'
const PATTERNS_EACH = 25
const SHAPES = ['**/*.ts', '*.json', '**', 'test-*.js', 'v?/**', 'index.ts']

export interface Prepared {
  size: Size
  place: Place
  journalPath: string
  plan: { mode: string; milestones: { id: string; blocked_by: string[] }[] }
  approvalMs: number
}

/** Half of the others are accepted already, and the rest wait for the running one. */
function planOf({ milestones: count }: Size, seed: number): Prepared['plan'] {
  const random = seeded(seed)
  const milestones = repeated(count, (index) => {
    const id = index === 0 ? RUNNING : `m${index}`
    const own = [`src/${id}/**`, index === 0 ? 'src/a.js' : `docs/${id}.md`]
    const more = repeated(PATTERNS_EACH - own.length, (part) => `pkg/${id}/part${part}/${random.pick(SHAPES)}`)
    const blocked_by = index > 0 && index % 2 === 0 ? [RUNNING] : []
    return { id, deliverable: `Port the ${id} module`, files: [...own, ...more], check: 'exit 0', blocked_by }
  })
  // One critic for each, however many files it changes.
  return { mode: 'quick', milestones }
}

function layOutFiles(
  { workspace }: Place,
  { files, owned }: Size,
  { milestones }: Prepared['plan'],
  seed: number,
): void {
  const random = seeded(seed)
  writeFileSync(join(workspace, '.gitignore'), 'node_modules/\n*.log\ndist/\n')
  for (let index = 0; index < files; index++) {
    const owner = index < owned ? milestones[index % milestones.length] : undefined
    const folder = owner ? `src/${owner.id}` : `lib/p${random.below(40)}/d${random.below(10)}`
    const path = join(workspace, folder, `old${index}.ts`)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `export const n${index} = ${index}\n`.repeat(1 + random.below(40)))
  }
  commitAll(workspace)
}

/** What a host records for a milestone that passes first time. Running a hundred would take a minute. */
function acceptanceOf(state: State, milestone: string, files: Map<string, string>): Event[] {
  const [worker, critic] = [`${state.id}-worker-${milestone}`, `${state.id}-critic-${milestone}`]
  const own = [...files].filter(([path]) => path.startsWith(`src/${milestone}/`))
  const measured = { hash: milestone, changes: own.map(([path, after]) => ({ path, before: null, after })) }
  const outcome = { outcome: 'passed', exitCode: 0, timedOut: false, durationMs: 900, isolated: false } as const
  const run = { command: 'exit 0', ...outcome, evidence: milestone, shell: 'bash', content: milestone } as const
  const verdict = { member: critic, role: 'critic', result: 'SOUND', reason: 'It does what was asked.' } as const
  return [
    { type: 'attempt-started', milestone },
    { type: 'member-dispatched', member: worker, role: 'worker', milestone },
    { type: 'work-submitted', milestone, member: worker, summary: `Ported ${milestone}, with tests.`, measured },
    { type: 'member-stopped', member: worker, lost: false },
    { type: 'checks-ran', milestone, runs: [run], byproducts: [] },
    { type: 'review-opened', milestone, measured, panel: ['critic'] },
    { type: 'member-dispatched', member: critic, role: 'critic', milestone },
    { type: 'verdict-given', milestone, verdict: { ...verdict, hash: measured.hash } },
    { type: 'milestone-accepted', milestone },
    { type: 'member-stopped', member: critic, lost: false },
  ]
}

/** Milliseconds that the built command line takes. Throws if it refuses. */
export function timeCli(workspace: string, ...args: string[]): number {
  return millisecondsOf(() => {
    const { status, stderr } = spawnSync(process.execPath, [BUILT_CLI, ...args], {
      cwd: workspace,
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: 120_000,
    })
    if (status !== 0) throw new Error(`dsh-teamwork ${args.join(' ')} failed: ${String(stderr)}`)
  })
}

async function prepare(place: Place, size: Size, seed: number): Promise<Prepared> {
  const plan = planOf(size, seed)
  layOutFiles(place, size, plan, seed)
  const model = await startModel(async function* () {
    yield teamwork('init', { objective: 'Port every module' })
    yield teamwork('plan', plan)
    yield teamwork('approve')
  })
  const patch = [{ insert: [{ id: 'teamwork', name: BUILT_PLUGIN }] }]
  await boot(place, 'headless', ['Port it'], { modelUrl: model.url, patch }).exited.finally(() => model.close())
  const approvalMs = timeCli(place.workspace, 'approve')
  const { journalPath } = new StateFolder(place.workspace)
  const journal = Journal.read(journalPath)
  journal.commit((state) => {
    const { files } = new Tree(place.workspace, state.saved, state.foldCase).snapshot
    const done = milestonesOf(state).filter(({ id, spec }) => id !== RUNNING && spec.blocked_by.length === 0)
    return done.flatMap(({ id }) => acceptanceOf(state, id, files))
  })
  journal.close()
  growJournal(journalPath, size.events - (journal.progress?.events ?? 0), seed)
  return { size, place, journalPath, plan, approvalMs }
}

/** Runs `work` on a campaign of its own, with DSH_HOME naming that campaign's home. */
export async function onCampaign<Result>(
  size: Size,
  seed: number,
  work: (campaign: Prepared) => Promise<Result>,
): Promise<Result> {
  const folder = scratchFolder()
  const [place, home] = [newPlace(folder), process.env.DSH_HOME]
  process.env.DSH_HOME = place.home
  try {
    return await work(await prepare(place, size, seed))
  } finally {
    process.env.DSH_HOME = home ?? ''
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
