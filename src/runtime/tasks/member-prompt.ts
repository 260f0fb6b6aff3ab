// The messages that start and revive members.
import { MAX_ATTEMPTS } from '../../engine/milestones/attempts.ts'
import { isGenerated } from '../../engine/plan/expand-pattern.ts'
import { checksCitations, INTEGRITY, PATTERNS } from '../../engine/plan/presets.ts'
import { closingCall, roleOf, seatOf } from '../../engine/team/roles.ts'
import { isCandidate, candidatesOf, gateOf, isAuditedByCritic } from '../../engine/state.ts'
import type { Advice, Member, Milestone, State } from '../../engine/state.ts'
import { notesFor, tournamentText } from '../../engine/views/notes.ts'
import { planText, UNCHECKED } from '../../engine/decisions/text.ts'
import { clipped, lines, listed, paragraphs, quoted } from '../../base/text.ts'
import { runLine } from '../../engine/views/report.ts'
import { copyOf, keptFolderOf } from './candidate-copies.ts'
import { promptOf } from '../playbook/load.ts'
import { campaignBrief, laterWords, reviewBrief } from './verifier-prompt.ts'
import type { TaskContext } from './context.ts'

export async function briefFor(context: TaskContext, member: Member): Promise<string> {
  const state = context.state()
  const advice = state.advice.get(member.advice ?? 0)
  const gate = advice ? undefined : gateOf(state, member.milestone)
  const milestone = gate?.id === null ? undefined : gate
  const authored = member.kind === 'author' ? milestone : undefined
  const closing = `finish with the teamwork tool: ${closingCall(state, member)}`
  if (member.shifts > 1) {
    // The host forgets what a session has read when it settles, and refuses to edit an unread file.
    const reread = authored ? 'Read each file again before you edit it. ' : ''
    const cutOff = gate?.interruption && `You were cut off. ${gate.interruption}`
    return paragraphs(cutOff, authored && rework(state, authored), `${reread}Carry on, and ${closing}`)
  }
  const role = roleOf(state, member.role)
  const prompt = promptOf(role)
  const [, closingAction = ''] = /("action":"\w+")/.exec(closing) ?? []
  return paragraphs(
    `Teamwork role: ${member.role}; milestone: ${member.milestone ?? '-'}`,
    prompt,
    // A project's prompt may leave this out, or speak of other words than its front matter has.
    (role.project !== undefined || !prompt.includes(closingAction)) &&
      lines(`When you are done, ${closing}`, ...role.verdicts.map(({ word, effect }) => `${word}: ${EFFECTS[effect]}`)),
    advice && adviceBrief(state, member, advice),
    gate && methodOf(state, member),
    gate?.id === null && campaignBrief(state),
    milestone && paragraphs(milestoneBrief(state, milestone), baselineNote(state, milestone)),
    milestone && isCandidate(milestone) && candidateBrief(context, milestone, member),
    milestone &&
      !authored &&
      isAuditedByCritic(state) &&
      lines(
        quoted(
          "Yours is also the final audit. Fail the work unless it meets all of the owner's request",
          state.request,
        ),
        laterWords(state),
      ),
    gate && (authored ? workerBrief(state, authored) : await reviewBrief(context, gate, member)),
    notesFor(state, member.kind, milestone),
    gate && `Scratch folder: ${context.scratchFolder}\nTemporary files go there, and not in the project.`,
  )
}

const EFFECTS = {
  pass: 'it passes',
  rework: 'it goes back with your reason',
  replan: 'it must be planned anew',
  ask: 'the owner decides',
}

function methodOf({ approved }: State, { kind, milestone }: Member): string {
  const { pattern = 'distributed-coding', integrity = 'development' } = approved?.plan ?? {}
  const cites = 'Cite files as path:line. The engine looks each citation up, and one that leads nowhere fails the work.'
  return lines(
    milestone !== null && PATTERNS[pattern][kind === 'author' ? 'author' : 'verifier'],
    kind === 'author' && checksCitations(pattern) && cites,
    INTEGRITY[integrity].rule,
  )
}

