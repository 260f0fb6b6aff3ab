import { expect } from 'vitest'
import {
  failMilestone,
  handBackMilestone,
  reassign,
  takeOverMilestone,
} from '../../../../src/engine/milestones/reassign.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import {
  abort,
  aborted,
  after,
  asking,
  chain,
  checking,
  command,
  FIRST,
  inReview,
  leaving,
  parked,
  pausedBy,
  SECOND,
  takenOver,
  tournament,
  working,
} from './givens.ts'

const takesOver = (name: string) => (world: World) => takeOverMilestone(world.state, world.lead, name)
const handsBack = (world: World) => handBackMilestone(world.state, world.lead, 'a')
const reassigns = (name: string, model?: string) => (world: World) => reassign(world.state, OWNER, name, model)
const fails = (name: string, why?: string) => (world: World) => failMilestone(world.state, OWNER, name, why)
const queued = () => running(['a', 'b'], { budget: { parallel: 1 } })

rules('a take-over', {
  'stops that worker alone, and withdraws what it asked for': {
    given: () => asking(running(['a', 'b'])),
    when: takesOver('A'),
    then: {
      records: ['milestone-taken-over'],
      decisions: [],
      state: {
        milestones: { a: { takenOver: true, attempts: 1 } },
        runningMembers: [{ duty: 'dismissed' }, { duty: 'on' }],
      },
    },
  },
  'starts a milestone that is ready': {
    given: queued,
    when: takesOver('b'),
    then: { records: ['attempt-started', 'milestone-taken-over'], statuses: { b: 'working' } },
  },
  'changes nothing the second time': { given: takenOver, when: takesOver('a'), then: { records: [] } },
  'waits for dependencies': {
    given: chain,
    when: takesOver('b'),
    then: { refuses: /\[GATE_CLOSED] b still waits for other milestones\. Only work that is under way or ready/ },
  },
  'waits for files that a running milestone holds': {
    given: () => running(['a', milestone('b', { files: ['a/x'] })]),
    when: takesOver('b'),
    then: { refuses: 'b still waits for other milestones.' },
  },
  'does not start a paused milestone, and says so': {
    given: () => pausedBy('owner', queued(), 'b'),
    when: takesOver('b'),
    then: { refuses: '[GATE_CLOSED] b is paused.' },
  },
  'is too late once the work is handed in': {
    given: checking,
    when: takesOver('a'),
    then: { refuses: '[GATE_CLOSED] a is checking.' },
  },
  'is too late once the edits are being shelved': {
    given: leaving,
    when: takesOver('a'),
    then: { refuses: '[GATE_CLOSED] The edits of a are being shelved.' },
  },
  'is not for a candidate': {
    given: tournament,
    when: takesOver('p.1'),
    then: { refuses: 'p.1 is a candidate, and works in a copy.' },
  },
  "is the lead's to make": {
    given: working,
    when: (world) => takeOverMilestone(world.state, world.onDuty('a'), 'a'),
    then: { refuses: 'Only the lead may take a milestone over' },
  },
  'needs an open campaign': { given: aborted, when: takesOver('a'), then: { refuses: '[CAMPAIGN_ENDED]' } },
})

rules('handing back', {
  'revives the worker, and tells it to read its files again': {
    given: takenOver,
    when: (world) => world.do(handsBack),
    then: {
      state: {
        runningMembers: [{ id: FIRST }],
        notices: { 'milestone a': [expect.stringContaining('Read them again')] },
      },
    },
  },
  'needs a take-over': {
    given: working,
    when: handsBack,
    then: { refuses: '[NOT_ALLOWED] You have not taken a over. Nothing needs doing.' },
  },
  "is the lead's to do": {
    given: takenOver,
    when: (world) => handBackMilestone(world.state, world.actor(FIRST), 'a'),
    then: { refuses: 'Only the lead may hand a milestone back' },
  },
  'needs an open campaign': { given: () => abort(takenOver()), when: handsBack, then: { refuses: '[CAMPAIGN_ENDED]' } },
})

const freshWorker = { runningMembers: [{ id: SECOND, kind: 'author', duty: 'on' }] }

