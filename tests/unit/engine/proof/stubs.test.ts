import { expect, test } from 'vitest'
import { stubsIn } from '../../../../src/engine/proof/stubs.ts'

test.each([
  ['a.js', '', true, true],
  ['a.js', ' \n', false, false],
  ['a.js', null, true, false],
  ['a.js', 'function f() {}', true, true],
  ['a.js', 'function f() {}', false, false],
  ['pkg/__init__.py', '', true, false],
  ['.gitkeep', '', true, false],
  ['tests/a.py', 'raise NotImplementedError', true, false],
  ['a.py', 'def f():\n    """Adds."""\n', true, true],
  ['a.txt', 'Coming soon', false, true],
  ['todo.txt', 'TODO: milk', false, false],
  ['a.md', '# Title', false, false],
  ['CHANGELOG.md', '# Changes\n\nTBD', false, true],
])('%s holding %j, named in the plan: %s, is a stub: %s', (path, after, isNamed, isStub) => {
  expect(stubsIn([{ path, before: 'old', after }], () => isNamed)).toEqual(isStub ? [path] : [])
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
