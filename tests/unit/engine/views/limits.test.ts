import { expect, test } from 'vitest'
import { budgetLine, budgetText, permissionLines } from '../../../../src/engine/views/limits.ts'
import { running } from '../world.ts'

test.each([
  [{}, 'no token limit'],
  [{ tokens: 2000, reserve: 0.25 }, '2,000 fresh tokens, 25% kept for verification'],
  [{ warn: 5, quotas: [{ milestone: 'a', tokens: 9 }] }, 'no token limit, a warning at 5 tokens, 9 tokens for a'],
])('a budget with %j', (limits, text) => {
  expect(budgetLine(running(['a']).state, { spawns: 16, parallel: 4, ...limits })).toBe(`16 spawns, 4 at once, ${text}`)
})

test('the budget is shown with what is spent', () => {
  expect(budgetText(running(['a']).spend('lead', 7).state)).toMatch(
    /^Budget: .*Spent: 1 of 16 spawns, 7 fresh tokens \(and 0 cached\)/,
  )
})

test.each([
  [{ files: { deny_read: ['x'] } }, 'may not read: x'],
  [{ files: { deny_write: ['x'] } }, 'may not write: x'],
  [{ commands: { allow: [] } }, 'may run only: nothing'],
  [{ commands: { deny: ['x'] } }, 'may not run: x'],
  [{ network: { allow: ['x'] } }, 'may name to web tools and network clients only: x'],
  [{ network: { deny: ['x'] } }, 'may not name to web tools and network clients: x'],
  [{ env: { deny: ['x'] } }, 'may not name the variables: x'],
])('%j is shown after the defaults', (permissions, text) => {
  expect(permissionLines(permissions)).toEqual([expect.stringContaining('must ask you to push'), `  They ${text}`])
})
