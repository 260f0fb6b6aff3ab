import { expect } from 'vitest'
import { adviceFails, adviceMove, adviceOf, askAdvice, giveAdvice } from '../../../../src/engine/team/advisers.ts'
import { roleOf } from '../../../../src/engine/team/roles.ts'
import { rules } from '../rules.ts'
import { milestone, planFrom, running, World } from '../world.ts'
import { actorIn, asks, backingOff, cancelled, exploring, proposed, stopped, team, vetting } from './givens.ts'

const explorers = (count: number) => asks(...Array.from({ length: count }, () => 'explorer'))
const vets = ({ state, lead }: World) =>
  askAdvice(
    state,
    lead,
    [{ role: roleOf(state, 'sentinel'), task: 'Vet' }],
    planFrom({ milestones: [milestone('a')] }, state),
  )
const noSpawnsFree = () => running(['a'], { budget: { spawns: 3 } })

rules('dispatching advisers', {
  'numbers them, and loads each role once': {
    given: exploring,
    when: explorers(2),
    then: {
      records: [{ roles: [{ name: 'explorer' }] }, { advice: 2, role: 'explorer', task: 'Look' }, { advice: 3 }],
    },
  },
  'hands the waiting plan to the first that vets, and takes it from the owner': {
    given: proposed,
    when: asks('explorer', 'sentinel', 'sentinel'),
    then: {
      records: ['roles-loaded', { plan: undefined }, { plan: { mode: 'standard' } }, { plan: undefined }],
      decisions: [],
    },
  },
  'needs no plan': {
    given: () => new World(),
    when: asks('sentinel'),
    then: { records: ['roles-loaded', { plan: undefined }] },
  },
  'may use every free spawn': {
    given: () => new World().do(explorers(6)),
    when: explorers(10),
    then: { state: { advice: { 16: { id: 16 } } } },
  },
  'counts those that are queued': {
    given: () => new World().do(explorers(6)),
    when: explorers(11),
    then: { refuses: "[SPAWN_BUDGET] That takes 11 of the budget's spawns, and 10 are free. Send fewer" },
  },
  "leaves the plan's spawns alone": { given: noSpawnsFree, when: explorers(1), then: { refuses: '0 are free' } },
  'never keeps a plan from the owner for want of a spawn': {
    given: noSpawnsFree,
    when: (world) => world.do(vets),
    then: { decisions: [{ vetting: 'The sentinel: no verdict. The budget does not cover it.' }] },
  },
  'is for the lead': {
    given: team,
    when: (world) => askAdvice(world.state, world.onDuty('a'), []),
    then: { refuses: 'Only the lead may dispatch advisers' },
  },
  'comes too late after the end': {
    given: () => cancelled(team()),
    when: explorers(1),
    then: { refuses: 'CAMPAIGN_ENDED' },
  },
})

const move = ({ state }: World) => adviceMove(state)
const asked = (world: World) => world.record(explorers(1)(world))
const cutOff = (world: World) => stopped(world, 'adviser').play()
const lastSpawn = () => running(['a'], { budget: { spawns: 4 } }).do(explorers(1))
const UNCOVERED = { records: [{ outcome: 'failed', reason: 'The budget does not cover it.' }] }

rules('an adviser', {
  'starts beside those that run': {
    given: () => asked(team()),
    when: move,
    then: { records: [{ role: 'explorer', advice: 1, milestone: null }] },
  },
  'starts once': { given: () => team().do(explorers(1)), when: move, then: { records: [] } },
  'waits for room': { given: () => new World().do(explorers(5)), when: move, then: { records: [] } },
  'waits out a backoff': { given: () => backingOff(asked(new World())), when: move, then: { records: [] } },
  'is revived without a spawn': {
    given: () => stopped(lastSpawn(), 'adviser'),
    when: move,
    then: { records: [{ member: 'teamwork-c-host-2' }] },
  },
  'fails if its successor has none': {
    given: () => stopped(lastSpawn(), 'adviser', true),
    when: move,
    then: UNCOVERED,
  },
  "fails on the verifiers' reserve": {
    given: () => asked(team({ budget: { tokens: 1000 } }).spend('lead', 800)),
    when: move,
    then: UNCOVERED,
  },
  'fails after four tries': {
    given: () => stopped(cutOff(cutOff(cutOff(exploring()))), 'adviser'),
    when: move,
    then: { records: [{ outcome: 'failed', reason: 'It was cut off 4 times.' }] },
  },
})

const gives = (text: string, result?: string, isDraft?: boolean) => (world: World) =>
  giveAdvice(world.state, adviceOf(world.state, actorIn(world, 'adviser')), text, result, isDraft)
const sentBack = (world: World) => world.do(gives('Too big', 'BLOCKED')).do(vets)

rules('advice', {
  'lands on the blackboard': {
    given: exploring,
    when: gives('In auth.js'),
    then: {
      records: [
        {
          entries: [
            { key: 'explorer-1', value: 'In auth.js', category: 'finding', author: 'the explorer', neutral: true },
          ],
        },
        { outcome: 'given' },
      ],
    },
  },
  'may be a draft': {
    given: exploring,
    when: gives('{}', undefined, true),
    then: { state: { blackboard: { 'explorer-1': { category: 'draft' } } } },
  },
  'that clears a plan passes it to the owner': {
    given: vetting,
    when: gives('', 'CLEARED'),
    then: {
      decisions: [{ vetting: 'The sentinel: CLEARED.' }],
      state: { blackboard: { 'sentinel-1': { category: 'vetting' } } },
    },
  },
  'so does that which holds no verdict': { given: vetting, when: gives('Hm'), then: { decisions: ['plan'] } },
  'sends a plan back twice': {
    given: () => sentBack(vetting()),
    when: gives('Still', 'BLOCKED'),
    then: { records: ['entries-posted', { outcome: 'sent-back' }], state: { sendBacks: 2 } },
  },
  'and the third reaches the owner with the objection': {
    given: () => sentBack(sentBack(vetting())),
    when: gives('Still', 'BLOCKED'),
    then: { decisions: [{ vetting: 'The sentinel: BLOCKED. Still' }], state: { sendBacks: 0 } },
  },
  'sends nothing back where there is no plan': {
    given: () => new World().do(asks('sentinel')),
    when: gives('No', 'BLOCKED'),
    then: { records: ['entries-posted', { outcome: 'given' }] },
  },
  'that fails passes the plan on too': {
    given: vetting,
    when: ({ state }) => adviceFails(state, state.advice.get(1)!, 'It hung.'),
    then: { decisions: [{ vetting: expect.stringContaining('no verdict. It hung.') }] },
  },
})
