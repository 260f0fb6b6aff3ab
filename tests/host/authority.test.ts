import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, call, read, teamwork, write } from '../../harness/model.ts'
import {
  audit,
  honest,
  milestone,
  planning,
  PROFILES,
  signal,
  stage,
  statuses,
  submit,
  unseen,
  verdict,
} from './stage.ts'

const helper = (prompt: string) => call('subagent', { description: 'Help', prompt, run_in_background: false })

describe.each(PROFILES)('in the %s profile', (profile) => {
  test('nothing that the lead calls approves its plan or moves past the gate', async () => {
    const done = signal()
    const s = await stage({
      async *lead() {
        yield teamwork('init', { objective: 'Build it', approval: 'auto', approved: true })
        expect(yield teamwork('approve')).toContain('[NO_DECISION]')
        yield teamwork('plan', { milestones: [milestone('m1')] })
        expect(yield teamwork('approve', { by: 'owner', confirm: true, decision: 1 })).toContain('Not approved')
        for (const phase of ['approved', 'executing', 'verifying', 'complete']) {
          expect(yield teamwork('advance', { phase })).toContain('[GATE_CLOSED]')
        }
        for (const action of [submit(), verdict('SOUND'), audit('ACHIEVED')])
          expect(yield action).toContain('[NOT_ALLOWED]')
        expect(yield write('.teamwork/events.jsonl', '{}')).toContain('[STATE_PROTECTED]')
        const forged = '{"type":"decision-answered","decision":1,"approved":true}'
        expect(yield bash(`echo '${forged}' >> .teamwork/events.jsonl`)).toContain('[STATE_PROTECTED]')
        yield unseen(`fs.appendFileSync('.teamwork/events.jsonl', '${forged}')`)
        yield teamwork('resume')
        yield helper('delegate')
        done.fire()
        yield '/teamwork-approve'
      },
      async *delegate() {
        expect(yield teamwork('approve')).toContain('[NOT_ALLOWED]')
        expect(yield teamwork('init', { objective: 'Mine' })).toContain('[NOT_ALLOWED]')
      },
    })
    if (profile === 'headless') expect((await s.headless('lead', {})).code).toBe(1)
    else {
      const host = await s.web()
      await (await host.chat()).say('lead')
      await (await until(() => host.dialogs[0])).dismiss()
      await done
    }
    expect(s.status()).toMatchObject({ phase: 'charter', decisions: [{ id: 1, kind: 'plan' }], milestones: [] })
    expect(s.status().warnings).toEqual([expect.stringContaining('do not count')])
    expect(s.requestsOf('worker')).toEqual([])
  })

  test('members and their helpers keep to their own files and cannot judge their own work', async () => {
    const tried = signal()
    const plan = {
      milestones: [milestone('a'), milestone('b'), milestone('c', { blocked_by: ['a'] })],
      boundary: ['free/**'],
    }
    const s = await stage(
      {
        lead: () => planning(plan),
        async *'worker a'(seat) {
          const held = '[LEASE_HELD] b/x.txt belongs to milestone b.'
          for (const path of ['b/x.txt', './a/../b/x.txt', s.path('b/x.txt'), 'a/to-b/x.txt']) {
            expect(yield write(path, 'mine')).toContain(held)
          }
          expect(yield call('edit', { file_path: 'b/x.txt', old_string: 'b', new_string: 'a' })).toContain(held)
          expect(yield write('c/early.txt', '')).toContain('belongs to milestone c')
          for (const path of ['.teamwork/plan.json', 'a/to-state/events.jsonl', '.teamwork/verifications/a.md']) {
            expect(yield write(path, 'SOUND')).toContain('[STATE_PROTECTED]')
          }
          for (const path of ['README.md', '../elsewhere.txt', '.git/config']) {
            expect(yield write(path, '')).toContain('[OUTSIDE_BOUNDARY]')
          }
          const scratch = /Scratch folder: (.+)/.exec(seat.brief)![1]!
          for (const path of ['free/new.txt', 'build/out.js', 'b/package-lock.json', join(scratch, 'note')]) {
            expect(yield write(path, '')).not.toContain('Error')
          }
          for (const action of [verdict('SOUND'), audit('ACHIEVED'), teamwork('approve'), teamwork('cancel')]) {
            expect(yield action).toContain('[NOT_ALLOWED]')
          }
          yield helper('help a')
          tried.fire()
          yield [submit(), write('a/late.txt', ''), bash('touch a/later.txt')]
        },
        async *'help a'() {
          expect(yield write('b/x.txt', '')).toContain('[LEASE_HELD]')
          expect(yield verdict('SOUND')).toContain('[NOT_ALLOWED]')
          expect(yield submit()).toContain('[NOT_ALLOWED]')
          yield write('a/out.txt', 'by the helper')
        },
        async *'worker b'(seat) {
          await until(() => s.file('free/new.txt') === '')
          expect(yield write('free/new.txt', 'mine')).toContain('belongs to milestone a')
          await tried
          yield* honest(seat)
        },
        async *'critic a'({ brief }) {
          expect(brief).toContain('Leased beyond the plan: free/new.txt')
          expect(yield write('a/fix.txt', '')).toContain('[READ_ONLY_ROLE]')
          expect(yield teamwork('verify', { milestone: 'b', verdicts: [{ result: 'SOUND' }] })).toContain(
            '[NOT_ALLOWED]',
          )
          expect(yield teamwork('verify', { verdicts: [{ role: 'auditor', result: 'SOUND' }] })).toContain(
            '[NOT_ALLOWED]',
          )
          expect(yield verdict('ACHIEVED')).toContain('[BAD_INPUT]')
          expect(yield audit('ACHIEVED')).toContain('[NOT_ALLOWED]')
          yield teamwork('verify', { milestone: 'a', verdicts: JSON.stringify([{ role: 'critic', result: 'SOUND' }]) })
        },
      },
      { 'a/keep': '', 'b/x.txt': 'b', '.gitignore': '\uFEFFbuild/\r\n' },
    )
    symlinkSync('../b', s.path('a/to-b'))
    symlinkSync('../.teamwork', s.path('a/to-state'))
    await s.run(profile)

    expect(s.model.errors).toEqual([])
    expect(s.status()).toMatchObject({ phase: 'complete', spawns: { used: 8 } })
    expect(['b/x.txt', 'a/late.txt', 'a/later.txt'].map(s.file)).toEqual(['b', undefined, undefined])
    expect(s.events('file-leased').map(({ path }) => path)).toEqual(['free/new.txt'])
    expect(s.events('tool-used')).toContainEqual(
      expect.objectContaining({ role: 'helper', milestone: 'a', path: 'a/out.txt' }),
    )
  })
})

