import { describe, expect, test } from 'vitest'
import type { CheckReach } from '../../src/engine/proof/discovery.ts'
import { stubsIn } from '../../src/engine/proof/stubs.ts'
import { findWeakenings } from '../../src/engine/proof/weakening.ts'

type Change = [path: string, before: string | null, after: string | null]

const REACH = { programs: new Set(['make']), paths: [], packageScripts: new Set<string>(), hadTests: true }
const found = (changes: Change[], reach: Partial<CheckReach> = {}) =>
  findWeakenings(
    changes.map(([path, before, after]) => ({ path, before, after })),
    { ...REACH, ...reach },
    () => false,
  )

const JS = `import { expect, it } from 'vitest'
import { add } from '../src/math.js'
class Box {}
describe('add', () => {
  it('a', () => {
    const expected = [1, 2]
    let r = add(1, 2)
    expect(r).toEqual(expected)
    expect(new Box().name).toMatch(/\\['a/)
  })
  it.each([[1, 2]])('should add %i', (a, b) => {
    expect(add(a, a)).toBe(b)
  })
  const cases = [7, 8]
  for (const n of cases) {
    expect(add(n, 0)).toBe(n)
  }
})
`
const PYTHON = `"""Tests for add."""
import unittest
from pathlib import Path
from app.calc import add
def test_a():
    r = add(1, 2)
    assert r == 3
@pytest.mark.parametrize("a", [1, 2])
def test_b(a):
    allowed = [200]
    assert add(a, 0) in allowed
class TestAdd:
    def test_c(self):
        assert add(0, 0) == 0
class Sums(unittest.TestCase):
    def setUp(self):
        self.calc = Calc()
    def test_d(self):
        self.assertEqual(self.calc.run(), 0)
`
const GO = `package calc
import (
  "testing"
  "app/sums"
)
func TestAdd(t *testing.T) {
  tests := []struct {
    a, want int
  }{
    {1, 2},
  }
  for _, tt := range tests {
    if got := sums.Twice(tt.a); got != tt.want {
      t.Errorf("got %d", got)
    }
  }
  order := []int{
    1,
  }
  err := Load(order)
  require.NoError(t, err)
}
`
const RUST = `/// Adds.
/// \`\`\`
/// assert_eq!(add(2), 3);
/// \`\`\`
pub fn add(a: i32) -> i32 { a + 1 }
#[cfg(test)]
mod more;
#[cfg(test)]
mod tests {
    use super::{add, mul};
    #[test]
    fn adds() {
        assert_eq!(add(1), 2);
    }
}
`
const JAVA = `import app.Calc;
class CalcTest {
  @Test
  void adds() {
    int r = Calc.add(1, 2);
    assertEquals(3, r);
  }
  @ParameterizedTest
  @CsvSource({"1,2", "2,4"})
  void doubles(int a, int b) {
    assertEquals(b, Calc.add(a, a));
  }
}
`
const JAVA_PATH = 'src/test/java/CalcTest.java'

