import { canStart } from '../../../../src/engine/milestones/starting.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { after, chain, checked, FIRST, pausedBy, startParking, tournament, working } from './givens.ts'

const planned = (milestones: object[], terms = {}) => new World().propose({ milestones, ...terms }).answer('plan', true)
const starts = (world: World) => world.baseline()
const overlapping = () => running(['a', milestone('b', { files: ['a/x'] })])
const replannedWith = (added: object) => working().propose({ milestones: [milestone('a'), added] })
const inTerritory = (id: string, territory: string) => milestone(id, { territory })
const territories = [
  { name: 'wide', boundary: ['**'] },
  { name: 'narrow', boundary: ['**'], parallel: 1 },
]

rules('a milestone starts', {
  'only after the baseline': {
    given: () => planned([milestone('a')]),
    when: (world) => canStart(world.state, world.milestone('a'), []),
    then: { returns: false },
  },
  'only once': {
    given: working,
    when: (world) => canStart(world.state, world.milestone('a'), []),
    then: { returns: false },
  },
  'only when a check that a later plan adds has its baseline too': {
    given: () => replannedWith(checked('b')),
    when: (world) => world.answer('plan', true),
    then: { statuses: { b: 'pending' } },
  },
  'at once if that plan gives it no check': {
    given: () => replannedWith(milestone('b')),
    when: (world) => world.answer('plan', true),
    then: { statuses: { b: 'working' } },
  },
  'when its dependency is accepted': {
    given: chain,
    when: (world) => world.accept('a'),
    then: { statuses: { b: 'working' } },
  },
  'not while it is paused': {
    given: () => pausedBy('lead', chain(), 'b'),
    when: (world) => world.accept('a'),
    then: { statuses: { b: 'pending' } },
  },
  'not while the owner is asked about its quota': {
    given: () =>
      running([milestone('a', { tokens: 10 })])
        .spend(FIRST, 10)
        .park('a')
        .answer('parked', true),
    when: (world) => canStart(world.state, world.milestone('a'), []),
    then: { returns: false, statuses: { a: 'pending' }, decisions: ['quota'] },
  },
  'not while a running milestone declares one of its files': {
    given: overlapping,
    when: (world) => startParking(world, 'a'),
    then: { statuses: { b: 'pending' } },
  },
  "when that milestone's edits are shelved": {
    given: overlapping,
    when: (world) => world.park('a'),
    then: { statuses: { b: 'working' } },
  },
  'not while a running milestone leases one of its files': {
    given: () =>
      running(['a', 'b', after('c', 'b'), after('d', 'b')]).play([
        { type: 'file-leased', milestone: 'a', path: 'c/x', origin: null },
      ]),
    when: (world) => world.accept('b'),
    then: { statuses: { c: 'pending', d: 'working' } },
  },
  'beside its rival, though they name the same files': {
    given: tournament,
    when: (world) => world.play(),
    then: { statuses: { 'p.1': 'working', 'p.2': 'working', p: 'pending' } },
  },
  'only while its own territory has room': {
    given: () =>
      planned(
        [inTerritory('a', 'wide'), inTerritory('b', 'narrow'), inTerritory('c', 'narrow'), inTerritory('d', 'wide')],
        { territories },
      ),
    when: starts,
    then: { statuses: { a: 'working', b: 'working', c: 'pending', d: 'working' } },
  },
})

const oneAtATime = { budget: { parallel: 1 } }

rules('of those that can start', {
  'the one with the longest chain behind it goes first': {
    given: () => planned([milestone('a'), milestone('b'), after('c', 'b')], oneAtATime),
    when: starts,
    then: { statuses: { a: 'pending', b: 'working' } },
  },
  "equals go in the plan's order": {
    given: () => planned([milestone('b'), milestone('a')], oneAtATime),
    when: starts,
    then: { statuses: { b: 'working', a: 'pending' } },
  },
})