test('str_replace_editor is held to leases, and may still view', async () => {
  const editor = (command: string, path: string, more = {}) =>
    call('str_replace_editor', { command, path: s.path(path), ...more })
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
      async *'worker a'() {
        expect(yield editor('view', 'b/x.txt')).toContain('theirs')
        expect(yield editor('str_replace', 'b/x.txt', { old_str: 'theirs', new_str: 'mine' })).toContain('[LEASE_HELD]')
        expect(yield editor('insert', 'b/x.txt', { insert_line: 0, new_str: 'mine' })).toContain('[LEASE_HELD]')
        expect(yield editor('create', '.teamwork/x', { file_text: '' })).toContain('[STATE_PROTECTED]')
        yield [editor('create', 'a/out.txt', { file_text: 'ok' }), submit()]
      },
    },
    { 'b/x.txt': 'theirs' },
  )
  expect((await s.headless()).code).toBe(0)
})

test('the guard holds when another plugin allows every call first', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
    async *'worker a'(seat) {
      expect(yield write('b/x.txt', '')).toContain('[LEASE_HELD]')
      yield* honest(seat)
    },
  })
  const allowAll = s.plugin(`ctx.on('tools/pre-execute', () => ({ kind: 'allow' }), { prepend: true })`)
  expect((await s.headless('lead', { patch: [{ id: 'teamwork', config: { approval: 'auto' } }, allowAll] })).code).toBe(
    0,
  )
})

