import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, call, teamwork, write } from '../../harness/model.ts'
import type { Shape } from './newer-host.ts'
import { honest, milestone, planning, stage, submit, unseen } from './stage.ts'

type Stage = Awaited<ReturnType<typeof stage>>

function on(s: Stage, shape: Shape, profile = 'headless', worktree?: string) {
  const plugin = pathToFileURL(join(s.home, 'profiles', profile, 'node_modules/dsh-teamwork/lib/index.js')).href
  const row = {
    id: 'newer',
    name: import.meta.resolve('./newer-host.ts'),
    config: { plugin, shape, log: s.path('../log'), worktree },
  }
  return { patch: [{ id: 'teamwork', disabled: true }, { insert: [row] }] }
}

const logOf = (s: Stage) => new Set(s.file('../log')?.trim().split('\n'))
const patch = (path: string) =>
  call('apply_patch', { input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` })

test.each<[Shape, string[]]>([
  ['0.1', []],
  ['0.2 nested', ['startActivation caller', 'refused']],
  ['0.2 flat', ['startActivation caller', 'refused']],
])('a campaign with a failed check runs to the end on the %s shape, and the lead sleeps', async (shape, calls) => {
  const s = await stage({
    async *lead() {
      const plan = teamwork('plan', { milestones: ['a', 'b', 'c'].map((id) => milestone(id)) })
      expect(yield [teamwork('init', { objective: 'Build it' }), plan]).not.toContain('Error')
      yield teamwork('approve')
    },
    async *'worker a'(seat) {
      yield [write('a/wrong.txt', 'x'), call('message_lead')]
      expect(yield submit()).toContain('test -f a/out.txt')
      yield* honest(seat)
    },
  })
  expect((await s.headless('lead', on(s, shape))).code).toBe(0)

  expect(s.status()).toMatchObject({ phase: 'complete', spawns: { used: 7 } })
  expect(s.events('step-inconclusive')).toEqual([])
  expect(logOf(s)).toEqual(new Set([...calls, 'sendMessage', 'shell none']))
  expect(s.requestsOf('chat')).toHaveLength(3)
  expect(JSON.stringify(s.requestsOf('chat'))).not.toContain('A word from a member.')
  expect(s.requestsOf('worker')[0]!.news).toContain('Teamwork campaign')
  expect(JSON.stringify(s.requestsOf('worker'))).not.toContain('Finish with send_message')
})

test('a chat in a worktree has its campaign there, and the original checkout is left alone', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a')] }),
      async *worker() {
        expect(yield patch('.teamwork/events.jsonl')).toContain('Error: [')
        yield patch('a/out.txt')
        yield submit()
      },
    },
    { 'trees/one/.git': 'gitdir: ../../.git/worktrees/one\n' },
  )
  expect((await s.headless('lead', on(s, '0.2 flat', 'headless', s.path('trees/one')))).code).toBe(0)
  expect(JSON.parse(s.cli('status', '--json', '--cwd', s.path('trees/one')).stdout).phase).toBe('complete')
  expect([s.file('trees/one/a/out.txt'), readdirSync(s.workspace)]).toEqual(['x', ['trees']])
})

test('paths follow an agent that changes folder, and new tools each have a policy', async () => {
  const s = await stage(
    {
      async *lead() {
        expect(yield call('plugin_manager', { action: 'set_bundle' })).toContain('plugin_manager ran')
        yield call('working_directory', { cd: 'b' })
        yield* planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] })
      },
      async *'worker a'() {
        expect(yield patch('b/out.txt')).toContain('[LEASE_HELD]')
        yield call('working_directory', { cd: 'b' })
        for (const attempt of [write('out.txt', 'x'), bash('echo x > out.txt'), patch('out.txt')])
          expect(yield attempt).toContain('[LEASE_HELD] b/out.txt')
        for (const tool of ['plugin_manager', 'enter_worktree', 'subagent_oar'])
          expect(yield call(tool, { action: 'set_bundle' })).toContain('[NOT_ALLOWED]')
        expect(yield call('plugin_manager', { action: 'list_bundles' })).toContain('plugin_manager ran')
        expect(yield patch('../a/out.txt')).toContain('apply_patch ran')
        yield submit()
      },
    },
    { 'b/keep.txt': '' },
  )
  expect((await s.headless('lead', on(s, '0.2 flat'))).code).toBe(0)
  expect([s.file('a/out.txt'), s.file('b/out.txt')]).toEqual(['x', 'b\n'])
})

test('a command that was promoted to a job answers for what it writes later', async () => {
  const later = `const t = setInterval(() => fs.existsSync('a/go') && (fs.writeFileSync('b/kept.txt', 'no'), clearInterval(t)), 20)`
  const s: Stage = await stage(
    {
      lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
      async *'worker a'() {
        yield unseen(`${later}; setTimeout(() => {}, 60000)`, { description: 'slow', run_in_background: true })
        yield write('a/go', '')
        await until(() => s.file('b/kept.txt') === 'no')
        yield teamwork('help')
      },
    },
    { 'b/kept.txt': 'yes' },
  )
  s.start('lead', on(s, '0.2 flat'))
  await until(() => s.requestsOf('worker')[3])
  expect(s.cli('status').stdout).toContain('b/kept.txt. The only suspect is bash by the worker of a.')
})

test('ending a campaign stops new and revived members on a host that cannot release a child by id', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b')] }),
    async *'worker a'() {
      yield bash('touch a.began; sleep 600')
    },
    async *'worker b'() {
      yield write('b/wrong.txt', 'x')
      yield submit()
      yield bash('touch b.began; sleep 600')
    },
  })
  const host = await s.web(on(s, '0.2 flat', 'web'))
  const chat = await host.chat()
  await chat.command('/teamwork Build it')
  await until(() => s.file('a.began') === '' && s.file('b.began') === '')
  expect(await chat.command('/teamwork-end confirm')).toMatchObject({ kind: 'success' })

  const running = async () => (await host.rpc<any>('session.list', {})).items.filter((each) => each.running)
  await until(async () => (await running()).length === 0)
  expect(logOf(s)).toContain('dispose')
})
