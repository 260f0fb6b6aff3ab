import type { Event } from '../../../../src/engine/events.ts'
import { LARGE_SAVED_BYTES } from '../../../../src/engine/patches/needed.ts'
import { recorded, shelved, startParking } from '../milestones/givens.ts'
import { rules } from '../rules.ts'
import { change, running } from '../world.ts'
import { edit, edited, step, tracking } from './givens.ts'

const two = () => tracking(running(['a', 'b']))
const ofA = (patch: object) => ({ state: { patches: { milestones: { a: patch } } } })
const restored = (...changes: ReturnType<typeof step>[]): Event => ({ type: 'files-restored', agent: 'lead', changes })

rules('a patch', {
  'joins the edits that follow one another': {
    given: two,
    when: recorded(edit('a', 'x', 'v0', 'v1'), edit('a', 'x', 'v1', 'v2')),
    then: { state: { patches: { milestones: { a: { x: [step('x', 'v0', 'v2')] } } }, versions: { x: 'v2' } } },
  },
  "keeps them apart where another's lies between": {
    given: two,
    when: recorded(edit('a', 'x', 'v0', 'v1'), edit('b', 'x', 'v1', 'v2'), edit('a', 'x', 'v2', 'v3')),
    then: ofA({
      x: [
        { after: 'v1', order: 1 },
        { before: 'v2', order: 3 },
      ],
    }),
  },
  'loses a file that is put back as it was': {
    given: two,
    when: recorded(edit('a', 'x', null, 'v1'), edit('a', 'x', 'v1', null)),
    then: ofA({}),
  },
  "of the owner's keeps only its first and last step in a file": {
    given: two,
    when: recorded(...[1, 3, 5, 7].map((n) => edit('outside', 'x', `v${n}`, `v${n + 1}`))),
    then: { state: { patches: { outside: { x: [{ before: 'v1' }, { before: 'v7' }] } }, leadWrites: [] } },
  },
  "of the lead's is named as the lead's writing": {
    given: two,
    when: recorded(edit('lead', 'x', 'v0', 'v1')),
    then: { state: { patches: { lead: { x: [{ after: 'v1' }] } }, leadWrites: ['x'] } },
  },
})

rules('a restore', {
  "cancels the breach in the intruder's patch": {
    given: () => edited(two(), ['b', 'x', 'v0', 'v1'], ['a', 'x', 'v1', 'v2']),
    when: recorded(restored(step('x', 'v2', 'v1'))),
    then: {
      state: { patches: { milestones: { a: {}, b: { x: [{ after: 'v1' }] } }, unclear: {} }, versions: { x: 'v1' } },
    },
  },
  "is nobody's where it cancels nothing": {
    given: () => edited(two(), ['a', 'x', 'v0', 'v1']),
    when: recorded(restored(step('x', 'v2', 'v3'))),
    then: { state: { patches: { unclear: { x: [step('x', 'v2', 'v3')] } } } },
  },
})

rules('a campaign that was begun without patches', {
  'has those of its accepted milestones, from what each found in its files': {
    given: () =>
      running(['a']).play([{ type: 'milestone-prepared', milestone: 'a', origins: [['a/x', 'v0']], conflicts: [] }]),
    when: (world) => world.accept('a', change(['a/x', 'a/y'])),
    then: ofA({ 'a/x': [step('a/x', 'v0', 'v1')], 'a/y': [step('a/y', null, 'v1')] }),
  },
  'loses what it shelved': {
    given: () => startParking(edited(running(['a']), ['a', 'x', 'v0', 'v1']), 'a'),
    when: recorded(shelved('a', { shelf: [step('x', 'v0', 'v1')] })),
    then: { state: { patches: { milestones: { a: {} } }, versions: { x: 'v0' } } },
  },
  'is the only kind whose acceptance makes a patch': {
    given: two,
    when: (world) => world.accept('a'),
    then: { state: { patches: { milestones: {} } } },
  },
})

const measured = (bytes: number): Event => ({ type: 'saved-measured', bytes })

rules('the size of the saved content', {
  'is kept once it is large': {
    given: two,
    when: recorded(measured(LARGE_SAVED_BYTES)),
    then: { state: { savedBytes: 500 * 2 ** 20 } },
  },
  'and dropped when it has shrunk': {
    given: two,
    when: recorded(measured(LARGE_SAVED_BYTES), measured(LARGE_SAVED_BYTES - 1)),
    then: { state: { savedBytes: undefined } },
  },
})
