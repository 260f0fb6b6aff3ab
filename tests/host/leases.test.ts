import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitAll } from '../../harness/corpus.ts'
import { until } from '../../harness/dsh.ts'
import { bash, call, read, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, statuses, submit } from './stage.ts'

const request = (fields: object) => teamwork('request', fields)
const TWO = { milestones: [milestone('a'), milestone('b')] }

test('a requested file is handed over when its holder is done, waiting is free, and a cycle is refused', async () => {
  const queued = signal()
  const s = await stage({
    lead: () => planning(TWO),
    async *'worker a'(seat) {
      const [, remedy] = /Ask for it: (.*)/.exec(yield write('b/out.txt', 'mine'))!
      expect(yield call('teamwork', JSON.parse(remedy!))).toContain('You are queued')
      queued.fire()
      expect(yield 'Waiting.').toContain('b/out.txt is yours now')
      yield [read('b/out.txt'), write('b/out.txt', 'b, then a')]
      yield* honest(seat)
    },
    async *'worker b'(seat) {
      await queued
      expect(yield request({ file: 'a/out.txt' })).toContain('[REQUEST_CYCLE]')
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones).toMatchObject([{ attempts: 1 }, { attempts: 1 }])
  expect(s.events('member-nudged')).toEqual([])
  expect(s.requestsOf('critic', 'a')[0]!.brief).toMatch(/Leased beyond the plan: b\/out.txt[^]*-b\n\+b, then a/)
})

test("a dependent's file is lent at once, and claim, release and can-write agree with the guard", async () => {
  const [claimed, tried, released] = [signal(), signal(), signal()]
  const s = await stage({
    lead: () => planning({ milestones: [...TWO.milestones, milestone('later', { blocked_by: ['a'] })] }),
    async *'worker a'(seat) {
      expect(yield request({ file: 'later/hook.txt' })).toContain('Granted')
      expect(yield write('later/hook.txt', '')).not.toContain('Error')
      expect(yield teamwork('release', { file: 'later/hook.txt' })).toContain('[UNRELEASED_EDITS]')
      expect(yield teamwork('can-write', { file: 'free.txt' })).toMatch(/^Yes.*leases it/)
      yield teamwork('claim', { file: 'free.txt' })
      claimed.fire()
      await tried
      yield [teamwork('release', { file: 'free.txt' }), teamwork('release', { file: 'a/spare.txt' })]
      released.fire()
      await until(() => s.file('a/spare.txt'))
      yield* honest(seat)
    },
    async *'worker b'(seat) {
      await claimed
      expect(yield teamwork('can-write', { file: 'free.txt' })).toMatch(/^No. \[LEASE_HELD\]/)
      expect(yield teamwork('claim', { file: 'free.txt' })).toContain('[LEASE_HELD]')
      tried.fire()
      await released
      expect(yield [write('free.txt', 'b'), write('a/spare.txt', 'b')]).not.toContain('Error')
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.requestsOf('critic', 'a')[0]!.brief).not.toContain('+++ b/a/spare.txt')
})

test('the owner grants a need once or for the milestone, and the journal has the hashes', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a'), milestone('b')], boundary: [], budget: { parallel: 1 } }),
      async *'worker a'(seat) {
        const [, remedy] = /ask the owner: (.*)/.exec(yield write('README.md', 'new'))!
        yield [call('teamwork', JSON.parse(remedy!)), request({ read: '.env' }), request({ command: 'git push' })]
        for (let news = ''; !news.includes('git push is refused');) news = yield 'Waiting.'
        expect(yield [read('README.md'), write('README.md', 'abc')]).not.toContain('Error')
        expect(yield write('README.md', 'again')).toContain('[OUTSIDE_BOUNDARY]')
        expect(yield [read('.env'), bash('cat .env')]).toMatch(/API=1[^]*API=1/)
        expect(yield bash('git push')).toContain('[PERMISSION_DENIED]')
        yield* honest(seat)
      },
      async *'worker b'(seat) {
        expect(yield read('.env')).toContain('[PERMISSION_DENIED]')
        yield* honest(seat)
      },
    },
    { 'README.md': 'old', '.env': 'API=1' },
  )
  const { chat } = await s.approveInWeb()
  expect(await s.report()).toContain('a asks for leave. Writing README.md')
  expect(statuses(s.status())).toEqual({ a: 'working', b: 'accepted' })
  for (const command of ['approve 2 once', 'approve 3', 'reject 4'])
    expect((await chat.command(`/teamwork-${command}`)).kind).toBe('success')
  await until(() => s.status().phase === 'complete')
  expect(s.events('granted-write')).toMatchObject([
    {
      decision: 2,
      change: {
        path: 'README.md',
        before: expect.stringContaining(':cba06b57'),
        after: expect.stringContaining(':ba7816bf'),
      },
    },
  ])
})

test('the right in force is the ceiling, the plan and the defaults together', async () => {
  const permissions = {
    files: { deny_read: ['secrets'], deny_write: ['a/frozen/**'] },
    commands: { deny: ['npm install -g'] },
    network: { allow: ['*.example.invalid'] },
    env: { deny: ['AWS_*'] },
  }
  const s = await stage(
    {
      async *lead() {
        yield teamwork('init', { objective: 'Build it' })
        const vague = { env: { allow: ['PATH'] }, network: { deny: ['a.invalid:22'] }, memory: '1G' }
        expect(yield teamwork('plan', { milestones: [milestone('a')], permissions: vague })).toMatch(
          /BAD_PLAN[^]*"memory"[^]*env.allow cannot be enforced/,
        )
        yield* planning({ milestones: [milestone('a')], permissions })
      },
      async *worker(seat) {
        const refused = [
          'git -C . push origin main',
          'npm publish',
          'cat .env',
          'grep x < secrets/key',
          'npm install -g left-pad',
          'curl -s https://other.invalid/x',
          'echo $AWS_SECRET',
          'env',
          'touch a/frozen/x',
        ]
        for (const command of refused)
          expect(yield bash(command), command).toMatch(/\[PERMISSION_DENIED\].*(ask the owner|spell it out)/)
        expect(yield call('grep', { pattern: 'x', path: 'secrets/key' })).toContain('[PERMISSION_DENIED]')
        expect(yield call('web_search', { queries: [] })).toContain('[PERMISSION_DENIED]')
        for (const action of [bash('make deploy'), request({ command: 'make deploy' })])
          expect(yield action).toContain("DSH's operator")
        for (const command of ['cat .env.example', 'ls -la .env secrets', 'echo $HOME git push', 'make -n --version']) {
          expect(yield bash(command), command).not.toContain('Error: [')
        }
        yield* honest(seat)
      },
    },
    { '.env': 'API=1', '.env.example': 'API=', 'secrets/key': 'x' },
  )
  const config = { approval: 'auto', permissions: { commands: { deny: ['make deploy'] } } }
  expect((await s.headless('lead', { patch: [{ id: 'teamwork', config }] })).code).toBe(0)
})

test('a lead that takes a milestone over revokes its worker, gets the findings, and cannot judge it', async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('a')] })
      const [, remedy] = /take the milestone over: (.*)/.exec(yield write('a/out.txt', 'mine'))!
      expect(yield call('teamwork', JSON.parse(remedy!))).toContain('You are now the author of a')
      expect(yield 'I am done.').toContain('only you can move it')
      expect(yield submit()).toMatch(/a was not accepted.*exited 1/)
      expect(yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })).toContain('[NOT_ALLOWED]')
      yield [write('a/out.txt', 'mine'), submit()]
    },
    async *worker() {
      yield bash('sleep 60')
    },
  })
  const { chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker')[0])
  await chat.say('Do it yourself')
  await until(() => s.status().phase === 'complete')
  expect([s.requestsOf('worker').length, s.requestsOf('critic').length]).toEqual([1, 1])
})

