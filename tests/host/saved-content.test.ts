// What is kept under the DSH home, and moves of many files that a kill cuts off.
import { cpSync, existsSync, readdirSync, readFileSync, statSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AUTO_APPROVAL, until } from '../../harness/dsh.ts'
import { eventsIn } from '../../harness/events.ts'
import { bash, teamwork, write } from '../../harness/model.ts'
import { milestone, planning, signal, stage, statuses, submit, unseen } from './stage.ts'

const MB = 2 ** 20
const bytesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce(
      (sum, { parentPath, name }) => sum + (statSync(join(parentPath, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    )

test('the passing versions of a busy file do not pile up, and undo still has what it needs', async () => {
  const sizes: number[] = []
  const saved = () => s.events('campaign-opened')[0].saved
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { files: ['a/**', 'dev.db'] })] }),
      async *worker() {
        for (let run = 0; run < 12; run++) {
          yield unseen(`fs.writeFileSync('dev.db', Buffer.alloc(${10 * MB}, ${run}))`)
          sizes.push(bytesUnder(saved()))
        }
        yield [write('a/out.txt', 'a\n'), submit()]
      },
    },
    { 'dev.db': 'at first' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(Math.max(...sizes, bytesUnder(saved()))).toBeLessThan(25 * MB)
  await (await (await s.web()).chat()).command('/teamwork-undo a confirm')
  expect(s.file('dev.db')).toBe('at first')
})

test('an undo of 1,500 files that a kill cuts off never shows as complete, and is finished at the next start', async () => {
  const names = Array.from({ length: 1_500 }, (_, index) => `a/${index}.txt`)
  const s = await stage(
    {
      lead: () => planning({ mode: 'quick', milestones: [milestone('a')] }),
      async *worker() {
        yield unseen(`for (const name of fs.readdirSync('a')) fs.writeFileSync('a/' + name, 'new ' + name)`)
        yield [write('a/out.txt', 'a\n'), submit()]
      },
    },
    Object.fromEntries(names.map((name) => [name, `old ${name}`])),
  )
  await s.headless()
  const host = await s.web()
  const chat = await host.chat()
  const watcher = watch(s.path('a'), () => host.running.child.kill('SIGKILL'))
  chat.command('/teamwork-undo a confirm').catch(() => undefined)
  await host.running.exited
  watcher.close()
  const undone = () => names.filter((name) => s.file(name) === `old ${name}`).length
  expect(undone()).toBeLessThan(names.length)
  expect(s.status().phase).not.toBe('complete')

  await (await (await s.web()).chat()).command('/teamwork-status')
  await until(() => s.events('edits-shelved')[0])
  expect([undone(), readdirSync(s.path('a')).length, statuses(s.status())]).toEqual([
    names.length,
    names.length,
    { a: 'parked' },
  ])
})

test('a copy of the workspace parks onto a shelf of its own', async () => {
  const begun = signal()
  let content = 'original'
  const s = await stage({
    lead: () => planning({ rounds: 1, milestones: [milestone('a', { check: 'false' })] }),
    async *resume() {
      yield teamwork('resume')
    },
    async *worker() {
      if (!existsSync(twin)) {
        yield write('a/out.txt', 'begun')
        begun.fire()
        await killed
      }
      for (;;) yield [bash(`echo ${content} > a/out.txt`), submit()]
    },
  })
  const twin = `${s.workspace}-copy`
  const { child, exited: killed } = s.start()
  await begun
  child.kill('SIGKILL')
  await killed
  cpSync(s.workspace, twin, { recursive: true })
  await s.headless('resume')
  content = 'copy'
  await s.start('resume', { patch: [AUTO_APPROVAL] }, twin).exited

  const shelved = [s.workspace, twin].map((root) => eventsIn(root).find(({ type }) => type === 'edits-shelved') as any)
  expect(shelved.map(({ folder }) => readFileSync(join(folder, 'a/out.txt'), 'utf8'))).toEqual(['original\n', 'copy\n'])
})
