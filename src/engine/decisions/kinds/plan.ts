// The decision on a plan.
import { Refusal } from '../../../base/refusal.ts'
import { counted } from '../../../base/text.ts'
import { conflictsWithProgress, lostDependencies } from '../../plan/check-graph.ts'
import { adoptPlan } from '../../plan/fold.ts'
import { proposalOf } from '../../views/live/plan.ts'
import { planText } from '../../views/plan-text.ts'
import { always, never, noEvents, type Kinds } from '../kind.ts'
import { referenceTo } from '../queue.ts'

export const PLAN_KINDS: Kinds<'plan'> = {
  plan: {
    blocks: 'nothing',
    rejectionIsFinal: false,
    isSettledBy: never,
    outlivesPlan: always,
    approve(state, decision) {
      const [conflict] = [
        ...conflictsWithProgress(decision.plan.milestones, state),
        ...lostDependencies(decision.plan.milestones, state),
      ]
      if (conflict === undefined) return []
      const nextStep = `Have the lead send a new plan, or run /teamwork-reject ${referenceTo(state, decision)}.`
      throw new Refusal('PLAN_OUTDATED', `The work has moved on since this plan was written: ${conflict}.`, nextStep)
    },
    reject: noEvents,
    fold(draft, decision, { approved, via, why }) {
      if (approved) return adoptPlan(draft, decision, via === 'auto')
      draft.rejection = { revision: decision.revision, why }
      draft.unreported = true
    },
    label: ({ revision }) => `plan revision ${revision}`,
    line: (_state, { revision, plan }) =>
      `Plan revision ${revision}, with ${counted(plan.milestones.length, 'milestone')}.`,
    detail: planText,
    card: (state, decision) => ({
      title: { en: `Plan revision ${decision.revision}`, zh: `计划第 ${decision.revision} 版` },
      reason: decision.vetting,
      proposal: proposalOf(state, decision),
    }),
  },
}
