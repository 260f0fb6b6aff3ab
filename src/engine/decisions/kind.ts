// All that a kind of decision has to say for itself. CONTRIBUTING.md has the recipe for a new one.
import type { AnswerChannel, Decision, DecisionOf, Event, Plan } from '../events.ts'
import type { Blocked, Draft, State } from '../state.ts'
import type { Grounds } from '../views/live/types.ts'

/** A word that may follow an approval. */
export type ApprovalOption = NonNullable<Grounds['option']>

export interface Answer {
  decision: number
  approved: boolean
  via: AnswerChannel
  why?: string
  /** A granted need may be used for one call only. */
  once?: boolean
  /** A parked milestone may pass with the failure that parked it. */
  waive?: boolean
}

/** An answer, with what was measured just before it. */
export interface Reply extends Answer {
  /** The tree is no longer what the final audit saw. */
  treeMoved: boolean
}

export interface Kind<Asked extends Decision> {
  /** A decision that blocks a gate lapses when that gate moves, and one that blocks an author when its work stops. */
  blocks: Blocked
  /** A no drops work or ends the campaign, so it is taken only if it is plain which decision it is for. */
  rejectionIsFinal: boolean
  /** Whether adopting this plan would answer it in the owner's place. */
  isSettledBy(state: State, decision: Asked, plan: Plan): boolean
  /** Whether it is still open once a new plan has been adopted. */
  outlivesPlan(state: State, decision: Asked): boolean
  option?(state: State, decision: Asked): ApprovalOption | undefined

  /** What is recorded after the answer itself. These may refuse it. */
  approve(state: State, decision: Asked, reply: Reply): Event[]
  reject(state: State, decision: Asked, reply: Reply): Event[]
  /** What the answer itself changes. Stored journals depend on this, so it cannot change. */
  fold(draft: Draft, decision: Asked, answer: Answer): void

  /** A few words that tell it from the others. */
  label(decision: Asked): string
  /** The question, and what each answer does. */
  line(state: State, decision: Asked): string
  /** What the owner must see to decide, beyond the line. */
  detail?(state: State, decision: Asked): string
  /** Its card in the panel. */
  card(state: State, decision: Asked): Omit<Grounds, 'id' | 'option'>
}

export type Kinds<Name extends Decision['kind']> = { [Each in Name]: Kind<DecisionOf<Each>> }

export const always = (): boolean => true
export const never = (): boolean => false
export const noEvents = (): Event[] => []
export const noChange = (): void => undefined
