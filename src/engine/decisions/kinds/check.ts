// The decision on a check that can tell nothing. It lapses once the lead has corrected the plan.
import type { DecisionOf } from '../../events.ts'
import { fail } from '../../milestones/attempts.ts'
import { moveGate } from '../../milestones/transitions.ts'
import { faultText, withoutTests } from '../../runs/faults.ts'
import { gateOf, type State } from '../../state.ts'
import { always, never, noEvents, type Kinds } from '../kind.ts'
import { subjectOf } from './work.ts'

/** A runner that finds no test may still have compiled the code, and that may be all that the owner wants. */
function canBeWaived(state: State, { milestone, command, fault }: DecisionOf<'check'>): boolean {
  const run = gateOf(state, milestone).runs.find((each) => each.command === command)
  return fault.kind === 'no-tests' && run?.exitCode === 0
}

export const CHECK_KINDS: Kinds<'check'> = {
  check: {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: never,
    outlivesPlan: always,
    option: (state, decision) => (canBeWaived(state, decision) ? 'waive' : undefined),
    approve: noEvents,
    reject: (state, { milestone, failure }) => fail(state, gateOf(state, milestone), { ...failure, ordered: true }),
    fold(draft, { milestone, command }, { approved, waive }) {
      if (waive) draft.waived.add(withoutTests(command))
      if (approved) moveGate(draft, gateOf(draft, milestone), 'checking')
    },
    label: ({ milestone }) => `check of ${milestone ?? 'the final run'}`,
    line(state, decision) {
      const question = `${decision.milestone ?? 'The final run'} cannot be checked until the lead corrects the plan. Approve to run the check again as it is, reject to have a worker make it run.`
      return canBeWaived(state, decision) ? `${question} Approve with "waive" to go by its exit code.` : question
    },
    detail: (_state, { command, fault }) => faultText(command, fault),
    card(_state, { milestone, command, fault }) {
      const { en, zh } = subjectOf(milestone)
      return {
        title: { en: `${en} cannot be checked`, zh: `${zh} 无法检查` },
        effect: {
          en: 'The lead can correct the plan. A yes runs the check again as it is; a no has a worker make it run.',
          zh: '负责人可以修正计划。批准则按原样重新检查；拒绝则交给工作者使其能够运行。',
        },
        reason: faultText(command, fault),
        hasEvidence: true,
      }
    },
  },
}
