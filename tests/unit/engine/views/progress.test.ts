import { cautionsOf, progressLine, warningsOf } from '../../../../src/engine/views/progress.ts'
import { rules } from '../rules.ts'
import { backingOff, cancelled, paused, proposed } from '../team/givens.ts'
import type { World } from '../world.ts'
import { DRIVEN, halfway, says, UNDRIVEN } from './givens.ts'

const line = (given: () => World, returns: string) => ({
  given,
  when: ({ state }: World) => progressLine(state),
  then: { returns },
})

rules('the progress line', {
  'gives the phase': line(proposed, 'Campaign charter.'),
  'counts what is accepted': line(halfway, 'Campaign executing, 1 of 3 milestones accepted.'),
  'shows a pause': line(() => paused(halfway()), 'Campaign paused (executing), 1 of 3 milestones accepted.'),
  'but not after the end': line(() => cancelled(paused(halfway())), 'Campaign aborted, 1 of 3 milestones accepted.'),
})

const warnings =
  (health = DRIVEN) =>
  ({ state }: World) =>
    warningsOf(state, health)
const NONE = { returns: [] }

rules('the owner is warned', {
  'of nothing when all is well': { given: halfway, when: warnings(), then: NONE },
  'nor before approval': { given: proposed, when: warnings(UNDRIVEN), then: NONE },
  'nor after the end': { given: () => cancelled(backingOff(halfway())), when: warnings(UNDRIVEN), then: NONE },
  'that no host runs': says(halfway, warnings(UNDRIVEN), [
    'No host is running this campaign. Carry on with /teamwork-resume',
  ]),
  'of a pause, and who can lift it': says(() => paused(halfway()), warnings(), [
    'Paused: The owner paused it. Only the owner',
  ]),
  'of what slows the work': says(
    () =>
      backingOff(
        halfway({ on_failure: 'stop', budget: { warn: 10 } })
          .park('web')
          .spend('lead', 10),
      ),
    ({ state }) => cautionsOf(state, UNDRIVEN),
    ['provider is turning requests away', 'waits for the parked milestone', 'warning line of 10'],
    ['No host'],
  ),
  'of a damaged journal': says(
    () => halfway().record([{ type: 'lines-overruled' }]),
    warnings({ driven: true, skippedLines: [4, 9], cutShort: true }),
    ['do not count: 4, 9.', 'dsh-teamwork doctor', 'Another process wrote'],
  ),
})
