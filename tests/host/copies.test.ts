// Copies and scratch folders in the real host: nothing done to one, by an agent or a cleaner, reaches the project.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, globSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { rmSync, statSync, symlinkSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { AUTO_APPROVAL, boot, PATH, until } from '../../harness/dsh.ts'
import { bash, read, teamwork, write, type Seat } from '../../harness/model.ts'
import { BUGGY, fix, FIXED, PROJECT_FILES, put } from './project.ts'
import { hasBubblewrap, isUnderBubblewrap, pathWithBubblewrap, sandboxVariables } from './sandbox.ts'
import { configured, honest, milestone, planning, signal, stage, submit, unseen, verdict } from './stage.ts'

type Stage = Awaited<ReturnType<typeof stage>>
const copyIn = ({ brief }: Seat) => /Your copy of the project: (.+)/.exec(brief)![1]!
const scratchIn = ({ brief }: Seat) => /Scratch folder: (.+)/.exec(brief)![1]!
const isolated = (answer: string) => /^(\/\S+) holds/m.exec(answer)![1]!
const temporaryOf = (s: Stage) => join(dirname(s.workspace), 'tmp')
const placesOf = (s: Stage) => (isUnderBubblewrap() ? s.path('.teamwork/scratch/.git') : temporaryOf(s))
const leftoversOf = (s: Stage) => globSync('teamwork-*', { cwd: placesOf(s) })
const git = (s: Stage, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
    cwd: s.workspace,
    encoding: 'utf8',
  })
const commitAll = (s: Stage) => [git(s, 'init', '-q'), git(s, 'add', '-A'), git(s, 'commit', '-qm', 'First')]

test('wrecking an isolation copy leaves the project and what it links to untouched', async () => {
  const uploads = Object.fromEntries(Array.from({ length: 5_100 }, (_, index) => [`uploads/${index}`, '']))
  const s: Stage = await stage(
    {
      lead: () => planning({ milestones: [milestone('a')] }),
      async *worker(seat) {
        const answer = yield teamwork('isolation')
        expect(answer).toMatch(/too large to copy: huge.bin$/m)
        const workdir = isolated(answer)
        expect(yield bash('ls uploads | wc -l; cat data/row absolute/kept.txt', { workdir })).toMatch(
          /5100\s+row\s+kept/,
        )
        const wreck = `rm -rf uploads/* data/* absolute/* node_modules/dep/*; : > dev.db; : > huge.bin
          git checkout -q . && echo x > absolute/kept.txt && git rm -qf docs/kept.txt && echo wrecked`
        const script = `console.log(String(child_process.execSync(${JSON.stringify(wreck)})))`
        expect(yield unseen(script, { workdir })).toMatch(/^wrecked/)
        yield* honest(seat)
      },
    },
    {
      ...uploads,
      '.gitignore': 'uploads\ndev.db\nhuge.bin\nnode_modules\n',
      'dev.db': '',
      'huge.bin': '',
      'docs/kept.txt': 'kept\n',
      'node_modules/dep/index.js': 'dep',
      '../elsewhere/row': 'row\n',
    },
  )
  truncateSync(s.path('dev.db'), 210e6)
  truncateSync(s.path('huge.bin'), 2e9)
  symlinkSync('../elsewhere', s.path('data'))
  symlinkSync(s.path('docs'), s.path('absolute'))
  commitAll(s)
  git(s, 'config', 'core.worktree', s.workspace)
  expect((await s.headless()).code).toBe(0)
  expect(readdirSync(s.path('uploads'))).toHaveLength(5_100)
  expect(['dev.db', 'huge.bin'].map((name) => statSync(s.path(name)).size)).toEqual([210e6, 2e9])
  expect(['docs/kept.txt', 'node_modules/dep/index.js', 'data/row'].map(s.file)).toEqual(['kept\n', 'dep', 'row\n'])
  expect(git(s, 'status', '--short')).toBe('?? a/\n')
  expect(leftoversOf(s)).toEqual([])
})

