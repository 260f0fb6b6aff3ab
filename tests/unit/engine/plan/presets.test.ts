import { expect, test } from 'vitest'
import type { Presets } from '../../../../src/engine/events.ts'
import { plannedVerifiers } from '../../../../src/engine/milestones/verifiers.ts'
import {
  checksCitations,
  INTEGRITY,
  isVetted,
  PATTERNS,
  roundsOf,
  settledPresets,
  TIERS,
  withIntegrityBans,
  withoutIntegrityBans,
} from '../../../../src/engine/plan/presets.ts'
import { planOf, spec } from './givens.ts'

const AUDITED = { name: 't', boundary: ['a'], verified_by: 'auditor' }
const REPORT = { milestones: [spec('a', { files: ['REPORT.md'], acceptance: 'It is clear' })] }

test.each([
  [{}, 'critic'],
  [{ pattern: 'iterative-coding' }, 'critic auditor'],
  [{ pattern: 'document-review' }, 'critic challenger'],
  [{ pattern: 'math-proof' }, 'challenger auditor'],
  [{ pattern: 'self-verification' }, 'challenger auditor'],
  [{ pattern: 'research' }, 'critic challenger'],
  [{ pattern: 'tournament' }, 'critic auditor'],
  [{ tier: 'L1' }, 'critic'],
  [{ tier: 'L2' }, 'critic auditor'],
  [{ tier: 'L3' }, 'critic auditor empirical-challenger'],
  [{ integrity: 'development' }, 'critic'],
  [{ integrity: 'demo' }, 'critic auditor'],
  [{ integrity: 'benchmark' }, 'critic challenger auditor'],
  [{ milestones: [spec('a', { verified_by: 'Auditor' })] }, 'auditor'],
  [{ mode: 'strict', milestones: [spec('a', { verified_by: 'challenger' })] }, 'critic auditor challenger'],
  [{ milestones: [spec('a', { territory: 't', verified_by: 'critic' })], territories: [AUDITED] }, 'critic auditor'],
])('work under %j is judged by %s', (presets, verifiers) => {
  const plan = planOf({ ...REPORT, ...presets })
  expect(plannedVerifiers(plan, plan.milestones.at(-1)!).join(' ')).toBe(verifiers)
})

test.each([
  [{}, false],
  [{ vet: true }, true],
  [{ tier: 'L1' }, false],
  [{ tier: 'L2' }, false],
  [{ tier: 'L3' }, true],
  [{ tier: 'L3', vet: false }, false],
])('a plan with %j is vetted: %s', (terms, is) => expect(isVetted(planOf(terms))).toBe(is))

test.each([
  [{}, 3],
  [{ pattern: 'iterative-coding' }, 8],
  [{ pattern: 'iterative-coding', rounds: 2 }, 2],
])('a plan with %j allows %i attempts', (terms, rounds) => expect(roundsOf(planOf(terms))).toBe(rounds))

test('there are three attempts without a plan too', () => expect(roundsOf(undefined)).toBe(3))

test('citations are verified in research and document review only', () => {
  expect((Object.keys(PATTERNS) as Presets['pattern'][]).filter(checksCitations)).toEqual([
    'document-review',
    'research',
  ])
})

test('every preset has the texts that the lead and the members are given', () => {
  const texts = [PATTERNS, TIERS, INTEGRITY].flatMap((table) => Object.values(table).flatMap(Object.values))
  expect(texts).not.toContain('')
})

test.each<[string, Presets, Presets, Presets, Presets]>([
  ['nothing is implied by nothing', {}, {}, {}, {}],
  ['a tier implies its mode', { tier: 'L1' }, {}, {}, { tier: 'L1', mode: 'quick' }],
  ['a named mode wins over it', { tier: 'L3' }, { mode: 'quick' }, {}, { tier: 'L3', mode: 'quick' }],
  ["it wins over a template's mode", { tier: 'L2' }, {}, { mode: 'quick' }, { tier: 'L2', mode: 'standard' }],
  [
    "a pattern's integrity wins over a template's",
    {},
    { pattern: 'math-proof' },
    { pattern: 'research', integrity: 'demo' },
    { pattern: 'math-proof', integrity: 'benchmark' },
  ],
  [
    'a named integrity wins over it',
    { pattern: 'math-proof' },
    { integrity: 'demo' },
    {},
    { pattern: 'math-proof', integrity: 'demo' },
  ],
  [
    'the plan wins over init',
    { tier: 'L1', mode: 'strict', pattern: 'research', integrity: 'demo' },
    { tier: 'L2', mode: 'quick', pattern: 'tournament', integrity: 'benchmark' },
    {},
    { tier: 'L1', mode: 'strict', pattern: 'research', integrity: 'demo' },
  ],
  [
    'a template fills in the rest',
    {},
    { tier: 'L3' },
    { tier: 'L1', pattern: 'research', integrity: 'demo' },
    { tier: 'L3', mode: 'strict', pattern: 'research', integrity: 'demo' },
  ],
])('%s', (_rule, named, atInit, template, settled) => expect(settledPresets(named, atInit, template)).toEqual(settled))

const OWN = { commands: { allow: ['npm'], deny: ['rm'] }, env: { deny: ['KEY'] } }

test("benchmark integrity bans installing, beside the plan's own permissions", () => {
  expect(withIntegrityBans(OWN, { integrity: 'benchmark' })).toEqual({
    ...OWN,
    commands: { allow: ['npm'], deny: expect.arrayContaining(['rm', 'npm install', 'poetry add', 'dotnet add']) },
  })
  expect(withIntegrityBans({}, { integrity: 'benchmark' })?.commands?.deny).toEqual(INTEGRITY.benchmark.denied)
})

test.each(['demo', 'benchmark'])("the plan's own can be told from those of %s integrity", (integrity) => {
  expect(withoutIntegrityBans(planOf({ integrity, permissions: OWN }))).toEqual(OWN)
})