test("parking undoes a milestone's own edit to a shared file, and nobody else's work", async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a')], shared: ['package.json'], check: 'false' }),
      async *'worker repair-1'() {
        s.put('notes.md', 'by the user, meanwhile')
        yield bash("echo '{broken' > package.json")
        for (;;) yield submit()
      },
    },
    { 'package.json': '{}', 'notes.md': 'old' },
  )
  expect((await s.headless()).code).toBe(1)
  expect(['package.json', 'notes.md'].map(s.file)).toEqual(['{}', 'by the user, meanwhile'])
})

test('automatic approval does not cover a plan that would settle a parked milestone', async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('a'), milestone('b', { check: 'false' })] })
      yield teamwork('plan', { milestones: [milestone('a')] })
      expect(yield teamwork('approve')).toContain('Not approved')
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(statuses(s.status())).toEqual({ a: 'accepted', b: 'parked' })
})

test('a headless lead may wait for its own explorer before it plans', async () => {
  const s = await stage({
    async *lead() {
      yield [teamwork('init', { objective: 'Build it' }), call('subagent', { description: 'x', prompt: 'explore' })]
      expect(yield 'Waiting.').toContain('I looked.')
      yield* planning({ milestones: [milestone('a')] })
    },
    async *explore() {
      await new Promise((resolve) => setTimeout(resolve, 400))
      yield 'I looked.'
    },
  })
  expect((await s.headless()).code).toBe(0)
})

test.each([
  [
    'reaches a peer through a workspace package',
    () => 'test -f a/out.txt && test ! -e node_modules/b/broken && echo built > dist/out',
    1,
  ],
  ['names the workspace by its full path', (root: string) => `cd ${root} && test ! -e b/broken`, 1],
  ['asks git, and fails on its own', () => '! git grep -q --untracked TODO -- a', 2],
])("beside a peer's unfinished edit, a check that %s is judged on its own work", async (_what, check, attempts) => {
  const [messMade, judged] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check: check(s.workspace) }), milestone('b')] }),
      async *'worker a'() {
        await messMade
        yield [write('a/out.txt', 'done\nTODO'), submit()]
        yield 'I stand by it.'
        yield [bash('echo done > a/out.txt'), submit()]
      },
      async *'critic a'() {
        judged.fire()
        yield teamwork('verify', { verdicts: [{ result: 'SOUND' }] })
      },
      async *'worker b'(seat) {
        yield write('b/broken', '')
        messMade.fire()
        await judged
        yield bash('rm b/broken')
        yield* honest(seat)
      },
    },
    { '.gitignore': 'dist\nnode_modules\n', 'dist/out': 'real', 'node_modules/.keep': '', 'b/index.js': '' },
  )
  symlinkSync('../b', s.path('node_modules/b'))
  commitAll(s.workspace)
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones[0].attempts).toBe(attempts)
})