const contest = (more = {}, plan = {}) => ({
  pattern: 'tournament',
  milestones: [
    {
      id: 'x',
      deliverable: 'Make x good',
      files: ['src/**'],
      check: 'grep -q good src/x.js',
      routes: ['A', 'B'],
      ...more,
    },
  ],
  ...plan,
})
const SOURCES = { 'src/x.js': 'old\n', 'src/y.js': 'y\n', 'src/z.js': 'z\n', 'README.md': 'read me\n' }
const sourcesOf = (s: Stage) => Object.keys(SOURCES).map(s.file)
async function* loses(seat: Seat) {
  yield put(`${copyIn(seat)}/src/x.js`, 'bad')
  while (true) yield submit()
}

test('no copy that an agent gets holds a read-denied file; the check has them, and the winner deletes none', async () => {
  const secrets = ['.env', 'src/.env.local', 'build/deep/.env', 'src/plan.pem', 'build/operator.key']
  const absentFrom = (copy: string) => expect(secrets.filter((name) => existsSync(join(copy, name)))).toEqual([])
  const check = `grep -q good src/x.js && test $(ls ${secrets.join(' ')} | wc -l) = 5`
  const s = await stage(
    {
      lead: () => planning(contest({ check }, { permissions: { files: { deny_read: ['**/*.pem'] } } })),
      'worker x.2': loses,
      async *'worker x.1'(seat) {
        const workdir = copyIn(seat)
        expect(seat.brief).toContain(`may not be read: ${secrets.toSorted().join(', ')}`)
        expect(yield bash('git reset -q --hard; git status --short; cat .env.example', { workdir })).toMatch(/^KEY=\s/)
        absentFrom(workdir)
        yield [put(`${workdir}/src/x.js`, 'good'), submit()]
      },
      async *critic() {
        const workdir = isolated(yield teamwork('isolation'))
        absentFrom(workdir)
        expect(yield bash('cat .env', { workdir })).not.toContain('SECRET')
        yield verdict('SOUND')
      },
    },
    {
      ...SOURCES,
      ...Object.fromEntries(secrets.map((name) => [name, 'SECRET'])),
      '.env.example': 'KEY=\n',
      '.gitignore': '/.env\nbuild\n',
    },
  )
  commitAll(s)
  const { code } = await s.headless('lead', configured({ permissions: { files: { deny_read: ['**/*.key'] } } }))
  expect([code, s.events('winner-chosen')[0].winner]).toEqual([0, 'x.1'])
  expect(secrets.map(s.file)).toEqual(secrets.map(() => 'SECRET'))
})

describe('a candidate whose copy is cleared', () => {
  async function run(part: (copy: string) => AsyncGenerator<any, any, string>) {
    const s: Stage = await stage(
      {
        lead: () => planning(contest()),
        'worker x.2': loses,
        async *'worker x.1'(seat) {
          await until(() => s.events('candidate-eliminated').length > 0)
          yield* part(copyIn(seat))
        },
      },
      SOURCES,
    )
    expect((await s.headless()).code).toBe(0)
    expect(s.events('winner-chosen')).toMatchObject([{ winner: 'x.1' }])
    return sourcesOf(s)
  }
  const TOLD = 'Files were cleared from your copy'

  test('wholly, and made again by a write, deletes nothing', async () => {
    const sources = await run(async function* (copy) {
      rmSync(join(copy, '../../..'), { recursive: true })
      expect(yield write(`${copy}/src/x.js`, 'good\n')).toContain(TOLD)
      yield submit()
    })
    expect(sources).toEqual(['good\n', 'y\n', 'z\n', 'read me\n'])
  })

  test('in part keeps the edits that survive, and its own deletion', async () => {
    const sources = await run(async function* (copy) {
      yield [put(`${copy}/src/x.js`, 'good'), unseen("fs.rmSync('src/z.js')", { workdir: copy })]
      rmSync(join(copy, 'src/y.js'))
      expect(yield submit()).toMatch(/CONTENT_CHANGED[^]*last submitted: src\/y.js\n/)
      yield submit()
    })
    expect(sources).toEqual(['good\n', 'y\n', undefined, 'read me\n'])
  })

  test('by age, during one of its own commands, deletes nothing', async () => {
    const sources = await run(async function* (copy) {
      const cleaner = 'touch -d 2001-01-01 src/y.js; find .. -type f -mtime +10 -delete'
      expect(yield bash(`echo good > src/x.js; ${cleaner}`, { workdir: copy })).toContain(TOLD)
      yield submit()
    })
    expect(sources).toEqual(['good\n', 'y\n', 'z\n', 'read me\n'])
  })

  test("by a command that takes others' files too deletes nothing", async () => {
    const sources = await run(async function* (copy) {
      yield bash('rm -rf ./*; mkdir src; echo good > src/x.js', { workdir: copy })
      expect(yield submit()).toContain(TOLD)
      yield submit()
    })
    expect(sources).toEqual(['good\n', 'y\n', 'z\n', 'read me\n'])
  })
})