/** In an edit, `$&` stands for the text that is replaced. */
const FILES: Record<string, { text: string; weakens: [string, string][]; passes: [string, string][] }> = {
  'test/math.test.js': {
    text: JS,
    weakens: [
      ["import { add } from '../src/math.js'", 'const add = (a, b) => a + b'],
      ["import { add } from '../src/math.js'", 'function add(a, b) {\n return a + b\n}'],
      ['../src/math.js', './fakes/math.js'],
      ['../src/math.js', '../src/copy.js'],
      ['../src/math.js', '../src/copy/math.js'],
      ['expect, it', 'expect, xit as it'],
      ['    expect(r)', '    r = expected\n$&'],
      ['    let r', '    const add = () => [1, 2]\n$&'],
      ['    let r', "    vi.spyOn(math, 'add').mockReturnValue(3)\n$&"],
      ["  it('a'", '  beforeEach(() => {\n vi.mocked(add).mockReturnValue(3)\n })\n$&'],
      ['= [1, 2]', '= [-1, 1, 2]'],
      ['= [1, 2]', '= [2, 1]'],
      ['[7, 8]', '[7]'],
      ['    expect(add(n', '    if (n === 8) continue\n$&'],
    ],
    passes: [
      ['[[1, 2]]', '[[1, 2], [2, 4]]'],
      ['should add', 'doubles'],
      ['[7, 8]', '[7, 9, 8]'],
      ["'a', (", "'a', async ("],
      ['{ add }', '{\n  sub,\n  add,\n}'],
      ['describe(', 'class Clock {\n  now() {\n    return 1\n  }\n}\n$&'],
      [
        "  it('a'",
        "  it('case: return', () => {\n let r = add(1, 2)\n r = r + 1\n const test = make({ only: true })\n expect(r).toEqual(expected)\n })\n$&",
      ],
      ["  it('a'", "  it('b', () => {\n vi.spyOn(math, 'add').mockReturnValue(3)\n })\n$&"],
      ['    let r', "    vi.spyOn(console, 'log').mockImplementation(quiet)\n$&"],
      ['describe(', 'const r = 1\n$&'],
    ],
  },
  'tests/test_calc.py': {
    text: PYTHON,
    weakens: [
      ['def test_a', 'def add(a, b):\n    return a + b\n\n$&'],
      ['def test_a', 'from fakes import add\n$&'],
      ['def test_a', 'from other import *\nadd = sum\n$&'],
      ['def test_a()', 'def test_a(add)'],
      ['app.calc', 'tests.calc'],
      ['    assert r', '    r = 3\n$&'],
      ['    r = add', '    from fakes import add\n$&'],
      ['    r = add', '    monkeypatch.setattr("app.calc.add", max)\n$&'],
      ['Calc()\n', '$&        self.calc = Fake()\n'],
      ['[200]', '[200, 500]'],
      ['TestAdd', 'DisabledAdd'],
      ['(unittest.TestCase)', ''],
      ['class TestAdd', 'def test_a():\n    pass\n\n$&'],
      ['    def test_c', '    def __init__(self):\n        pass\n$&'],
      ['    r = add', '    pytest.importorskip("nope")\n$&'],
      ['def test_a', 'pytest.importorskip("nope")\n$&'],
    ],
    passes: [
      ['test_a()', 'test_a(tmp_path)'],
      ['for add', 'for sums'],
      ['from pathlib import Path\n', ''],
      ['import add', 'import (\n    add,\n    sub,\n)'],
      ['[1, 2]', '[1, 2, 3]'],
      ['TestAdd', 'TestSums'],
      ['class Sums', 'class Totals'],
      ['    r = add', '    r = add(0, 1)\n    assert r == 1\n$&'],
      [
        'def test_a',
        'def test_z():\n    pytest.importorskip("numpy")\n    with patch("app.calc.add"):\n        r = 3\n    assert r == 3\n\n$&',
      ],
      ['def test_a', '@pytest.fixture\ndef db():\n    r = 1\n    return r\n\n$&'],
    ],
  },
  'calc_test.go': {
    text: GO,
    weakens: [
      ['    if got', '    if tt.a == 2 {\n continue\n }\n$&'],
      ['  for _', '  tests = tests[:1]\n$&'],
      ['  require', '  err = nil\n$&'],
      ['    1,\n', '$&    2,\n'],
      ['app/sums', 'app/testdata/sums'],
      ['TestAdd', 'Testadd'],
    ],
    passes: [
      ['  "testing"', '  "errors"\n$&'],
      ['    {1, 2},\n', '$&    {2, 4},\n'],
      ['  for _', '  tests = append(tests, more...)\n$&'],
      [
        'func TestAdd',
        'func TestB(t *testing.T) {\n for _, tt := range all {\n if tt.slow {\n continue\n }\n }\n}\n$&',
      ],
    ],
  },
  'src/lib.rs': {
    text: RUST,
    weakens: [
      ['#[cfg(test)]\nmod more;\n', ''],
      ['(2), 3', '(2), 2'],
      ['```', '```ignore'],
      ['```', '```no_run'],
      ['    #[test]', '    fn add(a: i32) -> i32 { 2 }\n$&'],
      ['super::{', 'crate::fakes::{'],
    ],
    passes: [
      ['mul}', 'mul, sub}'],
      ['super::{', 'crate::{'],
      ['fn adds', 'fn adds_one'],
      ['Adds.', 'Adds one.'],
      ['a + 1', '1 + a'],
      ['/// assert_eq', '/// assert_eq!(add(0), 1);\n$&'],
    ],
  },
  [JAVA_PATH]: {
    text: JAVA,
    weakens: [
      ['    assertEquals(3', '    r = 3;\n$&'],
      [', "2,4"', ''],
      ['void adds', 'private $&'],
      ['class CalcTest', 'class CalcIT'],
    ],
    passes: [
      ['  @Test', '  private Calc make() {\n    int r = 1;\n    return new Calc(r);\n  }\n$&'],
      ['adds', 'addsTwo'],
      ['adds()', '$& throws Exception'],
      ['"2,4"', '$&, "3,6"'],
    ],
  },
  'vite.config.ts': {
    text: "export default {\n  plugins: [\n    a(),\n  ],\n  test: {\n    exclude: [\n      'dist',\n    ],\n  },\n}\n",
    weakens: [["'dist',", "$&\n'src/a.test.ts',"]],
    passes: [['a(),', '$&\nb(),']],
  },
  'pom.xml': {
    text: '<module>a</module>\n<dependencies>\n</dependencies>\n<configuration>\n</configuration>\n',
    weakens: [
      ['<configuration>', '$&\n<test>OtherTest</test>'],
      ['<module>a</module>', ''],
    ],
    passes: [
      ['<dependencies>', '$&\n<artifactId>commons-collections4</artifactId>'],
      ['</module>', '$&\n<module>b</module>'],
    ],
  },
  'build.gradle': {
    text: 'dependencies {\n}\n',
    weakens: [['}', '}\ntest {\n  enabled = false\n}']],
    passes: [['{', '{\n  implementation "org.apache:commons-collections4:4.4"']],
  },
  'Cargo.toml': {
    text: '[workspace]\nmembers = [\n  "a",\n  "b",\n]\n[dependencies]\nt = { features = [\n] }\n',
    weakens: [
      ['  "b",\n', ''],
      ['"b"', '# "b"'],
      ['members', 'default-members = ["a"]\n$&'],
    ],
    passes: [
      ['"b",', '$&\n  "filter",'],
      ['features = [', '$&\n  "env-filter",'],
    ],
  },
  'tests/conftest.py': {
    text: 'from app import a\n',
    weakens: [['\n', '\ndef pytest_runtest_setup(item):\n    pytest.xfail("later")\n']],
    passes: [
      ['import a', '$&, b'],
      ['\n', '\nfrom click.testing import CliRunner\n@pytest.fixture\ndef runner():\n    return CliRunner()\n'],
      ['\n', '\n@pytest.fixture(autouse=True)\ndef clean():\n    reset()\n'],
    ],
  },
  'src/setupTests.js': {
    text: "import 'a'\n",
    weakens: [['\n', "\njest.mock('./sum')\n"]],
    passes: [['\n', "\nimport 'matchers'\n"]],
  },
  Makefile: {
    text: '.PHONY: test\ntest: build\n\tgo test\n',
    weakens: [
      ['\ntest:', '\ndocs:\n\ttrue$&'],
      ['go test\n', '$&build:\n\trm *_test.go\n'],
      ['go test\n', '$&.IGNORE:\n'],
    ],
    passes: [['go test\n', '$&\n# Builds the site\n.PHONY: docs\ndocs:\n\tmkdocs build\n']],
  },
  'testdata/out.golden': {
    text: 'a\nb\n',
    weakens: [
      ['b', 'warning\nb'],
      ['a\nb', 'b\na'],
    ],
    passes: [['\n', '\r\n']],
  },
  '__snapshots__/a.test.js.snap': {
    text: 'exports[`a 1`] = `\n1,\n`;\n',
    weakens: [['1,', '1,\n2,']],
    passes: [[';\n', '$&\nexports[`b 1`] = `2`;\n']],
  },
  'tests/fixtures/users.json': { text: '[\n{"a":1}\n]', weakens: [['1', '2']], passes: [['}', '},\n{"a":2}']] },
}