function adviceBrief(state: State, member: Member, { task, plan }: Advice): string {
  const isVetting = seatOf(state, member) === 'vetter'
  return paragraphs(
    quoted("The owner's request", clipped(state.request, 4_000)),
    state.objective !== state.request && quoted('As the lead restated it', clipped(state.objective, 4_000)),
    laterWords(state),
    quoted('Your task', task),
    plan && quoted('The plan', planText(state, { id: 0, kind: 'plan', revision: state.revisions + 1, plan })),
    isVetting && !plan && 'No plan is waiting, so judge the request and your task.',
  )
}

function candidateBrief({ tree, state }: TaskContext, candidate: Milestone, { kind }: Member): string {
  const copy = copyOf(tree.root, state(), candidate.id)
  const rules =
    kind === 'author'
      ? `You are one of several candidates, with one attempt. Your copy of the project: ${copy}\nRead and write there, by absolute path, and give it as the workdir of each command. Only your files count. Of those that survive, the smallest change wins, or the highest "score: <number>" if the check prints one.`
      : `This is one of several candidates, and a failure puts it out. The workspace does not hold its change; read it in ${copy}`
  return paragraphs(quoted('Approach', candidate.spec.route), rules)
}

function milestoneBrief(state: State, { spec }: Milestone): string {
  return paragraphs(
    quoted("The campaign's objective, of which this milestone is one part", clipped(state.objective, 4_000)),
    quoted('Deliverable', spec.deliverable),
    quoted('Acceptance', spec.acceptance),
    `Files: ${listed(spec.files, 100) || 'none; the text of the submission is the deliverable'}`,
    quoted('Check', spec.check) || `There is no check command, so this work is ${UNCHECKED}.`,
  )
}

function baselineNote({ baseline }: State, { spec }: Milestone): string | undefined {
  const run = spec.check === undefined ? undefined : baseline?.get(spec.check)
  if (run?.outcome === 'passed')
    return 'The check passed before any work, so a pass alone does not show that this is done.'
  return run && `Before any work: ${runLine(run)}`
}

function workerBrief(state: State, milestone: Milestone): string {
  const dependencies = milestone.spec.blocked_by
    .filter((id) => {
      const dependency = state.milestones.get(id)
      return dependency?.status === 'accepted' && !isGenerated(dependency.spec)
    })
    .map((id) => {
      const { summary = '', spec } = state.milestones.get(id) ?? {}
      return quoted(
        `Accepted before you: ${id}. Its worker said`,
        spec?.files.length ? clipped(summary, 1_500) : summary,
      )
    })
  const inherited = [...state.members.values()].some(
    ({ id, kind, milestone: of }) => of === milestone.id && kind === 'author' && id !== milestone.worker,
  )
  return paragraphs(
    ...dependencies,
    candidatesOf(state, milestone).length > 0 &&
      quoted(
        `Candidates have tried this. ${milestone.winner === undefined ? 'None survived' : "Build on the winner's change"}, and take what you can from the others`,
        tournamentText(state, milestone, (id) => keptFolderOf(state, id)),
      ),
    inherited &&
      lines(
        'Another worker began this milestone. Read its edits in your files before you go on.',
        milestone.interruption,
      ),
    rework(state, milestone),
  )
}

function rework(state: State, { attempts, failures, strikes, conflicts, shelved }: Milestone): string {
  const left = (state.approved?.plan.rounds ?? MAX_ATTEMPTS) - strikes.length - 1
  const failure = failures.at(-1)
  return paragraphs(
    failure &&
      `This is attempt ${attempts}; the work so far was not accepted. ${failure.cause} ${left > 0 ? `You have ${left} more after this one, unless it fails in the same way.` : 'This is your last.'}`,
    quoted('Findings', failure?.detail),
    conflicts.length > 0 &&
      `These earlier edits were not put back: ${listed(conflicts, 30)}. They are in ${shelved?.folder}.`,
  )
}
