import { expect, test } from 'vitest'
import type { MilestoneSpec, Mode } from '../../../../src/engine/events.ts'
import {
  needsNoAuditor,
  plannedVerifiers,
  verifiersByMode,
  verifiersOf,
} from '../../../../src/engine/milestones/verifiers.ts'
import { rules } from '../rules.ts'
import { change, milestone, running, type World } from '../world.ts'
import { command } from './givens.ts'

const spec = (more: Partial<MilestoneSpec> = {}): MilestoneSpec => ({ ...milestone('a'), blocked_by: [], ...more })

test.each<[Mode, number, string]>([
  ['quick', 100, 'critic'],
  ['standard', 0, 'critic'],
  ['standard', 7, 'critic'],
  ['standard', 8, 'critic challenger'],
  ['strict', 2, 'critic auditor'],
  ['strict', 3, 'critic challenger auditor'],
  ['strict', 4, 'critic challenger auditor'],
  ['strict', 5, 'critic critic challenger auditor'],
  ['strict', 7, 'critic critic challenger auditor'],
  ['strict', 8, 'critic critic challenger challenger auditor'],
  ['strict', 11, 'critic critic challenger challenger auditor'],
  ['strict', 12, 'critic critic critic challenger challenger auditor'],
])('%s review of %i files is by: %s', (mode, files, roles) => {
  expect(verifiersByMode(mode, files).join(' ')).toBe(roles)
})

const territories = [
  { name: 'web', boundary: ['web/**'] },
  { name: 'api', boundary: ['api/**', 'proto/**'], verified_by: ['auditor'] },
]
const named = { verified_by: ['challenger'] }

test.each<[string, object, Partial<MilestoneSpec>, string]>([
  ["the plan's verifiers replace the usual ones", named, {}, 'challenger'],
  ["a territory's replace the plan's", named, { territory: 'api' }, 'auditor'],
  ["a territory without any keeps the plan's", named, { territory: 'web' }, 'challenger'],
  ["a milestone's replace the plan's", named, { verified_by: ['auditor'] }, 'auditor'],
  ["a milestone's cannot shut out its territory's", {}, { ...named, territory: 'api' }, 'challenger auditor'],
  ['under strict review named ones join the usual ones', { mode: 'strict' }, named, 'critic auditor challenger'],
  ['a tier adds its own', { tier: 'L2' }, {}, 'critic auditor'],
  [
    'an integrity level adds those that are missing',
    { integrity: 'benchmark', tier: 'L2' },
    {},
    'critic auditor challenger',
  ],
  ['a candidate meets only its own', { mode: 'strict' }, { ...named, candidate_of: 'p' }, 'challenger'],
  ['a derivation meets one critic', { mode: 'strict', ...named }, { derives: 'p' }, 'critic'],
  ['text is reviewed', {}, { files: [] }, 'critic'],
  ['a command with files is reviewed', {}, { command: 'make' }, 'critic'],
  [
    'a command without files is not, whoever is named',
    { mode: 'strict' },
    { ...named, command: 'make', files: [] },
    '',
  ],
])('%s', (_rule, terms, more, roles) => {
  expect(plannedVerifiers({ mode: 'standard', territories, ...terms }, spec(more)).join(' ')).toBe(roles)
})

const besideTerritories = () => running(['a'], { territories })
const judges = (id: string, paths?: string[]) => (world: World) =>
  verifiersOf(world.state, world.milestone(id), paths && change(paths).changes)

rules('the verifiers of a change', {
  'are the planned ones until it is measured': {
    given: besideTerritories,
    when: judges('a'),
    then: { returns: ['critic'] },
  },
  'include those of a territory that it reaches into': {
    given: () => besideTerritories().submit('a', change(['a/out', 'api/x'])),
    when: judges('a'),
    then: { returns: ['critic', 'auditor'] },
  },
  'include no others': {
    given: besideTerritories,
    when: judges('a', ['a/out', 'web/x']),
    then: { returns: ['critic'] },
  },
  'are called if a command wrote a file that it did not declare': {
    given: command,
    when: judges('gen', ['x']),
    then: { returns: ['critic'] },
  },
  'are called for text, which changes no file': {
    given: besideTerritories,
    when: judges('a', []),
    then: { returns: ['critic'] },
  },
})

test.each<[string, boolean, Mode, MilestoneSpec[]]>([
  ['quick, with one milestone', true, 'quick', [spec()]],
  ['quick, with two', false, 'quick', [spec(), spec()]],
  ['quick, with one command', false, 'quick', [spec({ command: 'make' })]],
  ['standard, with one milestone', false, 'standard', [spec()]],
])('the critic is the final audit of a campaign that is %s: %s', (_what, expected, mode, specs) => {
  expect(needsNoAuditor(mode, specs)).toBe(expected)
})
