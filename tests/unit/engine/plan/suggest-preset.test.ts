import { expect, test } from 'vitest'
import {
  asksForChange,
  estimateOf,
  looksTrivial,
  mentioned,
  recommendTier,
  suggestPattern,
} from '../../../../src/engine/plan/suggest-preset.ts'

test.each([
  ['fix', 'ＦＩＸ it', 'fix'],
  ['fix', 'It fixes it', 'fixes'],
  ['fix', 'A prefix', undefined],
  ['fix', 'A fixture', undefined],
  ['migrat*', 'The migration plan', 'migration'],
  ['one line', 'A one -_ line change', 'one line'],
  ['Cross - Check', 'cross check it', 'cross check'],
  ['c++', 'Port it to C++', 'c++'],
  ['node.js', 'nodexjs', undefined],
  ['修复', 'api修复bug', '修复'],
])('the word "%s" is found in "%s" as %s', (word, text, found) => expect(mentioned(text, [word])).toBe(found))

test.each([
  ['Audit it and fix what you find', true],
  ['排查并修复', true],
  ['Audit it, and suggest  fixes', false],
  ['Find out why the build is slow', false],
  ['审计并给出修复建议', false],
])('"%s" asks for a change: %s', (task, does) => expect(asksForChange(task)).toBe(does))

test.each([
  ['Prove the lemma by induction', 'math-proof', 'L3'],
  ['证明这个定理', 'math-proof', 'L3'],
  ['Improve the proof of concept', 'distributed-coding', 'L2'],
  ['A future-proof  proof - of - concept', 'distributed-coding', 'L2'],
  ['调研缓存方案', 'research', 'L2'],
  ['Review this RFC', 'document-review', 'L2'],
  ['Add a user guide', 'document-review', 'L2'],
  ['优化解析器的性能', 'iterative-coding', 'L2'],
  ['Try competing approaches to paging', 'tournament', 'L2'],
  ['用多种方案实现分页', 'tournament', 'L2'],
  ['Cross-check the totals', 'self-verification', 'L2'],
  ['修复登录页的错别字', 'distributed-coding', 'L1'],
  ['Add a prefix to the author list in Docker', 'distributed-coding', 'L2'],
  ['Investigate and fix the crash', 'distributed-coding', 'L1'],
  ['Fix SQL injection in the analytics page', 'distributed-coding', 'L3'],
  ['给支付模块加上退款', 'distributed-coding', 'L3'],
])('"%s" suggests %s at %s', (task, pattern, tier) => {
  expect([suggestPattern(task).pattern, recommendTier(task).tier]).toEqual([pattern, tier])
})

test.each([
  ['Speed up the parser', 'it mentions "speed up"'],
  ['Add login', 'nothing in it calls for another'],
])('the pattern for "%s" comes with its reason', (task, reason) => expect(suggestPattern(task).reason).toBe(reason))

test.each([
  ['Check the proof in this paper', undefined, 'L2', 'document-review', 'it mentions "paper"'],
  ['Prove it', undefined, 'L3', 'math-proof', 'it mentions "prove"'],
  ['Fix the billing', 1, 'L3', 'adversarial-quant', 'it mentions "billing"'],
  ['Add login', 1, 'L1', 'swe-light', 'it touches one file'],
  ['Fix it', 2, 'L1', 'swe-light', 'it is small and mentions "fix"'],
  ['Fix it', 3, 'L2', 'general', 'it is neither small nor risky'],
  ['Fix every test', undefined, 'L2', 'general', 'it is neither small nor risky'],
  ['Fix it', 7, 'L2', 'general', 'it is neither small nor risky'],
  ['Fix it', 8, 'L3', 'adversarial-quant', 'it touches 8 files'],
])('"%s" in %s files is %s', (task, files, tier, route, reason) => {
  expect(recommendTier(task, files)).toEqual({ tier, route, reason })
})

test.each([
  ['Fix the typo in README', true],
  ['改一个错别字', true],
  ['Fix every typo in the docs', false],
  ['Add login', false],
  ['A typo'.padEnd(160, '.'), true],
  ['A typo'.padEnd(161, '.'), false],
])('job %# looks trivial only if it is a short request for one small edit', (task, does) => {
  expect(looksTrivial(task)).toBe(does)
})

test.each([
  ['L1', 'to 4 agents'],
  ['L2', 'to 12 agents'],
  ['L3', 'to 32 agents'],
] as const)('the estimate for %s ends at its spawns', (tier, estimate) => expect(estimateOf(tier)).toContain(estimate))
