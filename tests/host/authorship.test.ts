// Each milestone's patch holds what its author changed, and nothing else.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitAll } from '../../harness/corpus.ts'
import { AUTO_APPROVAL, until } from '../../harness/dsh.ts'
import { bash, call, teamwork, write } from '../../harness/model.ts'
import { milestone, planning, signal, stage, statuses, submit, unseen, verdict } from './stage.ts'

const addedIn = (brief: string) => brief.match(/^\+(?!\+\+ ).*/gm)
const textsUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'utf8'))

test('in shared files each critic sees its own hunks, and parking and undo take out just those', async () => {
  const turns = [signal(), signal(), signal()]
  const files = { 'README.md': '# Title\n', 'types.d.ts': 'export {}\n' }
  const adds = (id: string, line: string) =>
    bash(`echo '${id} ${line}' >> README.md; echo '${id} ${line} type' >> types.d.ts`)
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, shared: Object.keys(files), milestones: [milestone('a'), milestone('b')] }),
      async *'worker a'() {
        yield adds('a', 'one')
        turns[0]!.fire()
        await turns[1]
        yield [adds('a', 'two'), write('a/out.txt', 'a\n'), submit()]
      },
      async *'worker b'() {
        await turns[0]
        yield adds('b', 'one')
        turns[1]!.fire()
        await turns[2]
        yield [write('b/out.txt', 'b\n'), submit()]
      },
      async *'critic a'() {
        turns[2]!.fire()
        yield verdict('SOUND')
      },
      async *'critic b'() {
        await until(() => s.events('milestone-accepted')[0])
        yield verdict('DEFECTIVE', 'It is wrong.')
      },
    },
    files,
  )
  const { chat } = await s.approveInWeb()
  await s.report()

  const [ofA, ofB] = ['a', 'b'].map((id) => s.requestsOf('critic', id)[0]!.brief)
  expect(addedIn(ofA!)).toEqual(['+a one', '+a two', '+a', '+a one type', '+a two type'])
  expect(ofA).not.toContain('b one')
  expect(addedIn(ofB!)).toEqual(['+b one', '+b', '+b one type'])
  expect([statuses(s.status()), s.file('README.md')]).toEqual([
    { a: 'accepted', b: 'parked' },
    '# Title\na one\na two\n',
  ])
  await chat.command('/teamwork-undo a confirm')
  expect(Object.keys(files).map(s.file)).toEqual(Object.values(files))
})

test("a generated file is its writer's: the author hears of it, and it goes to that shelf", async () => {
  const generated = signal()
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, milestones: [milestone('a'), milestone('b', { check: 'false' })] }),
      async *'worker a'() {
        await generated
        yield [write('a/out.txt', 'a\n'), submit()]
      },
      async *'worker b'() {
        yield unseen(
          `fs.writeFileSync('gen/schema.js', 'half done'); fs.writeFileSync('package.json', '{"dependencies":{"x":"2"}}')`,
        )
        yield write('b/out.txt', 'b\n')
        generated.fire()
        await until(() => s.events('milestone-accepted')[0])
        expect(yield submit()).toContain('Your commands also changed gen/schema.js')
      },
    },
    { 'gen/schema.js': 'old', 'package.json': '{}' },
  )
  commitAll(s.workspace)
  await s.headless()

  expect(s.requestsOf('critic', 'a')[0]!.brief).not.toContain('half done')
  expect(statuses(s.status())).toEqual({ a: 'accepted', b: 'parked' })
  expect(['gen/schema.js', 'package.json'].map(s.file)).toEqual(['old', '{}'])
  expect(s.cli('report').stdout).toMatch(/package\.json went back, but any package .* is still installed/)
})

test("a snapshot that one worker's test run records is that worker's, whoever's value it holds", async () => {
  const [halfDone, recorded] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, milestones: [milestone('a', { check: 'false' }), milestone('b')] }),
      async *'worker a'() {
        await halfDone
        yield bash('npm test -- -u')
        recorded.fire()
        expect(yield submit()).toContain('snaps/all.snap')
      },
      async *'worker b'() {
        yield write('b/out.txt', 'half')
        halfDone.fire()
        await recorded
        yield [bash('echo b > b/out.txt'), submit()]
      },
    },
    {
      'snaps/all.snap': 'old',
      'package.json': '{"scripts":{"test":"sh snap.sh"}}',
      'snap.sh': 'cp b/out.txt snaps/all.snap',
    },
  )
  await s.headless()
  expect([statuses(s.status()), s.file('snaps/all.snap')]).toEqual([{ a: 'parked', b: 'accepted' }, 'old'])
})

