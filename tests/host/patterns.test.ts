// Each pattern, to its end in the real host. Every test holds something that the default pattern would not do.
import { existsSync, globSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, read, teamwork, write, type Seat } from '../../harness/model.ts'
import { put } from './project.ts'
import { honest, milestone, planning, signal, stage, statuses, submit, unseen, verdict } from './stage.ts'

type Stage = Awaited<ReturnType<typeof stage>>
const judgesOf = (s: Stage, id: string) =>
  s.events('review-opened').flatMap((event) => (event.milestone === id ? event.panel : []))
const copyIn = ({ brief }: Seat) => /Your copy of the project: (.+)/.exec(brief)![1]!
const briefOf = (s: Stage, role: string, id?: string) => s.requestsOf(role, id)[0]!.brief

test('distributed-coding: separate files are built at once, and one critic judges each', async () => {
  const started = [signal(), signal()]
  const s = await stage({
    lead: () => planning({ pattern: 'distributed-coding', milestones: [milestone('m0'), milestone('m1')] }),
    async *worker(seat) {
      started[Number(seat.milestone[1])]!.fire()
      await Promise.all(started)
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect([judgesOf(s, 'm0'), judgesOf(s, 'm1')]).toEqual([['critic'], ['critic']])
})

test.each([
  [undefined, 'accepted', 5],
  [2, 'parked', 2],
])('iterative-coding: with rounds %s an artefact that needs five is %s', async (rounds, status, attempts) => {
  let round = 0
  const s = await stage({
    lead: () => planning({ pattern: 'iterative-coding', rounds, milestones: [milestone('m1')] }),
    async *worker() {
      for (;;) yield [put('m1/out.txt', `round ${++round}`), submit()]
    },
    async *critic() {
      yield round < 5 ? verdict('UNSOUND', `Still ${9 - round} ms`) : verdict('SOUND')
    },
  })
  await s.headless()
  expect(s.status().milestones).toMatchObject([{ status, attempts }])
  expect(s.requestsOf('critic').at(-1)!.brief).toContain(
    'Round 1, m1: FAILED. The critic judged it UNSOUND. Still 8 ms',
  )
  expect(judgesOf(s, 'm1')).toContain('auditor')
})

test('document-review: acceptance is required, a false citation fails, and a challenger judges too', async () => {
  const guide = { id: 'guide', deliverable: 'A guide', files: ['GUIDE.md'] }
  const s = await stage(
    {
      async *lead() {
        yield teamwork('init', { objective: 'Document it', pattern: 'document-review' })
        expect(yield teamwork('plan', { milestones: [guide] })).toContain('acceptance: document-review needs it')
        yield teamwork('plan', { milestones: [{ ...guide, acceptance: 'It explains add()' }] })
        yield teamwork('approve')
      },
      async *worker() {
        expect(yield [put('GUIDE.md', 'Old: gone.js:1\nadd() is at src/a.js:9.'), submit()]).toContain(
          'src/a.js:9: the file has 2 lines',
        )
        yield [put('GUIDE.md', 'Old: gone.js:1\nadd() is at src/a.js:2.'), submit()]
      },
    },
    { 'src/a.js': 'one\r\ntwo', 'GUIDE.md': 'Old: gone.js:1\n' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(judgesOf(s, 'guide')).toEqual(['critic', 'challenger'])
})

test('math-proof: no critic, a challenger and an auditor, and no installing', async () => {
  const s = await stage({
    lead: () => planning({ pattern: 'math-proof', milestones: [milestone('m1')] }),
    async *worker(seat) {
      expect(seat.brief).toContain('Integrity is benchmark')
      expect(yield bash('pip install --no-index sympy')).toContain('[PERMISSION_DENIED]')
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(judgesOf(s, 'm1')).toEqual(['challenger', 'auditor'])
})

test('self-verification: the verifiers see a second derivation, and the author does not', async () => {
  const s = await stage({
    lead: () => planning({ pattern: 'self-verification', milestones: [milestone('m1')] }),
    async *'worker m1.derive'() {
      yield submit('By counting, it is 4181.')
    },
    async *'worker m1'(seat) {
      yield [teamwork('status'), teamwork('check', { milestone: 'm1.derive' })]
      yield* honest(seat)
    },
  })
  expect((await s.headless()).code).toBe(0)
  expect(JSON.stringify(s.requestsOf('worker', 'm1'))).not.toContain('4181')
  for (const role of ['challenger', 'auditor']) expect(briefOf(s, role, 'm1')).toContain('By counting, it is 4181.')
})

test('research: the source stays read-only, citations are looked up, and the findings merge', async () => {
  const study = (id: string) => ({ id, deliverable: `Audit ${id}`, files: [] })
  const s = await stage(
    {
      async *lead() {
        yield* planning({ template: 'repository-audit', milestones: [study('a'), study('b')] })
        expect(yield teamwork('synthesis')).toContain('Leak at')
      },
      async *'worker a'() {
        expect(yield [read('src/a.js'), write('src/a.js', 'mended')]).toMatch(/OUTSIDE_BOUNDARY.*read-only/)
        expect(yield bash('touch src/new.js package-lock.json')).toContain('[OUTSIDE_BOUNDARY]')
        expect(yield submit('Leak at src/a.js:2, and at src/invented.js:7')).toContain(
          'src/invented.js:7: there is no such file',
        )
        yield submit('Leak at src/a.js:2')
      },
      async *'worker b'() {
        yield submit('Race at b.js:1, like src/a.js:2')
      },
    },
    { 'src/a.js': 'one\ntwo\n', 'src/b.js': 'one\n' },
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.file('src/a.js')).toBe('one\ntwo\n')
  expect(s.file('.teamwork/findings.md')).toMatch(
    /Leak at[^]*2 citations verified[^]*Race at[^]*Cited by several[^]*src\/a.js:2: a, b/,
  )
  expect(s.file('.teamwork/findings.md')).not.toContain('invented')
  expect(s.status().milestones.map(({ attempts }) => attempts)).toEqual([2, 1])
})

test.each([
  ['research', { pattern: 'research' }, { files: [] }],
  ['a territory', { territories: [{ name: 't', boundary: ['test'] }] }, { territory: 't' }],
  ['a role', {}, { owner_role: 'test-writer', files: ['test', 'src'] }],
])('what a script writes against %s holds the work for the owner', async (_limit, plan, more) => {
  async function* author() {
    yield unseen("fs.writeFileSync('src/x.js', 'changed'); fs.writeFileSync('src/new.js', 'new')")
    for (;;) yield submit()
  }
  const lead = () => planning({ ...plan, milestones: [{ id: 'm', deliverable: 'It', files: ['test'], ...more }] })
  const s = await stage({ lead, worker: author, 'test-writer': author }, { 'src/x.js': 'old\n' })
  await s.headless()
  expect(s.status().decisions).toMatchObject([
    {
      text: expect.stringContaining('files that it may not write'),
      detail: expect.stringMatching(/^(?=[^]*src\/x.js)(?=[^]*src\/new.js)/),
    },
  ])
  s.cli('approve')
  expect(s.status()).toMatchObject({ decisions: [], breaches: [] })
})

const contest = (routes: string[], check = 'grep -q good src/x.js') => ({
  pattern: 'tournament',
  budget: { parallel: 6 },
  milestones: [
    { id: 'x', deliverable: 'Make x good', files: ['src/x.js'], check, routes },
    milestone('after', { blocked_by: ['x'] }),
  ],
})
const X = { 'src/x.js': 'old\n', 'src/other.js': 'old\n' }

test('tournament: candidates work apart, each is checked and challenged, and the best survivor is applied', async () => {
  const texts = { 'x.1': 'bad', 'x.2': 'good but fragile', 'x.3': 'good\nand\nlong', 'x.4': 'good' }
  const copies = new Map<string, string>()
  const s: Stage = await stage(
    {
      async *lead() {
        yield* planning(contest(Object.keys(texts)))
        expect(yield teamwork('synthesis')).toMatch(
          /x.1 lost[^]*x.2 lost[^]*Breaks on empty input[^]*x.3 lost[^]*OUTRANKED[^]*x.4 won/,
        )
        expect(yield teamwork('pitfalls')).toContain('Worth keeping: My idea was x.2')
      },
      'worker after': honest,
      async *worker(seat) {
        const copy = copyIn(seat)
        copies.set(seat.milestone, copy)
        await until(() => copies.size === 4)
        if (seat.milestone === 'x.4') {
          expect(yield put('src/x.js', 'here')).toContain(`Write ${copy}/src/x.js instead`)
          yield put(`${copy}/src/other.js`, 'stray')
          expect(yield submit()).toContain('src/other.js changed in your copy')
          yield put(`${copy}/src/other.js`, 'old')
        }
        if (seat.milestone === 'x.1')
          expect(yield put(`${copies.get('x.4')}/src/x.js`, 'spoilt')).toContain('[LEASE_HELD]')
        // A rival's patch is on the disk while it is checked, and an agent's read waits for that to end.
        expect(yield read('src/x.js')).toMatch(/\bold\n/)
        yield [put(`${copy}/src/x.js`, texts[seat.milestone]), submit(`My idea was ${seat.milestone}`)]
      },
      async *'empirical-challenger'({ milestone: id }) {
        const [copy] = (yield teamwork('isolation')).split(' holds')
        expect(readFileSync(join(copy!, 'src/x.js'), 'utf8')).toBe(`${texts[id]}\n`)
        yield id === 'x.2' ? verdict('FALSIFIED', 'Breaks on empty input') : verdict('SURVIVED')
      },
    },
    X,
  )
  expect((await s.headless()).code).toBe(0)
  expect([s.file('src/x.js'), s.file('src/other.js')]).toEqual(['good\n', 'old\n'])
  expect(statuses(s.status())).toMatchObject({ 'x.1': 'dropped', 'x.3': 'dropped', 'x.4': 'accepted', x: 'accepted' })
  expect([judgesOf(s, 'x.1'), judgesOf(s, 'x'), s.requestsOf('worker', 'x')]).toEqual([[], ['critic', 'auditor'], []])
  expect(await s.report()).toContain('Campaign complete, 2 of 2 milestones accepted')
  expect([...copies.values()].filter(existsSync)).toEqual([])
  const kept = /x.3 lost[^]*?kept in (.+)/.exec(s.requestsOf('chat').at(-2)!.news)![1]!
  expect(readFileSync(join(kept, 'src/x.js'), 'utf8')).toBe('good\nand\nlong\n')
})

test('tournament: a printed score outranks size, and a restart without the copies loses no submission', async () => {
  const lost = signal()
  let copy = ''
  const s: Stage = await stage(
    {
      lead: () => planning(contest(['Short', 'Long'], 'echo "score: $(wc -l < src/x.js)"')),
      async *heir() {
        yield teamwork('resume')
      },
      'worker after': honest,
      async *worker(seat) {
        copy = copyIn(seat)
        yield [put(`${copy}/src/x.js`, seat.milestone === 'x.1' ? 'a' : 'a\nb'), submit()]
      },
      async *'empirical-challenger'() {
        await lost
        yield verdict('SURVIVED')
      },
    },
    X,
  )
  const first = s.start()
  await until(() => s.requestsOf('empirical-challenger').length === 2)
  first.child.kill('SIGKILL')
  await first.exited
  rmSync(dirname(dirname(copy)), { recursive: true })
  lost.fire()
  expect((await s.headless('heir')).code).toBe(0)
  expect(s.file('src/x.js')).toBe('a\nb\n')
})

test('tournament: with no survivor, a worker starts from what the losers taught', async () => {
  const s = await stage(
    {
      lead: () => planning(contest(['Regex', 'Parser'])),
      'worker after': honest,
      async *'worker x'({ brief }) {
        expect(brief).toMatch(/None survived[^]*x.1 lost. Its approach: Regex[^]*exited 1[^]*Lookbehind helps/)
        yield [put('src/x.js', 'good'), submit()]
      },
      async *worker(seat) {
        yield [put(`${copyIn(seat)}/src/x.js`, 'bad'), submit('Lookbehind helps')]
      },
    },
    X,
  )
  expect((await s.headless()).code).toBe(0)
})

test('tournament: the winner never overwrites an edit that the owner made meanwhile', async () => {
  const s: Stage = await stage(
    {
      lead: () => planning(contest(['One', 'Other'])),
      'worker after': honest,
      async *'worker x'({ brief }) {
        expect([s.file('src/x.js'), brief]).toEqual([
          'mine\n',
          expect.stringContaining('has changed since its copy was made'),
        ])
        yield [put('src/x.js', 'mine and good'), submit()]
      },
      async *worker(seat) {
        await until(() => s.requestsOf('worker').length >= 2)
        s.put('src/x.js', 'mine\n')
        yield [put(`${copyIn(seat)}/src/x.js`, 'good'), submit()]
      },
    },
    X,
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.file('src/x.js')).toBe('mine and good\n')
})

test('tournament: a replan or an early end keeps what the candidates had not handed in', async () => {
  const never = signal()
  const s: Stage = await stage(
    {
      async *lead() {
        yield* planning(contest(['One', 'Other']))
        yield teamwork('plan', contest(['One', 'Other'], 'true'))
        yield teamwork('approve')
      },
      async *worker(seat) {
        yield put(`${copyIn(seat)}/src/x.js`, `${seat.milestone} ${seat.brief.includes('grep') ? 'first' : 'second'}`)
        await never
      },
    },
    X,
  )
  const { host, chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker').length === 4)
  await chat.say('Change the check')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await until(() => s.requestsOf('worker').length === 8)
  await chat.command('/teamwork-end confirm')
  const kept = globSync('teamwork/*/shelves/*/src/x.js', { cwd: s.home }).map((file) =>
    readFileSync(join(s.home, file), 'utf8'),
  )
  expect(kept.toSorted()).toEqual(['x.1 first\n', 'x.1 second\n', 'x.2 first\n', 'x.2 second\n'])
})
