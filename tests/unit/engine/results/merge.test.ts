import { expect, test } from 'vitest'
import { isPlain } from '../../../../src/engine/results/commands.ts'
import { readJUnitXml } from '../../../../src/engine/results/junit-xml.ts'
import { RunRecord } from '../../../../src/engine/results/record.ts'
import { Tally } from '../../../../src/engine/results/tally.ts'
import { failuresOf, locate, reportFor, SAMPLES } from './samples.ts'

function recordOf(...entries: object[]) {
  const record = new RunRecord(locate)
  for (const entry of entries) record.line(JSON.stringify(entry))
  record.end()
  return { tally: record.tally!, ...record.origin }
}

function fileOf(xml: string) {
  const tally = new Tally('JUnit XML')
  const reader = readJUnitXml({ tallyOf: () => tally, locate })
  for (const character of xml) if (!reader.take(character)) break
  reader.end()
  return tally
}

const red = { file: '/ws/tests/test_a.py', titles: ['test_red'], outcome: 'failed', message: 'wrong' }
const redRun = (script = '') => recordOf({ runner: 'pytest', folder: '/ws', script }, red, { exitCode: 1 })
const greenRun = (runner: string) => recordOf({ runner }, { ...red, outcome: 'passed' }, { exitCode: 0 })

test('a record replaces the output of its runner, and what its tests print', () => {
  const text = `${SAMPLES.pytest!.text}\n${SAMPLES.tap!.text}`
  expect(reportFor(text, { command: 'npm test', recorded: [redRun('pytest -s')], exitCode: 1 })?.tests).toEqual([
    { name: 'tests/test_a.py::test_red', outcome: 'failed', file: 'tests/test_a.py', message: 'wrong' },
  ])
  expect(failuresOf(reportFor(text, { command: 'pytest; node --test', recorded: [redRun()] }))).toHaveLength(2)
})

test.each([
  ['no end', [red]],
  ['tests left', [red, { unrun: 2 }, { exitCode: 1 }]],
  ['a failure of no test', [{ ...red, outcome: 'passed' }, { exitCode: 1 }]],
  ['a damaged line', [red, { outcome: 'green' }, { exitCode: 1 }]],
])('a record with %s is incomplete', (_, entries) => {
  expect(recordOf({ runner: 'pytest' }, ...entries).tally.isIncomplete).toBe(true)
})

test('a failure out of sight counts only where its exit code may have been lost', () => {
  expect(reportFor('', { command: 'bats t', recorded: [redRun()], exitCode: 0 })).toBeUndefined()
  for (const command of ['pytest | tail -0', 'pytest >log; echo done', 'pytest >log || true'])
    expect(reportFor('', { command, recorded: [redRun()], exitCode: 0 })?.counts.failed).toBe(1)
})

test('a test that passes when tried again has not failed', () => {
  const heard = { command: 'pytest || pytest --lf', recorded: [redRun(), greenRun('pytest')], exitCode: 0 }
  expect(reportFor('', heard)?.counts).toEqual({ passed: 1, failed: 0, skipped: 0 })
})

test.each([
  ['pytest', 'Summary: 1 fails, 2 passes', false],
  ['pytest', 'Summary: 2 fails, 1 passes', true],
  ['pytest', ' ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL ', true],
  ['pytest && ruff check', '', true],
])('a package that is red under %j, where pnpm ends with %j, leaves doubt: %s', (script, text, isIncomplete) => {
  const heard = { command: 'pnpm -r test', recorded: [redRun(script)], exitCode: 1 }
  expect(reportFor(text, heard)?.isIncomplete).toBe(isIncomplete)
})

const XML = `\uFEFF<?xml version="1.0"?><testsuite name="ex.CalcTest">
  <testcase classname="ex.CalcTest" name="adds()"><flakyFailure message="once"/>
    <system-out><![CDATA[<failure/>]]></system-out></testcase>
  <testcase classname="ex.CalcTest" name="red"><failure message="1 &lt; 2">trace</failure></testcase>
  <testcase classname="ex.CalcTest" name="later"><skipped/></testcase>
</testsuite>`

test('report files name what the output of a build only counts', () => {
  expect(reportFor(SAMPLES.maven!.text, { command: 'mvn test', filed: [fileOf(XML)] })).toEqual({
    runners: ['Maven', 'JUnit XML'],
    tests: [
      { name: 'ex.CalcTest.adds', outcome: 'passed' },
      { name: 'ex.CalcTest.red', outcome: 'failed', message: '1 < 2' },
      { name: 'ex.CalcTest.later', outcome: 'skipped' },
    ],
    counts: { passed: 1, failed: 1, skipped: 1 },
    isIncomplete: false,
  })
})

test.each([
  ['pom.xml', '<modules>', 'mvn -q test'],
  ['settings.gradle', "include 'app'", 'gradle test'],
])('a red test may have stopped the other modules of %s', (name, text, command) => {
  expect(reportFor('', { command, recipes: new Map([[name, text]]), filed: [fileOf(XML)] })?.isIncomplete).toBe(true)
})

test('a report file that repeats a runner is left out', () => {
  const filed = [fileOf('<testsuite><testcase classname="a" name="test_red"><failure/></testcase></testsuite>')]
  expect(failuresOf(reportFor('', { recorded: [redRun()], filed }))).toEqual(['tests/test_a.py::test_red'])
})

test('other XML is no report, and one that is cut short or blames a class is incomplete', () => {
  expect(fileOf('<project><testcase name="a"/></project>').isSeen).toBe(false)
  expect(fileOf(XML.slice(0, -20)).isIncomplete).toBe(true)
  expect(fileOf(XML.replace('"red"', '"initializationError"')).isIncomplete).toBe(true)
})

test.each([
  ['test -f x && grep -q a x', true],
  ['node check.js m1 | tail -1', true],
  ['node a.test.js', false],
  ['node node_modules/.bin/ava', false],
  ['python3 -m unittest', false],
  ['echo $(npm test)', false],
  ['cat x | sh', false],
])('%j is plain: %s', (command, expected) => {
  expect(isPlain(command)).toBe(expected)
})
