import { expect, test } from 'vitest'
import {
  isCode,
  isRunnableTest,
  isTestMaterial,
  looksLikeCheckScript,
} from '../../../../src/engine/proof/test-files.ts'

test.each([
  ['src/a.test.ts', 'test'],
  ['a_spec.mjs', 'test'],
  ['test-a.js', 'test'],
  ['test/helper.js', 'test'],
  ['src/__tests__/a.tsx', 'test'],
  ['test_a.py', 'test'],
  ['app/tests.py', 'test'],
  ['a_test.go', 'test'],
  ['tests/a.rs', 'test'],
  ['ATest.java', 'test'],
  ['AIT.kt', 'test'],
  ['TestA.java', 'test'],
  ...['src/add_test.cc', 'test_add.c', 'Calc.Tests/Adding.cs', 'Tests/CalcTests/Add.swift', 'tests/AddTest.php'].map(
    (path) => [path, 'test'],
  ),
  ...['t/add.t', 'features/add.feature', 'spec/add_spec.rb', 'add_spec.lua', 'test/add_test.exs', 'add.bats'].map(
    (path) => [path, 'test'],
  ),
  ...['A.TEST.JS', 'TEST_A.PY', 'ATest.JAVA', 'SRC/ADD_TEST.CC', 'Add.Tests.ps1', 'test.sh', 'R/test-add.R'].map(
    (path) => [path, 'test'],
  ),
  ...['unittests/add.cpp', 'Tests/add.py', 'TESTS/a.txt', 't/lib/Util.pm', 'features/steps/add.py'].map((path) => [
    path,
    'material',
  ]),
  ...['src/features/login/Form.tsx', 'src/t/index.ts', 'contests/a.c', 'latest.c', 'Contest.cs', 'type_spec.go'].map(
    (path) => [path, 'neither'],
  ),
  ...['Calc.Tests/obj/Info.cs', 'Calc.Tests/bin/Debug/a.dll', 'protests/a.rb', 'test-plan.md'].map((path) => [
    path,
    'neither',
  ]),
  ['tests/helper.py', 'material'],
  ['testdata/a.json', 'material'],
  ['spec/fixtures/a.yaml', 'material'],
  ['spec/openapi.yaml', 'neither'],
  ['specs/design.md', 'neither'],
  ['tests/README.md', 'neither'],
  ['testimonials.py', 'neither'],
  ['Testament.java', 'neither'],
  ['latest/a.js', 'neither'],
  ['a.test.js.bak', 'neither'],
])('the file %s counts as: %s', (path, kind) => {
  expect([isRunnableTest(path), isTestMaterial(path)]).toEqual([kind === 'test', kind !== 'neither'])
})

test.each([
  ['a.mts', true],
  ['a.kt', true],
  ['a.json', false],
  ['a.pyc', false],
])('%s is code: %s', (path, expected) => {
  expect(isCode(path)).toBe(expected)
})

test.each([
  ['scripts/runChecks.js', true],
  ['ci.sh', true],
  ['bin/verify', true],
  ['src/check.sh', true],
  ['src/check.js', false],
  ['packages/a/src/lint.ts', false],
  ['spec/api.yaml', false],
  ['checkout.sh', false],
])('%s is named like a check: %s', (path, expected) => {
  expect(looksLikeCheckScript(path)).toBe(expected)
})
