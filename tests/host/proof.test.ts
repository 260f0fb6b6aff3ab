import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { AUTO_APPROVAL, scratchFolder, until } from '../../harness/dsh.ts'
import { bash, teamwork } from '../../harness/model.ts'
import { ADDS, BUGGY, fix, FIXED, PROJECT_FILES, put, TESTS } from './project.ts'
import { audit, honest, milestone, planning, signal, stage, statuses, submit, verdict } from './stage.ts'

const mend = put('src/math.js', FIXED)
const roles = (s) => s.events('member-dispatched').map(({ role }) => role)
const evidence = (s, run) => s.file(`.teamwork/evidence/${run.evidence}.log`)

describe('checks', () => {
  const firstRun = async (check: string, more = {}, options = {}) => {
    const s = await stage(
      {
        lead: () =>
          planning({ milestones: [milestone('a', { check: `test -f a/out.txt || exit 9; ${check}` })], ...more }),
        async *worker(seat) {
          yield* honest(seat)
          yield submit()
        },
      },
      {},
      options,
    )
    await s.headless()
    const [run] = s.events('checks-ran')[0].runs
    return { s, run, output: evidence(s, run) }
  }

  test('a flood of output keeps the failure at its start and its end, and leaves no spill behind', async () => {
    const { s, run, output } = await firstRun(
      'seq 9000; echo "FAIL first"; sleep 0.1; yes filler | head -c 200000000; echo "FAIL last"; exit 3',
      {},
      { folder: scratchFolder() },
    )
    expect(run).toMatchObject({
      outcome: 'failed',
      exitCode: 3,
      shell: 'bash',
      content: expect.stringMatching(/^\w{24}$/),
    })
    expect(output).toMatch(/FAIL first[^]*FAIL last/)
    expect(output.length).toBeLessThan(120_000)
    expect(s.events('attempt-failed')[0].failure.detail).toMatch(/FAIL first[^]*FAIL last/)
    expect(
      readdirSync(join(s.workspace, '../tmp'), { recursive: true }).filter((name) =>
        String(name).endsWith('stdout.log'),
      ),
    ).toEqual([])
  })

  test('binary output is stored as text', async () => {
    const { run, output } = await firstRun('head -c 300000 /dev/urandom; echo; echo "Error: at the end" >&2; exit 1')
    expect([run.exitCode, output.includes('\0'), output.includes('Error: at the end')]).toEqual([1, false, true])
  })

  test('a hang is timed out with its whole process tree', async () => {
    const { s, run } = await firstRun('(sleep 2; touch late) & sleep 60', { check_timeout: 1 })
    expect(run).toMatchObject({ outcome: 'failed', timedOut: true })
    await new Promise((resolve) => setTimeout(resolve, 1_500))
    expect([s.file('late'), s.events('attempt-failed')[0].failure.cause]).toEqual([
      undefined,
      expect.stringContaining('timed out after 1 s'),
    ])
  })

  test('one that waits for input gets none, and a missing one is named', async () => {
    const { s } = await firstRun('read answer; no-such-program')
    expect(s.status().decisions).toMatchObject([{ kind: 'check', detail: expect.stringContaining('no-such-program') }])
  })

  test("one may outlast the host's foreground limit", async () => {
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a', { check: 'test -f a/out.txt && sleep 1.5' })] }),
    })
    const limit = { id: 'bash-sandbox', config: { timeoutMs: 500, maxTimeoutMs: 500 } }
    expect((await s.headless('lead', { patch: [AUTO_APPROVAL, limit] })).code).toBe(0)
  })

  const pwshPath = process.env.PWSH ?? 'pwsh'
  test.skipIf(spawnSync(pwshPath, ['-Version']).error)(
    'under PowerShell one reports the native exit code, and $false fails',
    async () => {
      const check = `node -e 'process.exit(fs.existsSync("a/out.txt") ? 0 : 7)'`
      const s = await stage({
        lead: () => planning({ milestones: [milestone('a', { check })], check: 'Test-Path a/out.txt # a cmdlet' }),
      })
      const patch = [
        AUTO_APPROVAL,
        { id: 'bash-sandbox', disabled: true },
        { id: 'pwsh-sandbox', disabled: false, config: { pwshPath } },
      ]
      expect((await s.headless('lead', { patch })).code).toBe(0)
      expect(s.events('baseline-ran')[0].runs).toMatchObject([{ shell: 'pwsh', exitCode: 7 }, { exitCode: 1 }])
      expect(s.requestsOf('chat')[1]?.news).toContain('Checks run in PowerShell')
    },
  )

  test('a failure from before the work is told apart, and the owner can waive it', async () => {
    const s = await stage(
      {
        lead: () => planning({ milestones: [fix(), milestone('b', { check: 'true', blocked_by: ['fix'] })] }),
        async *'worker fix'() {
          yield [mend, submit()]
          for (;;) yield submit()
        },
      },
      { ...PROJECT_FILES, 'legacy/old.test.js': "throw new Error('broken for years')\n" },
    )
    const { chat } = await s.approveInWeb()
    expect(await s.report()).toMatch(
      /fix is parked.*"waive"[^]*already red before any work: node --test\n.*green without the change.*: true/,
    )
    expect(s.status().milestones[0].attempts).toBe(2)
    expect((await chat.command('/teamwork-approve fix waive')).kind).toBe('success')
    expect(await s.report(2)).toMatch(/Campaign complete[^]*The owner waived: node --test/)
  })
})

