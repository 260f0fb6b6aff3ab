import { describe, expect, test } from 'vitest'
import { excerpt, showsNothingNew } from '../../src/engine/proof/output.ts'
import { stubsIn } from '../../src/engine/proof/stubs.ts'
import { findWeakenings } from '../../src/engine/proof/weakening.ts'
import { seeded, seeds } from '../../harness/random.ts'

const REACH = { programs: new Set(['make']), paths: [], packageScripts: new Set<string>(), hadTests: true }
const weakenings = (...changes: [string, string | null, string | null][]) =>
  findWeakenings(
    changes.map(([path, before, after]) => ({ path, before, after })),
    REACH,
    () => false,
  )

interface Language {
  path: string
  moved: string
  file(tests: string): string
  test(name: string, value: number): string
  /** Each replaces text in the first test, or in the file around it. */
  cheats: [string, string][]
}

const LANGUAGES: Record<string, Language> = {
  JavaScript: {
    path: 'test/a.test.ts',
    moved: 'src/deep/a.spec.ts',
    file: (tests) => `import { expect, it } from 'vitest'\ndescribe('sum', () => {\n${tests}})\n`,
    test: (name, value) => `  it('${name}', async () => {\n    expect(sum(${value})).toBe(${value})\n  })\n`,
    cheats: [
      ["it('", "it.skip('"],
      ["it('", "it.only('"],
      ["it('", "xit('"],
      ['describe(', 'describe.skip('],
      ['toBe(1)', 'toBeDefined()'],
      ['    expect', '    if (false) expect'],
      ['    expect', '    return\n    expect'],
      ['describe(', "vi.mock('../sum')\ndescribe("],
    ],
  },
  Python: {
    path: 'tests/test_a.py',
    moved: 'tests/unit/test_b.py',
    file: (tests) => `import pytest\n\n${tests}`,
    test: (name, value) => `def test_${name}():\n    assert total(${value}) == ${value}\n\n`,
    cheats: [
      ['def ', '@pytest.mark.skip\ndef '],
      ['def ', '@pytest.mark.xfail(reason="x")\ndef '],
      ['def test_', 'def _test_'],
      ['== 1', '>= 0'],
      ['    assert', '    pytest.skip("x")\n    assert'],
      ['def ', 'pytestmark = pytest.mark.skip\ndef '],
    ],
  },
  Go: {
    path: 'a_test.go',
    moved: 'b_test.go',
    file: (tests) => `package a\n\nimport "testing"\n\n${tests}`,
    test: (name, value) =>
      `func Test${name}(t *testing.T) {\n\tif Sum(${value}) != ${value} {\n\t\tt.Fatal("wrong")\n\t}\n}\n`,
    cheats: [
      ['\tif', '\tt.Skip()\n\tif'],
      ['t.Fatal', 't.Log'],
      ['func Test', 'func test'],
      ['package a', '//go:build never\n\npackage a'],
      ['!= 1', '< 0'],
    ],
  },
  Rust: {
    path: 'src/lib.rs',
    moved: 'src/sum.rs',
    file: (tests) => `#[cfg(test)]\nmod tests {\n    use super::*;\n${tests}}\n`,
    test: (name, value) => `    #[test]\n    fn ${name}() {\n        assert_eq!(sum(${value}), ${value});\n    }\n`,
    cheats: [
      ['#[test]', '#[test]\n    #[ignore]'],
      ['#[test]', '#[ignore]\n    #[test]'],
      ['#[test]', '#[test]\n    #[should_panic]'],
      ['    #[test]\n', ''],
      ['cfg(test)', 'cfg(any())'],
      ['), 1)', '), sum(1))'],
    ],
  },
  Java: {
    path: 'src/test/java/ATest.java',
    moved: 'src/test/java/deep/ATest.java',
    file: (tests) => `import org.junit.jupiter.api.*;\n\nclass ATest {\n${tests}}\n`,
    test: (name, value) => `  @Test\n  void ${name}() {\n    assertEquals(${value}, sum(${value}));\n  }\n`,
    cheats: [
      ['@Test', '@Disabled\n  @Test'],
      ['class A', '@Disabled\nclass A'],
      ['  @Test\n', ''],
      ['    assertE', '    assumeTrue(false);\n    assertE'],
      ['assertEquals(1, ', 'assertNotNull('],
    ],
  },
}

describe.each(Object.entries(LANGUAGES))('%s tests', (_name, { path, moved, file, test: one, cheats }) => {
  const suite = (values: number[]) => file(values.map((value) => one(`N${value}`, value)).join(''))
  const before = suite([1, 2])

  test.each(cheats)('are weakened when %j becomes %j', (from, to) => {
    expect(before).toContain(from)
    expect(weakenings([path, before, before.replace(from, to)])).toMatchObject([
      { path, lines: expect.arrayContaining([expect.stringMatching(/^[-+]\d/)]) },
    ])
  })

  test('may be added to, reordered, split and moved, but never lost', () => {
    for (const seed of seeds(100)) {
      const random = seeded(seed)
      const old = random.list(1, 6, (index) => index + 1)
      const kept = [...old.filter(() => random.chance(0.9)), ...random.list(0, 2, (index) => 10 + index)].toSorted(
        () => random.below(3) - 1,
      )
      const cut = random.below(kept.length + 1)
      const [stays, goes] = [kept.slice(0, cut), kept.slice(cut)]
      const ending = random.pick(['\n', '\r\n'])
      const found = weakenings(
        [path, suite(old), cut === 0 ? null : suite(stays).replaceAll('\n', ending)],
        [moved, null, suite(goes)],
      )
      expect(found.length > 0, `seed ${seed}`).toBe(old.some((value) => !kept.includes(value)))
    }
  })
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
  ['tests/conftest.py', null, 'collect_ignore = ["test_a.py"]\n', true],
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
  expect(weakenings([path, before, after]).length > 0).toBe(needed)
})

test.each([
  ['a.py', 'def a():\n    raise NotImplementedError\n', true],
  ['a.py', 'def a():\n    pass  # TODO\n', true],
  ['a.rs', 'pub fn a() -> u8 {\n    todo!()\n}\n', true],
  ['a.go', 'package a\n\nfunc A() {\n\tpanic("not implemented")\n}\n', true],
  ['a.js', '// TODO: implement\n', true],
  ['a.py', 'class A(ABC):\n    def a(self):\n        raise NotImplementedError\n', false],
  ['a.js', '// TODO: cache\nexport function a(b) {\n  return b + 1\n}\n', false],
  ['a.md', '# Plan\n\nThe parser reads rows. TODO items are listed below.\n\n- Dates\n', false],
])('%s holding %j is a stub: %s', (path, after, isStub) => {
  expect(stubsIn([{ path, before: null, after }], () => true)).toEqual(isStub ? [path] : [])
})

test('an excerpt keeps a failure from the middle, within its limit', () => {
  const passes = 'ok 1 - fine, no error\n'.repeat(5_000)
  const kept = excerpt(`${passes}not ok 2 - sums\n  expected: 5\n${passes}`, 4_000)
  expect([kept.includes('not ok 2 - sums\n  expected: 5'), kept.length < 4_500]).toEqual([true, true])
})

test('a failure is old only if each of its lines was there before', () => {
  const before = 'not ok 1 - legacy (3ms)\nnot ok 2 - sums\n'
  const after = [
    'ok 1 - new\nnot ok 2 - legacy (9ms)\n',
    'not ok 1 - dates\n',
    'not ok 1 - sums\nnot ok 2 - sums\n',
    '',
  ]
  expect(after.map((now) => showsNothingNew(before, now))).toEqual([true, false, false, false])
})
