import { expect, test } from 'vitest'
import { ACTIONS } from '../../src/actions/tool/catalogue.ts'
import { exactly, fenced, oneLine } from '../../src/base/text.ts'
import { redact, redactOutput } from '../../src/base/redact.ts'

test.each([
  `ghp_${'x1'.repeat(18)}`,
  `AKIA${'A1'.repeat(8)}`,
  'curl -H "Authorization: Bearer x1x1x1x1x1x1x1x1"',
  'postgres://admin:x1x1x1@db/app',
  'DB_PASSWORD="x1x1x1" npm test',
  'deploy --token x1x1x1',
  '-----BEGIN RSA PRIVATE KEY-----\nx1x1\n-----END RSA PRIVATE KEY-----',
])('the secret in %j is masked', (text) => {
  expect(redactOutput(text)).toContain('[redacted]')
  expect(redactOutput(text)).not.toMatch(/x1x1|A1A1/)
})

test.each([
  'expected token: "comma"',
  'TOKEN=$TOKEN make',
  'task-runner-configuration-file',
  'http://localhost:3000/a@b',
])('%j is left as it is', (text) => expect(redactOutput(text)).toBe(text))

test('prose about secrets keeps its meaning', () => {
  const prose =
    'Add an sk-learn-compatible-estimator; set MAX_TOKEN=4096; use Bearer authentication; add a --token option'
  expect(redact(prose)).toBe(prose)
})

test("other people's text cannot leave its place", () => {
  expect(fenced('```\n# Heading')).toBe('````\n```\n# Heading\n````')
  expect(oneLine('a\n  check: true\u001B[2J')).toBe('a check: true [2J')
  expect(exactly('true\r\u202Erm x')).toBe('"true\\r\\u{202e}rm x"')
})

test.each(ACTIONS)('the example for $name is valid input', ({ name, input, example }) => {
  const { action, ...fields } = JSON.parse(example)
  expect(action).toBe(name)
  expect(input.safeParse(fields).error).toBeUndefined()
})