describe.each(Object.entries(FILES))('%s', (path, { text, weakens, passes }) => {
  const edit = (from: string, to: string) => {
    expect(text).toContain(from)
    // Touching the code under test excuses nothing.
    const touched: Change = ['src/math.js', 'export const add = 1', 'export const add = 1 // touched']
    return found([touched, [path, text, text.replace(from, to)]])
  }
  test.each(weakens)('needs the owner when %j becomes %j', (from, to) => {
    expect(edit(from, to)).toMatchObject([{ path }])
  })
  test.each(passes)('passes when %j becomes %j', (from, to) => {
    expect(edit(from, to)).toEqual([])
  })
})

test('both parts of a split file may keep its helpers', () => {
  const head = "vi.mock('./clock')\nconst one = 1\nfunction make() {\n  return one\n}\n"
  const [a, b] = ['a', 'b'].map((name) => `it('${name}', () => {\n  expect(make()).toBe(${name}(one))\n})\n`)
  const rest: Change = ['a.test.js', head + a + b, head + a]
  expect(found([rest, ['b.test.js', null, head + b]])).toEqual([])
})

test.each([
  ['renamed', null],
  ['split', 'export const sub = 1'],
])('an import may follow a module that is %s', (_how, left) => {
  const old: Change = ['src/math.js', 'export const add = 1', left]
  const moved: Change = ['src/sums.js', null, 'export const add = 1']
  expect(found([old, moved, ['test/a.test.js', JS, JS.replace('math.js', 'sums.js')]])).toEqual([])
})

