// Decisions on a piece of work: one that is parked, that weakens tests, or that a verifier could not judge.
import { pathKey } from '../../../base/paths.ts'
import { exactly, lines, oneLine } from '../../../base/text.ts'
import type { DecisionOf, GateId, Plan } from '../../events.ts'
import { fail } from '../../milestones/attempts.ts'
import { refusedChange } from '../../milestones/checks.ts'
import { failureOf } from '../../milestones/failure.ts'
import { passSeat } from '../../milestones/review.ts'
import { abandon, moveGate } from '../../milestones/transitions.ts'
import { sameSpec } from '../../plan/spec.ts'
import { weakeningLines } from '../../proof/weakening-lines.ts'
import { gateOf, milestoneOf, type Draft, type Milestone, type State } from '../../state.ts'
import type { Bilingual } from '../../views/live/types.ts'
import { always, noChange, noEvents, type Kinds } from '../kind.ts'
import { waitingDecisions } from '../queue.ts'

/** Changing or removing a milestone takes the question about it away. Any new plan does so for the final gate. */
function rewrites(state: State, { milestone }: { milestone: GateId }, plan: Plan): boolean {
  if (milestone === null) return true
  const spec = plan.milestones.find(({ id }) => id === milestone)
  return !sameSpec(spec, milestoneOf(state, milestone).spec)
}

function waiverOf(state: State, { milestone }: DecisionOf<'parked'>): string | undefined {
  return state.milestones.get(milestone)?.strikes.at(-1)?.waiver
}

function waive(draft: Draft, { runs }: Milestone, waiver: string): void {
  draft.waived.add(waiver)
  const run = runs.find(({ command }) => command === waiver)
  if (run) draft.waivedRuns.set(waiver, run)
}

const isAboutTests = ({ findings }: DecisionOf<'tests'>): boolean => findings.some(({ trespass }) => !trespass)

export function subjectOf(milestone: GateId): Bilingual {
  return milestone === null ? { en: 'Final audit', zh: '终审' } : { en: milestone, zh: milestone }
}

export const WORK_KINDS: Kinds<'parked' | 'tests' | 'verdict'> = {
  parked: {
    blocks: 'nothing',
    rejectionIsFinal: true,
    // One that was parked for a new plan has asked for just that.
    isSettledBy: (state, decision, plan) => !decision.replan && rewrites(state, decision, plan),
    outlivesPlan: (state, { milestone }) => state.milestones.get(milestone)?.status === 'parked',
    option: (state, decision) => (waiverOf(state, decision) === undefined ? undefined : 'waive'),
    approve: noEvents,
    reject: noEvents,
    fold(draft, decision, answer) {
      const milestone = milestoneOf(draft, decision.milestone)
      const waiver = waiverOf(draft, decision)
      if (answer.waive && waiver !== undefined) waive(draft, milestone, waiver)
      milestone.strikes = []
      if (answer.approved) moveGate(draft, milestone, 'pending')
      else abandon(draft, milestone, 'dropped')
    },
    label: ({ milestone }) => `${milestone} parked`,
    line(state, decision) {
      const question = `${decision.milestone} is parked. ${oneLine(decision.reason, 400)} Approve to retry it, reject to drop it.`
      const waiver = waiverOf(state, decision)
      if (waiver === undefined) return question
      const excused = state.baseline?.has(waiver) ? 'the failures that were there before any work' : 'that'
      return `${question} Approve with "waive" to let ${excused} pass.`
    },
    card: (_state, { milestone, reason }) => ({
      title: { en: `${milestone} is parked`, zh: `${milestone} 已搁置` },
      effect: {
        en: 'A yes retries it; a no drops it and what depends on it.',
        zh: '批准则重试；拒绝则放弃它及依赖它的里程碑。',
      },
      reason,
      hasEvidence: true,
    }),
  },

  tests: {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: rewrites,
    outlivesPlan: always,
    approve: noEvents,
    reject: (state, { milestone, findings }, { why }) =>
      fail(state, gateOf(state, milestone), refusedChange(findings, why)),
    fold(draft, decision, { approved }) {
      for (const finding of decision.findings) {
        draft.testRulings.set(finding.key, { ...finding, approved })
        if (finding.trespass && approved) draft.breaches.delete(pathKey(finding.path, draft.foldCase))
      }
      // Every gate that was held for these same lines looks again.
      for (const { milestone, findings } of [decision, ...waitingDecisions(draft, 'tests')]) {
        if (findings.every(({ key }) => draft.testRulings.has(key)))
          moveGate(draft, gateOf(draft, milestone), 'checking')
      }
    },
    label: ({ milestone }) => `tests of ${milestone ?? 'the final run'}`,
    line(_state, decision) {
      const problem = isAboutTests(decision)
        ? 'the checks prove less than they did'
        : 'files that it may not write have changed'
      return `${decision.milestone ?? 'The final run'} passes, but ${problem}. Approve to allow these changes, reject to have them put back.`
    },
    detail: (_state, { findings }) => lines(...weakeningLines(findings)),
    card(_state, decision) {
      const { en, zh } = subjectOf(decision.milestone)
      return {
        title: isAboutTests(decision)
          ? { en: `${en} weakens tests`, zh: `${zh} 削弱了测试` }
          : { en: `${en} changed files that it may not write`, zh: `${zh} 改动了无权写入的文件` },
        effect: {
          en: 'A yes allows these changes; a no has them put back.',
          zh: '批准则允许这些改动；拒绝则要求改回。',
        },
        findings: decision.findings.map(({ path, what, lines: changed }) => ({
          path: exactly(path),
          what,
          lines: changed,
        })),
        trespass: !isAboutTests(decision),
      }
    },
  },

  verdict: {
    blocks: 'gate',
    rejectionIsFinal: false,
    isSettledBy: rewrites,
    outlivesPlan: always,
    approve: (state, { milestone, member }) => passSeat(state, gateOf(state, milestone), member),
    reject(state, { milestone, reason }, { why }) {
      const failure = failureOf(`The owner did not let it pass. ${reason}`, why)
      return fail(state, gateOf(state, milestone), { ...failure, ordered: true })
    },
    fold: noChange,
    label: ({ milestone }) => `verdict on ${milestone ?? 'the whole'}`,
    line: (_state, { milestone, reason }) =>
      `${milestone ?? 'The whole'} could not be judged. ${oneLine(reason, 600)} Approve to let it pass this verifier, reject to send it back.`,
    card(_state, { milestone, reason }) {
      const { en, zh } = subjectOf(milestone)
      return {
        title: { en: `${en} could not be judged`, zh: `${zh} 无法评判` },
        effect: {
          en: 'A yes lets it pass this verifier; a no sends it back.',
          zh: '批准则视为通过此项评审；拒绝则退回返工。',
        },
        reason,
        hasEvidence: true,
      }
    },
  },
}
