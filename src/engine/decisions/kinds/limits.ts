// Decisions that lift a limit: a permission, the budget or a quota.
import { counted, exactly, oneLine } from '../../../base/text.ts'
import { withQuota } from '../../budget/tokens.ts'
import { endCampaign } from '../../campaign/ending.ts'
import type { DecisionOf, Event } from '../../events.ts'
import { describeNeed } from '../../files/permissions.ts'
import { trackOf } from '../../milestones/track.ts'
import { withdrawDecisions } from '../../milestones/transitions.ts'
import { milestoneOf, type State } from '../../state.ts'
import { notifyAuthor } from '../../team/inbox.ts'
import { budgetLine } from '../../views/limits.ts'
import { always, never, noEvents, type Answer, type Kinds } from '../kind.ts'

function grantText({ approved, once }: Answer): string {
  if (!approved) return 'is refused; do without it'
  return once ? 'is granted for one call' : 'is granted'
}

function tellAsker(state: State, { milestone, need }: DecisionOf<'scope'>, answer: Answer): Event[] {
  const comment = answer.why ? ` They wrote: ${oneLine(answer.why)}` : ''
  return [
    notifyAuthor(state, milestone, `The owner has answered. ${describeNeed(need)} ${grantText(answer)}.${comment}`),
  ]
}

export const LIMIT_KINDS: Kinds<'scope' | 'budget' | 'quota'> = {
  scope: {
    blocks: 'author',
    rejectionIsFinal: false,
    isSettledBy: never,
    outlivesPlan: always,
    option: () => 'once',
    approve: tellAsker,
    reject: tellAsker,
    fold(draft, { id, milestone, need }, { approved, once = false }) {
      if (approved) draft.grants.set(id, { milestone, need, once })
    },
    label: ({ milestone }) => `request of ${milestone ?? 'the lead'}`,
    line(_state, { milestone, need, why }) {
      const reason = why ? `, because: ${oneLine(why, 400)}` : '.'
      const lasting = milestone === null ? 'campaign' : 'milestone'
      return `${milestone ?? 'The lead'} asks for leave. ${describeNeed(need)}${reason} Approve to allow it for the ${lasting}, or add "once" for one call.`
    },
    card: (_state, { milestone, need, why }) => ({
      title: { en: `${milestone ?? 'The lead'} asks for permission`, zh: `${milestone ?? '负责人'} 申请权限` },
      effect: { en: 'A yes allows it for the rest of this work.', zh: '批准后，本项工作期间均可使用。' },
      need: { ...need, subject: exactly(need.subject) },
      claim: why,
    }),
  },

  budget: {
    blocks: 'nothing',
    rejectionIsFinal: true,
    isSettledBy: always,
    outlivesPlan: never,
    approve: noEvents,
    reject: () => [{ ...endCampaign('aborted', 'The owner declined a larger budget.'), atLimit: true }],
    fold(draft, { budget }, { approved }) {
      if (approved) draft.budget = budget
    },
    label: () => 'budget',
    line: (state, { budget }) =>
      `The budget (${budgetLine(state, state.budget)}) cannot cover the next step. ` +
      `Approve to raise it to ${budgetLine(state, budget)}, reject to end the campaign.`,
    card: (_state, { budget }) => ({
      title: { en: 'The budget has run out', zh: '预算已用完' },
      effect: { en: 'A yes raises it; a no ends the campaign.', zh: '批准则提高到上述额度；拒绝则结束任务。' },
      limits: budget,
    }),
  },

  quota: {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: always,
    outlivesPlan: never,
    approve: noEvents,
    reject(state, decision) {
      const milestone = milestoneOf(state, decision.milestone)
      return trackOf(milestone).park(milestone, 'It has used its token quota.')
    },
    fold(draft, { milestone, territory, tokens }, { approved }) {
      if (!approved) return
      draft.budget = withQuota(draft.budget, territory ?? milestone, tokens)
      if (territory !== undefined)
        withdrawDecisions(draft, (other) => other.kind === 'quota' && other.territory === territory)
    },
    label: ({ milestone }) => `quota of ${milestone}`,
    line(_state, { milestone, territory, tokens }) {
      const spender = territory === undefined ? milestone : `Territory ${territory}, where ${milestone} works,`
      return `${spender} has used its token quota. Approve to raise it to ${counted(tokens, 'fresh token')}, reject to park it.`
    },
    card: (_state, { milestone, territory, tokens }) => ({
      title: {
        en: `${territory ?? milestone} has used its tokens`,
        zh: `${territory ?? milestone} 的 Token 配额已用完`,
      },
      effect: { en: 'A yes raises it; a no parks the milestone.', zh: '批准则提高到上述额度；拒绝则搁置该里程碑。' },
      limits: { tokens },
      territory,
    }),
  },
}