test('each member has a scratch folder of its own, which its refusals name', async () => {
  const saved = { a: signal(), b: signal() }
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a'), milestone('b')], boundary: ['a/**', 'b/**'] }),
    async *worker(seat) {
      yield bash(`echo ${seat.milestone} > ${scratchIn(seat)}/out.bak`)
      saved[seat.milestone].fire()
      await Promise.all(Object.values(saved))
      expect(yield bash(`cat ${scratchIn(seat)}/out.bak`)).toMatch(new RegExp(`^${seat.milestone}\\b`))
      expect(yield write('stray.txt', '')).toContain(`Temporary files go in ${scratchIn(seat)}.`)
      yield* honest(seat)
    },
    async *critic(seat) {
      expect(yield write('stray.txt', '')).toContain(`Temporary files go in ${scratchIn(seat)},`)
      yield verdict('SOUND')
    },
  })
  expect((await s.headless()).code).toBe(0)
})

describe('after a kill', () => {
  /** Two candidates have each edited their copy, and have a scratch file and an isolation copy. */
  async function killed() {
    const [resumed, left] = [signal(), [] as string[]]
    const s: Stage = await stage(
      {
        lead: () => planning(contest()),
        async *heir() {
          yield teamwork('resume')
        },
        async *worker(seat) {
          // Those who take over after the kill only hand in what they find.
          if (left.length < 4) {
            yield [put(`${copyIn(seat)}/src/x.js`, `good ${seat.milestone}`), write(`${scratchIn(seat)}/note`, '')]
            left.push(isolated(yield teamwork('isolation')), `${scratchIn(seat)}/note`)
          }
          await resumed
          while (true) yield submit()
        },
      },
      SOURCES,
    )
    const first = s.start()
    await until(() => left.length === 4)
    first.child.kill('SIGKILL')
    await first.exited
    expect(left.filter(existsSync)).toEqual(left)
    return { s, left, resumed }
  }
  const keptIn = (s: Stage) =>
    globSync('teamwork/*/shelves/*/src/x.js', { cwd: s.home })
      .map((file) => readFileSync(join(s.home, file), 'utf8'))
      .toSorted()

  test("the next host clears the leftovers, and goes on with the candidates' copies", async () => {
    const { s, left, resumed } = await killed()
    const second = s.start('heir')
    await until(() => !left.some(existsSync))
    resumed.fire()
    expect((await second.exited).code).toBe(0)
    expect(s.file('src/x.js')).toBe('good x.1\n')
    expect(leftoversOf(s)).toEqual([])
  })

  test('copies that an earlier release made are moved, with their edits and without their gaps', async () => {
    const { s, resumed } = await killed()
    const [place = ''] = leftoversOf(s)
    const former = join(isUnderBubblewrap() ? '/tmp' : temporaryOf(s), place.replace(/\w+$/, 'copies'))
    cpSync(join(placesOf(s), place, 'candidates'), former, { recursive: true })
    rmSync(join(placesOf(s), place, 'candidates'), { recursive: true })
    rmSync(join(former, 'x.1/project/src/y.js'))
    rmSync(join(s.home, globSync('teamwork/*/copies', { cwd: s.home })[0]!), { recursive: true })
    resumed.fire()
    expect((await s.headless('heir')).code).toBe(0)
    expect(sourcesOf(s)).toEqual(['good x.1\n', 'y\n', 'z\n', 'read me\n'])
    expect(s.requestsOf('worker', 'x.1').at(-1)!.news).toContain('Your copy of the project is now')
    expect(leftoversOf(s)).toEqual([])
  })

  test("a restart that denies more takes those files out of the candidates' copies", async () => {
    const { s, resumed } = await killed()
    const readMes = () => globSync('*/candidates/*/*/README.md', { cwd: placesOf(s) })
    expect(readMes()).toHaveLength(2)
    const second = s.start('heir', configured({ permissions: { files: { deny_read: ['README.md'] } } }))
    await until(() => readMes().length === 0)
    resumed.fire()
    expect((await second.exited).code).toBe(0)
    expect(sourcesOf(s)).toEqual(['good x.1\n', 'y\n', 'z\n', 'read me\n'])
  })

  test("ending it from a terminal clears them too, and keeps the candidates' edits", async () => {
    const { s } = await killed()
    expect(s.cli('end', 'confirm').status).toBe(0)
    expect([leftoversOf(s), keptIn(s)]).toEqual([[], ['good x.1\n', 'good x.2\n']])
  })

  test("a copy of the workspace gets candidates' copies and kept folders of its own", async () => {
    const { s, resumed } = await killed()
    const twin = { home: s.home, workspace: `${s.workspace}-twin` }
    cpSync(s.workspace, twin.workspace, { recursive: true })
    resumed.fire()
    const env = { TMPDIR: temporaryOf(s), ...sandboxVariables(dirname(s.workspace)) }
    const launch = { modelUrl: s.model.url, env, patch: [AUTO_APPROVAL] }
    expect((await boot(twin, 'headless', ['heir'], launch).exited).code).toBe(0)
    expect(readFileSync(join(twin.workspace, 'src/x.js'), 'utf8')).toBe('good x.1\n')
    expect(s.cli('end', 'confirm').status).toBe(0)
    expect(keptIn(s)).toEqual(['good x.1\n', 'good x.1\n', 'good x.2\n', 'good x.2\n'])
  })
})

