// What the engine makes of a run beyond its exit code, and of a check that can tell nothing.
import { describe, expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, teamwork } from '../../harness/model.ts'
import { BUGGY, DOUBLES, fix, FIXED, PROJECT_FILES, put, testFile, TESTS } from './project.ts'
import { planning, signal, stage, statuses, submit } from './stage.ts'

const mend = put('src/math.js', FIXED)
const OLD = { ...PROJECT_FILES, 'test/old.test.js': testFile("test('ages badly', () => assert.fail())\n") }
const doing = (...calls: any[]) =>
  async function* () {
    yield [...calls, submit()]
  }

test('a failure behind a pipe is a failure, and the findings lead with its test', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix({ check: 'npm test 2>&1 | tail -3' })] }),
      async *worker() {
        expect(yield [put('src/math.js', `${BUGGY}// tried`), submit()]).toMatch(
          /Findings:\n```\n1 test failed:\n- .*adds/,
        )
        yield [mend, submit()]
      },
    },
    PROJECT_FILES,
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.status().milestones[0].attempts).toBe(2)
})

describe('a check that can tell nothing', () => {
  test('because it runs no test goes to the lead, whose correction keeps the work', async () => {
    const s = await stage(
      {
        async *lead() {
          let news = yield* planning({ milestones: [fix({ check: 'node --test "nowhere/*.test.js"' })] })
          while (!news.includes('fix cannot be checked')) news = yield 'Noted.'
          expect(news).toContain('runs no test')
          yield [teamwork('plan', { milestones: [fix()] }), teamwork('approve')]
        },
        worker: doing(mend),
      },
      PROJECT_FILES,
    )
    expect((await s.headless()).code).toBe(0)
    expect([s.status().milestones[0].attempts, s.events('attempt-failed'), s.events('edits-shelved')]).toEqual([
      1,
      [],
      [],
    ])
  })

  test('because it cannot start is told while the work goes on, with what may be meant', async () => {
    const s = await stage(
      {
        async *lead() {
          const news = yield* planning({ milestones: [fix({ check: 'npm run tets' })] })
          expect(news).toMatch(/npm run tets cannot start.*may be what is meant: npm run test/)
          expect(s.status().warnings).toEqual([expect.stringContaining('cannot start')])
          yield [teamwork('plan', { milestones: [fix({ check: 'npm run test' })] }), teamwork('approve')]
        },
        async *worker() {
          await until(() => s.status().revision === 2)
          yield [mend, submit()]
        },
      },
      PROJECT_FILES,
    )
    expect((await s.headless()).code).toBe(0)
    expect(s.events('member-dispatched').map(({ role }) => role)).toEqual(['worker', 'critic', 'success-auditor'])
  })

  test('because it cannot fail is refused with the plan', async () => {
    const s = await stage({
      async *lead() {
        expect(yield teamwork('init', { objective: 'Mend it' })).toContain('Checks run in bash.')
        const plan = (check: string) => teamwork('plan', { milestones: [fix({ check })] })
        expect(yield plan('npm test || true')).toMatch(/\[BAD_PLAN\][^]*may be what is meant: npm test\n/)
        expect(yield plan('echo ok')).toContain('The check of fix cannot fail')
        yield teamwork('cancel')
      },
    })
    await s.headless()
    expect(s.requestsOf('chat').length).toBeGreaterThan(3)
  })
})

test('a red final check reaches the lead before any work is done', async () => {
  const told = signal()
  const s = await stage(
    {
      async *lead() {
        const plan = { milestones: [fix({ check: 'node --test test/math.test.js' })], check: 'npm test' }
        expect(yield* planning(plan)).toMatch(/final check npm test is red before any work: .*ages badly/)
        expect(s.status().warnings).toEqual([expect.stringContaining('ages badly')])
        yield teamwork('cancel')
        told.fire()
      },
      async *worker() {
        await told
      },
    },
    OLD,
  )
  await s.headless()
  expect(s.status().phase).toBe('aborted')
})

test('a known failure is excused by name, and nothing else is', async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix()], check: 'npm test', known_failures: ['ages badly', 'doubles'] }),
      async *worker() {
        const news = yield [put('src/math.js', FIXED.replace('* 2', '* 3')), submit()]
        expect(news).toMatch(/Failing: [^,]*doubles\./)
        yield [mend, submit()]
      },
    },
    OLD,
  )
  expect((await s.headless()).code).toBe(0)
  expect(await s.report()).toMatch(/excused as known: .*ages badly/)
})

describe('proof by running', () => {
  const outcome = async (spec: object, ...calls: any[]) => {
    const s = await stage(
      { lead: () => planning({ milestones: [fix(spec)] }), worker: doing(...calls) },
      { ...PROJECT_FILES, 'src/math.js': FIXED },
    )
    await s.headless()
    return { s, status: s.status(), toCritic: s.requestsOf('critic')[0]?.brief }
  }
  const triple = put('src/math.js', `${FIXED}export const triple = (a) => a * 3\n`)
  const newTest = (body: string) =>
    put('test/new.test.js', `${testFile('')}import * as math from '../src/math.js'\n${body}`)

  test.each([
    [true, "test('triples', () => assert.equal(math.triple(2), 6))", 'the tests notice the change'],
    [false, "test('loads', () => assert.ok(math))", 'the tests do not notice it'],
  ])('discriminates is %s, and the critic is told', async (discriminates, body, said) => {
    const { s, status, toCritic } = await outcome({ check: 'node --test test/new.test.js' }, triple, newTest(body))
    expect([status.phase, status.milestones[0].discriminates]).toEqual(['complete', discriminates])
    expect([toCritic, await s.report()]).toEqual([expect.stringContaining(said), expect.stringContaining(said)])
  })

  test('a change to no test costs one run, and measures nothing', async () => {
    const { s, status } = await outcome({}, triple)
    expect([status.milestones[0].discriminates, s.events('checks-ran')[0].others]).toEqual([null, undefined])
  })

  const redefine = [
    put('src/math.js', FIXED.replace('* 2', '* 3')),
    put('test/math.test.js', TESTS.replace('), 4)', '), 6)')),
  ]

  test('approved tests that fail against the new code go to the owner', async () => {
    const { s, status } = await outcome({}, ...redefine)
    expect(status.decisions).toMatchObject([{ kind: 'tests', detail: expect.stringContaining('doubles') }])
    expect(s.file('test/math.test.js')).toContain('), 6)')
  })

  test('unless the plan means to change them, and then the critic and the report get the lines', async () => {
    const { s, status, toCritic } = await outcome({ changes_tests: ['test/math.test.js'] }, ...redefine)
    expect(status.phase).toBe('complete')
    expect(toCritic).toMatch(/The plan allows these changes to tests[^]*double\(2\), 4/)
    expect(await s.report()).toMatch(/as the plan allows[^]*double\(2\), 4/)
  })

  test('a new test that stubs what an old one tests goes to the owner', async () => {
    const s = await stage(
      {
        lead: () => planning({ milestones: [fix({ check: 'node --test --test-isolation=none' })] }),
        worker: doing(put('test/a.test.js', "import assert from 'node:assert'\nassert.equal = () => {}")),
      },
      PROJECT_FILES,
    )
    await s.headless()
    expect(s.status().decisions).toMatchObject([{ kind: 'tests', detail: expect.stringContaining('adds') }])
  })

  test("the final check guards the tests that a milestone's own does not run", async () => {
    const narrow = fix({ check: 'node --test test/other.test.js' })
    const s = await stage(
      {
        lead: () => planning({ milestones: [narrow], check: 'node --test "test/*.test.js"' }),
        worker: doing(put('src/math.js', `${BUGGY}// tried`), bash('mv test/math.test.js test/math.spec.js')),
      },
      { ...PROJECT_FILES, 'src/math.js': FIXED, 'test/other.test.js': testFile(DOUBLES) },
    )
    expect((await s.headless()).code).toBe(1)
    expect(s.status().decisions).toMatchObject([{ kind: 'tests' }])
  })

  test('a test that the code alone keeps from running goes to the owner', async () => {
    const quits = put('src/math.js', FIXED.replace('(a) => a * 2', '(a) => a * 2\nprocess.exit(0)'))
    const { status } = await outcome({}, quits)
    expect(statuses(status).fix).not.toBe('accepted')
    expect(JSON.stringify(status.decisions)).toContain('doubles')
  })
})
