// The one table of decision kinds. A kind that the events allow and the table lacks does not compile.
import type { Decision, DecisionOf } from '../events.ts'
import type { State } from '../state.ts'
import type { Grounds } from '../views/live/types.ts'
import type { ApprovalOption, Kind, Kinds } from './kind.ts'
import { CHECK_KINDS } from './kinds/check.ts'
import { CLOSING_KINDS } from './kinds/closing.ts'
import { LIMIT_KINDS } from './kinds/limits.ts'
import { PLAN_KINDS } from './kinds/plan.ts'
import { WORK_KINDS } from './kinds/work.ts'

const KINDS: Kinds<Decision['kind']> = {
  ...PLAN_KINDS,
  ...WORK_KINDS,
  ...CHECK_KINDS,
  ...LIMIT_KINDS,
  ...CLOSING_KINDS,
}

export function kindOf<Name extends Decision['kind']>({ kind }: { readonly kind: Name }): Kind<DecisionOf<Name>> {
  return KINDS[kind]
}

export const decisionLine = (state: State, decision: Decision): string => kindOf(decision).line(state, decision)

export const decisionLabel = (decision: Decision): string => kindOf(decision).label(decision)

export const decisionDetail = (state: State, decision: Decision): string | undefined =>
  kindOf(decision).detail?.(state, decision)

export const optionOf = (state: State, decision: Decision): ApprovalOption | undefined =>
  kindOf(decision).option?.(state, decision)

export function groundsOf(state: State, decision: Decision): Grounds {
  return { id: decision.id, option: optionOf(state, decision), ...kindOf(decision).card(state, decision) }
}