// Either sandbox treats /tmp apart, so these projects lie outside it.
describe.runIf(process.platform === 'linux').each([
  { sandbox: 'bubblewrap', isThere: hasBubblewrap },
  { sandbox: 'the usual sandbox, with a TMPDIR outside /tmp', isThere: true },
])('under $sandbox', ({ sandbox, isThere }) => {
  test.runIf(isThere)('scratch folders and copies work, and the project never sees them', async () => {
    const folder = mkdtempSync('/var/tmp/dsh-teamwork-')
    const places: string[] = []
    const s: Stage = await stage(
      {
        lead: () => planning({ pattern: 'tournament', milestones: [fix({ routes: ['A', 'B'] })] }),
        async *worker(seat) {
          const [scratch, workdir] = [scratchIn(seat), copyIn(seat)]
          places.push(scratch, workdir)
          yield [write(`${scratch}/.env`, 'by tool\n'), bash(`echo by shell >> ${scratch}/.env`)]
          expect(yield read(`${scratch}/.env`)).toMatch(/by tool[^]*by shell/)
          expect(yield bash('git rev-parse --show-toplevel', { workdir: scratch })).not.toContain(`${s.workspace}\n`)
          expect(yield bash('git init -q mine && echo made', { workdir: scratch })).toContain('made')
          if (seat.milestone === 'fix.1') yield put(`${workdir}/src/math.js`, FIXED)
          expect(yield bash('npm test', { workdir })).toContain(seat.milestone === 'fix.1' ? 'fail 0' : 'fail 1')
          yield submit()
        },
        async *critic() {
          const workdir = isolated(yield teamwork('isolation'))
          expect(yield bash('git stash -q && cat src/math.js', { workdir })).toContain(BUGGY.trim())
          expect(yield bash('node --test')).toMatch(/tests 2[^]*fail 0/)
          expect(git(s, 'status', '--short')).toBe(' M src/math.js\n')
          yield verdict('SOUND')
        },
      },
      PROJECT_FILES,
      { folder },
    )
    commitAll(s)
    const env = { TMPDIR: temporaryOf(s), PATH: sandbox === 'bubblewrap' ? pathWithBubblewrap(folder) : PATH }
    expect((await s.headless('lead', { patch: [AUTO_APPROVAL], env })).code).toBe(0)
    expect([s.file('src/math.js'), s.events('winner-chosen').length, s.events('breach-found')]).toEqual([FIXED, 1, []])
    if (sandbox === 'bubblewrap') expect(places[0]).toContain(s.path('.teamwork/scratch/'))
    expect([...places, s.path('.teamwork/scratch')].filter(existsSync)).toEqual([])
  })
})
