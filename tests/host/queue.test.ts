// Checks beside other work: only a valid run counts, and nothing is lost to the swaps that make one.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, call, read, teamwork, write } from '../../harness/model.ts'
import { killDuringSwap } from '../../harness/swap-kill.ts'
import { put } from './project.ts'
import { honest, milestone, planning, signal, stage, statuses, submit, unseen, verdict } from './stage.ts'

const NOTHING_BROKEN = '! grep -rqs broken a b'
const sharing = (check = `test -f a/out.txt && ${NOTHING_BROKEN}`) => ({
  milestones: [milestone('a', { check }), milestone('b')],
})
const attempts = (s) => Object.fromEntries(s.status().milestones.map((each) => [each.id, each.attempts]))
const accepted = (s, id: string) => until(() => s.events('milestone-accepted').some((each) => each.milestone === id))
const edit = (file_path: string, old_string: string, new_string: string) =>
  call('edit', { file_path, old_string, new_string })

describe('beside a peer that is mid-edit', () => {
  test('correct work is accepted at once, and the peer notices nothing', async () => {
    const broken = signal()
    const s = await stage({
      lead: () => planning(sharing(`test -f a/out.txt && sleep 0.3 && ${NOTHING_BROKEN}`)),
      async *'worker a'() {
        await broken
        expect(yield [write('a/out.txt', 'a'), submit()]).toMatch(/Work on b was under way.*cost you no attempt/)
      },
      async *'worker b'() {
        yield write('b/out.txt', 'broken')
        broken.fire()
        await until(() => s.events('swap-begun')[0])
        expect(yield bash('cat b/out.txt')).toContain('broken')
        await accepted(s, 'a')
        expect(yield edit('b/out.txt', 'broken', 'whole')).not.toContain('Error')
        yield submit()
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect([attempts(s), s.file('b/out.txt')]).toEqual([{ a: 1, b: 1 }, 'whole'])
    expect(s.cli('report').stdout).toMatch(/exited 0 without other milestones' edits/)
    expect(s.events('files-changed').map(({ by }) => by.kind)).not.toContain('outside')
  })

  test('wrong work is shown its failure for free, and pays only for standing by it', async () => {
    const broken = signal()
    const s = await stage({
      lead: () => planning(sharing()),
      async *'worker a'() {
        await broken
        expect(yield [write('a/out.txt', 'broken'), submit()]).toContain('cost you no attempt')
        expect(yield 'It is not mine.').toContain('This is attempt 2')
        yield [put('a/out.txt', 'whole'), submit()]
      },
      async *'worker b'() {
        yield write('b/out.txt', 'broken')
        broken.fire()
        await accepted(s, 'a')
        yield [put('b/out.txt', 'whole'), submit()]
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect(attempts(s)).toEqual({ a: 2, b: 1 })
  })

  test("the peer's half-way build cannot be set aside, so the check waits for it", async () => {
    const built = signal()
    const build = (text: string) =>
      unseen(`fs.mkdirSync('dist', { recursive: true }); fs.writeFileSync('dist/b', '${text}')`)
    const s = await stage(
      {
        lead: () => planning(sharing('test -f a/out.txt && ! grep -qs broken dist/b')),
        async *'worker a'(seat) {
          await built
          yield* honest(seat)
        },
        async *'worker b'() {
          yield [write('b/out.txt', 'b'), build('broken')]
          built.fire()
          await until(() => s.events('checks-deferred')[0])
          expect(s.status().milestones[0].waiting).toContain('at rest: b')
          yield [build('whole'), submit()]
        },
      },
      { '.gitignore': 'dist\n' },
    )
    expect((await s.headless()).code).toBe(0)
    expect([attempts(s), s.cli('report').stdout.includes('flaky')]).toEqual([{ a: 1, b: 1 }, false])
  })

  test.each([
    ['merges with the work', 'one\ntwo\nthree\nfour\nmine\n', 'broken\ntwo\nthree\nfour\nmine\n', []],
    [
      'wins a clash, and the work is kept',
      'mine\ntwo\nthree\nfour\n',
      'mine\ntwo\nthree\nfour\n',
      ['broken\ntwo\nthree\nfour\n'],
    ],
  ])("the owner's save during a swap %s", async (_outcome, saved, merged, kept) => {
    const broken = signal()
    const waitsForOwner = '{ grep -q broken b/out.txt || until grep -q mine b/out.txt; do sleep 0.05; done; }'
    const s = await stage(
      {
        lead: () => planning(sharing(`test -f a/out.txt && ${waitsForOwner} && ${NOTHING_BROKEN}`)),
        async *'worker a'(seat) {
          await broken
          yield* honest(seat)
        },
        async *'worker b'() {
          yield [read('b/out.txt'), edit('b/out.txt', 'one', 'broken')]
          broken.fire()
          await until(() => s.file('b/out.txt')?.startsWith('one'))
          s.put('b/out.txt', saved)
          await accepted(s, 'a')
          expect(s.file('b/out.txt')).toBe(merged)
          yield [put('b/out.txt', 'mine'), submit()]
        },
      },
      { 'b/out.txt': 'one\ntwo\nthree\nfour\n' },
    )
    expect((await s.headless()).code).toBe(0)
    const restores = join(s.events('campaign-opened')[0].saved, 'restores')
    const copies = existsSync(restores) ? readdirSync(restores) : []
    expect(copies.map((name) => readFileSync(join(restores, name, 'b/out.txt'), 'utf8'))).toEqual(kept)
  })

  test("what the first try built from the peer's new file is set aside with it", async () => {
    const broken = signal()
    const check = 'mkdir -p dist && cp [ab]/*.js dist/ && test -f a/out.txt && ! grep -rq broken dist'
    const s = await stage(
      {
        lead: () => planning(sharing(check)),
        async *'worker a'(seat) {
          await broken
          yield* honest(seat)
        },
        async *'worker b'(seat) {
          yield write('b/new.js', 'broken')
          broken.fire()
          await accepted(s, 'a')
          expect(s.file('dist/new.js')).toBe('broken')
          yield put('b/new.js', 'whole')
          yield* honest(seat)
        },
      },
      { '.gitignore': 'dist\n', 'a/old.js': 'whole' },
    )
    expect((await s.headless()).code).toBe(0)
    expect(attempts(s)).toEqual({ a: 1, b: 1 })
  })

  test('a peer whose line the work has rewritten is judged first', async () => {
    const [listed, deferred] = [signal(), () => until(() => s.events('checks-deferred')[0])]
    const check = 'test -f a/out.txt && ! grep -rqs broken b'
    const s = await stage(
      {
        lead: () => planning({ ...sharing(check), shared: ['list.txt'] }),
        async *'worker a'(seat) {
          await listed
          yield put('list.txt', 'core b a')
          yield* honest(seat)
        },
        async *'worker b'() {
          yield [put('list.txt', 'core b'), write('b/out.txt', 'broken')]
          listed.fire()
          await deferred()
          yield [put('b/out.txt', 'whole'), submit()]
        },
      },
      { 'list.txt': 'core\n' },
    )
    expect((await s.headless()).code).toBe(0)
    expect([attempts(s), s.events('checks-deferred')[0].entangled]).toEqual([{ a: 1, b: 1 }, ['b']])
  })

  test.each([0, 60])('a kill %i ms into a swap loses nothing', async (delayMs) => {
    expect(await killDuringSwap(delayMs)).toEqual([])
  })
})

test("work that passed on a peer's helper is reopened when the peer is parked", async () => {
  const helped = signal()
  const check = 'test -f b/helper || grep -qs alone a/out.txt'
  const s = await stage({
    lead: () => planning({ ...sharing(check), rounds: 1 }),
    async *'worker a'() {
      await helped
      expect(yield [write('a/out.txt', 'calls the helper'), submit()]).toContain('It was accepted, and fails now')
      yield [put('a/out.txt', 'alone'), submit()]
    },
    async *'worker b'() {
      yield write('b/helper', 'help')
      helped.fire()
      await accepted(s, 'a')
      yield submit()
    },
  })
  await s.headless()
  expect([statuses(s.status()), s.file('a/out.txt')]).toEqual([{ a: 'accepted', b: 'parked' }, 'alone\n'])
})

const holdingLock = (id: string) => `mkdir lock.tmp && sleep 0.3 && rmdir lock.tmp && test -f ${id}/out.txt`

test('checks that need one thing to themselves never meet, at the baseline or after it', async () => {
  const milestones = ['a', 'b', 'c'].map((id) => milestone(id, { check: holdingLock(id) }))
  const s = await stage({ lead: () => planning({ milestones }) })
  expect((await s.headless()).code).toBe(0)
  const runs = [...s.events('baseline-ran'), ...s.events('checks-ran')].flatMap((event) => event.runs)
  expect(runs.map(({ evidence }) => s.file(`.teamwork/evidence/${evidence}.log`))).toEqual(Array(9).fill(''))
})

test('a failure is run again, and named as flaky if it then passes', async () => {
  const check = 'test -f a/out.txt && { test -f seen.log || { touch seen.log; false; }; }'
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check })] }),
      async *worker(seat) {
        yield* honest(seat)
        yield submit()
      },
    },
    { '.gitignore': '*.log' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(await s.report()).toContain(`This check is flaky, as it failed and then passed on the same content: ${check}`)
})

test('the final gate reuses nothing', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check: 'test -f a/out.txt && mkdir once.log' })] }),
      async *'worker repair-1'() {
        yield [bash('rmdir once.log'), submit()]
      },
    },
    { '.gitignore': '*.log' },
  )
  await s.headless()
  expect(s.events('checks-ran').find((event) => event.milestone === null).runs).toMatchObject([{ outcome: 'failed' }])
})

