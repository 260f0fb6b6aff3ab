// What the plugin adds, seen from outside: the same runs of the real host with it and without it.
import { rmSync } from 'node:fs'
import { boot, newPlace, scratchFolder, type Place } from '../harness/dsh.ts'
import { startModel, teamwork, type Call } from '../harness/model.ts'
import { BUILT_PLUGIN } from './campaigns.ts'
import { median, type Figure } from './figures.ts'
import { writesIn } from './host.ts'
import { inSession } from './session.ts'

const [WRITES, WRITE_RUNS, BOOTS] = [300, 3, 7]

async function inNewPlace<Result>(work: (place: Place) => Promise<Result>): Promise<Result> {
  const folder = scratchFolder()
  return work(newPlace(folder)).finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
}

/** Milliseconds to the model's first request, then for each list of replies. With the plugin, a worker makes them. */
async function timeRun(place: Place, withPlugin: boolean, stretches: Call[][][]): Promise<number[]> {
  const times: number[] = []
  const model = await startModel(async function* ({ role }) {
    if (role === 'chat') times.push(performance.now() - booted)
    if (role === 'chat' && withPlugin && stretches.length > 0) {
      yield teamwork('init', { objective: 'Write files' })
      yield teamwork('plan', { milestones: [{ id: 'm1', deliverable: 'Write files', files: ['src/**'] }] })
      return void (yield teamwork('approve'))
    }
    for (const replies of stretches) {
      const started = performance.now()
      for (const reply of replies) if ((yield reply).includes('Error:')) throw new Error('A write failed.')
      times.push(performance.now() - started)
    }
    host.child.kill('SIGKILL')
  })
  const patch = withPlugin ? [{ insert: [{ id: 'teamwork', name: BUILT_PLUGIN, config: { approval: 'auto' } }] }] : []
  const booted = performance.now()
  const host = boot(place, 'headless', ['Write files'], { modelUrl: model.url, patch })
  const { stderr } = await host.exited.finally(() => model.close())
  if (times.length !== stretches.length + 1) throw new Error(`The run failed: ${model.errors} ${stderr}`)
  return times
}

/** The best time of each side, taken in turns: other load on the machine only ever adds. */
async function bestOf(
  runs: number,
  run: (withPlugin: boolean) => Promise<number[]>,
): Promise<(index: number) => [number, number]> {
  const [without, withIt]: [number[][], number[][]] = [[], []]
  for (let round = 0; round < runs; round++) {
    without.push(await run(false))
    withIt.push(await run(true))
  }
  const best = (all: number[][], index: number): number => Math.min(...all.map((times) => times[index] ?? NaN))
  return (index) => [best(without, index), best(withIt, index)]
}

export async function bootFigures(): Promise<Figure[]> {
  const [without, withIt] = (
    await inNewPlace((place) => bestOf(BOOTS, (withPlugin) => timeRun(place, withPlugin, [])))
  )(0)
  return [
    { name: "From start to the model's first request, with no plugin", value: without, unit: 'ms' },
    { name: '  added by the plugin', value: withIt - without, unit: 'ms', target: 100 },
  ]
}

export async function overheadFigures(): Promise<Figure[]> {
  const stretches = [writesIn('src/a', WRITES).map((each) => [each]), [writesIn('src/b', WRITES)]]
  const best = await bestOf(WRITE_RUNS, (withPlugin) => inNewPlace((place) => timeRun(place, withPlugin, stretches)))
  const idle = await inNewPlace((place) =>
    inSession(place, async ({ web, puppet, take }) => {
      await (await web.chat()).say('Write files')
      await puppet('chat').run(writesIn('src'))
      return (await take()).calls.map(({ micros }) => micros)
    }),
  )
  return [
    ...['one to a reply', 'all in one reply'].flatMap((how, index) => {
      const [without, withIt] = best(index + 1)
      return [
        { name: `${WRITES} writes, ${how}, with no plugin`, value: without, unit: 'ms' },
        { name: `  governed, ${how}, against that`, value: withIt / without, unit: 'times', target: 1.05 },
      ]
    }),
    { name: 'Hooks per write with no campaign, median', value: median(idle), unit: 'µs', target: 10 },
  ]
}
