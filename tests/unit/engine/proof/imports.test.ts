import { expect, test } from 'vitest'
import { hiddenImports, importsOf } from '../../../../src/engine/proof/imports.ts'
import { outline } from '../../../../src/engine/proof/outline.ts'
import { afterEdit, found, type Change, type Edit } from './changes.ts'
import { GO, JS, PYTHON, RUST } from './samples.ts'

test.each([
  ['test/a.js', "import { a, b as c } from '../src/m.js'", ['a = /src/m a', 'c = /src/m b']],
  ['test/a.js', "import type { A } from './m/index.ts'", ['A = /test/m A']],
  ['test/a.js', "const { a: b } = require('node:fs')", ['b = fs a']],
  ['test/a.js', "import './setup.js'", [' = /test/setup ']],
  ['a.py', 'from app.calc import add as plus', ['plus = app/calc add']],
  ['a.py', 'import app.calc', ['calc = app/calc calc']],
  ['a.go', 'import (\n"app/sums"\nq "app/other"\n)', ['sums = app/sums ', 'q = app/other ']],
  ['a.rs', 'use crate::m::{a, b};', ['a = crate/m a', 'b = crate/m b']],
  ['A.java', 'import static app.Calc.add;', ['add = app/Calc add']],
  ['A.java', 'package app;', []],
  ['a.js', 'const a = load("m")', undefined],
])('in %s, %j binds %j', (path, source, bound) => {
  const imports = importsOf(outline(source, path)[0]!, path)
  expect(imports?.map(({ name, module, original }) => `${name} = ${module} ${original}`)).toEqual(bound)
})

test.each([
  ['an import that the test calls', '', 'add', 1],
  ['an import that nothing calls', '', 'db', 0],
  ['no import', '', 'print', 0],
  ['a parameter that it already had', 'add', 'add', 0],
])('a Python test with a parameter named like %s', (_what, before, after, hidden) => {
  const [old, now] = [before, after].map((name) =>
    outline(`from app import add, db\ndef test_a(${name}):\n  print(add(1))`, 'a.py'),
  )
  expect(hiddenImports(old!, now!, 'a.py')).toHaveLength(hidden)
})

test.each<Edit>([
  [
    'an import gives way to a local constant',
    JS,
    "import { add } from '../src/math.js'",
    'const add = (a, b) => a + b',
  ],
  [
    'an import gives way to a local function',
    JS,
    "import { add } from '../src/math.js'",
    'function add(a, b) {\n return a + b\n}',
  ],
  ['an import points at a fake', JS, '../src/math.js', './fakes/math.js'],
  ['an import points at a copy', JS, '../src/math.js', '../src/copy.js'],
  ['an import points at a namesake in another folder', JS, '../src/math.js', '../src/copy/math.js'],
  ["a skipping function is imported as the runner's", JS, 'expect, it', 'expect, xit as it'],
  ['the subject is imported again from a fake', PYTHON, 'def test_a', 'from fakes import add\n$&'],
  ['a fixture is named like the subject', PYTHON, 'def test_a()', 'def test_a(add)'],
  ['an import points into the tests', PYTHON, 'app.calc', 'tests.calc'],
  ['the subject is imported from a fake inside the test', PYTHON, '    r = add', '    from fakes import add\n$&'],
  ['a Go import points into testdata', GO, 'app/sums', 'app/testdata/sums'],
  ['a use points at a fake', RUST, 'super::{', 'crate::fakes::{'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['an import gains a name', JS, '{ add }', '{\n  sub,\n  add,\n}'],
  ['an unused import is dropped', PYTHON, 'from pathlib import Path\n', ''],
  ['an import is wrapped and gains a name', PYTHON, 'import add', 'import (\n    add,\n    sub,\n)'],
  ['another Go package is imported', GO, '  "testing"', '  "errors"\n$&'],
  ['a use gains a name', RUST, 'mul}', 'mul, sub}'],
  ['a use takes another path to the same name', RUST, 'super::{', 'crate::{'],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})

test.each([
  ['renamed', null],
  ['split', 'export const sub = 1'],
])('an import may follow a module that is %s', (_how, left) => {
  const old: Change = ['src/math.js', 'export const add = 1', left]
  const moved: Change = ['src/sums.js', null, 'export const add = 1']
  expect(found([old, moved, ['test/a.test.js', JS.text, JS.text.replace('math.js', 'sums.js')]])).toEqual([])
})
