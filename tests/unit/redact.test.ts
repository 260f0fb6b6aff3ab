import { expect, test } from 'vitest'
import { redact, redactOutput, redactTestName, redactWords } from '../../src/base/redact.ts'
import { unlistedFailures } from '../../src/engine/runs/known-failures.ts'
import type { State } from '../../src/engine/state.ts'

test.each([
  'curl -u admin:hunter2 localhost',
  'curl --user="admin:hunter2" localhost',
  'curl -H "X-Api-Key: hunter2" localhost',
  'private-token: hunter2hunter2',
  'export db_password=hunter2',
  'DB_PASS=hunter2',
  'Server=db;Pwd=hunter2;',
  'MYSQL_PWD="hunter2"',
  'STRIPE_KEY=hunter2hunter2',
  'localhost/?access_token=hunter2hunter2',
  'redis://:hunter2@db',
  'postgres://u:a@hunter2@db',
])('the secret in %j is masked, once', (text) => {
  const safe = redactOutput(text)
  expect(safe).not.toContain('hunter2')
  expect(redactOutput(safe)).toBe(safe)
})

test.each([
  '# pass=1234 fail=0 PASS=1234 tests_pass=1234 bypass=always',
  'PWD=/home/me SORT_KEY=name max_tokens=4096 token=IDENTIFIER',
  'login(user=user, password=password)',
  'assert password==expected; has_password=true',
  'docker run -u 1000:1000 app; date -u +%H:%M; git push -u origin main:main',
  'the X-Api-Key: header is missing',
  '["http://localhost:3000","a@b.c"] http://localhost:3000?to=a@b.c postgres://u:${PASSWORD}@db',
])('%j is left as it is', (text) => expect(redactOutput(text)).toBe(text))

test('prose loses the password in a URL', () => {
  expect(redact('I used postgres://u:pw@db/app.')).toBe('I used postgres://u:[redacted]@db/app.')
})

test('an option labels the word after it', () => {
  const safe = redactWords(['curl', '--token', 'hunter2', '-u', 'me:hunter2', '--force'])
  expect(safe).toEqual(['curl', '--token', '[redacted]', '-u', 'me:[redacted]', '--force'])
  expect(redactWords(safe)).toEqual(safe)
})

test.each([
  "logs in with password: '§'",
  'password: §',
  'test_login[password=§]',
  'User(name=bob, password=§) is let in',
  'connects to postgres://u:§@db',
  'accepts ghp_§§§',
])('tests named %j lose their secrets, and a plan can still name one of them', (form) => {
  const [old = '', other = ''] = ['hunter2', 'hunter3'].map((secret) => form.replaceAll('§', secret))
  const failing = [old, other].map((name) => redactTestName(`auth.test.js > ${name}`))
  expect(failing.join()).not.toContain('hunter')
  for (const known of [old, redactTestName(old)]) {
    const state = { approved: { plan: { known_failures: [redactTestName(known)] } } } as State
    expect(unlistedFailures(state, failing)).toEqual(failing.slice(1))
  }
})

test.each(["lexes token: 'old'", 'password: hashing', 'secret: rotates'])('the test %j keeps its name', (name) =>
  expect(redactTestName(name)).toBe(name),
)
