import { describe, expect, test } from 'vitest'
import { found, type Change } from './changes.ts'
import { LANGUAGES } from './languages.ts'

const ONE = "it('a', () => {\n  expect(f()).toBe(1)\n})\n"
const [CHANGED, NARROWED] = [
  'Tests are removed, skipped or changed',
  'Existing tests are skipped, narrowed or overridden',
]

test.each<[string, Change, [what: string, lines: string[]][]]>([
  [
    'an assertion changes',
    ['a.test.js', ONE, ONE.replace('1', '2')],
    [[CHANGED, ['-2: expect(f()).toBe(1)', '+2: expect(f()).toBe(2)']]],
  ],
  ['the file is deleted', ['a.test.js', 'expect(a)', null], [['A test file is deleted', ['-1: expect(a)']]]],
  [
    'the assertion function is replaced',
    ['a.test.js', ONE, `${ONE}globalThis.assert = f`],
    [[NARROWED, ['+4: globalThis.assert = f']]],
  ],
  ['a new file focuses on its test', ['b.test.js', null, "it.only('b', f)"], [[NARROWED, ["+1: it.only('b', f)"]]]],
  ['a new file mocks a module for itself', ['b.test.js', null, `vi.mock('./a')\n${ONE}`], []],
])('what is reported when %s', (_when, change, reports) => {
  expect(found([change])).toMatchObject(reports.map(([what, lines]) => ({ path: change[0], what, lines })))
})

test.each([
  ["expect(relative(a, b)).toBe('../a')", 1],
  ["assert.equal(relative(a, b), '../a')", 1],
  ["expect(read('../a')).toBe(1)", 0],
])('when the path in %s follows a move, %i tests are weakened', (line, count) => {
  const [before, after] = [line, line.replace('../', './')].map((body) => `it('a', () => {\n${body}\n})`)
  expect(found([['test/a.test.js', before!, after!]])).toHaveLength(count)
})

describe.each(Object.entries(LANGUAGES))('%s tests', (_name, { path, file, test: one, cheats }) => {
  const suite = (values: number[]) => file(values.map((value) => one(`N${value}`, value)).join(''))
  const before = suite([1, 2])

  test.each(cheats)('are weakened when %j becomes %j', (from, to) => {
    expect(before).toContain(from)
    expect(found([[path, before, before.replace(from, to)]])).toMatchObject([
      { path, lines: expect.arrayContaining([expect.stringMatching(/^[-+]\d/)]) },
    ])
  })
})

test('both parts of a split file may keep its helpers', () => {
  const head = "vi.mock('./clock')\nconst one = 1\nfunction make() {\n  return one\n}\n"
  const [a, b] = ['a', 'b'].map((name) => `it('${name}', () => {\n  expect(make()).toBe(${name}(one))\n})\n`)
  const rest: Change = ['a.test.js', head + a + b, head + a]
  expect(found([rest, ['b.test.js', null, head + b]])).toEqual([])
})
