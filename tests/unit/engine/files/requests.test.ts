import { expect } from 'vitest'
import { cancelCampaign } from '../../../../src/engine/campaign/ending.ts'
import type { Need } from '../../../../src/engine/events.ts'
import { handOver, requestFile, requestRight } from '../../../../src/engine/files/requests.ts'
import { rules } from '../rules.ts'
import { running, type World } from '../world.ts'
import { busy, released, tournament } from './givens.ts'

const wants = (id: string, path: string) => (world: World) => requestFile(world.state, world.milestone(id), path)
const queued = (world: World, id: string, path: string) =>
  world.record([{ type: 'file-requested', milestone: id, path }])
const aWantsB = () => queued(running(['a', 'b', 'c']), 'a', 'b/x')
const handsOver = (world: World) => handOver(world.state, [world.milestone('a'), world.milestone('b')])

rules('a request for a file', {
  queues: {
    given: busy,
    when: wants('a', 'b/x'),
    then: { records: [{ type: 'file-requested', milestone: 'a', path: 'b/x' }] },
  },
  'queues once': { given: aWantsB, when: wants('a', 'b/x'), then: { records: [] } },
  'may wait behind one who waits': { given: aWantsB, when: wants('c', 'a/x'), then: { records: ['file-requested'] } },
  'is refused if the holder waits for the asker': {
    given: aWantsB,
    when: wants('b', 'a/x'),
    then: { refuses: /REQUEST_CYCLE\] a holds a\/x and is itself waiting.*Finish without it/ },
  },
  'also through a chain': {
    given: () => queued(aWantsB(), 'b', 'c/x'),
    when: wants('c', 'a/x'),
    then: { refuses: 'REQUEST_CYCLE' },
  },
  'is not for a candidate': { given: tournament, when: wants('a.1', 'b/x'), then: { refuses: 'leases no file' } },
})

const HANDED = { records: [{ type: 'file-handed-over', milestone: 'a' }, 'notice-posted'] }

rules('a requested file', {
  'stays with a holder that is running': { given: aWantsB, when: handsOver, then: { records: [] } },
  'is handed over once that releases it': {
    given: () => released(aWantsB(), 'b', 'b/x'),
    when: handsOver,
    then: { ...HANDED, state: { notices: { 'milestone a': ['b/x is yours now. Read it before you edit it.'] } } },
  },
  'or is accepted': { given: aWantsB, when: (world) => world.accept('b'), then: { state: { leases: { 'b/x': 'a' } } } },
  'is lent at once by a milestone that has not started': {
    given: () => queued(busy(), 'a', 'later/x'),
    when: handsOver,
    then: HANDED,
  },
  "is no obstacle if it is the asker's own": { given: () => queued(busy(), 'a', 'a/x'), when: handsOver, then: HANDED },
  'does not go to a milestone on its way to the shelf': {
    given: () => queued(busy(), 'a', 'later/x').record([{ type: 'parking-started', milestone: 'a', reason: 'Stuck' }]),
    when: handsOver,
    then: { records: [] },
  },
  'is given up if two have come to wait for each other': {
    given: () => queued(aWantsB(), 'b', 'a/x'),
    when: handsOver,
    then: {
      records: [
        { type: 'file-released', milestone: 'a', path: 'b/x' },
        { to: 'milestone a', text: expect.stringContaining('REQUEST_CYCLE') },
      ],
    },
  },
})

const READ: Need = { domain: 'read', subject: '.env' }
const asks =
  (id: string, need = READ) =>
  (world: World) =>
    requestRight(world.state, id === 'lead' ? world.lead : world.onDuty(id), need, 'For the port')
const asked = () => busy().do(asks('a'))

rules('a request for a right', {
  'is a decision': {
    given: busy,
    when: asks('a'),
    then: { decisions: [{ kind: 'scope', milestone: 'a', need: READ, why: 'For the port' }] },
  },
  'of the lead has no milestone': { given: busy, when: asks('lead'), then: { decisions: [{ milestone: null }] } },
  'is not put twice': { given: asked, when: asks('a'), then: { records: [] } },
  "is each milestone's own": { given: asked, when: asks('b'), then: { decisions: ['scope', 'scope'] } },
  'to write is not one to read': {
    given: asked,
    when: asks('a', { ...READ, domain: 'write' }),
    then: { decisions: ['scope', 'scope'] },
  },
  'comes too late after the end': {
    given: () => busy().do(({ state, lead }) => cancelCampaign(state, lead, 'Enough')),
    when: asks('lead'),
    then: { refuses: 'CAMPAIGN_ENDED' },
  },
})
