// What agents are told about the campaign as it runs.
import { lines, listed, oneLine } from '../../base/text.ts'
import { phaseOf } from '../campaign/phases.ts'
import { findMilestone, milestonesOf, type State } from '../state.ts'
import type { AgentActor } from '../team/actors.ts'
import { leadReminder } from '../team/lead.ts'
import { closingCall } from '../team/roles.ts'
import { progressLine } from './progress.ts'

const CHARTER_MILESTONES = 30

/** The host appends the whole text to history whenever it changes, so it depends on the plan and phase alone. */
export function charterText(state: State, actor: AgentActor): string {
  if (state.ended || actor.kind === 'bystander') return ''
  const objective = `Teamwork campaign. Objective: ${oneLine(state.objective, 600)}`
  if (actor.kind === 'lead') return lines(objective, ...leadCharter(state))
  const { member } = actor
  if (!member) return lines(objective, "You help the lead. Leave the milestones' files to their workers.")
  const spec = findMilestone(state, member.milestone)?.spec
  const seat = spec ? `the ${member.role} of milestone ${spec.id}` : `the ${member.role}`
  return lines(
    objective,
    `You ${actor.kind === 'helper' ? 'help' : 'are'} ${seat}.`,
    member.kind === 'author'
      ? `Your files: ${listed(spec?.files ?? [], 20) || 'none'}.`
      : 'Change nothing in the workspace.',
    actor.kind === 'member' && `Finish with the teamwork tool: ${closingCall(state, member)}`,
  )
}

function leadCharter(state: State): string[] {
  const role = `You are the lead. Phase: ${phaseOf(state)}.`
  if (!state.approved) return [role, 'Send a plan with the teamwork tool, then ask for approval. Workers build it.']
  const { revision, plan } = state.approved
  const shown = plan.milestones.slice(0, CHARTER_MILESTONES)
  const hidden = plan.milestones.length - shown.length
  return [
    `${role} The engine runs approved plan revision ${revision}: it starts workers, runs checks and has work reviewed.`,
    "Do not do the milestones' work or poll for progress. End your turn; you are woken with the report.",
    ...shown.map(({ id, deliverable, files }) => `${id}: ${oneLine(deliverable, 80)} (${listed(files, 3)})`),
    hidden > 0 ? `${hidden} more: {"action":"status"}` : '',
  ]
}

/** Where each milestone stands, short enough to send whenever it changes. */
export function progressNote(state: State): string {
  const byStatus = new Map<string, string[]>()
  for (const { id, status } of milestonesOf(state)) byStatus.set(status, [...(byStatus.get(status) ?? []), id])
  const groups = [...byStatus].map(([status, ids]) => `${status}: ${listed(ids, 12)}.`)
  const decisions = [...state.decisions.values()].map(({ id, kind }) => `${id} (${kind})`)
  const waiting = decisions.length > 0 ? [`Decisions for the owner: ${listed(decisions)}.`] : []
  return ['Teamwork progress.', progressLine(state), ...groups, ...waiting].join(' ')
}

/** What the lead is to do with the report that wakes it. */
export function afterReport(state: State): string {
  if (state.rejection !== undefined && !state.approved && !state.ended) {
    return 'Send a better plan and ask for approval again, or give up with {"action":"cancel"}.'
  }
  return (
    leadReminder(state) ?? 'Pass this on to the owner, waiting decisions first, and claim nothing that it does not say.'
  )
}
