// The messages that start and revive members.
import { clipped, lines, listed, paragraphs, quoted, type Part } from '../../base/text.ts'
import type { Failure } from '../../engine/events.ts'
import { checkOf, isCheckedNow, UNCHECKED } from '../../engine/milestones/assurance.ts'
import { candidatesOf } from '../../engine/milestones/tournament.ts'
import { isAuditedByCritic } from '../../engine/milestones/verifiers.ts'
import { checksCitations, INTEGRITY, PATTERNS, roundsOf } from '../../engine/plan/presets.ts'
import { isGenerated } from '../../engine/plan/spec.ts'
import {
  findMilestone,
  gateOf,
  known,
  milestoneOf,
  type Advice,
  type Gate,
  type Member,
  type Milestone,
  type State,
} from '../../engine/state.ts'
import { closingCall, roleOf, seatOf } from '../../engine/team/roles.ts'
import { runLine } from '../../engine/views/evidence.ts'
import { notesFor, tournamentText } from '../../engine/views/notes.ts'
import { planText } from '../../engine/views/plan-text.ts'
import { keptFolderOf } from '../copies/retire.ts'
import { promptOf } from '../playbook/load.ts'
import type { TaskContext } from './context.ts'
import { campaignBrief, laterWords, reviewBrief } from './verifier-prompt.ts'
import { worksiteOf } from './worksite.ts'

export async function briefFor(context: TaskContext, member: Member): Promise<string> {
  const state = context.state()
  if (member.shifts > 1) return revivalBrief(state, member)
  const heading = `Teamwork role: ${member.role}; milestone: ${member.milestone ?? '-'}`
  const notes = notesFor(state, member.kind, findMilestone(state, member.milestone))
  if (member.kind === 'adviser') {
    const advice = known(state.advice, member.advice, 'advice')
    return paragraphs(heading, roleBrief(state, member), adviceBrief(state, member, advice), notes)
  }
  const gate = gateOf(state, member.milestone)
  return paragraphs(
    heading,
    roleBrief(state, member),
    methodOf(state, member),
    gate.kind === 'final' ? campaignBrief(state) : paragraphs(milestoneBrief(state, gate), baselineNote(state, gate)),
    worksiteOf(gate).directions(context, member),
    member.kind === 'author'
      ? workerBrief(state, milestoneOf(state, member.milestone), context.tree.root)
      : paragraphs(auditBrief(state, gate), await reviewBrief(context, gate, member)),
    notes,
    `Scratch folder: ${context.scratch.folderOf(member.id)}\nTemporary files go there, and not in the project.`,
  )
}

const closingOf = (state: State, member: Member): string =>
  `finish with the teamwork tool: ${closingCall(state, member)}`

function revivalBrief(state: State, member: Member): string {
  const interruption = member.kind === 'adviser' ? undefined : gateOf(state, member.milestone).interruption
  const cutOff = interruption && `You were cut off. ${interruption}`
  const carryOn = `Carry on, and ${closingOf(state, member)}`
  if (member.kind !== 'author') return paragraphs(cutOff, carryOn)
  // The host forgets what a session has read when it settles, and refuses to edit an unread file.
  const own = milestoneOf(state, member.milestone)
  const reminder = 'Read each file again before you edit it.'
  const { escalation } = own
  const isReplanned = escalation !== undefined && escalation.revision !== state.approved?.revision
  const revised =
    isReplanned && paragraphs('The plan has been revised since you escalated.', milestoneBrief(state, own))
  return paragraphs(cutOff, revised, rework(state, own), own.looks.length > 0 ? reminder : `${reminder} ${carryOn}`)
}

function roleBrief(state: State, member: Member): string {
  const role = roleOf(state, member.role)
  const prompt = promptOf(role)
  const closing = closingOf(state, member)
  const [, closingAction = ''] = /("action":"\w+")/.exec(closing) ?? []
  if (role.project === undefined && prompt.includes(closingAction)) return prompt
  // A project's prompt may leave this out, or speak of other words than its front matter has.
  const verdicts = role.verdicts.map(({ word, effect }) => `${word}: ${EFFECTS[effect]}`)
  return paragraphs(prompt, lines(`When you are done, ${closing}`, ...verdicts))
}

function auditBrief(state: State, gate: Gate): Part {
  if (gate.kind === 'final' || !isAuditedByCritic(state)) return undefined
  const title = "Yours is also the final audit. Fail the work unless it meets all of the owner's request"
  return lines(quoted(title, state.request), laterWords(state))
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

function milestoneBrief(state: State, milestone: Milestone): string {
  const { spec } = milestone
  return paragraphs(
    quoted("The campaign's objective, of which this milestone is one part", clipped(state.objective, 4_000)),
    quoted('Deliverable', spec.deliverable),
    quoted('Acceptance', spec.acceptance),
    `Files: ${listed(spec.files, 100) || 'none; the text of the submission is the deliverable'}`,
    quoted('Check', checkOf(state, milestone)),
    spec.changes_tests?.[0] !== undefined &&
      `The plan allows changes to the tests in: ${listed(spec.changes_tests, 100)}`,
    quoted('Tests that are red already, and out of scope', listed(state.approved?.plan.known_failures ?? [], 30)),
    !isCheckedNow(state, milestone) && `No check command can fail it, so this work is ${UNCHECKED}.`,
  )
}

function baselineNote({ baseline }: State, { spec }: Milestone): string | undefined {
  const run = spec.check === undefined ? undefined : baseline?.get(spec.check)
  if (run?.outcome === 'passed')
    return 'The check passed before any work, so a pass alone does not show that this is done.'
  return run && `Before any work: ${runLine(run)}`
}

function workerBrief(state: State, milestone: Milestone, root: string): string {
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
        tournamentText(state, milestone, (id) => keptFolderOf(state, id, root)),
      ),
    inherited &&
      lines(
        'Another worker began this milestone. Read its edits in your files before you go on.',
        milestone.interruption,
      ),
    quoted('It could not go on, and told the lead', milestone.escalation?.reason),
    rework(state, milestone),
  )
}

function lookText({ runs }: Milestone, { cause, detail }: Failure): string {
  const others = runs.flatMap(({ beside = [], without = [] }) => [...beside, ...without])
  const company = others.length > 0 ? `Work on ${listed(others)} was under way` : 'Other commands were running'
  const doubt = runs.some(({ disturbed }) => disturbed)
    ? `${company}, so the fault may not be yours.`
    : 'That may be a fault of the plan.'
  return paragraphs(
    `${cause} ${doubt} It has cost you no attempt.`,
    quoted('Findings', detail),
    'If the fault is yours, fix it and submit again. If not, change nothing and end your turn: your submission stands.',
  )
}

function rework(state: State, milestone: Milestone): string {
  const { attempts, failures, strikes, conflicts, shelved, looks } = milestone
  const look = looks.at(-1)
  if (look) return lookText(milestone, look.failure)
  const left = roundsOf(state.approved?.plan) - strikes.length - 1
  const failure = failures.at(-1)
  return paragraphs(
    failure &&
      `This is attempt ${attempts}; the work so far was not accepted. ${failure.cause} ${left > 0 ? `You have ${left} more after this one, unless it fails in the same way.` : 'This is your last.'}`,
    quoted('Findings', failure?.detail),
    conflicts.length > 0 &&
      `These earlier edits were not put back: ${listed(conflicts, 30)}. They are in ${shelved?.folder}.`,
  )
}
