import { expect, test } from 'vitest'
import { readGlob, splitGlob } from '../../../../src/engine/files/globs.ts'
import { locate } from '../world.ts'

test.each([
  ['src/a.ts', 'src/a.ts', ''],
  ['*.ts', '', '*.ts'],
  ['s/a?/b', 's', 'a?/b'],
  ['/*', '/', '*'],
])('%s splits into %j and %j', (glob, base, rest) => {
  expect(splitGlob(glob)).toEqual({ base, rest })
})

test.each([
  [' ./src/a.ts ', ['src/a.ts']],
  ['src/', ['src']],
  ['/ws/src/*.ts', ['src/*.ts']],
  ['src\\a\\**', ['src/a/**']],
  ['src/*/', ['src/*/**']],
  ['src/**/', ['src/**']],
  ['src/*//./a', ['src/*/a']],
  ['.', ['**']],
  ['src/{a, b/{c,d}}.ts', ['src/a.ts', 'src/b/c.ts', 'src/b/d.ts']],
  ['{{name}}', ['{{name}}']],
  ['~backup/a~', ['~backup/a~']],
  ['.github', ['.github']],
  ['**/*/**/*/**/*', ['**/*/**/*/**/*']],
])('%j is read as %j', (written, globs) => {
  expect(readGlob(written, locate)).toEqual({ globs })
})

test('braces may expand to 256 patterns', () => {
  expect(readGlob('{a,b}'.repeat(8), locate)).toHaveProperty('globs.length', 256)
})

test.each([
  ['../x', 'outside'],
  ['/etc/*', 'outside'],
  ['/*', 'outside'],
  ['~', 'outside'],
  ['~/x', 'outside'],
  ['{src,../x}', 'outside'],
  ['src/*/../../..', '".."'],
  ['.teamwork/**', 'may not write'],
  ['.GIT/hooks', 'may not write'],
  ['!src', 'negation'],
  ['src/*/**.js', 'own segment'],
  ['*a*a*a*b', 'more than 3 single stars'],
  ['**/a/**/b/**/c/**', 'more than 3 ** segments'],
  ['{a,b}'.repeat(40), 'more than 256 patterns'],
  [' ', 'empty'],
  ['src\nb', 'control'],
])('%j is refused', (written, why) => {
  expect(readGlob(written, locate)).toEqual({ problem: expect.stringContaining(why) })
})
