import { expect, test } from 'vitest'
import { pathKey } from '../../../../src/base/paths.ts'
import * as paths from '../../../../src/engine/files/path-set.ts'

const { contains, covers, heldPathsOf, holdersOf, names, overlaps, pathSetOf } = paths
const setOf = (...globs: string[]) => pathSetOf(globs, false)

test.each([
  ['src', 'src/a/b.ts', true],
  ['src/a.ts', 'src/a.ts', true],
  ['src', 'srcs/a.ts', false],
  ['src/*.ts', 'src/a.ts', true],
  ['src/?.ts', 'src/ab.ts', false],
  ['src/*', 'src/a/b.ts', false],
  ['src/*', 'src/a\nb', true],
  ['src/**', 'src', false],
  ['src/*/**', 'src/a/b.ts', true],
  ['src/*/**', 'src/a', false],
  ['**', 'any/thing', true],
  ['**/*.md', '.github/a.md', true],
  ['**/yarn.lock', 'web/yarn.lock', true],
  ['**/yarn.lock', 'web/not-yarn.lock', false],
  ['**/docs/*.md', 'web/docs/a.md', true],
  ['*/**/a/**/b', 'x/a/y/b', true],
  ['app/(group)/**', 'app/(group)/page.tsx', true],
  ['app/*/[...slug]/*', 'app/x/[...slug]/page.tsx', true],
  ['app/*/[id]/*', 'app/x/i/page.tsx', false],
  ['*/{{name}}/+page.*', 'x/{{name}}/+page.ts', true],
  ['文档/*.md', '文档/说明.md', true],
  ['cafe\u0301/**', 'caf\u00e9/menu', true],
])('%s covers %j: %s', (glob, path, expected) => {
  expect(covers(setOf(glob), pathKey(path, false))).toBe(expected)
})

test.each([true, false])('letter case is ignored only where the volume ignores it: %s', (foldCase) => {
  expect(covers(pathSetOf(['Src/*.TS'], foldCase), pathKey('sRC/a.ts', foldCase))).toBe(foldCase)
})

test('every holder of a file is named once, the outermost first', () => {
  const holders = [
    { holder: 'inner', globs: ['src/a/x.ts', 'src/a/*.ts'] },
    { holder: 'outer', globs: ['src'] },
    { holder: 'other', globs: ['src/*.css'] },
  ]
  expect(holdersOf(heldPathsOf(holders, false), 'src/a/x.ts')).toEqual(['outer', 'inner'])
})

test.each([
  [['src/a', 'src/a/**'], true],
  [['src/a/**'], false],
  [['src'], false],
])('%j spells out src/a: %s', (globs, expected) => {
  expect(names(setOf(...globs), 'src/a')).toBe(expected)
})

test.each([
  ['src', 'src/**/*.ts', true],
  ['src/**', 'src', true],
  ['src/*', 'src', false],
  ['src/*', 'src/**', false],
  ['src/*/a', 'src/**/a', false],
  ['src/**/a', 'src/**/a', true],
  ['src/*.ts', 'src/a?.ts', true],
  ['src/?.ts', 'src/?.ts', true],
  ['src/?.ts', 'src/*.ts', false],
  ['src/a.ts', 'src/a*.ts', false],
  ['src/*/**', 'src/*', false],
  ['src/a', 'src', false],
])('%s holds all of %s: %s', (outer, inner, expected) => {
  expect(contains(setOf(outer), inner, false)).toBe(expected)
})

test.each([
  ['src/a/**', 'src/b/**', false],
  ['src', 'src/a.ts', true],
  ['src/*.ts', 'src/*.css', false],
  ['src/a*.ts', 'src/*b.ts', true],
  ['src/a?.ts', 'src/?b.ts', true],
  ['src/?.ts', 'src/??.ts', false],
  ['src/*/a', 'src/*', false],
  ['**/test/*.ts', 'src/**/a.*', true],
  ['src/**/*.ts', 'src/notes.md', false],
  ['src/**/*.ts', 'src/main.ts', true],
  ['src/**/*.ts', 'src/lib', true],
  ['src/**/*.ts', 'src/v1.0/lib', true],
  ['src/*.ts', 'src/lib', false],
  ['lib.v2', 'lib.v2/*.ts', true],
  ['**/*.ts', 'lib.v2/*.ts', true],
  ['src/*.md src/*.ts', 'src/*.css src/a*.ts', true],
])('%s overlaps %s: %s', (first, second, expected) => {
  const [a, b] = [setOf(...first.split(' ')), setOf(...second.split(' '))]
  expect([overlaps(a, b), overlaps(b, a)]).toEqual([expected, expected])
})
