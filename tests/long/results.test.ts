// The preloads and shims, under the real runners. Those that are not installed are skipped.
import { spawnSync } from 'node:child_process'
import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { listenForResults } from '../../src/runtime/results/listen.ts'
import { folderWith } from '../unit/scratch.ts'

const VITEST = join(import.meta.dirname, '../../node_modules/vitest/vitest.mjs')
const lacks = (probe: string) => spawnSync('sh', ['-c', probe]).status !== 0

async function check(root: string, command: string) {
  const folder = folderWith().path('a run')
  const listener = listenForResults({ root, folder, command, shell: 'bash' })
  const { status, stdout, stderr } = run(root, command, listener.env)
  for (const line of stdout.split('\n')) listener.onLine(line, 'stdout')
  for (const line of stderr.split('\n')) listener.onLine(line, 'stderr')
  const report = await listener.finish(status)
  expect(existsSync(folder)).toBe(false)
  const tests = report?.tests.map(({ name, outcome }) => `${outcome} ${name}`).toSorted()
  return { status, stdout, tests, isIncomplete: report?.isIncomplete }
}

const run = (cwd: string, command: string, env = {}) =>
  spawnSync('bash', ['-c', command], { cwd, env: { ...process.env, ...env }, encoding: 'utf8' })

describe.skipIf(process.platform === 'win32')('behind a pipe', { timeout: 120_000 }, () => {
  test('node:test is heard, but not the fixture that one of its tests runs', async () => {
    const { root } = folderWith({
      'a.test.cjs': `const { test } = require('node:test')
        test('runs a fixture', () => void require('node:child_process').spawnSync('node', ['--test', 'bad.cjs']))
        test('red', () => { throw new Error('wrong') })`,
      'bad.cjs': "require('node:test').test('meant', () => { throw new Error('wrong') })",
    })
    expect(await check(root, 'NODE_OPTIONS=--no-warnings node --test a.test.cjs | tail -1')).toMatchObject({
      tests: ['failed a.test.cjs > red', 'passed a.test.cjs > runs a fixture'],
      isIncomplete: false,
    })
    expect((await check(root, 'node --test "none/*.js" | tail -5')).tests).toEqual([])
  })

  test('node:test is heard when a pattern leaves its first test out', async () => {
    const { root } = folderWith({
      'a.test.cjs': "const { test } = require('node:test')\ntest('first', () => {})\ntest('second', () => {})",
    })
    expect(await check(root, 'node --test --test-name-pattern=second | tail -1')).toMatchObject({
      tests: ['passed a.test.cjs > second'],
      isIncomplete: false,
    })
  })

  test.skipIf(lacks('ruby -rminitest -e 1'))("Minitest's failures are named", async () => {
    const { root } = folderWith({
      'a_test.rb': `require 'minitest/autorun'
class CalcTest < Minitest::Test
  def test_adds; assert true; end
  def test_red; assert_equal 1, 2; end
  def test_raises; raise 'no'; end
end`,
    })
    expect(await check(root, 'ruby a_test.rb | cat')).toMatchObject({
      tests: ['failed CalcTest#test_raises', 'failed CalcTest#test_red'],
      isIncomplete: false,
    })
  })

  test('vitest is heard, with a file that does not load', async () => {
    const { root } = folderWith({ 'a.test.js': "it('adds', () => {}); it.skip('later')", 'z.test.js': 'broken(' })
    expect(await check(root, `node '${VITEST}' run --globals | tail -1`)).toMatchObject({
      tests: ['failed z.test.js', 'passed a.test.js > adds', 'skipped a.test.js > later'],
      isIncomplete: false,
    })
  })

  test.skipIf(lacks('python3 -m pytest --version'))(
    "Python's runners are heard, beside the user's own path",
    async () => {
      const { root } = folderWith({
        'src/sitecustomize.py': 'import os\nos.environ["OWN"] = "yes"\n',
        'test_a.py': `import os, unittest
class T(unittest.TestCase):
    def test_own(self): assert (os.environ["OWN"], os.environ["PYTHONPATH"]) == ("yes", "src")
    def test_red(self): self.fail()
`,
      })
      expect((await check(root, 'PYTHONPATH=src python3 -m pytest -q | tail -1')).tests).toEqual([
        'failed test_a.py::T::test_red',
        'passed test_a.py::T::test_own',
      ])
      expect((await check(root, 'PYTHONPATH=src python3 -m unittest 2>&1 | tail -1')).tests).toEqual([
        'failed test_a.py > test_a.T.test_red',
        'passed test_a.py > test_a.T.test_own',
      ])
    },
  )

  test.skipIf(lacks('go version'))('go names every test, and prints and exits as it would have', async () => {
    const { root } = folderWith({
      'go.mod': 'module ex\n',
      'a_test.go': `package a
        import "testing"
        func TestAdds(t *testing.T) { t.Log("unseen") }
        func TestSum(t *testing.T) { t.Run("odd", func(t *testing.T) { t.Error("wrong") }) }`,
    })
    const command = "set -o pipefail; go test ./... | sed 's/[0-9.]*s)*$//'"
    const { status, stdout } = run(root, command)
    const tests = ['failed ex > TestSum/odd', 'passed ex > TestAdds']
    expect(await check(root, command)).toEqual({ status, stdout, tests, isIncomplete: false })
  })

  test.skipIf(lacks('cargo --version'))('cargo goes on past a red test', async () => {
    const { root } = folderWith({
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\n',
      'src/lib.rs': '#[test] fn red() { panic!() }',
      'tests/api.rs': '#[test] fn adds() {}',
    })
    expect(await check(root, 'cargo test -q 2>&1 | tail -1')).toMatchObject({
      tests: ['failed calc (src/lib.rs) > red', 'passed api (tests/api.rs) > adds'],
      isIncomplete: false,
    })
  })

  test('JUnit XML counts only if this run wrote it', async () => {
    const { root, path } = folderWith({ 'old.xml': '<testsuite><testcase name="adds"/></testsuite>' })
    utimesSync(path('old.xml'), 1, 1)
    expect((await check(root, 'sh -c true')).tests).toBeUndefined()
    expect((await check(root, 'sleep 0.05; mkdir out; cp old.xml out')).tests).toEqual(['passed adds'])
  })
})

test('a plain check gets no variables and no folder', () => {
  const { root, path } = folderWith()
  expect(listenForResults({ root, folder: path('run'), command: 'node check.js', shell: 'bash' }).env).toEqual({})
  expect(existsSync(path('run'))).toBe(false)
})
