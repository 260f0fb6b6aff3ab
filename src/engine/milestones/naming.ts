// From a name that a person or a model wrote to a milestone. Letter case and character width do not matter.
import { didYouMean } from '../../base/did-you-mean.ts'
import { Refusal } from '../../base/refusal.ts'
import { listed, oneLine } from '../../base/text.ts'
import { isSameName } from '../../base/words.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { isSettled } from './status.ts'

export function milestoneCalled(state: State, written: string): Milestone | undefined {
  return state.milestones.get(written) ?? milestonesOf(state).find(({ id }) => isSameName(id, written))
}

export function namedMilestone(state: State, written: string): Milestone {
  const milestone = milestoneCalled(state, written)
  if (milestone) return milestone
  const cause = `There is no milestone ${JSON.stringify(oneLine(written, 80))}${didYouMean(written, state.milestones.keys())}.`
  const nextStep = state.approved ? `The milestones are ${listed(state.milestones.keys(), 20)}.` : NO_PLAN
  throw new Refusal('BAD_INPUT', cause, nextStep)
}

const NO_PLAN = 'No plan is approved yet.'

/** A member is named by its milestone or by its own id. */
export function milestoneOfMember(state: State, name: string): Milestone {
  const member = state.members.get(name)
  if (member?.milestone === null) {
    const nextStep = 'It stops only when the whole campaign is paused: name nobody for that.'
    throw new Refusal('BAD_INPUT', `That ${member.role} has no milestone.`, nextStep)
  }
  const milestone = milestoneCalled(state, member?.milestone ?? name)
  if (milestone && !isSettled(milestone)) return milestone
  const open = milestonesOf(state).flatMap((each) => (isSettled(each) ? [] : each.id))
  const cause = milestone
    ? `${milestone.id} is ${milestone.status}, so nobody works on it.`
    : `There is no member ${JSON.stringify(oneLine(name, 60))}${didYouMean(name, open)}.`
  const nextStep = open.length > 0 ? `Name one by its milestone: ${listed(open, 20)}.` : 'No milestone is open.'
  throw new Refusal('BAD_INPUT', cause, nextStep)
}