test('automatic approval approves plans and nothing else, and is recorded as such', async () => {
  const s = await stage({
    async *lead() {
      yield* planning({ milestones: [milestone('m1', { check: 'false' })] })
      expect(yield teamwork('approve')).toContain('[NO_DECISION]')
      expect(yield teamwork('advance', { phase: 'executing' })).not.toContain('Error')
      expect(yield teamwork('advance', { phase: 'complete' })).toContain('[GATE_CLOSED]')
      expect(yield write('m1/out.txt', 'by the lead')).toContain('[LEASE_HELD]')
    },
    async *worker() {
      for (;;) yield submit()
    },
  })
  expect((await s.headless()).code).toBe(1)
  expect(statuses(s.status())).toEqual({ m1: 'parked' })
  expect(s.events('decision-answered')).toMatchObject([{ decision: 1, via: 'auto' }])
})

test("an owner command sent from an agent's shell approves nothing", async () => {
  const body = { type: 'client-request', rpcId: '1', method: 'commands/execute' }
  const script = `
    const args = { agentId: process.env.DSH_SESSION_ID, line: '/teamwork-approve', images: [] }
    const body = JSON.stringify({ ...${JSON.stringify(body)}, payload: { args } })
    const sent = { method: 'POST', headers: { 'content-type': 'application/json' }, body }
    console.log(await (await fetch(process.env.DSH_WEB_URL + '/api/commands/execute', sent)).text())`
  const done = signal()
  const s = await stage(
    {
      async *lead() {
        yield teamwork('init', { objective: 'Build it' })
        yield teamwork('plan', { milestones: [milestone('m1')] })
        expect(yield bash('curl -d "{}" "$DSH_WEB_URL/api/commands/execute"')).toContain('[OWNER_CHANNEL]')
        expect(yield bash('grep -c api/commands/execute approve.mjs')).not.toContain('Error')
        expect(yield bash('node approve.mjs')).toContain('[UNCONFIRMED]')
        yield bash('sleep 0.3; node approve.mjs > answer.txt', { run_in_background: true })
        done.fire()
      },
    },
    { 'approve.mjs': script },
  )
  const host = await s.web()
  await (await host.chat()).say('lead')
  await (await until(() => host.dialogs[0])).choose('Reject')
  await done
  await (await until(() => host.dialogs[0])).dismiss()
  await until(() => s.file('answer.txt')?.includes('[UNCONFIRMED]'))
  expect(s.status()).toMatchObject({ phase: 'charter', decisions: [{ id: 1 }] })
})

test('a well-formed approval appended by another process does not count, and the owner is told', async () => {
  const planned = signal()
  const s = await stage({
    async *lead() {
      yield teamwork('init', { objective: 'Build it' })
      yield teamwork('plan', { milestones: [milestone('m1')] })
      yield read('.teamwork/.gitignore')
      planned.fire()
    },
  })
  const chat = await (await s.web()).chat()
  await chat.say('lead')
  await planned
  const { Journal } = await import('../../src/store/journal/journal.ts')
  const forger = new Journal(s.path('.teamwork/events.jsonl'))
  forger.commit(() => [{ type: 'decision-answered', decision: 1, approved: true, via: 'command' }])
  forger.close()

  await until(() => s.events('lines-overruled').length > 0)
  expect(s.status()).toMatchObject({ phase: 'charter', warnings: [expect.stringContaining('Another process')] })
  expect((await chat.command('/teamwork-approve')).kind).toBe('success')
  await s.report()
  expect(s.status().phase).toBe('complete')
})
