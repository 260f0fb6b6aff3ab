import { expect, test } from 'vitest'
import { chainsOf, criticalPath, cyclesOf } from '../../../../src/engine/plan/graph.ts'
import { after } from './givens.ts'

/** "c:ab" is the milestone c, which waits for a and b. */
const graph = (text: string) => (text.match(/\S+/g) ?? []).map((each) => after(each[0]!, ...each.slice(2)))

test.each([
  ['a diamond is no cycle', 'd:bc b:a c:a a', []],
  ['nor is a missing dependency', 'a:x', []],
  ['a milestone may wait for itself', 'a:a', ['aa']],
  ['what only leads to a cycle is not part of it', 'x:a a:yb y b:c c:a', ['abca']],
  ['separate cycles are all named', 'a:b b:a c:d d:c', ['aba', 'cdc']],
  ['a milestone is named in one cycle only', 'a:bc b:a c:a', ['aba']],
  ['also where the smaller is found first', 'a:b b:ca c:b', ['bcb']],
  ['a duplicate id hides none', 'a:b a b:a', ['aba']],
])('%s', (_rule, text, cycles) => expect(cyclesOf(graph(text)).map((cycle) => cycle.join(''))).toEqual(cycles))

test('each milestone knows the longest chain behind it', () => {
  expect(Object.fromEntries(chainsOf(graph('a b:a c:a d:c')))).toEqual({
    a: { length: 3, next: 'c' },
    b: { length: 1 },
    c: { length: 2, next: 'd' },
    d: { length: 1 },
  })
})

test.each([
  ['', ''],
  ['a b', 'a'],
  ['x c:b b:a a y:x', 'abc'],
  ['a b:a c:a', 'ab'],
  ['b:x c:b', 'bc'],
])('the critical path of "%s" is "%s"', (text, path) => expect(criticalPath(graph(text)).join('')).toBe(path))
