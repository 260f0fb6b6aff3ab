// What later hosts and Windows do, brought about in the real host by a loader row or an injected error.
import { expect, onTestFinished, test, vi } from 'vitest'
import { AUTO_APPROVAL } from '../../harness/dsh.ts'
import { read, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, submit } from './stage.ts'

test('with no read-before-write in the host, a worker still cannot replace a shared file unseen', async () => {
  const [hasRead, hasWritten] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ shared: ['list.txt'], milestones: [milestone('a'), milestone('b')] }),
      async *'worker a'(seat) {
        await hasRead
        yield read('list.txt')
        yield write('list.txt', 'start\na\n')
        hasWritten.fire()
        yield* honest(seat)
      },
      async *'worker b'(seat) {
        expect(yield write('list.txt', 'b\n')).toContain('without reading it')
        yield read('list.txt')
        hasRead.fire()
        await hasWritten
        expect(yield write('list.txt', 'start\nb\n')).toContain('re-read')
        yield read('list.txt')
        yield write('list.txt', 'start\na\nb\n')
        yield* honest(seat)
      },
    },
    { 'list.txt': 'start\n' },
  )
  const recorder =
    s.plugin(`ctx.on('agent/inbox/inserted', ({ message }) => console.error('source', message.source.kind))
    ctx.on('session/event', (_, { type, data }) => type === 'user/message' && console.error('source', data.source.kind))`)
  const patch = [AUTO_APPROVAL, { id: 'fs-observation-policy', disabled: true }, recorder]
  const { code, stderr } = await s.headless('lead', { patch })
  expect([code, s.file('list.txt')]).toEqual([0, 'start\na\nb\n'])
  expect(stderr).toContain('source plugin')
  expect(stderr).not.toContain('source teamwork')
})

test("archiving the lead's chat pauses the campaign at no cost, and another chat carries on", async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a')] }),
    async *again() {
      yield teamwork('resume')
    },
  })
  const archive = s.plugin(`const archivedSessionIds = []
    ctx.provide('workspaceRegistry', { archivedSessionIds })
    ctx.on('agent/pre-step', ({ agent: { session: { header } }, step }, next) => {
      if (header.origin !== 'subagent' || step === 1) return next()
      archivedSessionIds.push(header.parentSession)
      return { kind: 'reject' }
    })`)
  expect((await s.headless('lead', { patch: [AUTO_APPROVAL, archive] })).code).toBe(1)
  expect(s.cli('status').stdout).toContain('chat is archived')
  expect(s.events('step-inconclusive')).toEqual([])
  expect((await s.headless('again')).code).toBe(0)
})

const NO_PIPES = `if (process.execArgv.includes('--test') || process.argv[1]?.endsWith('trial.cjs')) {
  const children = require('child_process')
  children.ChildProcess.prototype.spawn = children.execFileSync = () => {
    throw Object.assign(new Error('spawn EPERM'), { code: 'EPERM', syscall: 'spawn' })
  }
}`

test('a sandbox that fails piped child processes is found at the baseline and by doctor', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check: 'node --require ./no-pipes.cjs --test' })] }),
      async *worker() {
        yield submit()
      },
    },
    { 'no-pipes.cjs': NO_PIPES, 'package.json': '{}', 'a.test.js': "require('node:test')('adds', () => {})" },
  )
  expect((await s.headless()).code).toBe(1)
  expect(s.events('baseline-ran')[0].runs[0].fault).toMatchObject({ cause: expect.stringContaining('one process') })
  expect(s.status().decisions).toMatchObject([{ kind: 'check' }])
  expect(s.events().filter(({ type }) => type.endsWith('-failed'))).toEqual([])

  vi.stubEnv('NODE_OPTIONS', `--require ${s.path('no-pipes.cjs')}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(s.cli('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('spawn EPERM') })
})
