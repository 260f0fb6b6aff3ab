import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { until } from '../../harness/dsh.ts'
import { bash, call, teamwork, write } from '../../harness/model.ts'
import { planning, signal, stage, submit, unseen, verdict, type Cast } from './stage.ts'
import { twoWorkerCast } from './two-workers.ts'

const WORK = 'export const b = "work"\n'
const FILES = {
  'src/a/x.ts': 'a\n',
  'src/b/y.ts': 'b\n',
  'lib/u.ts': 'u\n',
  'notes.md': 'committed\n',
  'README.md': 'committed\n',
  'package.json': '{"name":"p"}\n',
  'package-lock.json': '{}\n',
  '.gitignore': 'flags\n',
  'flags/.keep': '',
  'v/one/package.json': '{"name":"one","version":"1.0.0"}',
  'v/two/package.json': '{"name":"two","version":"1.0.0"}',
}
const PLAN = { milestones: ['a', 'b'].map((id) => ({ id, deliverable: `Work in ${id}`, files: [`src/${id}`] })) }
const REFUSED = /Error: \[/

const raise = (flag: string) => `fs.writeFileSync('flags/${flag}', '');`
const waitFor = (flag: string, then = '') =>
  `setInterval(() => { if (fs.existsSync('flags/${flag}')) { ${then}; process.exit() } }, 20);`
const writeB = (content: string) => `fs.writeFileSync('src/b/y.ts', ${JSON.stringify(content)});`
const install = (name: string) =>
  `npm install --offline --no-audit --no-fund --no-update-notifier --cache "$TMPDIR/npm" ./v/${name}`

/** A git repository where `a` plays once worker B has uncommitted edits. B plays `b`, and stays until `a` is done. */
async function twoWorkers(a: Cast[string], b?: Cast[string], more: Cast = {}) {
  const s = await stage({ ...twoWorkerCast(PLAN, WORK, a, b), ...more }, FILES)
  commitAll(s.workspace)
  git(s.workspace, 'config', 'user.name', 'test')
  git(s.workspace, 'config', 'user.email', 'test@example.invalid')
  return {
    ...s,
    raised: (flag: string) => until(() => s.file(`flags/${flag}`) === ''),
    alarmed: (id: string) => s.requestsOf('worker', id).some(({ news }) => news.includes('[BREACH]')),
    async finish() {
      const { code } = await s.headless()
      expect(s.model.errors).toEqual([])
      expect(code).toBe(0)
    },
  }
}

test.each([
  ['background job', { run_in_background: true }],
  ['long test', {}],
])("an overwrite during the holder's %s is reported, with both suspects", async (_what, how) => {
  const told = signal()
  const s = await twoWorkers(
    async function* () {
      await s.raised('began')
      try {
        expect(yield unseen(writeB('oops'))).toMatch(/\[BREACH\] src\/b\/y.ts.*several suspects.*only if your command/)
        expect(s.status().breaches).toMatchObject([{ file: 'src/b/y.ts', holder: 'b' }])
      } finally {
        s.put('flags/stop', '')
        told.fire()
      }
    },
    async function* () {
      yield unseen(raise('began') + waitFor('stop'), how)
      await told
      yield teamwork('restore', { file: 'src/b/y.ts' })
    },
  )
  await s.finish()
  expect([s.alarmed('b'), s.file('src/b/y.ts')]).toEqual([true, WORK])
})

test("a holder's slow formatter raises no alarm when a peer's tests begin and end inside it", async () => {
  const formatted = "export const b = 'work';\n"
  const s = await twoWorkers(
    async function* () {
      await s.raised('began')
      yield unseen(raise('testing') + waitFor('formatted'))
      s.put('flags/stop', '')
    },
    async function* () {
      const format = `${writeB(formatted)} ${raise('formatted')}`
      yield unseen(
        `${raise('began')} const t = setInterval(() => { if (fs.existsSync('flags/testing')) { clearInterval(t); ${format} } }, 20); ${waitFor('stop')}`,
      )
    },
  )
  await s.finish()
  expect([s.alarmed('a'), s.alarmed('b'), s.status().breaches, s.file('src/b/y.ts')]).toEqual([
    false,
    false,
    [],
    formatted,
  ])
})

test("a restore never costs the user's edits", async () => {
  const s = await twoWorkers(async function* () {
    const userSaves = async (flag: string, text: string) => {
      await s.raised(flag)
      s.put('notes.md', text)
      s.put(`flags/${flag}-saved`, '')
    }
    void userSaves('one', 'second\n')
    expect(yield unseen(raise('one') + waitFor('one-saved'))).toMatch(
      /\[BREACH\] notes.md.*may be the owner's own edit.*only if your command wrote it/,
    )
    s.put('notes.md', 'third\n')
    const refusal = yield teamwork('restore', { file: 'notes.md' })
    expect(refusal).toContain('[CONTENT_CHANGED]')
    expect(s.file('notes.md')).toBe('third\n')
    const copy = (result: string) => readFileSync(join(/ in (\S+restores\S+)\./.exec(result)![1]!, 'notes.md'), 'utf8')
    expect(copy(refusal)).toBe('first\n')

    void userSaves('two', 'fourth\n')
    yield unseen(raise('two') + waitFor('two-saved'))
    expect(copy(yield teamwork('restore', { file: 'notes.md' }))).toBe('fourth\n')
  })
  s.put('notes.md', 'first\n')
  await s.finish()
})

test('an edit that the user makes during the run is not discarded, by name or after a worker adds to it', async () => {
  const s = await twoWorkers(async function* () {
    s.put('README.md', 'user\n')
    const discards = ['git checkout -- README.md', 'git restore README.md', 'git stash push -- README.md']
    for (const command of discards) expect(yield bash(command), command).toMatch(/\[OTHERS_WORK\].*README.md/)
    yield bash('echo worker >> README.md')
    for (const command of discards) expect(yield bash(command), command).toMatch(/\[OTHERS_WORK\].*README.md/)
    yield bash('echo worker >> lib/u.ts')
    expect(yield bash('git checkout -- lib/u.ts')).not.toMatch(REFUSED)
  })
  await s.finish()
  expect(['README.md', 'lib/u.ts'].map(s.file)).toEqual(['user\nworker\n', 'u\n'])
})

test.each([
  ['a command that names it', bash('echo b >> package-lock.json')],
  ['a script', unseen(`fs.appendFileSync('package-lock.json', 'b\\n')`)],
])('a shared file is discarded by its only editor, but not once a peer has changed it with %s', async (_how, edit) => {
  const [first, second] = [signal(), signal()]
  const [append, discard] = [bash('echo a >> package-lock.json'), bash('git checkout -- package-lock.json')]
  const s = await twoWorkers(
    async function* () {
      yield append
      const alone = yield discard
      yield append
      first.fire()
      await second
      expect(alone).not.toMatch(REFUSED)
      expect(yield discard).toContain('[OTHERS_WORK]')
    },
    async function* () {
      await first
      yield edit
      const result = yield discard
      second.fire()
      expect(result).toContain('[OTHERS_WORK]')
    },
  )
  await s.finish()
  expect(s.file('package-lock.json')).toBe('{}\na\nb\n')
})

test('two workers install at once, in turn, and both packages stay', async () => {
  const s = await twoWorkers(
    async function* () {
      await s.raised('began')
      setTimeout(() => s.put('flags/go', ''), 1_500)
      expect(yield bash(`cat flags/done && ${install('one')}`)).not.toMatch(/Error: \[|exit code|BREACH/)
      expect(yield bash('git checkout -- package.json')).toContain('[OTHERS_WORK]')
    },
    async function* () {
      const hold = 'touch flags/began; until test -e flags/go; do sleep 0.05; done'
      expect(yield bash(`${hold}; ${install('two')}; touch flags/done`)).not.toMatch(/Error: \[|exit code|BREACH/)
    },
  )
  await s.finish()
  expect(Object.keys(JSON.parse(s.file('package.json')!).dependencies)).toEqual(['one', 'two'])
})

test("a worker gets its own stash back beside a staged file, and never the user's", async () => {
  const s = await twoWorkers(async function* () {
    for (const verb of ['pop', 'drop'])
      expect(yield bash(`git stash push -- src/a; true; git stash ${verb}`), verb).toContain('[OTHERS_WORK]')
    expect(yield bash('git stash drop')).toContain('[OTHERS_WORK]')
    yield bash('echo mine > src/a/x.ts; echo new > src/a/new.ts')
    for (const command of [
      'git stash push -- src/a/x.ts src/a/new.ts; git stash pop',
      'git restore src/a/x.ts; git stash push -- src/a; git stash pop',
      'git stash push -- src/a; git stash pop; git stash pop',
    ])
      expect(yield bash(command), command).toContain('[OTHERS_WORK]')
    const [, suggested] = /workspace root: (.*)/.exec(yield bash('git stash -u'))!
    for (const command of [suggested!, 'git stash pop', 'git stash push -- src/a && git stash pop'])
      expect(yield bash(command), command).not.toMatch(/Error: \[|exit code/)
  })
  s.put('src/a/x.ts', 'stashed by the user\n')
  git(s.workspace, 'stash')
  await new Promise((resolve) => setTimeout(resolve, 1_000))
  s.put('notes.md', 'staged\n')
  git(s.workspace, 'add', 'notes.md')
  await s.finish()
  expect(['src/a/x.ts', 'src/a/new.ts', 'notes.md'].map(s.file)).toEqual(['mine\n', 'new\n', 'staged\n'])
  expect(git(s.workspace, 'stash', 'show', '-p')).toContain('stashed by the user')
  expect(git(s.workspace, 'diff', '--cached', '--name-only')).toBe('notes.md\n')
})

test('workers destroy no ref, and verifiers change only a scratch repository', async () => {
  const s = await twoWorkers(
    async function* () {
      for (const command of ['branch -D other', 'checkout -B other', 'update-index --force-remove notes.md'])
        expect(yield bash(`git ${command}`), command).toMatch(/\[OUTSIDE_BOUNDARY\] \.git\/.*ask the owner/)
      expect(yield bash('git branch brief && git branch -D brief')).not.toMatch(/Error: \[|exit code/)
    },
    undefined,
    {
      async *'critic a'() {
        for (const command of ['checkout -b x', 'commit --allow-empty -m x', 'tag x', 'config user.name x'])
          expect(yield bash(`git ${command}`), command).toContain('[READ_ONLY_ROLE]')
        const change =
          'git checkout -qb x && git -c user.name=x -c user.email=x@example.invalid commit --allow-empty -m x'
        for (const command of [
          'git branch -a && git log -1 && git stash list',
          `git clone -q . "$TMPDIR/clone" && cd "$TMPDIR/clone" && ${change}`,
          `d=$(mktemp -d) && cp -r . "$d" && cd "$d" && ${change} && git branch -D other`,
        ])
          expect(yield bash(command), command).not.toMatch(/Error: \[|exit code/)
        yield verdict('SOUND')
      },
    },
  )
  git(s.workspace, 'branch', 'other')
  await s.finish()
  expect(git(s.workspace, 'branch')).toBe('* main\n  other\n')
})

test("a formatter's refusal keeps its launcher and leaves shared files out", async () => {
  const s = await twoWorkers(async function* () {
    for (const launcher of ['npx', 'yarn'])
      expect(yield bash(`${launcher} prettier --write .`)).toMatch(
        new RegExp(`: ${launcher} prettier --write src/a$`, 'm'),
      )
    yield bash('touch src/a/x.rs')
    expect(yield bash('cargo +nightly fmt')).toMatch(/: rustfmt \+nightly --edition 2021 src\/a\/x.rs$/m)
  })
  s.put('src/b/y.rs', '')
  await s.finish()
})

test('a granted command runs as it was asked for and no wider, and its secrets stay out of the journal', async () => {
  const pushes = [
    'git push ./none -o "two words"',
    'git push ./none -o ghp_hunter2hunter2hunter2hunter2',
    'git push ./none -o PASSWORD=hunter2hunter2',
  ]
  const byHand = `cd . && git push ./last -o "it's" -o db_password=hunter2 2>&1`
  const s = await stage(
    {
      lead: () => planning({ milestones: [PLAN.milestones[0]] }),
      async *worker() {
        for (const command of pushes)
          yield call('teamwork', JSON.parse(/ask the owner: (.*)/.exec(yield bash(command))![1]!))
        yield teamwork('request', { command: byHand, reason: 'For postgres://u:hunter2@db' })
        for (let news = ''; !news.includes('./last');) news = yield 'Waiting.'
        for (const command of [...pushes, byHand]) {
          expect(yield bash(command), command).not.toMatch(REFUSED)
          expect(yield teamwork('request', { command }), command).toContain('allowed already')
          expect(yield bash(`${command} --force`), command).toContain('[PERMISSION_DENIED]')
        }
        yield [write('src/a/done.txt', 'done'), submit()]
      },
    },
    FILES,
  )
  commitAll(s.workspace)
  const { chat } = await s.approveInWeb()
  expect(await s.report()).not.toContain('hunter2')
  for (const id of [2, 3, 4, 5]) expect((await chat.command(`/teamwork-approve ${id}`)).kind).toBe('success')
  await until(() => s.model.errors.length > 0 || s.status().phase === 'complete')
  expect(JSON.stringify(s.events())).not.toContain('hunter2')
})
