// A person goes on working in the folder while the campaign runs.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { until } from '../../harness/dsh.ts'
import { bash, read, teamwork, write } from '../../harness/model.ts'
import { ADDS, fix, FIXED, PROJECT_FILES, put, testFile } from './project.ts'
import { audit, milestone, planning, signal, stage, statuses, submit, verdict } from './stage.ts'

const FILES = { 'src/a.js': 'a1\na2\na3\na4\n', 'src/b.js': 'b\n', 'src/c.js': 'c\n' }
const holder = (more = {}) => milestone('a', { files: ['src/**'], check: 'true', ...more })
const GIVE_UP = [teamwork('submit', { summary: 'I am stuck.' })]

describe("the owner's edits among a milestone's files", () => {
  test.each(['parks', 'is undone'])('stay when it %s', async (fate) => {
    const [begun, edited] = [signal(), signal()]
    const s = await stage(
      {
        lead: () => planning({ rounds: 1, milestones: [holder({ check: String(fate !== 'parks') })] }),
        async *worker() {
          yield bash('sed -i s/a1/worker/ src/a.js; echo new > src/new.js')
          begun.fire()
          await edited
          yield teamwork('status')
          yield GIVE_UP
        },
      },
      FILES,
    )
    commitAll(s.workspace)
    const { chat } = await s.approveInWeb()
    await begun
    appendFileSync(s.path('src/a.js'), 'mine\n')
    s.put('src/b.js', 'edited\n')
    s.put('src/mine.js', 'added\n')
    s.put('src/c.js', 'fixed\n')
    git(s.workspace, 'commit', '-qm', 'Fix c', 'src/c.js')
    edited.fire()
    const report = await s.report()
    if (fate !== 'parks') {
      expect(s.requestsOf('critic')[0]!.brief).not.toMatch(/^\+(mine|edited|added|fixed)/m)
      expect((await chat.command('/teamwork-undo a confirm')).kind).toBe('success')
    }

    const names = ['a', 'b', 'c', 'mine', 'new'].map((name) => `src/${name}.js`)
    expect(names.map(s.file)).toEqual([`${FILES['src/a.js']}mine\n`, 'edited\n', 'fixed\n', 'added\n', undefined])
    expect(report).toMatch(/Changed outside the campaign.*src\/b\.js/)
    expect(s.events('breach-found')).toEqual([])
  })

  test('made during a pause are kept, and the worker, the critic and the report hear of them', async () => {
    const [begun, resumed] = [signal(), signal()]
    const s = await stage(
      {
        lead: () => planning({ milestones: [holder()] }),
        async *worker() {
          yield write('src/new.js', 'new\n')
          begun.fire()
          await resumed
          yield teamwork('status')
          expect(yield teamwork('restore', { file: 'src/b.js' })).toContain('[NO_BREACH]')
          yield submit()
        },
      },
      FILES,
    )
    const { chat } = await s.approveInWeb()
    await begun
    await chat.command('/teamwork-pause')
    s.put('src/b.js', 'mine\n')
    await chat.command('/teamwork-resume')
    resumed.fire()
    await until(() => s.events('campaign-ended')[0])

    expect(s.file('src/b.js')).toBe('mine\n')
    const told = s
      .requestsOf('worker')
      .map(({ news }) => news)
      .join('\n')
    expect([told.includes('The owner has edited src/b.js'), told.includes('[BREACH]')]).toEqual([true, false])
    for (const text of [s.requestsOf('critic')[0]!.brief, s.cli('report').stdout])
      expect(text).toMatch(/Changed outside the campaign.*src\/b\.js/)
  })

  test('in the lines of work that parks move nothing, and the lines are named', async () => {
    const s = await stage(
      {
        lead: () => planning({ rounds: 1, milestones: [holder({ check: 'false' })] }),
        async *worker() {
          yield bash('sed -i s/a3/worker/ src/a.js; echo new > src/new.js')
          s.put('src/a.js', 'a1\na2\nworker, and mine\na4\n')
          yield GIVE_UP
        },
      },
      FILES,
    )
    await s.headless()
    expect(['src/a.js', 'src/new.js'].map(s.file)).toEqual(['a1\na2\nworker, and mine\na4\n', 'new\n'])
    expect(s.cli('report').stdout).toContain('left in place: src/a.js, src/new.js. It conflicts in src/a.js (line 3)')
  })

  test('in the lines that an undo would take out move nothing, and the lines are named', async () => {
    const s = await stage(
      {
        lead: () => planning({ milestones: [holder()] }),
        async *worker() {
          yield [bash('sed -i s/a3/worker/ src/a.js; echo new > src/new.js'), submit()]
        },
      },
      FILES,
    )
    await s.headless()
    s.put('src/a.js', 'top\na1\na2\nworker, and mine\na4\n')
    const { text } = await (await (await s.web()).chat()).command('/teamwork-undo a confirm')
    expect(text).toMatch(/\[UNDO_CONFLICT\].*nothing has changed: src\/a\.js \(line 4\)/)
    expect([s.file('src/new.js'), s.status().phase]).toEqual(['new\n', 'complete'])
  })
})

