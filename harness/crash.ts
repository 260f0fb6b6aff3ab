// A campaign whose host is killed at a chosen point in its journal, and then resumed by a new lead.
import { existsSync, readFileSync, rmSync, watch } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { boot, newPlace, scratchFolder } from './dsh.ts'
import { eventsIn } from './events.ts'
import { bash, startModel, teamwork, type Script } from './model.ts'

const IDS = ['a', 'b', 'c']
const milestones = IDS.map((id) => ({
  id,
  deliverable: `Write ${id}.txt`,
  files: [`${id}.txt`],
  check: `grep -q done ${id}.txt`,
  blocked_by: id === 'c' ? ['a', 'b'] : [],
}))

/** An undisturbed run has more lines than this between its approval and its end. */
export const CRASH_POINTS = 50

const script: Script = async function* ({ role, milestone, brief }) {
  if (brief === 'resume') yield teamwork('resume')
  else if (role === 'chat') {
    yield teamwork('init', { objective: 'Write three files' })
    yield teamwork('plan', { milestones })
    yield teamwork('approve')
  } else if (role === 'worker') {
    if (milestone === 'b' && !brief.includes('Another worker')) yield [bash('echo half >> b.txt'), teamwork('submit')]
    yield bash(`echo done >> ${milestone}.txt`)
    yield teamwork('submit')
  } else if (role === 'critic') yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })
  else yield teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] })
}

/** What went wrong, if anything, when the host was killed `point` journal lines after the approval. */
export async function crashAndResume(point: number): Promise<string[]> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  const model = await startModel(script)
  const name = pathToFileURL(join(import.meta.dirname, '../index.ts')).href
  const launch = { modelUrl: model.url, patch: [{ insert: [{ id: 'teamwork', name, config: { approval: 'auto' } }] }] }
  const journal = join(place.workspace, '.teamwork/events.jsonl')
  const text = (): string => (existsSync(journal) ? readFileSync(journal, 'utf8') : '')
  try {
    const first = boot(place, 'headless', ['lead'], launch)
    const watcher = watch(place.workspace, { recursive: true }, () => {
      const linesSince = text().split('"decision-answered"')[1]?.split('"seq"').length ?? 0
      if (linesSince > point) first.child.kill('SIGKILL')
    }).on('error', () => undefined)
    await first.exited.finally(() => watcher.close())
    const [before, earlier] = [text(), eventsIn(place.workspace)]
    const { code, stderr } = await boot(place, 'headless', ['resume'], launch).exited
    const events = eventsIn(place.workspace)
    const accepted = earlier.flatMap((event) => (event.type === 'milestone-accepted' ? event.milestone : []))
    const redone = events
      .slice(earlier.length)
      .some((event) => event.type === 'member-dispatched' && accepted.includes(event.milestone ?? ''))
    const problems = [
      first.child.signalCode !== 'SIGKILL' && 'the host was not killed',
      code !== 0 && `the second run exited ${code}: ${stderr}`,
      !events.some((event) => event.type === 'campaign-ended' && event.ending === 'complete') && 'it did not complete',
      !text().startsWith(before) && 'events were lost',
      redone && 'accepted work was redone',
    ]
    return problems.filter((problem) => problem !== false).map((problem) => `point ${point}: ${problem}`)
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