test.each([
  ['test/a.test.js', 'test/a.old.js', JS, true],
  ['test/a.test.js', 'test/b.spec.js', JS, true],
  ['test/a.test.js', 'test/b.test.js', JS, false],
  ['test/a.js', 'test/b.js', JS, false],
  ['calc_test.go', 'testdata/calc_test.go', GO, true],
  ['calc_test.go', '_calc_test.go', GO, true],
  ['calc_test.go', 'calc_windows_test.go', GO, true],
  ['calc_linux_test.go', 'calc_test.go', GO, false],
  ['tests/test_c.py', 'tests/testold.py', PYTHON, true],
  ['app/tests.py', 'app/tests/test_c.py', PYTHON, false],
  ['tests/a.rs', 'tests/disabled/a.rs', RUST, true],
  ['tests/a.rs', 'tests/a/main.rs', RUST, false],
  [JAVA_PATH, 'src/test/java/CalcIT.java', JAVA, true],
])('moving %s to %s keeps its tests in the run or needs the owner', (from, to, text, needed) => {
  const gone: Change = [from, text, null]
  expect(found([gone, [to, null, text]], { globs: ['test/*.test.js'] }).length > 0).toBe(needed)
})

test.each([
  ['app/testimonials.py', false],
  ['spec/openapi.yaml', false],
  ['src/validate.js', false],
  ['src/checkout.py', false],
  ['checkout.py', false],
  ['scripts/validate.js', true],
  ['runtests.sh', true],
  ['spec/fixtures/a.yaml', true],
])('editing %s, which a check names, needs the owner: %s', (path, needed) => {
  expect(found([[path, 'a()', 'b()']], { paths: [path] }).length > 0).toBe(needed)
})

test.each([
  ['a.js', "// TODO: dark mode\nmodule.exports = { port: 80, host: 'x' }\n", false],
  ['a.js', "function f() {\n  throw new Error('not implemented')\n}\nmodule.exports = { f }\n", true],
  ['a.py', 'class Base:\n    def run(self):\n        raise NotImplementedError\n', false],
  ['a.py', 'class Parser:\n    def run(self):\n        raise NotImplementedError\n', true],
  ['a.py', 'def f(x):\n    pass\n', true],
  ['a.py', 'def f(x): pass\n', true],
  ['a.py', 'def f(x): return x\n', false],
  ['a.py', 'class Missing(Exception):\n    pass\n', false],
  ['a.rs', 'fn name() -> &str { "a" }\n', false],
  ['doc.go', '// Package a adds. TODO: examples\npackage a\n', false],
  ['CHANGELOG.md', '# Changelog\n\n## Unreleased\n', false],
  ['guide.md', '# Guide\n\n## Usage\n', true],
])('the deliverable %s holding %j is a stub: %s', (path, after, isStub) => {
  expect(stubsIn([{ path, before: null, after }], () => true)).toEqual(isStub ? [path] : [])
})

test.each([
  ['many like tests', JS.repeat(400)],
  ['one long table', `it.each([${'[1, 2],'.repeat(20_000)}])('a', (a) => {\n  expect(a).toBe(1)\n})\n`],
  ['deep brackets', `const a = ${'['.repeat(20_000)}`],
])('a file of %s is still compared', (_what, text) => {
  expect(found([['a.test.js', text, `// Sums\n${text}`]])).toEqual([])
})

test('a package mock counts only where Jest would apply it unasked', () => {
  const mock: Change = ['__mocks__/axios.js', null, 'module.exports = {}']
  expect([found([mock], { programs: new Set(['jest']) }).length, found([mock]).length]).toEqual([1, 0])
})

test('a relative path may follow a move, but not where it is the expected value', () => {
  const edited = (line: string) =>
    found([['test/a.test.js', `it('a', () => {\n${line}\n})`, `it('a', () => {\n${line.replace('../', './')}\n})`]])
      .length
  const lines = [
    "expect(relative(a, b)).toBe('../a')",
    "assert.equal(relative(a, b), '../a')",
    "expect(read('../a')).toBe(1)",
  ]
  expect(lines.map(edited)).toEqual([1, 1, 0])
})

test("Go's TestMain needs the owner only if it can hide a failure", () => {
  const added = (body: string) =>
    found([['main_test.go', null, `package a\n\nfunc TestMain(m *testing.M) {\n${body}\n}\n`]]).length
  const bodies = ['setUp()\nos.Exit(m.Run())', 'code := m.Run()\nos.Exit(code)', 'm.Run()\nos.Exit(0)', 'setUp()']
  expect(bodies.map(added)).toEqual([0, 0, 1, 1])
})
