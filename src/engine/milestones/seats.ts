// The seats of a review. Their verifiers judge at the same time, and each verdict settles only its own seat.
import { memberOf, type Draft, type Gate, type GateDraft, type Member, type Seat, type State } from '../state.ts'

/** Those that nobody is judging in just now. */
export function openSeats({ members, runningMembers }: State, { seats }: Gate): Seat[] {
  return seats.filter(({ member: id }) => {
    const member = id === undefined ? undefined : members.get(id)
    return !member || !runningMembers.has(member)
  })
}

export const isSeated = ({ seats }: Gate, { id }: Member): boolean => seats.some(({ member }) => member === id)

function seatOf({ seats }: Gate, member: string | undefined): Seat | undefined {
  return member === undefined ? seats[0] : seats.find((seat) => seat.member === member)
}

function reseat(gate: GateDraft, seat: Seat | undefined, member: string | undefined): void {
  gate.seats = gate.seats.map((each) => (each === seat ? { role: each.role, member } : each))
}

export function takeSeat(draft: Draft, gate: GateDraft, member: Member): void {
  if (!isSeated(gate, member)) reseat(gate, openSeats(draft, gate)[0], member.id)
}

export function settleSeat(draft: Draft, gate: GateDraft, member: string | undefined): void {
  const seat = seatOf(gate, member)
  gate.seats = gate.seats.filter((each) => each !== seat)
  gate.step = ++draft.steps
}

/** A verifier that was cut off goes on in its session; one that ignored every nudge is replaced. */
export function interruptSeat(draft: Draft, gate: GateDraft, member: string | undefined): void {
  const seat = seatOf(gate, member)
  gate.step = ++draft.steps
  if (seat?.member === undefined) return
  const verifier = memberOf(draft, seat.member)
  if (verifier.duty === 'on') verifier.duty = 'done'
  if (verifier.nudges > 0) reseat(gate, seat, undefined)
}
