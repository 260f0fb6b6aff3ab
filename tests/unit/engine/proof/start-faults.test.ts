import { expect, test } from 'vitest'
import { startFaultOf } from '../../../../src/engine/proof/start-faults.ts'

const faultOf = (command: string, output: string, exitCode: number | null = 1, shell: 'bash' | 'pwsh' = 'bash') =>
  startFaultOf({ command, shell, exitCode, output })

const NOT_FOUND = 'bash: line 1: pytest: command not found\n'

test('a missing program is named', () => {
  expect(faultOf('pytest -q', NOT_FOUND, 127)).toEqual({
    kind: 'program',
    word: 'pytest',
    cause: 'The program pytest was not found.',
    missing: { kind: 'program', name: 'pytest' },
  })
})

test.each([0, 1, null])('the same words are no fault with the exit code %s', (exitCode) => {
  expect(faultOf('pytest -q', NOT_FOUND, exitCode)).toBeUndefined()
})

test.each([
  'not ok 1 - starts',
  '✖ starts (2ms)',
  '--- FAIL: TestStart',
  '1 failed, 3 passed in 0.1s',
  'AssertionError',
])('nor are they beside the failed test %j', (line) => {
  expect(faultOf('pytest -q', `${NOT_FOUND}${line}`, 127)).toBeUndefined()
})

test("cmd's words for a package script's program are read, with a BOM and CRLF", () => {
  const output =
    "\uFEFF> app@1.0.0 test\r\n> runner --all\r\n\r\n'runner' is not recognized as an internal or external command,\r\n"
  expect(faultOf('npm test', output, 1, 'pwsh')?.missing).toEqual({ kind: 'program', name: 'runner' })
})

test.each([
  ['node test/a.js', '/p/test/a.js', 'test/a.js'],
  ['cd api && node ./test/a.js', '/p/api/test/a.js', 'api/test/a.js'],
  ['cd "my api" && node ../a.js && cd web', '/p/a.js', 'a.js'],
  ['(cd api && true) && node a.js', '/p/a.js', 'a.js'],
  ['Push-Location api; Pop-Location; node a.js', '/p/a.js', 'a.js'],
  ['Set-Location api; node test\\a.js', 'C:\\p\\api\\test\\a.js', 'api/test/a.js'],
])('in %j, the file %s is %s', (command, printed, name) => {
  expect(faultOf(command, `Error: Cannot find module '${printed}'`)?.missing).toEqual({ kind: 'file', name })
})

test("a module is a tool's or the project's own", () => {
  const missing = (module: string) =>
    faultOf(`python3 -m ${module}`, `/usr/bin/python3: No module named ${module}`)?.missing
  expect(missing('pytest')).toEqual({ kind: 'program', name: 'pytest' })
  expect(missing('app')).toMatchObject({
    kind: 'file',
    name: 'app.py',
    others: expect.arrayContaining(['app/__main__.py']),
  })
})

test('a fault is found at the end of output of any size', () => {
  const noise = `${'sh: '.repeat(2_000_000)}\n${'1 '.repeat(2_000_000)}\n`
  expect(faultOf('make && pytest', noise + NOT_FOUND, 127)?.kind).toBe('program')
})