rules('reassigning', {
  'stops that worker alone': {
    given: () => running(['a', 'b']),
    when: reassigns('a'),
    then: { records: ['milestone-reassigned'], state: { runningMembers: [{ duty: 'dismissed' }, { duty: 'on' }] } },
  },
  'starts a fresh worker on the chosen model, and costs no attempt': {
    given: working,
    when: (world) => world.do(reassigns('a', 'large')),
    then: { state: { ...freshWorker, milestones: { a: { attempts: 1, model: 'large' } } } },
  },
  'keeps the model that was chosen before': {
    given: () => working().do(reassigns('a', 'large')),
    when: reassigns('a'),
    then: { state: { milestones: { a: { model: 'large' } } } },
  },
  "lifts the milestone's pause, so that the fresh worker starts": {
    given: () => pausedBy('owner', working(), 'a'),
    when: (world) => world.do(reassigns('a')),
    then: { state: { ...freshWorker, milestones: { a: { pausedBy: undefined } } } },
  },
  "leaves the campaign's pause": {
    given: () => pausedBy('owner', pausedBy('lead', working(), 'a')),
    when: (world) => world.do(reassigns('a')),
    then: { state: { pause: { by: 'owner' }, runningMembers: [], milestones: { a: { pausedBy: undefined } } } },
  },
  'takes a milestone from the lead': {
    given: takenOver,
    when: (world) => world.do(reassigns('a')),
    then: { state: freshWorker },
  },
  'lets a review go on': {
    given: inReview,
    when: reassigns('a'),
    then: { state: { runningMembers: [{ role: 'critic', duty: 'on' }], milestones: { a: { worker: undefined } } } },
  },
  'retries a parked milestone, and no other': {
    given: () => running(['a', 'b']).park('a').park('b'),
    when: reassigns('b'),
    then: {
      records: ['milestone-reassigned', { type: 'decision-answered', approved: true, via: 'command' }],
      statuses: { a: 'parked', b: 'pending' },
    },
  },
  'is not for a command': {
    given: command,
    when: reassigns('gen'),
    then: { refuses: '[BAD_INPUT] gen runs a command, and has no worker. To give it up, run /teamwork-fail gen.' },
  },
  'waits for the shelf': {
    given: leaving,
    when: reassigns('a'),
    then: { refuses: '[GATE_CLOSED] The edits of a are being shelved. Try again in a moment.' },
  },
  "is the owner's to do": {
    given: working,
    when: ({ state, lead }) => reassign(state, lead, 'a'),
    then: { refuses: 'Only the owner may reassign a milestone' },
  },
  'needs an open campaign': { given: aborted, when: reassigns('a'), then: { refuses: '[CAMPAIGN_ENDED]' } },
})

rules('failing a milestone', {
  'stops its worker, while it keeps its files until they are shelved': {
    given: chain,
    when: fails('a', 'Not needed'),
    then: {
      statuses: { a: 'working', b: 'pending' },
      state: {
        runningMembers: [{ duty: 'dismissed' }],
        milestones: { a: { failures: [{ cause: 'The owner failed a: Not needed' }] } },
      },
    },
  },
  'then drops it without a question, and skips what waits for it': {
    given: () => running(['a', after('b', 'a'), 'c']).do(fails('a')),
    when: (world) => world.shelve('a'),
    then: { statuses: { a: 'dropped', b: 'skipped', c: 'working' }, decisions: [] },
  },
  'drops one that has not started at once': {
    given: chain,
    when: fails('b'),
    then: { records: [{ reason: 'The owner failed b.' }], statuses: { b: 'dropped' } },
  },
  'withdraws the question about a parked one, and no other': {
    given: () => running(['a', 'b']).park('a').park('b'),
    when: fails('a'),
    then: { statuses: { a: 'dropped' }, decisions: [{ milestone: 'b' }] },
  },
  "is the owner's to do": {
    given: parked,
    when: ({ state, lead }) => failMilestone(state, lead, 'a'),
    then: { refuses: 'Only the owner may fail a milestone' },
  },
  'needs an open campaign': { given: () => abort(parked()), when: fails('a'), then: { refuses: '[CAMPAIGN_ENDED]' } },
})
