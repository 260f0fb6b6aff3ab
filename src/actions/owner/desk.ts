// Where the owner gives an order: the chat or a terminal. A verb is written once, against this.
import { Refusal } from '../../base/refusal.ts'
import { present } from '../../base/text.ts'
import { firstWord } from '../../base/words.ts'
import { hasOwnPause, stoppedByFailure } from '../../engine/campaign/pausing.ts'
import type { Permissions } from '../../engine/events.ts'
import { milestoneCalled } from '../../engine/milestones/naming.ts'
import type { VerbName } from '../../engine/owner-verbs.ts'
import { milestonesOf, type State } from '../../engine/state.ts'
import { progressLine } from '../../engine/views/progress.ts'
import type { Records } from '../../runtime/records.ts'

export interface Desk extends Records {
  /** The operator's limits, where they can be seen from. */
  readonly ceiling: Permissions | undefined
  /** Why the records cannot be read, if only archiving them is left to do. */
  readonly damage: Refusal | undefined
  /** A host is carrying the campaign on. */
  readonly isDriven: boolean
  /** What to do from here when none is. */
  readonly howToStart: string
  /** An order as it is typed here. */
  spell(verb: VerbName, ...words: string[]): string
  /** Call it before an order that widens what agents may do. It throws unless the order is surely the owner's. */
  confirm(question: string, detail: string): Promise<void>
  /** Gets the campaign running, where this desk can. */
  start(): Promise<void>
  /** Ends the campaign, whatever shape it is in, and returns where its records went. */
  archive(): Promise<string | undefined>
}

/** Takes what the owner typed after the verb, and returns what they are told. */
export type Verb = (desk: Desk, input: string) => Promise<string>

/** Where things stand after an order, with whatever still keeps work from going on. */
export function outlook(desk: Desk): string {
  const state = desk.current()
  if (state.ended) return progressLine(state)
  const paused = milestonesOf(state).filter(hasOwnPause)
  return present([
    progressLine(state),
    state.pause && `Nothing starts until you run ${desk.spell('resume')}.`,
    ...paused.map(({ id }) => `${id} is paused until you run ${desk.spell('resume', id)}.`),
    stoppedByFailure(state) && 'Everything waits for the parked milestone (on_failure: stop).',
    !desk.isDriven && desk.howToStart,
  ]).join(' ')
}

/** The milestone or member that an order begins with, as the campaign spells it, and what follows. */
export function nameAndRest(state: State, input: string): { name: string; rest: string } {
  const { word, rest } = firstWord(input, (each) => milestoneCalled(state, each) !== undefined)
  return { name: milestoneCalled(state, word)?.id ?? word, rest }
}

export function misuse(desk: Desk, cause: string, verb: VerbName, example: string): Refusal {
  return new Refusal('BAD_INPUT', cause, `For example: ${desk.spell(verb, example)}`)
}
