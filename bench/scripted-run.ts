// One unattended campaign of the built plugin, with a scripted worker and verifiers that pass anything.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { boot, newPlace, scratchFolder } from '../harness/dsh.ts'
import { timedEventsIn } from '../harness/events.ts'
import { startModel, teamwork, type Script } from '../harness/model.ts'
import { BUILT_PLUGIN } from './campaigns.ts'

export type Journal = ReturnType<typeof timedEventsIn>

export async function scriptedRun(plan: object, worker: Script, files: Record<string, string> = {}): Promise<Journal> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(place.workspace, name)), { recursive: true })
    writeFileSync(join(place.workspace, name), content)
  }
  const model = await startModel(async function* (seat) {
    if (seat.role === 'chat') {
      yield teamwork('init', { objective: 'Write files' })
      yield teamwork('plan', plan)
      yield teamwork('approve')
    } else if (seat.role === 'worker') yield* worker(seat)
    else if (seat.role === 'critic') yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })
    else yield teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] })
  })
  const patch = [{ insert: [{ id: 'teamwork', name: BUILT_PLUGIN, config: { approval: 'auto' } }] }]
  try {
    const launch = { modelUrl: model.url, patch, timeoutMs: 240_000 }
    const { code, stderr } = await boot(place, 'headless', ['Write files'], launch).exited
    if (code !== 0) throw new Error(`The run failed: ${stderr}`)
    return timedEventsIn(place.workspace)
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

/** From the first attempt to the last acceptance, in milliseconds. */
export function spanOf(events: Journal): number {
  const first = events.find(({ type }) => type === 'attempt-started')?.at ?? 0
  return (events.findLast(({ type }) => type === 'milestone-accepted')?.at ?? Infinity) - first
}
