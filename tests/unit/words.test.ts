import { expect, test } from 'vitest'
import { firstWord, isSameName, isSlipFor, wordsIn } from '../../src/base/words.ts'

test.each([
  ['api', 'API', true],
  ['api', 'ＡＰＩ', true],
  ['m2', 'M２', true],
  ['caf\u00e9', 'cafe\u0301', true],
  ['api', 'api2', false],
])('%s is the same name as %s: %s', (a, b, expected) => {
  expect(isSameName(a, b)).toBe(expected)
})

test.each([
  ['a wrong letter', 'parsir', 'parser', true],
  ['a missing letter', 'parsr', 'parser', true],
  ['an added letter', 'apis', 'api', true],
  ['a swap', 'PASRER', 'parser', true],
  ['two wrong letters', 'passir', 'parser', false],
  ['an anagram', 'sparer', 'parsre', false],
  ['a short word', 'ap', 'api', false],
  ['a short name', 'dbs', 'db', false],
])('%s, %s for %s, is a slip: %s', (_kind, word, name, expected) => {
  expect(isSlipFor(word, name)).toBe(expected)
})

const KNOWN = ['api', 'v2.', '登录', '登录页', 'api文档']
const read = (text: string) => firstWord(text, (word) => KNOWN.includes(word))

test.each([
  // Text, then its mark, word, separator and rest.
  ['', '', '', '', ''],
  ['2', '', '2', '', ''],
  ['  2  too slow', '', '2', '  ', 'too slow'],
  ['#2: too slow', '#', '2', ': ', 'too slow'],
  ['# 2', '#', '2', '', ''],
  ['＃２：太慢，３秒', '#', '2', ':', '太慢，３秒'],
  ['@api no', '@', 'api', ' ', 'no'],
  ['"api" no', '', 'api', '" ', 'no'],
  ['（api）不要', '', 'api', ')', '不要'],
  ["it's slow", '', 'it', '', "'s slow"],
  ['7, no', '', '7', ', ', 'no'],
  ['7,no', '', '7', ',', 'no'],
  ['2,3 no', '', '2,3', ' ', 'no'],
  ['2.5', '', '2.5', '', ''],
  ['user_auth-v2.1. No', '', 'user_auth-v2.1', '. ', 'No'],
  ['v2. no', '', 'v2.', ' ', 'no'],
  ['2 - too slow', '', '2', ' - ', 'too slow'],
  ['2 --force is needed', '', '2', ' ', '--force is needed'],
  ['2 .env is secret', '', '2', ' ', '.env is secret'],
  ['2不要', '', '2', '', '不要'],
  ['登录太慢', '', '登录', '', '太慢'],
  ['登录页太慢', '', '登录页', '', '太慢'],
  ['api文档太长', '', 'api文档', '', '太长'],
  ['太慢了。再来', '', '太慢了', '。', '再来'],
  ['<7>', '', '', '', '<7>'],
])('%j begins with %j and the word %j', (text, mark, word, separator, rest) => {
  expect(read(text)).toEqual({ mark, word, separator, rest })
})

test.each([
  ['', []],
  ['Do NOT waive!', ['do', 'not', 'waive']],
  ['ＯＮＣＥ。', ['once']],
  ['user_auth, api-v2.1.', ['user_auth', 'api-v2.1']],
  ['2和3', ['2', '和', '3']],
  ['只要once就好', ['只要', 'once', '就好']],
])('%j holds the words %j', (text, words) => {
  expect(wordsIn(text)).toEqual(words)
})
