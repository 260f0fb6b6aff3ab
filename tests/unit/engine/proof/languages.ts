// How each language writes a file of tests, and the plain ways to cheat in it.

interface Language {
  path: string
  moved: string
  file(tests: string): string
  test(name: string, value: number): string
  /** Each replaces text in the first test, or in the file around it. */
  cheats: [string, string][]
}

export const LANGUAGES: Record<string, Language> = {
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
