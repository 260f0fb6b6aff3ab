// Work that has stopped: the exit code says so, and the next step works in the same host.
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { eventsIn } from '../../harness/events.ts'
import { teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, statuses, type Cast } from './stage.ts'

const JOURNAL = '.teamwork/events.jsonl'

/** Two milestones in a row. The second's first worker writes a file, and then waits for `held`. */
async function halfWay(cast: Cast = {}) {
  const held = signal()
  let isFirst = true
  const s = await stage({
    lead: () => planning({ milestones: [milestone('m1'), milestone('m2', { blocked_by: ['m1'] })] }),
    async *'worker m2'(seat) {
      if (isFirst) {
        isFirst = false
        yield write('m2/half.txt', 'half')
        await held
        yield write('m2/late.txt', 'late')
      }
      yield* honest(seat)
    },
    async *heir() {
      yield teamwork('resume')
    },
    ...cast,
  })
  return { s, held, reached: () => until(() => s.requestsOf('worker', 'm2')[1]) }
}

test('a run that is turned away or terminated exits 1; the next mends a journal that lost its end', async () => {
  const { s, reached } = await halfWay()
  const first = s.start()
  await reached()
  expect(await s.headless('heir')).toMatchObject({ code: 1, stderr: expect.stringContaining('[DRIVEN_ELSEWHERE]') })
  first.child.kill('SIGTERM')
  expect(await first.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('is not complete') })

  const whole = s.file(JOURNAL)!
  s.put(JOURNAL, whole.slice(0, whole.indexOf('\n', whole.indexOf('"attempt-started"')) + 1))
  const [evidence] = readdirSync(s.path('.teamwork/evidence')).map((name) => `.teamwork/evidence/${name}`)
  const loosened = ['.teamwork', '.teamwork/evidence', evidence!, '.teamwork/ORIGINAL_REQUEST.md']
  for (const name of loosened) chmodSync(s.path(name), 0o755)
  expect((await s.headless('heir')).code).toBe(0)
  expect(s.requestsOf('worker', 'm1')).toHaveLength(2)
  const names = ['', ...readdirSync(s.path('.teamwork'), { recursive: true, encoding: 'utf8' })]
  expect(names.filter((name) => statSync(s.path(`.teamwork/${name}`)).mode & 0o077)).toEqual([])
})

test('a headless run whose folder is renamed exits 1, and the campaign goes on in the new place', async () => {
  const { s, held, reached } = await halfWay()
  const first = s.start()
  await reached()
  const moved = `${s.workspace}-moved`
  renameSync(s.workspace, moved)
  held.fire()
  expect(await first.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('was moved') })
  expect(existsSync(s.workspace)).toBe(false)
  expect(eventsIn(moved).slice(-2)).toMatchObject([{ type: 'campaign-paused' }, { type: 'driver-released' }])

  mkdirSync(s.workspace)
  await s.headless('heir')
  expect(readdirSync(s.workspace)).toEqual([])
  rmSync(join(moved, '.teamwork'), { recursive: true })
  expect((await s.start('heir', undefined, moved).exited).code).toBe(0)
  expect(s.requestsOf('worker', 'm1')).toHaveLength(2)
})

test('a folder that takes the place of the workspace is left alone, and the campaign resumes once that is back', async () => {
  const { s, held, reached } = await halfWay()
  const { chat } = await s.approveInWeb()
  await reached()
  renameSync(s.workspace, `${s.workspace}-moved`)
  mkdirSync(s.workspace)
  expect(await s.report()).toMatch(/\[PAUSED\].*replaced/)
  held.fire()
  expect((await chat.command('/teamwork-resume')).text).toContain('move the folder back')
  expect(readdirSync(s.workspace)).toEqual([])

  renameSync(`${s.workspace}-moved`, s.workspace)
  expect((await chat.command('/teamwork-resume')).kind).toBe('success')
  expect(await s.report(2)).toContain('Campaign complete')
  expect(s.status().milestones).toMatchObject([{ attempts: 1 }, { attempts: 1 }])
})

/** While `flag` exists, the host's writes below the folder that it names fail as on a full disk. */
const fullDisk = (flag: string) => `
  const fs = process.getBuiltinModule('fs')
  const isFull = (file) => {
    const path = typeof file === 'number' ? fs.readlinkSync('/proc/self/fd/' + file) : String(file)
    return fs.existsSync(${JSON.stringify(flag)}) && path.startsWith(fs.readFileSync(${JSON.stringify(flag)}, 'utf8'))
  }
  for (const name of ['writeSync', 'writeFileSync']) {
    const real = fs[name]
    fs[name] = (file, ...rest) => {
      if (isFull(file)) throw Object.assign(new Error('ENOSPC: no space left'), { code: 'ENOSPC', syscall: 'write' })
      return real(file, ...rest)
    }
  }
  process.getBuiltinModule('module').syncBuiltinESMExports()`

test.runIf(process.platform === 'linux').each(['home', 'workspace'] as const)(
  'a campaign whose %s was full resumes in the same host',
  async (disk) => {
    const { s, held, reached } = await halfWay()
    const flag = join(dirname(s.home), 'full')
    const host = await s.web({ patch: [s.plugin(fullDisk(flag))] })
    const chat = await host.chat()
    await chat.command('/teamwork Build it')
    await (await until(() => host.dialogs[0])).choose('Approve')
    await reached()
    writeFileSync(flag, disk === 'home' ? join(s.home, 'teamwork') : s.workspace)
    held.fire()
    expect(await s.report()).toMatch(/\[PAUSED\].*ENOSPC/)
    expect((await chat.command('/teamwork-resume')).text).toContain('Free some disk space')

    rmSync(flag)
    await until(() => !s.status().driven)
    expect(s.status().paused).toBe(true)
    expect((await chat.command('/teamwork-resume')).kind).toBe('success')
    await until(() => s.model.requests.some(({ news }) => news.includes('Campaign complete')))
    expect(statuses(s.status())).toEqual({ m1: 'accepted', m2: 'accepted' })
  },
)