test('a stash and a switch of branch pause the campaign, and leave that branch alone', async () => {
  const [begun, switched] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ rounds: 1, milestones: [holder({ check: 'false' })] }),
      async *worker() {
        yield bash('echo worker >> src/a.js')
        begun.fire()
        await switched
        yield bash('echo more >> src/a.js')
        yield GIVE_UP
      },
    },
    FILES,
  )
  commitAll(s.workspace)
  git(s.workspace, 'switch', '-qc', 'feature')
  s.put('src/a.js', 'feature\n')
  s.put('src/feature.js', 'feature\n')
  git(s.workspace, 'add', '-A')
  git(s.workspace, 'commit', '-qm', 'Feature')
  git(s.workspace, 'switch', '-q', 'main')
  await s.approveInWeb()
  await begun
  git(s.workspace, 'stash', '-q')
  git(s.workspace, 'switch', '-q', 'feature')
  switched.fire()

  expect(await s.report()).toMatch(/A git (switch to feature|stash) changed .*src\/a\.js/)
  expect([git(s.workspace, 'status', '--short'), statuses(s.status()).a]).toEqual(['', 'working'])
})

test.each([
  ['reject', 'a1\na2\na3\na4\nworker\n'],
  ['approve', FILES['src/a.js']],
])('accepted work that the owner has stashed is asked about before the end (%s)', async (answer, expected) => {
  const stashed = signal()
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder(), milestone('b', { blocked_by: ['a'] })] }),
      async *'worker a'() {
        yield [bash('echo worker >> src/a.js'), submit()]
      },
      async *'worker b'() {
        await stashed
        yield teamwork('status')
        for (;;) yield [bash('mkdir -p b; echo b > b/out.txt'), submit()]
      },
    },
    FILES,
  )
  commitAll(s.workspace)
  const { chat } = await s.approveInWeb()
  await until(() => s.requestsOf('worker', 'b')[0])
  git(s.workspace, 'stash', '-q')
  await until(() => s.events('campaign-paused')[0])
  stashed.fire()
  await s.report()
  await chat.command('/teamwork-resume')

  expect(await s.report(2)).toContain('Accepted work is no longer in the workspace: src/a.js (of a)')
  await chat.command(`/teamwork-${answer}`)
  const report = await s.report(3)
  expect([s.status().phase, s.file('src/a.js')]).toEqual(['complete', expected])
  expect(report.includes('stay out of the workspace: src/a.js')).toBe(answer === 'approve')
})

test.each(['edits', 'merges'])('a test that the owner %s away holds no milestone', async (how) => {
  const [begun, edited] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix({ files: ['src/**'] })] }),
      async *worker() {
        yield put('src/math.js', FIXED)
        begun.fire()
        await edited
        yield submit()
      },
    },
    PROJECT_FILES,
  )
  commitAll(s.workspace)
  git(s.workspace, 'switch', '-qc', 'fewer')
  s.put('test/math.test.js', testFile(ADDS))
  git(s.workspace, 'commit', '-qam', 'Fewer tests')
  git(s.workspace, 'switch', '-q', 'main')
  const running = s.start()
  await begun
  if (how === 'edits') s.put('test/math.test.js', testFile(ADDS))
  else git(s.workspace, 'merge', '-q', 'fewer')
  edited.fire()

  expect((await running.exited).code).toBe(0)
  expect(s.events('decision-queued').map(({ decision }) => decision.kind)).toEqual(['plan'])
})

test('a log that keeps growing voids no audit, and is named', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [milestone('a')] }),
    async *'success-auditor'() {
      appendFileSync(s.path('nohup.out'), 'tick\n')
      yield read('a/out.txt')
      appendFileSync(s.path('nohup.out'), 'tick\n')
      yield audit('ACHIEVED')
    },
  })
  const ticking = setInterval(() => appendFileSync(s.path('nohup.out'), 'tick\n'), 20)
  const { code } = await s.headless().finally(() => clearInterval(ticking))
  expect([code, s.requestsOf('success-auditor').length, s.events('step-inconclusive')]).toEqual([0, 2, []])
  expect(s.cli('report').stdout).toContain('nohup.out')
})

test('an edit to the work under review has it judged again, and stays', async () => {
  let critics = 0
  const s = await stage(
    {
      lead: () => planning({ milestones: [holder()] }),
      async *worker() {
        yield [bash('sed -i s/a1/worker/ src/a.js'), submit()]
      },
      async *critic() {
        if (critics++ === 0) appendFileSync(s.path('src/a.js'), 'mine\n')
        yield verdict('SOUND')
      },
    },
    FILES,
  )
  expect([(await s.headless()).code, critics, s.file('src/a.js')]).toEqual([0, 2, 'worker\na2\na3\na4\nmine\n'])
})

test('under autocrlf, an undo gives back the bytes around the edit of the owner', async () => {
  const s = await stage({
    lead: () => planning({ milestones: [holder()] }),
    async *worker() {
      yield [bash(`sed -i s/two/worker/ 'src/数据.txt'`), submit()]
    },
  })
  const path = s.path('src/数据.txt')
  s.put('src/数据.txt', '')
  writeFileSync(path, 'caf\xe9\ntwo\nthree\nend', 'latin1')
  commitAll(s.workspace)
  await s.headless()
  git(s.workspace, 'commit', '-qam', 'Keep it')
  git(s.workspace, 'config', 'core.autocrlf', 'true')
  writeFileSync(path, '')
  git(s.workspace, 'checkout', '--', '.')
  appendFileSync(path, '\r\nmine')

  expect((await (await (await s.web()).chat()).command('/teamwork-undo a confirm')).kind).toBe('success')
  expect(readFileSync(path, 'latin1')).toBe('caf\xe9\r\ntwo\r\nthree\r\nend\r\nmine')
})
