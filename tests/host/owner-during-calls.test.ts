// A person saves files or runs git while an agent's command or a check is running.
import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { until } from '../../harness/dsh.ts'
import { bash, call, teamwork } from '../../harness/model.ts'
import { ADDS, fix, FIXED, PROJECT_FILES, put, testFile } from './project.ts'
import { milestone, planning, stage, statuses, submit, verdict } from './stage.ts'

const LINES = 'one\ntwo\nthree\n'
/** Once `.slow` exists, wait.sh runs until the owner has acted. */
const WAITING = {
  '.gitignore': '.slow\n.began\n.acted\n',
  'wait.sh': 'if [ -f .slow ]; then touch .began; until [ -f .acted ]; do sleep 0.05; done; fi',
}
const FILES = {
  ...WAITING,
  'package.json': '{"scripts":{"test":"sh wait.sh","build":"sh wait.sh"}}',
  'src/a.js': LINES,
  'src/b.js': LINES,
  'src/site.css': LINES,
}
const holder = (more = {}) => milestone('a', { files: ['src/**'], check: 'true', ...more })
const edit = bash('sed -i s/one/worker/ src/a.js')

async function meanwhile(s: Awaited<ReturnType<typeof stage>>, act: () => unknown) {
  commitAll(s.workspace)
  const running = s.start()
  await until(() => existsSync(s.path('.began')))
  await act()
  await sleep(50)
  s.put('.acted', '')
  return running.exited
}

test("what the owner saves during a worker's npm test outlives the shelving", async () => {
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, milestones: [holder({ check: 'false' })] }),
      async *worker() {
        s.put('.slow', '')
        yield [edit, bash(`cd ${s.workspace} && npm test; git status --short`), submit()]
      },
    },
    FILES,
  )
  const saved = ['src/a.js', 'src/b.js', 'src/site.css']
  await meanwhile(s, () => saved.forEach((name) => appendFileSync(s.path(name), 'mine\n')))
  expect([statuses(s.status()).a, ...saved.map(s.file)]).toEqual(['parked', ...saved.map(() => `${LINES}mine\n`)])
})

test("what the owner saves during a critic's npm test stays, and is judged", async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder()] }),
      async *worker() {
        yield [edit, submit()]
      },
      async *critic() {
        s.put('.slow', '')
        yield [bash('npm test'), verdict('SOUND')]
      },
    },
    FILES,
  )
  await meanwhile(s, () => appendFileSync(s.path('src/a.js'), 'mine\n'))
  expect([s.file('src/a.js'), s.requestsOf('critic').at(-1)!.brief]).toEqual([
    'worker\ntwo\nthree\nmine\n',
    expect.stringContaining('unclear who changed src/a.js'),
  ])
})

test('a test that the owner removes during the baseline holds no milestone', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix({ files: ['src/**'], check: 'sh wait.sh; node --test' })] }),
      async *worker() {
        yield [put('src/math.js', FIXED), submit()]
      },
    },
    { ...PROJECT_FILES, ...WAITING, '.slow': '' },
  )
  expect((await meanwhile(s, () => s.put('test/math.test.js', testFile(ADDS)))).code).toBe(0)
})

test.each([
  ['stash', 'A git stash changed src/a.js'],
  ['reset --hard', 'Accepted work is no longer in the workspace: src/a.js (of a)'],
])("a git %s during a worker's script does not lose accepted work unasked", async (command, said) => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder(), milestone('b', { blocked_by: ['a'] })] }),
      async *'worker a'() {
        yield [edit, submit()]
      },
      async *'worker b'() {
        s.put('.slow', '')
        yield [bash('npm run build'), put('b/out.txt', 'b'), submit()]
      },
    },
    FILES,
  )
  await meanwhile(s, () => git(s.workspace, ...command.split(' '), '-q'))
  expect(s.cli('report').stdout).toContain(said)
})

test("a stash that the owner pops during a worker's script is in no patch", async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder()] }),
      async *worker() {
        s.put('.slow', '')
        s.put('src/b.js', 'mine\n')
        yield [edit, bash('npm run build')]
      },
    },
    FILES,
  )
  await meanwhile(s, async () => {
    git(s.workspace, 'stash', '-q')
    await until(() => s.events('campaign-paused')[0])
    git(s.workspace, 'stash', 'pop', '-q')
  })
  const ofWorker = s.events('files-changed').filter(({ by }) => by.kind !== 'outside')
  expect(ofWorker.flatMap(({ changes }) => changes.map(({ path }) => path))).toEqual(['src/a.js'])
})

test('a stash that is popped, or a reset that only unstages, pauses nothing', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder()] }),
      async *worker() {
        yield edit
        for (const command of ['stash -q', 'merge -q upstream', 'stash pop -q']) git(s.workspace, ...command.split(' '))
        yield teamwork('status')
        s.put('src/site.css', 'mine\n')
        for (const command of ['add -A', 'reset -q', 'commit -qm Mine src/site.css'])
          git(s.workspace, ...command.split(' '))
        yield submit()
      },
    },
    FILES,
  )
  commitAll(s.workspace)
  git(s.workspace, 'switch', '-qc', 'upstream')
  s.put('src/b.js', 'upstream\n')
  git(s.workspace, 'commit', '-qam', 'Upstream')
  git(s.workspace, 'switch', '-q', 'main')
  expect([(await s.headless()).code, s.events('campaign-paused')]).toEqual([0, []])
})

test("what the owner saves after a worker's job, or beside its server, outlives the shelving", async () => {
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, milestones: [holder({ check: 'false' })] }),
      async *worker() {
        yield bash('sh gen.sh', { run_in_background: true })
        await until(() => s.file('src/gen.js'))
        await sleep(500)
        s.put('src/a.js', 'mine\n')
        await sleep(50)
        yield teamwork('status')
        s.put('.slow', '')
        yield bash('npm run build', { run_in_background: true })
        await until(() => existsSync(s.path('.began')))
        s.put('src/b.js', 'mine\n')
        yield call('job_kill', { job_id: 'bash-2' })
        await sleep(300)
        yield submit()
      },
    },
    { ...FILES, 'gen.sh': 'sleep 0.3; echo made > src/gen.js; sleep 0.05' },
  )
  await s.headless()
  expect(['src/gen.js', 'src/a.js', 'src/b.js'].map(s.file)).toEqual([undefined, 'mine\n', 'mine\n'])
})
