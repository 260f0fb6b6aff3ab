import { expect, test } from 'vitest'
import { pathKey } from '../../src/base/paths.ts'
import { readGlob } from '../../src/engine/files/globs.ts'
import { covers, overlaps, pathSetOf } from '../../src/engine/files/path-set.ts'
import { locate } from './engine/world.ts'

const scope = (written: string, foldCase = false) => pathSetOf((readGlob(written, locate) as any).globs, foldCase)

test.each([
  ['src', 'src/a/b.ts', true],
  ['src/', 'src/a.ts', true],
  ['./src/a.ts', 'src/a.ts', true],
  ['/ws/src/*.ts', 'src/a.ts', true],
  ['src\\a\\**', 'src/a/b.ts', true],
  ['src', 'srcs/a.ts', false],
  ['src/*', 'src/a/b.ts', false],
  ['src/*/', 'src/a/b.ts', true],
  ['.', 'any/thing', true],
  ['**/*.md', '.github/a.md', true],
  ['src/{a,b/{c,d}}.ts', 'src/b/d.ts', true],
  ['app/(group)/**', 'app/(group)/page.tsx', true],
  ['app/*/[...slug]/*', 'app/x/[...slug]/page.tsx', true],
  ['app/*/[id]/*', 'app/x/i/page.tsx', false],
  ['*/{{name}}/+page.*', 'x/{{name}}/+page.ts', true],
  ['文档/*.md', '文档/说明.md', true],
  ['cafe\u0301/**', 'caf\u00e9/menu', true],
])('%s covers %s: %s', (pattern, path, expected) => {
  expect(covers(scope(pattern), pathKey(path, false))).toBe(expected)
})

test('letter case matters only where the volume says so', () => {
  expect(covers(scope('Src/*.TS', true), pathKey('sRC/a.ts', true))).toBe(true)
  expect(covers(scope('Src/*.TS'), pathKey('sRC/a.ts', false))).toBe(false)
})

test.each([
  ['../x', 'outside'],
  ['/etc/*', 'outside'],
  ['/*', 'outside'],
  ['~/x', 'outside'],
  ['{src,../x}', 'outside'],
  ['src/*/../../..', '".."'],
  ['.teamwork/**', 'may not write'],
  ['.git/hooks', 'may not write'],
  ['!src', 'negation'],
  ['src/**.js', 'own segment'],
  ['*a*a*a*a*b', 'stars'],
  ['{a,b}'.repeat(40), 'expands'],
  [' ', 'empty'],
  ['src\nb', 'control'],
])('%j is refused', (pattern, why) => {
  expect(readGlob(pattern, locate)).toEqual({ problem: expect.stringContaining(why) })
})

test.each([
  ['src/a/**', 'src/b/**', false],
  ['src', 'src/a.ts', true],
  ['src/*.ts', 'src/*.css', false],
  ['src/**/*.ts', 'src/notes.md', false],
  ['src/**/*.ts', 'src/lib', true],
  ['lib.v2', 'lib.v2/*.ts', true],
])('%s overlaps %s: %s', (a, b, expected) => {
  expect([overlaps(scope(a), scope(b)), overlaps(scope(b), scope(a))]).toEqual([expected, expected])
})