test('an author can give up a file that is not its work', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a')] }),
    async *worker() {
      yield [write('a/out.txt', 'a\n'), unseen(`fs.writeFileSync('notes.md', 'mine')`)]
      expect(yield submit()).toContain('notes.md')
      expect(yield teamwork('release', { file: 'notes.md' })).toContain('no longer part of your change')
      expect(yield submit()).toContain('with 1 changed file')
    },
  })
  await s.headless()
  await (await (await s.web()).chat()).command('/teamwork-undo a confirm')
  expect(['a/out.txt', 'notes.md'].map(s.file)).toEqual([undefined, 'mine'])
})

test("what a critic's script leaves changed is put back and kept, and the next verifier is told", async () => {
  const s = await stage({
    lead: () => planning({ mode: 'strict', milestones: [milestone('a')], budget: { parallel: 1 } }),
    async *critic() {
      expect(yield unseen(`fs.writeFileSync('a/out.txt', 'mutant')`)).toContain('[PUT_BACK]')
      yield verdict('SOUND')
    },
  })
  expect([(await s.headless()).code, s.file('a/out.txt'), s.events('step-inconclusive')]).toEqual([0, 'a\n', []])
  expect(textsUnder(s.events('changes-put-back')[0].folder)).toEqual(['mutant'])
  expect(s.requestsOf('auditor')[0]!.brief).toContain('The critic of a changed a/out.txt. That was put back')
})

test("before the approval, what an adviser's script overwrites is put back and reported", async () => {
  const run = (code: string) => call('run_code', { code, description: 'Run' })
  const act = (input: object) => run(`return await tools.teamwork(${JSON.stringify(input)})`)
  const s = await stage(
    {
      async *lead() {
        yield act({ action: 'init', objective: 'Build it' })
        yield act({ action: 'dispatch', role: 'explorer' })
      },
      async *explorer() {
        yield run(`(await import('node:fs')).writeFileSync('draft.md', 'clobbered')`)
        yield act({ action: 'submit', summary: 'Nothing found.' })
      },
    },
    { 'draft.md': 'committed' },
  )
  commitAll(s.workspace)
  s.put('draft.md', 'uncommitted')
  await s.headless('lead', { patch: [AUTO_APPROVAL], env: { DSH_TOOLS_MODE: 'code' } })
  expect([s.file('draft.md'), textsUnder(s.events('changes-put-back')[0].folder)]).toEqual([
    'uncommitted',
    ['clobbered'],
  ])
  expect(s.cli('report').stdout).toContain('The explorer changed draft.md. That was put back')
})

test('work that was built on an undone milestone is shelved when that is dropped', async () => {
  const s = await stage({
    lead: () =>
      planning({ milestones: [milestone('base'), milestone('uses', { blocked_by: ['base'] }), milestone('c')] }),
  })
  const { chat } = await s.approveInWeb()
  await s.report()
  await chat.command('/teamwork-undo base confirm')
  await s.report(2)
  await chat.command('/teamwork-reject base')
  const report = await s.report(3)
  expect(['base/out.txt', 'uses/out.txt', 'c/out.txt'].map(s.file)).toEqual([undefined, undefined, 'c\n'])
  expect(report).toMatch(/shelved in .*: uses\/out\.txt/)
})

test('a change during a check is kept in both versions, and said to be unclear', async () => {
  const s = await stage(
    {
      lead: () =>
        planning({
          rounds: 1,
          milestones: [milestone('a', { check: 'test -f a/out.txt && echo saved > a/other.js; false' })],
        }),
    },
    { 'a/other.js': 'earlier\n' },
  )
  await s.headless()
  const [, folder] = /unclear who changed a\/other\.js.* kept in (\S+)\./.exec(s.cli('report').stdout)!
  expect([s.file('a/out.txt'), s.file('a/other.js'), textsUnder(folder!)]).toEqual([
    undefined,
    'saved\n',
    ['earlier\n'],
  ])
})
