import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { onlyRunsTests } from '../../src/runtime/authorship/test-runs.ts'
import { analyze } from '../../src/shell/analyze.ts'

const root = realpathSync(mkdtempSync(join(tmpdir(), 'test-runs-')))
const scripts = {
  test: 'node scripts/prepare.js && sh run.sh',
  'test:all': 'node scripts/gen.js && vitest',
  'test:record': 'vitest -u',
  'test:mutation': 'stryker run',
}
writeFileSync(join(root, 'package.json'), JSON.stringify({ scripts }))
afterAll(() => rmSync(root, { recursive: true }))

test.each([
  ['npm test', true],
  ['npm test 2>&1 | tail -20; git diff', true],
  ['node test/run.js || exit 1', true],
  ['npm test; node other.js', false],
  ['npm test -- -u', false],
  ['npm run test:all', false],
  ['npm run test:record', false],
  ['npm run test:mutation', false],
  ['node --test ../probe.test.js', false],
  ['cd ../copy && node --test', false],
])('%s only runs tests: %s', (command, expected) => {
  const { commands } = analyze('bash', command, { cwd: root, variables: new Map() })
  expect(onlyRunsTests(commands, root)).toBe(expected)
})