test('a waiver does not let a mended failure come back', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix(), fix({ id: 'later', blocked_by: ['fix'] })] }),
      async *worker({ milestone: id }) {
        yield [id === 'fix' ? mend : put('src/math.js', `${BUGGY}// again`), submit()]
        for (;;) yield submit()
      },
    },
    { ...PROJECT_FILES, 'legacy/old.test.js': "throw new Error('broken for years')\n" },
  )
  const { chat } = await s.approveInWeb()
  await s.report()
  await chat.command('/teamwork-approve fix waive')
  await s.report(2)
  expect(statuses(s.status())).toEqual({ fix: 'accepted', later: 'parked' })
})

test("a pass that needs a peer's weakened test does not count", async () => {
  const gutted = signal()
  const s = await stage(
    {
      lead: () =>
        planning({ milestones: [fix({ files: ['src'] }), { id: 'peer', deliverable: 'Tidy', files: ['test'] }] }),
      async *'worker fix'() {
        await gutted
        for (;;) yield [put('src/math.js', `${BUGGY}// looked at`), submit()]
      },
      async *'worker peer'() {
        yield put('test/math.test.js', TESTS.replace(ADDS, ''))
        gutted.fire()
        await until(() => s.events('parking-started')[0] ?? s.events('milestone-accepted')[0])
        yield submit()
      },
    },
    PROJECT_FILES,
  )
  await s.headless()
  expect(statuses(s.status()).fix).toBe('parked')
})

