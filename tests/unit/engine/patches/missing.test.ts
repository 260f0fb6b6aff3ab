import { expect } from 'vitest'
import { ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import {
  askAboutMissing,
  editedSinceAcceptance,
  missingText,
  toReinstate,
} from '../../../../src/engine/patches/missing.ts'
import { endMove } from '../../../../src/engine/patches/moves.ts'
import { reportText } from '../../../../src/engine/views/report.ts'
import { rules } from '../rules.ts'
import { move, running, type World } from '../world.ts'
import { edited, step, tracking } from './givens.ts'

const FILE = { milestone: 'a', path: 'a/out' }
const accepted = () =>
  edited(tracking(running(['a'])), ['outside', 'a/out', 'v0', 'v1'], ['a', 'a/out', 'v1', 'v2']).accept('a')
const stashed = (who = 'outside') => edited(accepted(), [who, 'a/out', 'v2', 'v0'])
const asks = (world: World) => askAboutMissing(world.state, ticketFor(world.gate(null)), [FILE])
const since = ({ state }: World) => editedSinceAcceptance(state)
const HEALTH = { driven: true, skippedLines: [], cutShort: false }

rules('accepted work may have been taken out', {
  'by a later edit of the owner': { given: stashed, when: since, then: { returns: [FILE] } },
  'or of somebody unknown': { given: () => stashed('unclear'), when: since, then: { returns: [FILE] } },
  'but not by an earlier one': { given: accepted, when: since, then: { returns: [] } },
  "nor by the lead's": { given: () => stashed('lead'), when: since, then: { returns: [] } },
  'and work that is not accepted is not asked about': {
    given: () => edited(tracking(running(['a'])), ['a', 'a/out', 'v1', 'v2'], ['outside', 'a/out', 'v2', 'v1']),
    when: since,
    then: { returns: [] },
  },
})

rules('the question about it', {
  'holds the final gate': {
    given: stashed,
    when: asks,
    then: { decisions: [{ kind: 'missing', files: [FILE] }], state: { ended: undefined } },
  },
  'is not put once the checks are over': {
    given: () => stashed().check(null),
    when: asks,
    then: { records: [] },
  },
  'is not put again after a yes': {
    given: () => stashed().do(asks).answer('missing', true),
    when: (world) => [since(world), toReinstate(world.state)],
    then: { returns: [[], []], statuses: { final: 'checking' } },
  },
  'leaves a yes in the report': {
    given: () => stashed().do(asks).answer('missing', true),
    when: ({ state }) => reportText(state, HEALTH as any, { kind: 'unknown' }),
    then: { returns: expect.stringContaining('The owner let accepted work stay out of the workspace: a/out (of a)') },
  },
  'has the work put back after a no': {
    given: () => stashed().do(asks).answer('missing', false),
    when: ({ state }) => toReinstate(state),
    then: { returns: [{ ...FILE, ruling: 'put-back' }], statuses: { final: 'checking' } },
  },
  'and only once': {
    given: () =>
      stashed()
        .do(asks)
        .answer('missing', false)
        .record([move('reinstate', 'a', { changes: [step('a/out', 'v0', 'v2')] })]),
    when: ({ state }) => endMove(state, 'a', []),
    then: {
      state: {
        missingWork: {},
        versions: { 'a/out': 'v2' },
        patches: { milestones: { a: { 'a/out': [step('a/out', 'v1', 'v2')] } } },
      },
    },
  },
  'names the files by milestone': {
    given: accepted,
    when: () => missingText([FILE, { milestone: 'b', path: 'y' }, { milestone: 'a', path: 'x' }]),
    then: { returns: 'a/out, x (of a); y (of b)' },
  },
})
