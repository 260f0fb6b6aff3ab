import { expect, test } from 'vitest'
import { outline } from '../../../../src/engine/proof/outline.ts'

const placed = (source: string, path: string) =>
  outline(source, path).map(({ within, text }) => [...within.map((header) => header.text), text].join(' » '))

test.each([
  ['a semicolon ends a statement', 'a.js', 'a(); b()', ['a ( )', 'b ( )']],
  ['a semicolon in brackets does not', 'a.js', 'for (a; b; c) d()', ['for ( a ; b ; c ) d ( )']],
  ['comments are left out', 'a.js', 'a() // b\n/* c\nd */', ['a ( )']],
  ['a block holds its statements', 'a.js', 'if (a) {\nb()\n}\nc()', ['if ( a )', 'if ( a ) » b ( )', 'c ( )']],
  ['a callback is a block', 'a.js', 'f(() => {\nb()\n})\nc()', ['f ( ( ) =>', 'f ( ( ) => » b ( )', 'c ( )']],
  ['an object is a value', 'a.js', 'a = {\nb: 1,\n}', ['a = { b : 1 }']],
  ['an operator carries a script on', 'a.js', 'a = b +\nc', ['a = b + c']],
  ['a leading dot carries a chain on', 'A.java', 'a()\n  .b()', ['a ( ) . b ( )']],
  ['a comma ends a Go row', 'a.go', 'a,\nb,', ['a', 'b']],
  ['a regular expression may hold a bracket', 'a.js', 'a(/[(]/)\nb()', ['a ( /[(]/ )', 'b ( )']],
  ['a build constraint is no comment', 'a.go', '//go:build never\n// b', ['//go:build never']],
  ['a Go literal in a call is a value', 'a.go', 'f(T{1})', ['f ( T { 1 } )']],
  ['a Go function in a call is a block', 'a.go', 'f(func() {\nb()\n})', ['f ( func ( )', 'f ( func ( ) » b ( )']],
  ['the braces of a use are no block', 'a.rs', 'use a::{b, c};', ['use a : : { b , c }']],
  ['an attribute joins its function', 'a.rs', '#[test]\nfn a() {}', ['# [ test ] fn a ( )']],
  ['a decorator joins its function', 'a.py', '@a\ndef b():\n  c', ['@ a def b ( ) :', '@ a def b ( ) : » c']],
  ['an indent is a Python block', 'a.py', 'if a:\n  b\n\n  c\nd', ['if a :', 'if a : » b', 'if a : » c', 'd']],
  ['a Python brace is a value', 'a.py', 'a = {1: 2}  # b', ['a = { 1 : 2 }']],
  ['a backslash carries Python on', 'a.py', 'a = \\\n  b', ['a = b']],
  ['a stray brace closes nothing', 'a.js', '}\na()', ['a ( )']],
])('%s', (_rule, path, source, statements) => {
  expect(placed(source, path)).toEqual(statements)
})

test.each([
  ["a('b')", 'a("b")', true],
  ["a('it\\'s')", 'a("it\'s")', true],
  ['a(\n  b,\n)', 'a(b)', true],
  ['a((b) => c)', 'a(b => c)', true],
  ["read('../../a')", "read('./a')", true],
  ["toBe('../a')", "toBe('./a')", false],
  ["a('b')", "a('c')", false],
])('%j reads the same as %j: %s', (one, other, isSame) => {
  expect(placed(one, 'a.js').join() === placed(other, 'a.js').join()).toBe(isSame)
})

test('a statement keeps its words, its place and its source, and its code holds no prose', () => {
  expect(outline("/* a\r\nb */\r\nit(\r\n  'skip')", 'a.js')).toEqual([
    {
      text: 'it ( "skip" )',
      code: 'it ( "" )',
      tokens: ['it', '(', "'skip'", ')'],
      opensBlock: false,
      within: [],
      source: "it(\n  'skip')",
      line: 3,
    },
  ])
})
