// How far the campaign has got, and why it is not moving, in a line or two.
import { counted, figure, listed, oneLine, present } from '../../base/text.ts'
import { pastWarning } from '../budget/tokens.ts'
import { stoppedByFailure } from '../campaign/pausing.ts'
import { phaseOf } from '../campaign/phases.ts'
import { isAccepted, isActive } from '../milestones/status.ts'
import { deliveriesOf } from '../milestones/track.ts'
import { swappedPaths } from '../patches/moves.ts'
import { standingSurprises } from '../runs/surprises.ts'
import type { Milestone, State } from '../state.ts'
import { escalatedMilestones } from '../team/escalation.ts'

/** What only the reader of a journal can know about it. */
export interface Health {
  /** A live host is carrying the campaign on. */
  driven: boolean
  /** Journal lines that could not be read, by number. */
  skippedLines: readonly number[]
  /** The spare copy goes on after the journal's last line. */
  cutShort?: boolean
}

export const RESUME = 'Carry on with /teamwork-resume or {"action":"resume"}.'

export const howToResume = (state: State): string =>
  state.pause?.by === 'owner' ? 'Only the owner can lift that, with /teamwork-resume or dsh-teamwork resume.' : RESUME

export const isPaused = (state: State): boolean => state.pause !== undefined && !state.ended

export function progressLine(state: State): string {
  const milestones = deliveriesOf(state)
  const accepted = milestones.filter(isAccepted).length
  const progress = milestones.length > 0 ? `, ${accepted} of ${counted(milestones.length, 'milestone')} accepted` : ''
  const phase = isPaused(state) ? `paused (${phaseOf(state)})` : phaseOf(state)
  return `Campaign ${phase}${progress}.`
}

/** Its host died under it, so how far it got is not known until the campaign is resumed. */
export function isRecovering(state: State, { driven }: Health, milestone: Milestone): boolean {
  return !driven && state.driver !== undefined && isActive(milestone)
}

export function warningsOf(state: State, health: Health): string[] {
  return [
    ...(state.ended ? [] : [...haltWarnings(state, health), ...workWarnings(state)]),
    ...journalWarnings(state, health),
  ]
}

/** The warnings but for why the whole campaign is halted. */
export function cautionsOf(state: State, health: Health): string[] {
  return [...(state.ended ? [] : workWarnings(state)), ...journalWarnings(state, health)]
}

function haltWarnings(state: State, { driven }: Health): string[] {
  if (state.pause) return [`Paused: ${state.pause.reason} ${howToResume(state)}`]
  return state.approved && !driven ? [`No host is running this campaign. ${RESUME}`] : []
}

function workWarnings(state: State): string[] {
  return present([
    state.backoff.waiting && 'The model provider is turning requests away. Work is retried by itself.',
    stoppedByFailure(state) && 'Everything waits for the parked milestone (on_failure: stop).',
    pastWarning(state) && `Token use has passed the warning line of ${state.budget.warn}.`,
    state.budget.cost !== undefined &&
      state.tokens.fresh > (state.cost?.pricedTokens ?? 0) &&
      'Some requests had no price, and the limit on cost does not cover them. Add their model, or "*", to "prices" in the config.',
    ...escalatedMilestones(state).map(
      ({ id, escalation }) =>
        `${id} waits for an answer, by /teamwork-say ${id} <text> or a new plan. Its author says: ${oneLine(escalation?.reason ?? '', 300)}`,
    ),
    ...standingSurprises(state),
  ])
}

function journalWarnings(state: State, { driven, skippedLines, cutShort }: Health): string[] {
  const numbers = skippedLines.slice(0, 10).join(', ')
  return present([
    skippedLines.length > 0 && `events.jsonl has torn or hand-written lines, which do not count: ${numbers}.`,
    cutShort && 'events.jsonl has lost its last lines. Run dsh-teamwork doctor to bring them back before you resume.',
    state.savedBytes !== undefined &&
      `The saved content takes ${figure(Math.round(state.savedBytes / 2 ** 20))} MB in ${state.saved}. List large data files in .gitignore to keep them out of it.`,
    !driven &&
      state.moves.size > 0 &&
      `The files of ${listed(state.moves.keys())} were being moved when that was cut off. Opening this folder in DSH, or dsh-teamwork resume, finishes it.`,
    !driven &&
      state.swaps.size > 0 &&
      `A check was cut off while these held other content: ${listed(swappedPaths(state))}. Opening this folder in DSH, or dsh-teamwork resume, puts them back.`,
    state.overruled > 0 && 'Another process wrote to events.jsonl while this campaign ran; its lines do not count.',
  ])
}
