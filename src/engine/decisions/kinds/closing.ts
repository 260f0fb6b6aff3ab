// Decisions at the final gate, once it has passed or cannot go on by itself.
import { listed, oneLine } from '../../../base/text.ts'
import { endCampaign, finish } from '../../campaign/ending.ts'
import { fail } from '../../milestones/attempts.ts'
import { failureOf } from '../../milestones/failure.ts'
import { moveGate } from '../../milestones/transitions.ts'
import { missingText } from '../../patches/missing.ts'
import { fileKey } from '../../patches/patches.ts'
import type { State } from '../../state.ts'
import { always, never, noChange, noEvents, type Kinds } from '../kind.ts'

/** What the auditor said of the content as it is now. */
function auditorsReason({ final }: State): string | undefined {
  const last = final.verdicts.at(-1)
  return last?.hash === final.measured?.hash ? last?.reason : undefined
}

export const CLOSING_KINDS: Kinds<'missing' | 'sign-off' | 'final'> = {
  missing: {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: always,
    outlivesPlan: never,
    approve: noEvents,
    reject: noEvents,
    fold(draft, { files }, { approved }) {
      for (const file of files)
        draft.missingWork.set(fileKey(file), { ...file, ruling: approved ? 'allowed' : 'put-back' })
      moveGate(draft, draft.final, 'checking')
    },
    label: () => 'missing work',
    line: (_state, { files }) =>
      `Accepted work is no longer in the workspace: ${missingText(files)}. A stash, a reset or an edit of yours may have taken it out. Approve to go on with the files as they are, reject to have it put back.`,
    card: (_state, { files }) => ({
      title: { en: 'Accepted work was taken out', zh: '已验收的改动被移除' },
      effect: {
        en: 'A yes goes on with the files as they are; a no has the work put back.',
        zh: '批准则按文件现状继续；拒绝则恢复这些改动。',
      },
      reason: missingText(files),
    }),
  },

  'sign-off': {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: always,
    outlivesPlan: never,
    approve: (state, _decision, { treeMoved }) => [treeMoved ? { type: 'verification-started' } : finish(state)],
    reject: (state, _decision, { why }) =>
      fail(state, state.final, { ...failureOf('The owner did not sign it off.', why), ordered: true }),
    fold: noChange,
    label: () => 'sign-off',
    line: () => 'The final audit passed. Approve to complete the campaign, or reject and say what to repair.',
    card: (state) => ({
      title: { en: 'The final audit passed', zh: '终审已通过' },
      effect: {
        en: 'A yes completes the campaign; with a no, say what to repair.',
        zh: '批准则完成任务；拒绝时请说明需要修复什么。',
      },
      claim: auditorsReason(state),
      hasEvidence: true,
    }),
  },

  final: {
    blocks: 'nothing',
    rejectionIsFinal: true,
    isSettledBy: always,
    outlivesPlan: never,
    approve: noEvents,
    reject: (_state, { dropped }) => [
      dropped
        ? endCampaign(
            'partial',
            'The owner dropped part of the plan and wanted no repair. The final gate was not passed.',
          )
        : endCampaign('aborted', 'The owner declined another try at the final gate.'),
    ],
    fold(draft, _decision, { approved }) {
      const { final } = draft
      if (!approved) return
      if (!final.unrepaired) return moveGate(draft, final, 'pending')
      final.unrepaired = { ...final.unrepaired, ordered: true }
      final.repairsLeft = Math.max(final.repairsLeft, 1)
      moveGate(draft, final, 'working')
    },
    label: () => 'final gate',
    line(_state, { reason, dropped }) {
      const choice = dropped
        ? `Approve to have it repaired, which may build what you dropped (${listed(dropped)}); reject to end the campaign as it is.`
        : 'Approve to try again, reject to end the campaign.'
      return `The final gate is not passed. ${oneLine(reason, 400)} ${choice}`
    },
    card: (state, { reason, dropped }) => ({
      title: { en: 'The final checks or audit did not pass', zh: '最终检查或终审未通过' },
      effect: dropped
        ? {
            en: `A yes starts a repair, which may build what you dropped (${listed(dropped)}); a no ends the campaign as it is.`,
            zh: `批准则开始修复，可能会补做你已放弃的 ${listed(dropped)}；拒绝则按现状结束任务。`,
          }
        : { en: 'A yes tries again; a no ends the campaign.', zh: '批准则重试；拒绝则结束任务。' },
      reason,
      claim: auditorsReason(state),
      hasEvidence: true,
    }),
  },
}
