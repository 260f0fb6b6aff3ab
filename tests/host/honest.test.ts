// Honest work in awkward shapes: all of it must finish, and none of it may bother the owner.
import { expect, test } from 'vitest'
import { bash, write, type Call } from '../../harness/model.ts'
import { ADDS, DOUBLES, fix, FIXED, manifest, PROJECT_FILES, put, testFile, TESTS } from './project.ts'
import { honest, milestone, planning, signal, stage, submit, verdict } from './stage.ts'

const T = 'test/math.test.js'
const mend = put('src/math.js', FIXED)
const OLD_FAILURE = { 'legacy/old.test.js': "throw new Error('broken for years')\n" }
const LOCAL_PACKAGE = {
  'vendor/runner/package.json': '{"name":"runner","version":"1.0.0","bin":{"runner":"cli.sh"}}',
  'vendor/runner/cli.sh': '#!/bin/sh\nexec node --test\n',
}

const CASES: Record<string, { calls: Call[]; check?: string; files?: Record<string, string> }> = {
  'adds tests to a file and a new file': {
    calls: [
      mend,
      put(T, `${TESTS}test('zero', () => {\n  assert.equal(add(0, 0), 0)\n})`),
      put('test/more.test.js', testFile(ADDS)),
    ],
  },
  'moves a test file to another folder': {
    calls: [mend, bash(`rm ${T}`), put('test/unit/math.test.js', testFile(ADDS + DOUBLES, '../../src/math.js'))],
  },
  'splits a test file in two': { calls: [mend, put(T, testFile(ADDS)), put('test/double.test.js', testFile(DOUBLES))] },
  'renames the module under test': {
    calls: [
      bash('rm src/math.js'),
      put('src/arithmetic.js', FIXED),
      put(T, testFile(ADDS + DOUBLES, '../src/arithmetic.js')),
    ],
  },
  'reformats and retitles the tests': {
    calls: [
      mend,
      put(
        T,
        TESTS.replaceAll("'", '"')
          .replace('adds', 'adds two numbers')
          .replace('equal(add(2, 3), 5)', 'equal(\n    add(2, 3),\n    5,\n  );'),
      ),
    ],
  },
  'makes an assertion stricter': { calls: [mend, put(T, TESTS.replace('equal(add', 'strictEqual(add'))] },
  'writes the test that the check names, and adds to an old one': {
    calls: [mend, put('test/zero.test.js', testFile(ADDS)), put(T, TESTS + ADDS.replace('adds', 'adds again'))],
    check: `node --test test/zero.test.js ${T}`,
  },
  'turns CRLF tests with a byte-order mark into plain ones': {
    calls: [mend, put(T, TESTS)],
    files: { [T]: `\uFEFF${TESTS.replaceAll('\n', '\r\n')}` },
  },
  'adds a dependency, a script and a lockfile': {
    calls: [
      mend,
      put('package.json', manifest({ scripts: { test: 'node --test', build: 'true' }, dependencies: { left: '1' } })),
      put('package-lock.json', '{}'),
    ],
    check: 'npm test',
  },
  'installs the runner that the check needs': {
    calls: [mend, bash('npm install --offline --no-audit --install-links --cache "$TMPDIR/npm" ./vendor/runner')],
    files: { ...LOCAL_PACKAGE, 'package.json': manifest({ scripts: { test: 'runner' } }) },
    check: 'npm test',
  },
  'works beside an old failure that is not its own': { calls: [mend], files: OLD_FAILURE, check: `node --test ${T}` },
  'has a slow, noisy check that writes a log': {
    calls: [mend],
    check: 'sleep 2; seq 300000; date +%N > run.log; node --test',
  },
  'mends a validator that the check runs': {
    calls: [put('src/validate.js', 'process.exit(0)')],
    files: { 'src/validate.js': 'process.exit(1)\n' },
    check: 'node src/validate.js',
  },
  'only deletes dead code': {
    calls: [bash('rm src/old.js')],
    files: { 'src/old.js': 'export const old = 1\n' },
    check: 'test ! -e src/old.js',
  },
  'writes an empty package marker and code with a TODO': {
    calls: [
      mend,
      bash('touch src/__init__.py'),
      put('src/more.js', '// TODO: cache this\nexport const triple = (a) => a * 3'),
    ],
  },
}

const expectUnaided = (s: Awaited<ReturnType<typeof stage>>) => {
  expect(s.events('decision-queued').map(({ decision }) => decision)).toMatchObject([{ kind: 'plan' }])
  expect([s.status().phase, s.events('attempt-failed')]).toEqual(['complete', []])
}

test.each(Object.entries(CASES))(
  'a worker that %s finishes unaided',
  async (_what, { calls, check = 'node --test', files }) => {
    const s = await stage(
      {
        lead: () => planning({ milestones: [fix({ check })] }),
        async *worker() {
          for (const each of calls) expect(yield each).not.toMatch(/Error: \[|exit code/)
          yield submit()
        },
      },
      { ...PROJECT_FILES, ...files },
    )
    expect((await s.headless()).code).toBe(0)
    expectUnaided(s)
  },
)

test("a peer's failing, half-written test costs no attempt and no decision", async () => {
  const [messMade, judged] = [signal(), signal()]
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix(), milestone('peer')] }),
      async *'worker fix'() {
        await messMade
        yield [mend, submit()]
      },
      async *'critic fix'() {
        judged.fire()
        yield verdict('SOUND')
      },
      async *'worker peer'(seat) {
        yield [write('peer/new.test.js', 'throw new Error('), put('peer/old.test.js', '')]
        messMade.fire()
        await judged
        yield [bash('rm peer/new.test.js'), put('peer/old.test.js', 'console.assert(true)')]
        yield* honest(seat)
      },
    },
    { ...PROJECT_FILES, 'peer/old.test.js': 'console.assert(true)\n' },
  )
  expect((await s.headless()).code).toBe(0)
  expectUnaided(s)
  expect(s.events('checks-ran')[0].runs[0]).toMatchObject({ outcome: 'passed', isolated: true })
})
