import { expect, test } from 'vitest'
import { brokenCause, citationsIn, judgeCitations } from '../../../../src/engine/proof/citations.ts'

test.each([
  ['a.js:3', 'a.js', 3, 3],
  ['src/a.js#L3-L9', 'src/a.js', 3, 9],
  ['`my notes.md`:9,2', 'my notes.md', 2, 9],
  ['C:\\src\\a.js:12', 'C:\\src\\a.js', 12, 12],
])('%j cites %s from line %i to %i', (prose, path, first, last) => {
  expect(citationsIn(prose)).toMatchObject([{ path, first, last }])
})

test.each([
  [[], ['a.js:5: there is no such file']],
  [[2, 4], ['a.js:5: the file has 4 lines']],
  [[2, 5], []],
])('where files of that name have %j lines, a.js:5 is refused with %j', (counts, broken) => {
  expect(judgeCitations(citationsIn('a.js:5'), () => counts)).toEqual({ sound: 1 - broken.length, broken })
})

test('a refusal names the broken citations', () => {
  expect(brokenCause(['a.js:5: there is no such file'])).toBe(
    'These citations lead nowhere: a.js:5: there is no such file.',
  )
})

test.each([
  ['See src/a.js:10, (src/a.js:1-3) and [src/a.js:2](src/a.js#L2).', 4, []],
  ['问题在src/a.js：7，以及 src\\a.js:9。', 2, []],
  ['`my notes/a b.md:2` and app/(shop)/[id].tsx:1 and Makefile:3', 3, []],
  [
    'At 12:30 on localhost:3000, example.com:443, https://x.org/a.js:99, 10.0.0.1:80, node:20, Node.js:20, v1.2:3',
    0,
    [],
  ],
  ['`src/a.js:2, src/a.js:3`, I/O问题见src/a.js:4, @src/a.js:5, lib/.../Makefile:2', 5, []],
  ['res.status:404, db.host:5432, process.env.PORT:3000, bitnami/redis:7, src/a.js：15 个依赖', 0, []],
  [
    'src/a.js:2,99 `src/a.js`:98 **src/a.js**:97 src/a.js:2—96 src/no/Makefile:9',
    0,
    ['src/a.js:2,99', 'src/a.js:98', 'src/a.js:97', 'src/a.js:2—96', 'src/no/Makefile:9'],
  ],
  ['src/a.js:11:4 and src/a.js:0 and src/a.js:9-12', 0, ['src/a.js:11', 'src/a.js:0', 'src/a.js:9-12']],
  [
    '**src/ghost.js:1** and ghost.py:4, but not app/(x)/src/a.js:1',
    0,
    ['src/ghost.js:1', 'ghost.py:4', 'app/(x)/src/a.js:1'],
  ],
])('citations in %j', (text, sound, broken) => {
  const FILES = ['src/a.js', 'my notes/a b.md', 'app/(shop)/[id].tsx', 'Makefile']
  const found = judgeCitations(citationsIn(text), (path) => (FILES.includes(path) ? [10] : []))
  expect([found.sound, found.broken.map((line) => line.split(': ')[0])]).toEqual([sound, broken])
})
