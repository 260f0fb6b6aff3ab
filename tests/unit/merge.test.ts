import { expect, test } from 'vitest'
import { ContentStore } from '../../src/workspace/content.ts'
import { isTakenOut, merge } from '../../src/workspace/merge.ts'
import { folderWith } from './scratch.ts'

type Text = string | null

/** A text may begin with its mode, as in `755|`. Spaces stand for newlines. */
function store() {
  const content = new ContentStore(folderWith().root, true)
  const version = (text: Text) => {
    if (text === null) return null
    const [body = '', mode = '644'] = text.split('|').toReversed()
    return content.add(Buffer.from(body.replaceAll(' ', '\n'), 'latin1'), mode)
  }
  return {
    content,
    version,
    change: (before: Text, after: Text) => ({ path: 'f', before: version(before), after: version(after) }),
  }
}

test.each<[string, Text, Text, Text, Text]>([
  ['edits apart', 'a b c d ', 'A b c d ', 'a b c D ', 'A b c D '],
  ['edits side by side', 'a b ', 'A b ', 'a B ', 'A B '],
  ['two additions at the end', 'a ', 'a x ', 'a y ', 'a y x '],
  ['the first of two additions taken out', 'a x ', 'a ', 'a x y ', 'a y '],
  ['a change that is there already', 'a b ', 'a B ', 'A B ', 'A B '],
  ['no final newline', 'a x', 'a', 'a x y', 'a y'],
  ['CRLF and no final newline', 'a\r x', 'a', 'a\r x\r y', 'a\r y'],
  ['a checkout that converted the endings', 'a x ', 'a ', 'a\r x\r y\r ', 'a\r y\r '],
  ['mixed endings', 'a\r b x ', 'a\r b ', 'o a\r b x ', 'o a\r b '],
  ['bytes that are no UTF-8', '\xff b x ', '\xff b ', '\xfe \xff b x ', '\xfe \xff b '],
  ['blocks that end alike', 'f( } g( } ', 'f( } ', 'f( } g( } h( } ', 'f( } h( } '],
  ['a mode beside an edit', 'a ', '755|a ', 'b ', '755|b '],
  ['an edit beside a mode', 'a ', 'b ', '755|a ', '755|b '],
  ['a new file taken out after a checkout converted it', 'a b ', null, 'a\r b\r ', null],
])('%s merges', (_what, before, after, current, merged) => {
  const { content, version, change } = store()
  expect(merge(content, version(current), change(before, after))).toEqual({ version: version(merged) })
})

test.each<[string, Text, Text, Text, number[][]]>([
  ['the same line', 'a b c ', 'a B c ', 'o a X c ', [[3, 3]]],
  ['a line put among those that go', 'a x y b ', 'a b ', 'a x o y b ', [[3, 3]]],
  ['an edit to a new file that is to go', 'a b ', null, 'a b o ', [[3, 3]]],
  ['a file that is gone', 'a ', 'b ', null, []],
  ['a binary', 'a \0 b ', 'A \0 b ', 'a \0 B ', []],
  ['a link', 'link|a', 'link|b', 'link|c', []],
])('%s conflicts', (_what, before, after, current, conflicts) => {
  const { content, version, change } = store()
  expect(merge(content, version(current), change(before, after))).toEqual({ conflicts })
})

test("a shared file that one milestone began keeps the others' lines when that is taken out", () => {
  const { content, version, change } = store()
  expect(merge(content, version('x y '), change('x ', null), true)).toEqual({ version: version('y ') })
})

test.each<[Text, boolean]>([
  ['A b c d E ', false],
  ['a b c d e ', true],
  ['A b c d e ', true],
  ['A b o c d E ', false],
  ['Z b c d E ', false],
  [null, true],
])('in %j, a change to its first and last line has been taken out: %s', (current, expected) => {
  const { content, version, change } = store()
  expect(isTakenOut(content, version(current), change('a b c d e ', 'A b c d E '))).toBe(expected)
})
