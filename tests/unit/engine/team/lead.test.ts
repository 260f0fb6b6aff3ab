import { expect } from 'vitest'
import { leadReminder } from '../../../../src/engine/team/lead.ts'
import { falsified } from '../decisions/givens.ts'
import { rules } from '../rules.ts'
import { World } from '../world.ts'
import { cancelled, exploring, proposed, takenOver, team } from './givens.ts'

const reminded = (given: () => World, text?: RegExp) => ({
  given,
  when: ({ state }: World) => leadReminder(state),
  then: { returns: text && expect.stringMatching(text) },
})

rules('the lead is reminded', {
  'to send a plan': reminded(() => new World(), /no plan waiting.*"cancel".*ask and end your turn/),
  'not while advisers are at work': reminded(exploring),
  'not while the owner has the plan': reminded(proposed),
  'to start a plan that approves itself': reminded(() => proposed('auto'), /{"action":"approve"}/),
  'not while the engine works': reminded(team),
  'of a milestone that it has taken over': reminded(
    () => takenOver(team(), 'a'),
    /{"action":"submit","milestone":"a"}.*{"action":"release","milestone":"a"}/,
  ),
  'of a falsified premise': reminded(falsified, /falsified \(decision 2\). Send a new plan/),
  'not of another parked milestone': reminded(() => team().park('a')),
  'of nothing after the end': reminded(() => cancelled(new World())),
})
