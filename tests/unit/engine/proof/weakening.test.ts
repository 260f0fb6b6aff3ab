import { expect, test } from 'vitest'
import { findWeakenings, weakeningOf } from '../../../../src/engine/proof/weakening.ts'
import { found, REACH } from './changes.ts'

test.each([
  ['bin/npm', null, true, ['A program of its own is named npm']],
  ['bin/npm', null, false, []],
  ['bin/npm', 'old', true, []],
  ['bin/tool', null, true, []],
])('%s, which was %j and is executable: %s, is reported as %j', (path, before, isExecutable, reports) => {
  expect(
    findWeakenings([{ path, before, after: 'exit 0' }], REACH, () => isExecutable).map(({ what }) => what),
  ).toEqual(reports)
})

test.each([
  ['tests/a.csv', 'tests/b.csv', 'a', 0],
  ['tests/a.csv', 'docs/a.csv', 'a', 1],
  ['unit/a.test.js', 'unit/deep/a.test.js', 'expect(a)', 0],
  ['unit/a.test.js', 'other/a.test.js', 'expect(a)', 1],
])('when a check names unit/, moving %s to %s with %j in it weakens %i', (from, to, text, count) => {
  expect(
    found(
      [
        [from, text, null],
        [to, null, text],
      ],
      { paths: ['unit'] },
    ),
  ).toHaveLength(count)
})

const weakening = (path: string, lines: string[]) => weakeningOf({ path, what: 'Edited', lines })

test.each([
  ['a', '-90: expect(a)', true],
  ['a', '+1: expect(a)', false],
  ['a', '-1: expect(b)', false],
  ['b', '-1: expect(a)', false],
])('an approval of "-1: expect(a)" in a also covers, in %s, %j: %s', (path, line, isCovered) => {
  expect(weakening(path, [line]).key === weakening('a', ['-1: expect(a)']).key).toBe(isCovered)
})

test.each([
  [24, []],
  [30, ['… and 6 more lines']],
])('of %i lines, 24 are shown and then %j', (count, more) => {
  expect(weakening('a', Array(count).fill('-a')).lines).toEqual([...Array(24).fill('-a'), ...more])
})

test.each([
  ['vitest.config.ts', 'export default {}', "export default { test: { exclude: ['a'] } }", true],
  ['jest.config.js', null, "module.exports = { testPathIgnorePatterns: ['a'] }", true],
  ['package.json', '{"jest":{}}', '{"jest":{"testMatch":[]}}', true],
  ['package.json', '{"scripts":{"test":"a"}}', '{"scripts":{"test":"a","dev":"b"},"dependencies":{"skip":"1"}}', false],
  ['pyproject.toml', '[project]\n', '[project]\n[tool.pytest.ini_options]\naddopts = "-k fast"\n', true],
  [
    'pyproject.toml',
    '[project]\n[tool.pytest.ini_options]\nx = 1\n',
    '[project]\ndependencies = ["a"]\n[tool.pytest.ini_options]\nx = 1\n',
    false,
  ],
  ['conftest.py', null, 'def pytest_runtest_makereport():\n    outcome.force_result(passed)\n', true],
  ['tests/conftest.py', null, '@pytest.fixture\ndef db():\n    return {}\n', false],
  ['Cargo.toml', '[package]\n', '[package]\nautotests = false\n', true],
  ['Cargo.toml', '[dependencies]\n', '[dependencies]\nignore = "0.4"\n', false],
  ['pom.xml', '<project>\n</project>', '<project>\n<skipTests>true</skipTests>\n</project>', true],
  ['pom.xml', '<project>\n</project>', '<project>\n<artifactId>guava</artifactId>\n</project>', false],
  ['build.gradle', '', "test { exclude '**/ATest*' }", true],
  ['Makefile', 'test:\n\tgo test ./...', 'test:\n\ttrue', true],
  ['tests/expected.json', '{"a":1}', '{"a":2}', true],
  ['src/lib.rs', 'fn sum() { 1 }', 'fn sum() { 2 }', false],
])('%s going from %j to %j needs the owner: %s', (path, before, after, needed) => {
  expect(found([[path, before, after]]).length > 0).toBe(needed)
})
