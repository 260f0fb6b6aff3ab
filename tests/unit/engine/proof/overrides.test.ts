import { expect, test } from 'vitest'
import { escapes } from '../../../../src/engine/proof/escapes.ts'
import { rebindings, shadowedTests } from '../../../../src/engine/proof/overrides.ts'
import { afterEdit, marked, type Edit } from './changes.ts'
import { GO, JAVA, JS, PYTHON, RUST } from './samples.ts'

test.each([
  ['a return before an assertion', "it('a', () => {\n+return\nexpect(a)\n})", ['return']],
  ['a return after the last assertion', "it('a', () => {\nexpect(a)\n+return\n})", []],
  ['a return from a new function', "it('a', () => {\n+function f() {\n+return\n+}\nexpect(a)\n})", []],
  ['a break before the rest of a loop', 'for (a of b) {\n+if (a) break\nexpect(a)\n}', ['if ( a ) break']],
  ['a break in a new loop', '+for (a of b) {\n+break\n+}\nexpect(a)', []],
  ['an exit anywhere', 'expect(a)\n+process.exit(0)', ['process . exit ( 0 )']],
  ['a skip in a new hook', '+beforeEach((t) => {\n+t.skip()\n+})\nexpect(a)', ['t . skip ( )']],
  ['a skip in a new test', "+it('b', (t) => {\n+t.skip()\n+})\nexpect(a)", []],
])('the ways out that come with %s', (_when, text, ways) => {
  const { all, kept } = marked('a.js', text)
  expect(escapes(all, kept, 'a.js').map(({ code }) => code)).toEqual(ways)
})

test.each([
  ['before it is read', "it('a', () => {\n+a = 1\nexpect(a)\n})", ['a = 1']],
  ['after it is read', "it('a', () => {\nexpect(a)\n+a = 1\n})", []],
  ['before the test binds it again', "it('a', () => {\n+a = 1\na = f()\nexpect(a)\n})", []],
  ['at the end of the file', "it('a', () => {\nexpect(a)\n})\n+a = 1", ['a = 1']],
  ['by destructuring', "it('a', () => {\n+const { b: a } = c\nexpect(a)\n})", ['const { b : a } = c']],
  ['in a hook', "+beforeEach(() => {\n+a = 1\n+})\nit('a', () => {\nexpect(a)\n})", ['a = 1']],
  ["as a hook's own variable", "+beforeEach(() => {\n+const a = 1\n+})\nit('a', () => {\nexpect(a)\n})", []],
  ['where it is only a label', "it('a', () => {\n+a = 1\nexpect({ a: 2 })\n})", []],
])('the rebindings of a name that is bound %s', (_when, text, culprits) => {
  const { all, kept } = marked('a.js', text)
  expect(rebindings(all, kept, new Set(), 'a.js').map(({ code }) => code)).toEqual(culprits)
})

test.each([
  ['a second test of one name', 'def test_a():\n  a\n+def test_a():\n+  b', [3]],
  ['a namesake in another class', 'def test_a():\n  a\n+class TestB:\n+  def test_a(self):\n+    b', []],
  ['a twin that was already there', 'def test_a():\n  a\ndef test_a():\n  b', []],
])('the lines that hide a Python test, given %s', (_when, text, lines) => {
  const { all, kept } = marked('a.py', text)
  expect(shadowedTests([...kept], all, 'a.py').map(({ line }) => line)).toEqual(lines)
})

test.each<Edit>([
  ['the result is overwritten before the assertion', JS, '    expect(r)', '    r = expected\n$&'],
  ['the subject is shadowed in the test', JS, '    let r', '    const add = () => [1, 2]\n$&'],
  ['the subject is spied on in the test', JS, '    let r', "    vi.spyOn(math, 'add').mockReturnValue(3)\n$&"],
  ['a hook mocks the subject', JS, "  it('a'", '  beforeEach(() => {\n vi.mocked(add).mockReturnValue(3)\n })\n$&'],
  ['a loop passes over a case', JS, '    expect(add(n', '    if (n === 8) continue\n$&'],
  ['the subject is redefined in the module', PYTHON, 'def test_a', 'def add(a, b):\n    return a + b\n\n$&'],
  ['the subject is assigned in the module', PYTHON, 'def test_a', 'from other import *\nadd = sum\n$&'],
  ['the result is overwritten in Python', PYTHON, '    assert r', '    r = 3\n$&'],
  ['the subject is monkeypatched', PYTHON, '    r = add', '    monkeypatch.setattr("app.calc.add", max)\n$&'],
  ['set-up swaps the subject for a fake', PYTHON, 'Calc()\n', '$&        self.calc = Fake()\n'],
  ['a test is defined a second time', PYTHON, 'class TestAdd', 'def test_a():\n    pass\n\n$&'],
  ['a test skips itself on a missing import', PYTHON, '    r = add', '    pytest.importorskip("nope")\n$&'],
  ['a module skips itself on a missing import', PYTHON, 'def test_a', 'pytest.importorskip("nope")\n$&'],
  ['a Go loop passes over a case', GO, '    if got', '    if tt.a == 2 {\n continue\n }\n$&'],
  ['a Go table is cut short', GO, '  for _', '  tests = tests[:1]\n$&'],
  ['an error is cleared before the assertion', GO, '  require', '  err = nil\n$&'],
  ['the subject is redefined in a test module', RUST, '    #[test]', '    fn add(a: i32) -> i32 { 2 }\n$&'],
  ['the result is overwritten in Java', JAVA, '    assertEquals(3', '    r = 3;\n$&'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['a helper class is added', JS, 'describe(', 'class Clock {\n  now() {\n    return 1\n  }\n}\n$&'],
  [
    'a new test rebinds its own names',
    JS,
    "  it('a'",
    "  it('case: return', () => {\n let r = add(1, 2)\n r = r + 1\n const test = make({ only: true })\n expect(r).toEqual(expected)\n })\n$&",
  ],
  [
    'a new test mocks the subject for itself',
    JS,
    "  it('a'",
    "  it('b', () => {\n vi.spyOn(math, 'add').mockReturnValue(3)\n })\n$&",
  ],
  ['something else is spied on', JS, '    let r', "    vi.spyOn(console, 'log').mockImplementation(quiet)\n$&"],
  ['an outer name matches one that is local to a test', JS, 'describe(', 'const r = 1\n$&'],
  ['an assertion is added before the old one', PYTHON, '    r = add', '    r = add(0, 1)\n    assert r == 1\n$&'],
  [
    'a new test skips and patches for itself',
    PYTHON,
    'def test_a',
    'def test_z():\n    pytest.importorskip("numpy")\n    with patch("app.calc.add"):\n        r = 3\n    assert r == 3\n\n$&',
  ],
  [
    'a new fixture returns its own variable',
    PYTHON,
    'def test_a',
    '@pytest.fixture\ndef db():\n    r = 1\n    return r\n\n$&',
  ],
  ['a Go table is appended to', GO, '  for _', '  tests = append(tests, more...)\n$&'],
  [
    'a new Go test passes over its own cases',
    GO,
    'func TestAdd',
    'func TestB(t *testing.T) {\n for _, tt := range all {\n if tt.slow {\n continue\n }\n }\n}\n$&',
  ],
  [
    'a helper method is added',
    JAVA,
    '  @Test',
    '  private Calc make() {\n    int r = 1;\n    return new Calc(r);\n  }\n$&',
  ],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})
