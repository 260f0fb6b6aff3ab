// The blackboard and the pitfalls: what agents leave for those who come after. Both are claims, and grant nothing.
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../campaign/ending.ts'
import type { Entry, Event, Pitfall, RoleKind } from '../events.ts'
import { splitGlob } from '../files/globs.ts'
import { namedMilestone } from '../milestones/naming.ts'
import type { Milestone, State } from '../state.ts'
import { memberBehind, offDuty, type AgentActor } from './actors.ts'

const MAX_RECORDS = 1_000

export const pitfallKey = ({ round, candidate }: Pitfall): string => `${round} ${candidate}`

function signature(state: State, actor: AgentActor): Pick<Entry, 'author' | 'neutral'> {
  requireOpen(state)
  const member = memberBehind(actor)
  if (member && member.duty !== 'on') throw offDuty()
  if (!member)
    return { author: 'the lead', neutral: ![...state.milestones.values()].some(({ takenOver }) => takenOver) }
  const author = `the ${member.role}${member.milestone === null ? '' : ` of ${member.milestone}`}`
  return { author, neutral: member.kind === 'adviser' }
}

function requireRoom(records: ReadonlyMap<string, unknown>, keys: string[], what: string): void {
  if (records.size + keys.filter((key) => !records.has(key)).length <= MAX_RECORDS) return
  throw new Refusal(
    'BAD_INPUT',
    `A campaign holds at most ${MAX_RECORDS} ${what}.`,
    'Write over one that is out of date.',
  )
}

export function postEntries(
  state: State,
  actor: AgentActor,
  notes: { key: string; value: string; category?: string; milestone?: string }[],
): Event[] {
  const signed = signature(state, actor)
  // Before approval a note may name a milestone that is yet to be planned.
  const idOf = (name: string): string => (state.approved ? namedMilestone(state, name).id : name)
  requireRoom(
    state.blackboard,
    notes.map(({ key }) => key),
    'blackboard entries',
  )
  const entries = notes.map(({ category = 'note', milestone, ...note }) => ({
    ...note,
    category,
    milestone: milestone === undefined ? null : idOf(milestone),
    ...signed,
  }))
  return [{ type: 'entries-posted', entries, by: memberBehind(actor)?.id }]
}

export function recordPitfall(state: State, actor: AgentActor, given: Omit<Pitfall, 'author' | 'neutral'>): Event[] {
  const pitfall = { ...given, ...signature(state, actor) }
  requireRoom(state.pitfalls, [pitfallKey(pitfall)], 'pitfalls')
  return [{ type: 'pitfall-recorded', pitfall }]
}

/** An author who could leave notes for its verifier would be judging its own work, and verifiers judge apart. */
export function visibleTo<Note extends { neutral: boolean }>(
  kind: RoleKind | undefined,
  notes: ReadonlyMap<string, Note>,
): Note[] {
  return [...notes.values()].filter(({ neutral }) => neutral || kind !== 'verifier')
}

/** 2 if it is meant for the milestone, 1 if it names its id or files, 0 if it is for anyone, and -1 if for another. */
export function relevance(milestone: Milestone | undefined, target: string | null | undefined, text: string): number {
  if (!milestone) return 0
  const ids = [milestone.id, milestone.spec.candidate_of]
  if (typeof target === 'string') return ids.includes(target) ? 2 : -1
  const places = milestone.spec.files.slice(0, 50).map((file) => splitGlob(file).base)
  return [milestone.id, ...places].some((name) => name.length > 1 && text.includes(name)) ? 1 : 0
}
