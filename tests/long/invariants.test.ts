import { expect, test } from 'vitest'
import { seeds } from '../../harness/random.ts'
import { cancelCampaign } from '../../src/engine/campaign/ending.ts'
import { phaseOf } from '../../src/engine/campaign/phases.ts'
import { eventSchema } from '../../src/engine/events.ts'
import { fold } from '../../src/engine/fold.ts'
import { isActive } from '../../src/engine/milestones/status.ts'
import { next } from '../../src/engine/scheduler.ts'
import { milestonesOf, type State } from '../../src/engine/state.ts'
import { OWNER } from '../../src/engine/team/actors.ts'
import { leadReminder } from '../../src/engine/team/lead.ts'
import { Game, must } from './game.ts'

test('no sequence of actions breaks a gate or the budget, and the owner can always end the campaign', () => {
  const seen = new Set<string>()
  for (const seed of seeds(1_000)) {
    const game = new Game(seed)
    try {
      for (let step = 0, steps = game.random.below(500); step < steps && !game.state.ended; step++) {
        game.step()
        seen.add(phaseOf(game.state))
        for (const { status } of milestonesOf(game.state)) seen.add(status)
        for (const { kind } of game.state.decisions.values()) seen.add(`${kind} decision`)
        seen.add(`paused by ${game.state.pause?.by}`)
        const owed = next(game.state)
        must(
          !owed.standstill ||
            !milestonesOf(game.state).some(isActive) ||
            game.state.decisions.size > 0 ||
            leadReminder(game.state) ||
            game.state.pause ||
            milestonesOf(game.state).some(({ pausedBy }) => pausedBy) ||
            game.state.ended,
          'stalled',
        )
        if (game.state.ended) break
        const copy = structuredClone(game.state)
        const ended = cancelCampaign(copy, OWNER, 'Stop').reduce(fold, copy)
        must(phaseOf(ended) === 'aborted' && next(ended).record.length === 0, 'the owner could not end it')
      }
      game.playOut()
      must(game.state.ended, 'it never ended')
      seen.add(phaseOf(game.state))
      for (const { type } of game.world.log) seen.add(type)
      const stored = game.world.log.map((event) => eventSchema.parse(JSON.parse(JSON.stringify(event))))
      expect(stored.reduce<State | undefined>(fold, undefined)).toEqual(game.state)
    } catch (error) {
      throw new Error(`seed ${seed}: ${(error as Error).message}`, { cause: error })
    }
  }
  // The walk must reach the corners, or the invariants above prove little.
  const phases = ['scoping', 'charter', 'executing', 'verifying', 'complete', 'partial', 'aborted']
  const statuses = ['pending', 'working', 'checking', 'review', 'accepted', 'parked', 'dropped', 'skipped']
  const decisions = [
    'plan',
    'parked',
    'budget',
    'final',
    'scope',
    'tests',
    'verdict',
    'sign-off',
    'quota',
    'check',
  ].map((kind) => `${kind} decision`)
  const queueing = ['checks-disturbed', 'checks-deferred', 'milestone-rechecked', 'milestone-reopened']
  const trouble = ['loop-stopped', 'backoff-started', 'fallback-started', 'milestone-escalated']
  const pauses = ['owner', 'lead', 'provider', 'engine'].map((by) => `paused by ${by}`)
  expect(
    [...phases, ...statuses, ...decisions, ...queueing, ...trouble, ...pauses].filter((corner) => !seen.has(corner)),
  ).toEqual([])
}, 1_800_000)
