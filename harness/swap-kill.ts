// A campaign whose host is killed while a peer's files are set aside. The owner then edits one of them, and a new lead
// resumes it.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { boot, newPlace, scratchFolder } from './dsh.ts'
import { eventsIn } from './events.ts'
import { bash, startModel, teamwork, write, type Script } from './model.ts'

const FILES = Array.from({ length: 300 }, (_, index) => `b/${index}.txt`)
const [OLD, NEW, OWNERS] = ['old\n1\n2\n3\n', 'new\n1\n2\n3\n', 'by the owner\n']
const check = 'test -f a.txt && test ! -f b/broken && sleep 0.1'
const milestones = [
  { id: 'a', deliverable: 'Write a.txt', files: ['a.txt'], check },
  { id: 'b', deliverable: 'Renew b', files: ['b/**'], check },
]

function script(isBroken: () => boolean): Script {
  return async function* ({ role, milestone, brief }) {
    if (brief === 'resume') yield teamwork('resume')
    else if (role === 'chat') {
      yield teamwork('init', { objective: 'Renew the files' })
      yield teamwork('plan', { milestones, mode: 'quick' })
      yield teamwork('approve')
    } else if (role === 'critic') yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })
    else if (role !== 'worker') yield teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] })
    else if (milestone === 'a') {
      while (!isBroken()) await setTimeout(20)
      yield [write('a.txt', 'done'), teamwork('submit')]
    } else if (brief.includes('Another worker')) yield [bash('rm b/broken'), teamwork('submit')]
    else {
      yield bash('perl -pi -e s/old/new/ b/*.txt; touch b/broken')
      await new Promise(() => undefined)
    }
  }
}

/** What went wrong, if anything, when the host was killed `delayMs` after the swap was recorded. */
export async function killDuringSwap(delayMs: number): Promise<string[]> {
  const folder = scratchFolder()
  const place = newPlace(folder)
  const at = (path: string): string => join(place.workspace, path)
  const text = (path: string): string => (existsSync(at(path)) ? readFileSync(at(path), 'utf8') : '')
  mkdirSync(at('b'))
  for (const path of FILES) writeFileSync(at(path), OLD)
  const model = await startModel(script(() => text('.teamwork/events.jsonl').includes('"tool":"bash"')))
  const name = pathToFileURL(join(import.meta.dirname, '../index.ts')).href
  const launch = { modelUrl: model.url, patch: [{ insert: [{ id: 'teamwork', name, config: { approval: 'auto' } }] }] }
  try {
    const first = boot(place, 'headless', ['lead'], launch)
    const isAlive = (): boolean => first.child.exitCode === null && first.child.signalCode === null
    while (isAlive() && !text('.teamwork/events.jsonl').includes('"swap-begun"')) await setTimeout(2)
    await setTimeout(delayMs)
    first.child.kill('SIGKILL')
    await first.exited
    const wasSwapped = eventsIn(place.workspace).some(({ type }) => type === 'swap-begun')
    const [edited = '', ...untouched] = FILES
    appendFileSync(at(edited), OWNERS)

    const { code, stderr } = await boot(place, 'headless', ['resume'], launch).exited
    const lost = untouched.filter((path) => text(path) !== NEW)
    const problems = [
      !wasSwapped && 'nothing was swapped',
      code !== 0 && `the second run exited ${code}: ${stderr}`,
      lost.length > 0 && `the work in ${lost.length} files was lost`,
      text(edited) !== NEW + OWNERS && `the file that the owner edited holds ${JSON.stringify(text(edited))}`,
      eventsIn(place.workspace).some(({ type }) => type === 'attempt-failed') && 'an attempt was spent',
    ]
    return problems.filter((problem) => problem !== false).map((problem) => `after ${delayMs} ms: ${problem}`)
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