test.runIf(process.platform === 'linux')(
  'a check that outlives a killed host is ended before the next one',
  async () => {
    const check = `test -f a/out.txt && flock -n lock.log sh -c 'test -f held.log || { touch held.log; sleep 60; }'`
    const s = await stage(
      {
        lead: () => planning({ milestones: [milestone('a', { check })] }),
        async *resume() {
          yield teamwork('resume')
        },
      },
      { '.gitignore': '*.log' },
    )
    const first = s.start()
    await until(() => s.file('held.log') !== undefined)
    first.child.kill('SIGKILL')
    await first.exited
    expect((await s.headless('resume')).code).toBe(0)
    expect(attempts(s)).toEqual({ a: 1 })
  },
)

test('candidates are checked at the real path, and leave nothing there', async () => {
  const s = await stage({
    lead: () =>
      planning({
        milestones: [milestone('a', { routes: ['good', 'bad'], check: 'grep -q good "$(cat home.txt)/a/out.txt"' })],
      }),
    async *worker({ brief, milestone: id }) {
      const [, copy] = /Your copy of the project: (.+)/.exec(brief)!
      yield [write(`${copy}/a/out.txt`, id === 'a.1' ? 'good' : 'bad'), write(`${copy}/a/${id}`, 'notes'), submit()]
    },
    async *challenger() {
      yield verdict('SURVIVED')
    },
  })
  s.put('home.txt', s.workspace)
  expect((await s.headless()).code).toBe(0)
  expect([statuses(s.status()), readdirSync(s.path('a'))]).toEqual([
    { 'a.1': 'accepted', 'a.2': 'dropped', a: 'accepted' },
    ['a.1', 'out.txt'],
  ])
})

test("a milestone's verifiers judge at the same time", async () => {
  const [criticBegan, auditorBegan] = [signal(), signal()]
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a', { verified_by: ['critic', 'auditor'] })] }),
    async *critic() {
      criticBegan.fire()
      await auditorBegan
      yield verdict('SOUND')
    },
    async *auditor() {
      auditorBegan.fire()
      await criticBegan
      yield verdict('REPRODUCED')
    },
  })
  expect((await s.headless()).code).toBe(0)
})
