import { expect, test } from 'vitest'
import { redact, redactOutput } from '../../src/base/redact.ts'

test.each([
  "{ user: 'me', password: '§' }",
  '{"password":"§","n":1}',
  '{\r\n  "clientSecret" : "§"\r\n}',
  String.raw`"{\"api_key\":\"§\"}"`,
  'api_key = "§"',
  '{:auth_token => "§"}',
  "auth: { user: 'bob', pass: '§' }",
  '{"pwd":"§"}',
  "dbPass: '§'",
  "password1: '§'",
  '"SecretString": "§"',
  '"passwords": ["§"]',
  '"password":\r\n  "§"',
  'password = """§"""',
  '{"name":"API_KEY","value":"§"}',
  "['db_pass' => '§']",
  "config['SECRET_KEY'] = '§'",
  'apiKey := `§`',
  'Config { password: Some("§") }',
  "{'Authorization': b'§'}",
  'PASSWORD="§"',
  "+   accessToken: '§',",
  'password: "§',
])('a quoted value is masked in %j, whatever it is', (form) => {
  for (const secret of ['x', 'hunter2', 'correct horse, battery', 'pa$$:w{rd']) {
    const safe = redactOutput(form.replace('§', () => secret))
    expect(safe).toBe(form.replace('§', '[redacted]'))
    expect(redactOutput(safe)).toBe(safe)
  }
})

test.each([
  ['db:\n  password: §\n  port: 1', 'swordfish'],
  ['- secret: § # for now\r\n', 'swordfish'],
  ['password = §', 'hunter2'],
  ['password: §', 'mypassword'],
  ['auth_token: §', 'a1b2c3d4e5'],
  ['{User:me Password:§}', 'hunter2'],
  ['{"password": §}', '12345678'],
  ['{"password": "§"}', String.raw`a\"b`],
  ['{ token: "§" }', 'hunter2'],
  ['token: §', 'abcdefghijklmnopqrst'],
  ['"OPENAI_KEY": "§"', 'abc123def456'],
  ['STRIPE_KEY: §', 'abc123def456'],
  ['secret_key_base: §', 'a1b2c3d4'],
  ['"auth": "§"', 'Ym9iOmh1bnRlcjI='],
  ["'set-cookie': [ '§' ]", 'sid=abc123'],
  ["credentials: '§'", 'bob:swordfish'],
  ["auth: '§'", 'Basic Ym9iOmh1bnRlcjI='],
  ['{ password: § }', 'swordfish'],
  ['{Password:§ User:bob}', 'swordfish'],
  ['User(name=bob, password=§)', 'swordfish'],
  ['User[password=§, age=3]', 'hunter2'],
  ['password: §\r\nport: 1', 'correct horse battery'],
  ['password: § # old', 'p@ss(word)1'],
  ['password: §', '$uper5ecret'],
  ["password: '§'", "it''s"],
  ["secret = '''§'''", '\nabc\ndef\n'],
  ['- name: DB_PASSWORD\n  value: §\n- name: PORT\n  value: 1', 'swordfish'],
  [`sort_key: 'a, {"password":"§"}'`, 'hunter2'],
  ['private_key: |\n  §\nport: 1', 'abc\n  def'],
])('%j loses %j', (form, secret) => {
  expect(redactOutput(form.replace('§', secret))).toBe(form.replace('§', '[redacted]'))
})

test.each([
  'password: expected 8 characters',
  '✔ password: rejects short ones (1.2ms)',
  'ok 3 - token: expires',
  'tokens: 12, max_tokens: 4096, token: 12, "tokens": "many"',
  'token: IDENTIFIER',
  `Unexpected token: 'else', { token: ')' }`,
  'test auth::token::refreshes_v2 ... ok',
  'tests/test_a.py::test_password: FAILED\ntest_secret: ok',
  'src/token.ts:12:3 token: src/lexer2.ts:40',
  '  password: string\n  secret: null\n  password: ""',
  '    password = form.password\n    self.password = password\n  password: hashedPassword',
  `{"password":"must have 8 characters","token":"required"}`,
  'password: "${DB_PASSWORD}"\nsecret: <your secret>\npassword: ********',
  `assert password == "x" && token === 'y'`,
  'input("Password: ") or getpass("Secret: ")',
  '# pass: 12 tests_pass: 1234',
  "expected { token: 'NUMBER' } to equal { token: 'LeftParen' }",
  "+   token: 'PLUS'\n-   token: 'STRING_LITERAL'",
  `Invalid token: 'else', const token = "ident", tokens: ['a', '12 + 345'], nextToken: 'page2'`,
  "credentials: 'same-origin', first_pass: 'done', auth: 'oauth2', bypass: 'route66'",
  '--- FAIL: TestToken: "unexpected EOF"',
  'token: uint256\nid-token: write\nauthorization: denied\nsecret: not found\nsecrets: inherit',
  '  password: z.string().min(8),\n  password: Option<String>\n  password: str = None\n  password: $dbPass',
  '  password: rejects short ones',
  'User(name=name, password=pw) login(password=password2) { password: hash }',
  `{ key: 'abc123def456', cache_key: 'user12345', PWD: '/home/me' }`,
  `{"password":["can't be blank"]}\npassword:\n  "type": "string"`,
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password',
])('%j is left as it is', (text) => expect(redactOutput(text)).toBe(text))

test('each secret in a list is masked', () => {
  expect(redactOutput(`passwords: [\n 'a',\n "b"\n], users: ['c']`)).toBe(
    `passwords: [\n '[redacted]',\n "[redacted]"\n], users: ['c']`,
  )
})

test('a check that names a field is not taken for one that holds a secret', () => {
  const check = `grep -q 'password: "changeme"' config.yml`
  expect(redact(check)).toBe(check)
})

test.each([
  'password:',
  'token: "',
  String.raw`secret:\"`,
  'secret: |\n ',
  'token=a',
  'a_key:"a",',
  'tokens:["',
  'token:"""',
  '{A(pwd=a,',
  'key: |\n ',
  "password:'\\",
])('a megabyte of %j is read to its end', (piece) => {
  const safe = redactOutput(`${piece.repeat(1e6 / piece.length)}\n\n{"password":"hunter2"}`)
  expect(safe.slice(-25)).toContain('{"password":"[redacted]"}')
})
