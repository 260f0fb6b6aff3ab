import { expect, test } from 'vitest'
import { LineSplitter } from '../../../../src/base/line-splitter.ts'
import { CUT } from '../../../../src/engine/proof/output.ts'
import { failuresOf, reportFor, SAMPLES } from './samples.ts'

const samples = Object.entries(SAMPLES)
const edited = (runner: string, from: string | RegExp, to: string) => SAMPLES[runner]!.text.replace(from, to)

test.each(samples)('%s: the one red test is named, and explains the run', (_, { text, failure, message, counts }) => {
  const report = reportFor(text, { exitCode: 1 })!
  expect(failuresOf(report)).toEqual([failure])
  expect(report.tests.find(({ name }) => name === failure)?.message ?? '').toContain(message)
  expect(Object.values(report.counts)).toEqual(counts)
  expect(report.runners).toHaveLength(1)
  expect(report.isIncomplete).toBe(false)
})

test.each(samples)('%s: colours, CRLF and a prefix for the package change nothing', (_, { text }) => {
  const lines = text.split('\n').map((line) => `packages/b test: \u001B[31m${line}\u001B[39m\r`)
  expect(reportFor(`\uFEFF${lines.join('\n')}`)).toEqual(reportFor(text))
})

test.each(samples)('%s: output that lost a part is incomplete', (_, { text }) => {
  expect(reportFor(`${text}\n${CUT}`)?.isIncomplete).toBe(true)
})

test('packages that print at the same time are read apart, each in its own folder', () => {
  const lines = SAMPLES.jest!.text.split('\n').flatMap((line) => [`packages/a test: ${line}`, `. test: ${line}`])
  expect(failuresOf(reportFor(lines.join('\n')))).toEqual([
    'packages/a/t/a.test.js > sum › breaks',
    't/a.test.js > sum › breaks',
  ])
})

test.each([
  ['a file that did not load', edited('spec', '▶ sum', '✖ /ws/t/z.test.js (4ms)\n▶ sum')],
  ['an error after its test', edited('spec', 'ℹ tests', 'ℹ Error: Test "a" generated asynchronous activity\nℹ tests')],
  ['names lost in a pipe', edited('spec', /^[^]*?(?=ℹ tests)/, '')],
  ['a hook', edited('tap', 'subtestsFailed', 'hookFailed')],
  ['a plan that was not kept', edited('tap', /1\.\.1$/, '1..2')],
  ['bailing out', '1..1\nnot ok 1\nBail out! no database'],
  ['jest: a suite', edited('jest', '● Console', '● Test suite failed to run')],
  ['jest: bail', edited('jest', '1 failed, 1 total', '1 failed, 1 of 4 total')],
  ['jest: coverage', edited('jest', 'Test Suites', 'Jest: "global" coverage threshold not met\nTest Suites')],
  ['vitest: an unhandled error', `${SAMPLES.vitest!.text}\n⎯⎯⎯ Unhandled Errors ⎯⎯⎯`],
  ['vitest: bail', edited('vitest', '(3)', '(9)')],
  ['mocha: a hook', edited('mocha', 'breaks:', '"before all" hook for "breaks":')],
  ['mocha: a file', " Exception during run: Error: Cannot find module 'x'\n- /ws/t/z.test.js"],
  ['pytest: -x', edited('pytest', '======== 1 failed', '!!!! stopping after 1 failures !!!!\n======== 1 failed')],
  ['pytest: collection', '=== short test summary info ===\nERROR tests/test_a.py\n1 error in 0.1s'],
  ['pytest: a crash', '=== test session starts ===\ntests/test_a.py F'],
  ['unittest: an import', edited('unittest', 'test_u.T', 'unittest.loader._FailedTest')],
  ['go: a panic', edited('go', '\nFAIL\n', '\npanic: boom\n')],
  ['go: a build', `FAIL\tex/z [build failed]\n${SAMPLES.go!.text}`],
  ['cargo: binaries left unrun', edited('cargo', 'error: 1 target failed:', '')],
  ['cargo: a crash', `running 2 tests\n${SAMPLES.cargo!.text}`],
  ['ctest: a program that was not built', edited('ctest', '***Failed', '***Not Run')],
  ['prove: a file that died', edited('prove', 'Files=', '  Parse errors: No plan found\nFiles=')],
  ['Maven: a module', `${SAMPLES.maven!.text}\n[INFO] app ........ SKIPPED`],
  ['Gradle: another task', `${SAMPLES.gradle!.text}\nExecution failed for task ':lint'.\n> 2 problems`],
  ['JUnit: a class', edited('junitCore', 'red(', 'initializationError(')],
  ['dotnet: a crash', `${SAMPLES.dotnet!.text}\nTest Run Aborted.`],
])('incomplete: %s', (_, text) => {
  expect(reportFor(text)?.isIncomplete).toBe(true)
})

test.each([
  'ℹ tests 0\nℹ pass 0\nℹ fail 0\nℹ duration_ms 4',
  'No tests found, exiting with code 0',
  'No test files found, exiting with code 0',
  '  0 passing (1ms)',
  '3 deselected in 0.01s',
  'Ran 0 tests in 0.000s\n\nOK',
  'ok  \tex/a\t0.1s [no tests to run]\n?   \tex/c\t[no test files]',
  'running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out',
  'Test project /ws\nNo tests were found!!!',
  'No test matches the given testcase filter `x`',
])('a runner that ran no test has zero counts: %j', (text) => {
  expect(reportFor(text)).toMatchObject({ counts: { passed: 0, failed: 0, skipped: 0 }, isIncomplete: false })
  expect(reportFor(`${text}\nok  \tex/b\t0.1s`)?.counts.passed).toBe(1)
})

test.each([
  'not ok\nok 2 - fine\nFAILED a.py::b\nFAIL t/a.test.js\n--- FAIL: TestA (0.00s)\n  ● breaks\n✖ breaks (1ms)',
  'Compiled 3 files in 0.4s\n12 files in 3.0s',
  'error: could not compile `calc`',
  '[INFO] No tests to run.',
  'ℹ todo 0\nℹ duration_ms 4',
])('other output is no report: %j', (text) => {
  expect(reportFor(text)).toBeUndefined()
})

test('go test -json is read package by package', () => {
  const events = SAMPLES.go!.text.split('\n').map((line) =>
    JSON.stringify({ Action: 'output', Package: 'a', Output: `${line}\n` }),
  )
  expect(reportFor(events.join('\n'))).toEqual(reportFor(SAMPLES.go!.text))
})

test('lines in any order give a report whose names are unique and whose counts cover them', () => {
  const lines = samples.flatMap(([, { text }]) => text.split('\n'))
  let seed = 1
  const pick = () => lines[(seed = (seed * 48_271) % 2_147_483_647) % lines.length]
  const reports = Array.from({ length: 200 }, () => reportFor(Array.from({ length: 80 }, pick).join('\n')) ?? []).flat()
  expect(reports.length).toBeGreaterThan(100)
  for (const report of reports) {
    expect(new Set(report.tests.map(({ name }) => name)).size).toBe(report.tests.length)
    expect(report.counts.failed).toBeGreaterThanOrEqual(failuresOf(report)!.length)
  }
})

test('lines are joined across chunks, and only the start of a vast one is held', () => {
  const lines: string[] = []
  const splitter = new LineSplitter((line) => lines.push(line))
  for (const chunk of ['a', 'b\r', '\n\n', 'x'.repeat(50_000), 'x\nla']) splitter.take(chunk)
  splitter.end('st')
  expect(lines).toEqual(['ab', '', 'x'.repeat(16_000), 'last'])
})
