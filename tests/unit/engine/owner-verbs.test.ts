import { expect, test } from 'vitest'
import { isVerbName, OWNER_VERBS, slashCommand, VERB_NAMES } from '../../../src/engine/owner-verbs.ts'

test.each(VERB_NAMES)('%s is a verb, with a summary and its arguments in brackets', (verb) => {
  expect(isVerbName(verb)).toBe(true)
  expect(OWNER_VERBS[verb].summary).toMatch(/^[A-Z].*[^.]$/)
  expect(OWNER_VERBS[verb].hint).toMatch(/^(?:(?:<[^>]+>|\[[^\]]+]) ?)+$/)
})

test.each([
  ['approve', true],
  ['aprove', false],
  ['Approve', false],
  ['', false],
  ['constructor', false],
])('%j is a verb: %s', (word, expected) => {
  expect(isVerbName(word)).toBe(expected)
})

test.each([
  [[], '/teamwork-approve'],
  [['2', 'waive'], '/teamwork-approve 2 waive'],
  [[undefined, '', 'once'], '/teamwork-approve once'],
])('a slash command with the words %j is %s', (words, command) => {
  expect(slashCommand('approve', ...words)).toBe(command)
})
