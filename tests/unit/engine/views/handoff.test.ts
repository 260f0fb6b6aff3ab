import { briefingText } from '../../../../src/engine/views/handoff.ts'
import { rules } from '../rules.ts'
import { proposed } from '../team/givens.ts'
import { World } from '../world.ts'
import { complete, DRIVEN, halfway, says, UNDRIVEN } from './givens.ts'

const briefing =
  (health = DRIVEN) =>
  ({ state }: World) =>
    briefingText(state, health)

rules('a briefing', {
  'gives the request and the status': says(halfway, briefing(), [
    "owner's request:\n\n```\nBuild it",
    'api: accepted',
    'Do not plan it again or do its work',
  ]),
  'has a new lead resume first': says(halfway, briefing(UNDRIVEN), ['First take the campaign over']),
  'asks for a plan': says(() => new World(), briefing(), ['no plan waiting']),
  'unless one waits': says(proposed, briefing(), ['A plan waits for the owner.']),
  'leaves nothing to do after the end': says(complete, briefing(UNDRIVEN), ['Nothing is left to do']),
})
