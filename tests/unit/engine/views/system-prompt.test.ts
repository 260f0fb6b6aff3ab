import { afterReport, charterText, progressNote } from '../../../../src/engine/views/system-prompt.ts'
import { rules } from '../rules.ts'
import { actorIn, exploring, proposed, team } from '../team/givens.ts'
import { running, type World } from '../world.ts'
import { complete, halfway, says } from './givens.ts'

const charter = (who: string) => (world: World) => charterText(world.state, actorIn(world, who))
const helpersCharter = (who: string) => (world: World) =>
  charterText(world.state, world.actor('x', actorIn(world, who).id))
const large = () => running(Array.from({ length: 32 }, (_, index) => `m${index}`))

rules('the charter', {
  'has the lead plan': says(proposed, charter('lead'), ['Objective: Build it', 'Phase: charter.', 'Send a plan']),
  'and then wait': says(
    team,
    charter('lead'),
    ['approved plan revision 1', 'End your turn', 'a: Build a (a/**)'],
    ['more:'],
  ),
  'lists 30 milestones': says(large, charter('lead'), ['m29: ', '2 more:'], ['m30: ']),
  'gives a worker its files and its call': says(team, charter('a'), [
    'You are the worker of milestone a.',
    'Your files: a/**.',
    '"submit"',
  ]),
  'has a verifier change nothing': says(team, charter('b'), ['Change nothing', '"verify"']),
  'gives an adviser no milestone': says(exploring, charter('adviser'), ['You are the explorer.']),
  'gives a helper no call': says(team, helpersCharter('a'), ['You help the worker'], ['Finish with']),
  "keeps the lead's helper from the milestones": says(team, helpersCharter('lead'), ['You help the lead.']),
  'is not for another chat': {
    given: team,
    when: (world) => charterText(world.state, world.actor('chat')),
    then: { returns: '' },
  },
  'ends with the campaign': { given: complete, when: charter('lead'), then: { returns: '' } },
})

const note = ({ state }: World) => progressNote(state)
const order = ({ state }: World) => afterReport(state)

rules('the lead is told', {
  'where each milestone stands': says(
    () => running(['a', 'b']),
    note,
    ['0 of 2 milestones accepted. working: a, b.'],
    ['Decisions'],
  ),
  'which decisions wait': says(() => halfway().park('web'), note, ['Decisions for the owner: 2 (parked).']),
  'to plan again after a no': says(() => proposed().answer('plan', false), order, ['Send a better plan']),
  'otherwise to pass the report on': says(halfway, order, ['Pass this on to the owner']),
})
