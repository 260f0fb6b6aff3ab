// Advisers: read-only members that explore, draft plans or vet one. What they find goes on the blackboard.
import { Refusal } from '../../base/refusal.ts'
import { hasRoom, ifRevivable, nextMemberId, spawnsFree } from '../budget/spawns.ts'
import { outOfTokens } from '../budget/tokens.ts'
import { requireOpen } from '../campaign/ending.ts'
import { pendingPlan } from '../decisions/queue.ts'
import type { Event, Plan, Role } from '../events.ts'
import { queuePlan } from '../plan/propose.ts'
import { known, type Advice, type State } from '../state.ts'
import { requireKind, requireOnDuty, type Actor } from './actors.ts'
import { effectOf, roleOf, seatFor } from './roles.ts'

export const MAX_SEND_BACKS = 2
const MAX_TRIES = 4

export const openAdvice = (state: State): Advice[] => [...state.advice.values()].filter(({ outcome }) => !outcome)

/** The blackboard key of what an adviser hands in. */
export const keyOf = ({ role, id }: Advice): string => `${role}-${id}`

/** A role that gives verdicts takes the waiting plan away from the owner until it has read it. */
export function askAdvice(state: State, actor: Actor, asked: { role: Role; task: string }[], plan?: Plan): Event[] {
  requireKind(actor, ['lead'], 'dispatch advisers')
  requireOpen(state)
  const free = spawnsFree(state) - openAdvice(state).filter(({ member }) => member === undefined).length
  if (asked.length > free && !plan) {
    const cause = `That takes ${asked.length} of the budget's spawns, and ${Math.max(free, 0)} are free.`
    throw new Refusal('SPAWN_BUDGET', cause, 'Send fewer advisers, or look into it yourself.')
  }
  const vetter = asked.findIndex(({ role }) => seatFor(role, false) === 'vetter')
  const lastId = Math.max(0, ...state.advice.keys())
  return [
    { type: 'roles-loaded', roles: [...new Set(asked.map(({ role }) => role))] },
    ...asked.map(({ role, task }, index): Event => ({
      type: 'advice-asked',
      advice: lastId + index + 1,
      role: role.name,
      task,
      plan: index === vetter ? (plan ?? pendingPlan(state)?.plan) : undefined,
    })),
  ]
}

/** The scheduler's next move for the advice that nobody is working on. */
export function adviceMove(state: State): Event[] {
  const advice = openAdvice(state).find(({ member }) => ![...state.runningMembers].some(({ id }) => id === member))
  if (!advice) return []
  if (advice.tries >= MAX_TRIES) return adviceFails(state, advice, `It was cut off ${MAX_TRIES} times.`)
  const revived = ifRevivable(state, advice.member)
  const isCovered = !outOfTokens(state, 'adviser') && (revived !== undefined || spawnsFree(state) > 0)
  if (!isCovered) return adviceFails(state, advice, 'The budget does not cover it.')
  if (state.backoff.waiting || !hasRoom(state)) return []
  const member = revived ?? nextMemberId(state)
  return [{ type: 'member-dispatched', member, role: advice.role, milestone: null, advice: advice.id }]
}

/** The advice that this caller is on duty for. */
export function adviceOf(state: State, actor: Actor): Advice {
  return known(state.advice, requireOnDuty(state, actor, 'adviser').advice, 'advice')
}

/** `result` is a verdict word of the adviser's role. */
export function giveAdvice(state: State, advice: Advice, text: string, result?: string, isDraft = false): Event[] {
  const { id, role, plan } = advice
  const value = result === undefined ? text : `${result}. ${text}`.trim()
  const category = isDraft ? 'draft' : categoryOf(advice)
  const posted: Event = {
    type: 'entries-posted',
    entries: [{ key: keyOf(advice), value, category, author: `the ${role}`, milestone: null, neutral: true }],
  }
  const objects = result !== undefined && effectOf(roleOf(state, role), result) !== 'pass'
  if (plan && objects && state.sendBacks < MAX_SEND_BACKS)
    return [posted, { type: 'advice-concluded', advice: id, outcome: 'sent-back' }]
  return [posted, { type: 'advice-concluded', advice: id, outcome: 'given' }, ...passOn(state, advice, value)]
}

const categoryOf = ({ plan }: Advice): string => (plan ? 'vetting' : 'finding')

export function adviceFails(state: State, advice: Advice, reason: string): Event[] {
  return [
    { type: 'advice-concluded', advice: advice.id, outcome: 'failed', reason },
    ...passOn(state, advice, `no verdict. ${reason}`),
  ]
}

/** The owner gets the plan whatever became of its vetting, and is told what did. */
function passOn(state: State, { plan, role }: Advice, said: string): Event[] {
  return plan ? [queuePlan(state, plan, `The ${role}: ${said}`)] : []
}
