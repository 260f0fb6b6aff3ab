import { rmSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { layOutFixture } from '../../harness/corpus.ts'
import { scratchFolder } from '../../harness/dsh.ts'
import { explain } from '../../src/actions/cli/explain.ts'
import { Refusal } from '../../src/base/refusal.ts'
import { nativeSpelling } from '../../src/base/windows-paths.ts'
import { analyze } from '../../src/shell/analyze.ts'

const root = scratchFolder()
layOutFixture(root)
afterAll(() => rmSync(root, { recursive: true }))
const start = { cwd: root, variables: new Map() }

describe.each(['bash', 'pwsh'] as const)('%s', (shell) => {
  test.each([
    ['over 1 MB', `echo ${'x'.repeat(1024 * 1024)}`],
    ['201 substitutions deep', `${'echo $('.repeat(201)}ls${')'.repeat(201)}`],
    ['5,000 groups deep', `${'( '.repeat(5_000)}ls${' )'.repeat(5_000)}`],
  ])('a command %s is refused', (_name, command) => {
    expect(() => analyze(shell, command, start)).toThrow(Refusal)
    expect(() => analyze(shell, command, start)).toThrow('COMMAND_TOO_LARGE')
  })
})

test.each([
  ['bash', `touch ${'{a,b}'.repeat(60)}`],
  ['bash', 'touch f{1..999999999}'],
  ['bash', 'f() { f; f; }; f'],
  ['bash', `x=ab; ${'x=$x$x; '.repeat(60)}rm $x`],
  ['bash', `${'while read a; do '.repeat(60)}x=$x.; rm "$x"; ${'done; '.repeat(60)}`],
  ['bash', `echo ${'a'.repeat(200)}! | sed -E 's/(a+)+$/x/' | xargs rm`],
  ['pwsh', 'function f { f; f }; f'],
  ['pwsh', `$x = 'ab'; ${'$x += $x; '.repeat(60)}ri $x`],
  ['pwsh', `ri ('${'a'.repeat(200)}!' -replace '(a+)+$', '')`],
  ['pwsh', `${'1..900 | % { '.repeat(5)}ni $_${' }'.repeat(5)}`],
] as const)('a %s command that would blow up is opaque (%#)', (shell, command) => {
  expect(explain(root, shell, command).opaque).toBe(true)
})

test.each([
  ['bash', 'if grep -q x README.md; then f=src/a.ts; else f=src/b.ts; fi; rm $f', [], true],
  ['bash', 'grep -q x README.md && cd src; rm a.ts', [], true],
  ['bash', 'cd nowhere; rm notes.txt', ['notes.txt'], false],
  ['bash', '[ -f nothing ] && rm notes.txt', [], false],
  ['bash', 'echo x > tmp && mv tmp notes.txt', ['notes.txt'], false],
  ['bash', 'rm "$SOME_FOLDER/x"', [], true],
  ['bash', 'rm -rf .', ['./'], false],
  ['bash', 'git stash', ['./'], false],
  ['bash', 'git switch other', ['./'], false],
  ['bash', 'git add -A && git commit -m x', [], false],
  ['bash', 'npx prettier --write src/lib', ['src/lib/'], false],
  ['bash', 'prettier --check .', [], false],
  ['bash', 'npm run clean', ['dist/'], true],
  ['bash', 'python3 -c "import os; f = os.remove; f(input())"', [], true],
  ['bash', 'python3 -c "import os; list(map(os.remove, input().split()))"', [], true],
  ['bash', "node -e \"import('fs').then((m) => m.rmSync('notes.txt'))\"", ['notes.txt'], false],
  ['bash', 'if then fi (', [], true],
  ['pwsh', 'npm test 2>$null', [], true],
  ['pwsh', 'Do-Something src', [], true],
  ['pwsh', 'Remove-Item @unknown', [], true],
  ['pwsh', 'gci -r | % { $_.Frobnicate() }', [], true],
  ['pwsh', 'ri notes.txt; class X {}', ['notes.txt'], true],
] as const)('%s: %s', (shell, command, writes, opaque) => {
  expect(explain(root, shell, command)).toEqual({ writes, opaque })
})

test('a persistent shell keeps its folder and variables for the next command', () => {
  for (const [shell, first] of [
    ['bash', 'cd src; f=a.ts'],
    ['pwsh', "cd src; $f = 'a.ts'"],
  ] as const) {
    expect(analyze(shell, 'rm $f', analyze(shell, first, start).after).writes).toEqual([
      { path: `${root}/src/a.ts`, folder: false },
    ])
  }
})

test.each([
  'D:\\repo\\src\\b\\y.ts',
  'd:/repo/src/b/y.ts',
  '/d/repo/src/b/y.ts',
  '/cygdrive/d/repo/src/b/y.ts',
  '\\\\?\\D:\\repo\\src\\b\\y.ts',
  '\\\\localhost\\d$\\repo\\src\\b\\y.ts',
  'D:\\repo\\src.\\b \\y.ts.',
  'D:\\repo\\src\\b\\y.ts::$DATA',
])('on Windows %s is one and the same file', (path) => {
  expect(nativeSpelling(path)).toBe('D:/repo/src/b/y.ts')
})
