// Campaigns at the points where the rules of milestones, of the campaign and of the scheduler begin.
import { cancelCampaign } from '../../../../src/engine/campaign/ending.ts'
import { pause } from '../../../../src/engine/campaign/pausing.ts'
import type { Event, EventOf, GateId, Rank } from '../../../../src/engine/events.ts'
import { inconclusive, ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import { concludeCommand } from '../../../../src/engine/milestones/command.ts'
import { takeOverMilestone } from '../../../../src/engine/milestones/reassign.ts'
import { chooseWinner } from '../../../../src/engine/milestones/tournament.ts'
import { trackOf } from '../../../../src/engine/milestones/track.ts'
import { OWNER } from '../../../../src/engine/team/actors.ts'
import { change, milestone, running, runResult, type World } from '../world.ts'

/** The first two members that a campaign starts. */
export const [FIRST, SECOND] = ['teamwork-c-host-1', 'teamwork-c-host-2']

export const after = (id: string, ...blocked_by: string[]) => milestone(id, { blocked_by })
export const checked = (id: string) => milestone(id, { check: `test ${id}` })

/** A `when` that only folds these events. */
export const recorded =
  (...events: Event[]) =>
  () =>
    events

export const working = () => running(['a'])
export const checking = (terms = {}) => running([checked('a')], terms).submit('a')
export const inReview = (terms = {}) => checking(terms).check('a')
export const parked = (terms = {}) => running(['a'], terms).park('a')
/** `b` waits for `a`. */
export const chain = () => running(['a', after('b', 'a')])
export const atFinalChecks = (terms = {}) => running(['a'], terms).accept('a')
export const atFinalAudit = (terms = {}) => atFinalChecks(terms).check(null)
export const complete = () => atFinalAudit().judge(null)

export const abort = (world: World) => world.do(({ state }) => cancelCampaign(state, OWNER, 'Enough.'))
export const aborted = () => abort(working())
export const drop = (world: World, id: string) => world.park(id).answer('parked', false)

/** It is parked, and its edits are not yet on the shelf. */
export const startParking = (world: World, id: string) =>
  world.do(() => trackOf(world.milestone(id)).park(world.milestone(id), 'It is stuck.'))
export const leaving = () => startParking(working(), 'a')

export const takeOver = (world: World, id: string) => world.do(({ state, lead }) => takeOverMilestone(state, lead, id))
export const takenOver = () => takeOver(working(), 'a')

export const pausedBy = (by: 'owner' | 'lead', world: World, id?: string) =>
  world.do(({ state, lead }) => pause(state, by === 'owner' ? OWNER : lead, id))

export const paused = (by: EventOf<'campaign-paused'>['by']): Event => ({
  type: 'campaign-paused',
  by,
  reason: 'Wait.',
})

export const shelved = (id: string, more = {}) =>
  ({ type: 'edits-shelved', milestone: id, shelf: [], folder: '/shelf', leftInPlace: [], ...more }) as const

export const undoing = (world: World, id: string) => world.undo(id)

export function interrupted(world: World, id: GateId, times = 1) {
  for (let tries = 0; tries < times; tries++) world.do(({ state }) => inconclusive(state, world.gate(id), 'Cut off.'))
  return world
}

/** The worker of `a` has asked for a permission. */
export const asking = (world: World) =>
  world.play([
    {
      type: 'decision-queued',
      decision: {
        id: world.state.decisionCount + 1,
        kind: 'scope',
        milestone: 'a',
        need: { domain: 'host', subject: 'example.test' },
      },
    },
  ])

export const weakening = (key = 'k') => ({ key, path: 'a/a.test.js', what: 'A test is removed', lines: ['- test(1)'] })

/** The milestone `gen` runs a command. */
export const command = (more = {}) => running([milestone('gen', { command: 'make', files: [], ...more })])

export const commandEnds =
  (outcome: Parameters<typeof runResult>[1], paths: string[] = []) =>
  (world: World) =>
    concludeCommand(world.state, ticketFor(world.gate('gen')), runResult('make', outcome), change(paths))

/** The candidates `p.1` and `p.2` compete for `p`. */
export const tournament = (...others: (string | object)[]) =>
  running([milestone('p', { routes: ['Loop', 'Recurse'] }), ...others])

/** The candidates `x` and `y` compete for `winner`, each with its own check or with none. */
export const rivals = (x: string | undefined, y: string | undefined) =>
  running([milestone('x', { files: ['p/**'], check: x }), milestone('y', { files: ['p/**'], check: y })], {
    pattern: 'tournament',
  })

export const survive = (world: World, id: string, rank?: Rank) =>
  world
    .submit(id, change(['p/out'], id))
    .check(id, { rank })
    .judge(id)

export const lose = (world: World, id: string) =>
  world
    .submit(id, change(['p/out'], id))
    .check(id)
    .judge(id, 'FALSIFIED', 'It hangs')

export const crown = (world: World, prize: string) =>
  world.do(({ state }) => chooseWinner(state, world.milestone(prize)))

/** `p.1` has survived and `p.2` is out. No winner is chosen yet. */
export const decided = (...others: (string | object)[]) => lose(survive(tournament(...others), 'p.1'), 'p.2')

/** The change of `p.1` is accepted as that of `p`. */
export function won(...others: (string | object)[]) {
  const applied: Event = {
    type: 'work-submitted',
    milestone: 'p',
    member: 'engine',
    summary: '',
    measured: change(['p/out']),
  }
  return crown(decided(...others), 'p')
    .play([applied])
    .check('p')
    .judge('p')
}
