import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { boot, newPlace, scratchFolder } from '../harness/dsh.ts'
import { bash, startModel, teamwork, write, type Call, type Script } from '../harness/model.ts'
import { median, quantile, type Figure } from './figures.ts'
import type { Samples } from './timed-plugin.ts'

const WRITES = 1_000
const PER_REPLY = 100
const CONTENT = 'x'.repeat(200)

interface Scenario {
  /** No campaign if absent. */
  milestones?: number
  files?: number
  /** Files already in the first milestone's folder. */
  protectedFiles?: number
  calls: Call[]
}

function planOf(count: number): object {
  const patterns = (id: string): string[] => Array.from({ length: 24 }, (_, part) => `pkg/${id}/part${part}/**/*.ts`)
  const milestones = Array.from({ length: count }, (_, index) => `m${index}`).map((id) => ({
    id,
    deliverable: 'Write files',
    files: [`src/${id}/**`, ...patterns(id)],
    blocked_by: id === 'm0' ? [] : ['m0'],
  }))
  return { milestones }
}

function scriptOf({ milestones, calls }: Scenario, finish: () => void): Script {
  return async function* ({ role }) {
    if (role === 'chat' && milestones) {
      yield teamwork('init', { objective: 'Write files' })
      yield teamwork('plan', planOf(milestones))
      return void (yield teamwork('approve'))
    }
    for (let done = 0; done < calls.length; done += PER_REPLY) {
      const results = yield calls.slice(done, done + PER_REPLY)
      if (results.includes('Error')) throw new Error(`A call failed: ${results.slice(0, 300)}`)
    }
    finish()
  }
}

const writesIn = (folder: string): Call[] =>
  Array.from({ length: WRITES }, (_, index) => write(`${folder}/part${index % 20}/file${index}.ts`, CONTENT))

/** The plugin's time for each call of one run of the real host. */
async function timeCalls(scenario: Scenario): Promise<Samples> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  writeFileSync(join(place.workspace, '.gitignore'), 'node_modules/\n*.log\ndist/\n')
  for (let index = 0; index < (scenario.files ?? 0); index++) {
    const parent = join(
      place.workspace,
      index < (scenario.protectedFiles ?? 0) ? `src/m0/d${index % 20}` : `lib/d${index % 400}`,
    )
    mkdirSync(parent, { recursive: true })
    writeFileSync(join(parent, `${index}.ts`), `${index}${CONTENT}`)
  }
  const output = join(folder, 'samples.json')
  const plugin = pathToFileURL(join(import.meta.dirname, 'timed-plugin.ts')).href
  const model = await startModel(scriptOf(scenario, () => host.child.kill('SIGINT')))
  const patch = [{ insert: [{ id: 'timed-teamwork', name: plugin, config: { output } }] }]
  const host = boot(place, 'headless', ['Write files'], { modelUrl: model.url, patch })
  try {
    const { stderr } = await host.exited
    const samples = (JSON.parse(readFileSync(output, 'utf8')) as Samples).filter(({ tool }) => tool !== 'teamwork')
    if (samples.length !== scenario.calls.length || model.errors.length > 0)
      throw new Error(`The run failed: ${model.errors} ${stderr}`)
    return samples
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

const timeHooks = async (scenario: Scenario): Promise<number[]> =>
  (await timeCalls(scenario)).map(({ micros }) => micros)

export async function hookFigures(): Promise<Figure[]> {
  const idle = await timeHooks({ calls: writesIn('src/m0') })
  const small = await timeHooks({ milestones: 2, calls: writesIn('src/m0') })
  const leasing = await timeHooks({ milestones: 2, calls: writesIn('free') })
  const large = await timeHooks({ milestones: 200, files: 20_000, calls: writesIn('src/m0') })
  const opaque = Array.from({ length: 200 }, (_, index) => bash(`sh /dev/null ${index}`))
  const sweeps = await timeCalls({ milestones: 2, files: 20_000, protectedFiles: 500, calls: opaque })
  return [
    { name: 'Hooks per write, no campaign, median', value: median(idle), unit: 'µs', target: 10 },
    { name: 'Hooks per governed write, median', value: median(small), unit: 'µs', target: 200 },
    { name: '  99th percentile', value: quantile(small, 0.99), unit: 'µs' },
    { name: '  when each write takes a new lease, median', value: median(leasing), unit: 'µs', target: 200 },
    { name: '  200 milestones, 5,000 patterns, 20,000 files, median', value: median(large), unit: 'µs', target: 200 },
    { name: '  large against small', value: median(large) / median(small), unit: 'times' },
    {
      name: 'Sweep after an opaque call, 500 of 20,000 files protected, median',
      value: median(sweeps.map(({ sweepMicros }) => sweepMicros)),
      unit: 'µs',
      target: 2_000,
    },
  ]
}
