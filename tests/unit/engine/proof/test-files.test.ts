import { expect, test } from 'vitest'
import {
  configKind,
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
  ['web/jest.config.js', 'npm', 'runner'],
  ['.mocharc.yml', 'npm', 'runner'],
  ['pytest.ini', 'pytest', 'runner'],
  ['tests/conftest.py', 'pytest', 'mixed'],
  ['build.gradle.kts', 'gradle', 'mixed'],
  ['vite.config.ts', 'npm', 'mixed'],
  ['tsconfig.build.json', 'tsc', 'runner'],
  ['tsconfig.build.json', 'npm', undefined],
  ['eslint.config.js', 'eslint', 'runner'],
  ['.oxlintrc.json', 'oxlint', 'runner'],
  ['ruff.toml', 'ruff', 'runner'],
  ['mypy.ini', 'mypy', 'runner'],
  ['.flake8', 'flake8', 'runner'],
  ['.golangci.yml', 'golangci-lint', 'runner'],
  ['justfile', 'just', 'runner'],
  ['Makefile', 'make', 'runner'],
  ['docs/Makefile', 'make', undefined],
  ['src/config.js', 'eslint', undefined],
])('%s, when a check runs %s, is configuration of the kind %s', (path, program, kind) => {
  expect(configKind(path, new Set([program]))).toBe(kind)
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
