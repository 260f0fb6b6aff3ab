// Names and words as people type them: in any letter case, full-width, quoted, or run into the next word.
import { distance } from 'fastest-levenshtein'

const LONGEST_NAME = 100

/** The spelling under which two names compare equal. */
export const plainName = (text: string): string => text.normalize('NFKC').toLowerCase()

export const isSameName = (a: string, b: string): boolean => plainName(a) === plainName(b)

/** Whether a word is one slip of the finger away from a name: a letter wrong, missing, added or swapped. */
export function isSlipFor(word: string, name: string): boolean {
  const typed = plainName(word)
  const meant = plainName(name)
  if (Math.min(typed.length, meant.length) < 3) return false
  const letters = (text: string): string => [...text].toSorted().join('')
  const away = distance(typed, meant)
  return away <= 1 || (away === 2 && letters(typed) === letters(meant))
}

export interface FirstWord {
  /** "#" or "@", if one stands before it. */
  mark: string
  /** In half-width characters. It is empty if the text holds no word. */
  word: string
  /** The punctuation after it, in half-width characters. */
  separator: string
  /** All that follows, as it was typed. */
  rest: string
}

const OPENING = String.raw`[\s"'\x60\p{Ps}\p{Pi}]*`
const LETTER = String.raw`[\p{L}\p{M}\p{N}]`
/** Punctuation belongs to a name only in its middle, and a comma only inside a figure. */
const NAME = String.raw`${LETTER}+(?:(?:[_.\-＿．－]+|(?<=\p{N})[,，](?=\p{N}))${LETTER}+)*[_\-]*`
const CLOSING = String.raw`(?:["'\x60\p{Pe}\p{Pf}]+(?![a-z]))?`
/** After a space, a full stop or a dash that runs into a word is that word's own: .env, --force. */
const SEPARATOR = String.raw`(?:[,.:;!?，．：；！？。、—–]+|\s+(?:[，：]|[-—–:,]+(?=\s)))?\s*`
const FIRST_WORD = new RegExp(`^${OPENING}([#＃@＠]?)\\s*(${NAME})?`, 'u')
const AFTER_WORD = new RegExp(`^${CLOSING}${SEPARATOR}`, 'u')

/** `isKnown` tells the names that the word may be, which decides where it ends if it runs into other text. */
export function firstWord(text: string, isKnown: (word: string) => boolean): FirstWord {
  const [opening = '', mark = '', run = ''] = FIRST_WORD.exec(text) ?? []
  const start = opening.length - run.length
  const [unbroken = ''] = text.slice(start, start + LONGEST_NAME).split(/\s/, 1)
  // Chinese puts no space after a name.
  const beforeChinese = [...run.slice(0, LONGEST_NAME).matchAll(/(?<=.)\p{Script=Han}/gu)].map(({ index }) =>
    run.slice(0, index),
  )
  const known = [unbroken, run, ...beforeChinese.toReversed()].find((each) => isKnown(each.normalize('NFKC')))
  const word = known ?? /^\P{Script=Han}+/u.exec(run)?.[0] ?? run
  const after = text.slice(start + word.length)
  const [separator = ''] = AFTER_WORD.exec(after) ?? []
  return {
    mark: mark.normalize('NFKC'),
    word: word.normalize('NFKC'),
    separator: separator.normalize('NFKC'),
    rest: after.slice(separator.length),
  }
}

const WORD = /[\p{L}\p{N}]+(?:[_.-]+[\p{L}\p{N}]+)*/gu

/** In lower case and half-width, without their punctuation. */
export function wordsIn(text: string): string[] {
  const spaced = plainName(text).replace(/(?<=[a-z\d])(?=\p{Script=Han})|(?<=\p{Script=Han})(?=[a-z\d])/gu, ' ')
  return spaced.match(WORD) ?? []
}