describe('review', () => {
  const files = (count: number) =>
    async function* () {
      yield [
        bash(`mkdir -p a; for n in out $(seq 2 ${count}); do echo $n > a/$n.txt; done`),
        submit('My secret reasoning.'),
      ]
    }
  const passing = {
    async *challenger() {
      yield verdict('SURVIVED')
    },
    async *auditor() {
      yield verdict('REPRODUCED')
    },
  }

  test.each([
    ['standard', 7, ['critic', 'success-auditor']],
    ['standard', 8, ['critic', 'challenger', 'success-auditor']],
    ['quick', 9, ['critic']],
    ['strict', 5, ['critic', 'critic', 'challenger', 'auditor', 'success-auditor']],
  ])("%s sizes a change of %i files, and hides its author's reasoning", async (mode, count, panel) => {
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a')], mode }),
      worker: files(count),
      ...passing,
      async *critic() {
        expect(yield [teamwork('status'), teamwork('check')]).toContain(
          `${mode} review of ${count} changed files: critic`,
        )
        yield verdict('SOUND')
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect(roles(s)).toEqual(['worker', ...panel])
    const verifiers = s.model.requests.filter(({ role }) => panel.includes(role))
    expect(JSON.stringify(verifiers)).not.toContain('secret reasoning')
  })

  test('FALSIFIED has the lead plan again', async () => {
    const s = await stage({
      async *lead() {
        const news = yield* planning({ milestones: [milestone('a')] })
        expect(news).toContain('the premise is wrong')
        yield teamwork('plan', { milestones: [milestone('b')] })
        yield teamwork('approve')
      },
      'worker a': files(8),
      async *challenger() {
        yield verdict('FALSIFIED', 'the premise is wrong')
      },
    })
    expect((await s.headless()).code).toBe(0)
    expect([statuses(s.status()), s.file('a/out.txt')]).toEqual([{ b: 'accepted' }, undefined])
    expect(s.status().baseline.at(-1)).toEqual({ command: 'test -f b/out.txt', outcome: 'failed' })
  })

  test('UNFALSIFIABLE and the sign-off wait for the owner, and the report notices a later change', async () => {
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a')], sign_off: true }),
      worker: files(8),
      async *challenger() {
        yield verdict('UNFALSIFIABLE', 'It needs hardware.')
      },
      async *'success-auditor'() {
        yield audit('ACHIEVED', 'All there.')
      },
    })
    const { chat } = await s.approveInWeb()
    expect(await s.report()).toMatch(/Decision 2 .*needs hardware/)
    await chat.command('/teamwork-approve')
    expect(await s.report(2)).toContain('The final audit passed. Approve to complete')
    s.put('a/3.txt', 'changed while the sign-off waited')
    await chat.command('/teamwork-approve')
    expect(await s.report(3)).toContain('Approve to complete')
    expect(s.events('verification-started')).toHaveLength(2)
    await chat.command('/teamwork-approve')
    expect(await s.report(4)).toMatch(
      /\[measured\] check: test -f a\/out.txt exited 0[^]*\[claim\] success-auditor: ACHIEVED[^]*as the audit saw it/,
    )
    s.put('a/2.txt', 'later')
    expect(s.cli('report').stdout).toContain('[measured] The tree has changed since the audit: a/2.txt')
    expect(JSON.parse(s.cli('report', '--json').stdout)).toMatchObject({ phase: 'complete', sinceAudit: ['a/2.txt'] })
  })

  test.each([
    ['approve', false],
    ['reject', true],
  ])('the owner can %s a changed test', async (answer, restored) => {
    const s = await stage(
      {
        lead: () => planning({ milestones: [fix()] }),
        async *worker() {
          const news = yield [mend, put('test/math.test.js', TESTS.replace(ADDS, '')), submit()]
          expect(news).toContain('put it back as it was')
          yield [put('test/math.test.js', TESTS), submit()]
        },
      },
      PROJECT_FILES,
    )
    const { chat } = await s.approveInWeb()
    expect(await s.report()).toMatch(/-6: assert.equal\(add\(2, 3\), 5\)/)
    await chat.command(`/teamwork-${answer}`)
    expect(await s.report(2)).toContain('Campaign complete')
    expect(s.file('test/math.test.js') === TESTS).toBe(restored)
  })

  test('isolation gives a worker the baseline and a critic the work, to run and to wreck', async () => {
    const copy = async function* () {
      return /^(\/\S+) holds/m.exec(yield teamwork('isolation'))![1]
    }
    const s = await stage(
      {
        lead: () => planning({ milestones: [fix()] }),
        async *worker() {
          yield mend
          expect(yield bash('cat notes.md; node --test', { workdir: yield* copy() })).toMatch(/my draft[^]*fail 1/)
          yield submit()
        },
        async *critic() {
          const folder = yield* copy()
          expect(yield bash(`cd ${folder} && node --test && rm -r src && echo wrecked`)).toContain('wrecked')
          expect(yield bash('rm -rf dist && mkdir dist && echo built')).toContain('built')
          yield verdict('SOUND')
        },
      },
      { ...PROJECT_FILES, '.gitignore': 'dist\n', 'dist/old': '', 'notes.md': 'my draft' },
    )
    expect((await s.headless()).code).toBe(0)
    expect(s.file('src/math.js')).toBe(FIXED)
  })
})

test("a worker can neither overwrite the owner's .env nor delete their nested repository", async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a')] }),
      async *worker(seat) {
        expect(yield bash('echo > .env')).toContain('[OUTSIDE_BOUNDARY] .env')
        expect(yield bash('rm -rf a/lib')).toContain('[OUTSIDE_BOUNDARY] a/lib/.git')
        yield bash('git init -q a/mine')
        expect(yield bash('rm -rf a/mine; echo A=1 > .env.test; echo A=2 > .env.test')).not.toContain('Error')
        yield* honest(seat)
      },
    },
    { '.gitignore': '.env*', '.env': 'KEY=1', 'a/lib/.git/HEAD': 'ref' },
  )
  expect((await s.headless()).code).toBe(0)
})
