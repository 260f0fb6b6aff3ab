import { offLimitsWrites } from '../../../../src/engine/files/off-limits.ts'
import { rules } from '../rules.ts'
import { change, milestone, running, type World } from '../world.ts'
import { breached, editedShared, overwritten, suspect, takenOver, testWriting } from './givens.ts'

const found =
  (paths: string[], id: string | null = 'a', content?: string) =>
  (world: World) =>
    offLimitsWrites(world.state, world.gate(id), change(paths, content))
const suspected = (more: object) => () => breached(testWriting(), overwritten('lib/x.js'), more)
const both = [suspect('worker', 'b'), suspect('test-writer', 'a')]
const NOTHING = { returns: [] }

rules('a write beyond a role', {
  'is found in the submitted change': {
    given: testWriting,
    when: found(['a/x.test.js', 'a/x.js']),
    then: {
      matches: [{ path: 'a/x.js', what: 'Changed while a ran, which may not write it', lines: [], trespass: true }],
    },
  },
  'is a new question for each content': {
    given: testWriting,
    when: (world) => new Set(['v1', 'v1', 'v2'].map((content) => found(['a/x.js'], 'a', content)(world)[0]?.key)).size,
    then: { returns: 2 },
  },
  'is found in a breach of which it is a suspect': {
    given: suspected({ suspects: both }),
    when: found([]),
    then: { matches: [{ path: 'lib/x.js' }] },
  },
  "but not in another's": { given: suspected({ suspects: both.slice(0, 1) }), when: found([]), then: NOTHING },
  'nor in one that a permitted writer explains': {
    given: suspected({ suspects: both, ambiguous: true }),
    when: found([]),
    then: NOTHING,
  },
  "is not an install's": {
    given: () => editedShared(testWriting(), 'a', 'package.json'),
    when: found(['package.json']),
    then: NOTHING,
  },
  "is not the lead's": { given: () => takenOver(testWriting(), 'a'), when: found(['a/x.js']), then: NOTHING },
  "is not the final run's": { given: testWriting, when: found(['a/x.js'], null), then: NOTHING },
  "is not an approved command's": {
    given: () =>
      running([milestone('a', { command: 'make', territory: 'core' })], {
        territories: [{ name: 'core', boundary: ['a'] }],
      }),
    when: found(['lib/x.js']),
    then: NOTHING,
  },
})
