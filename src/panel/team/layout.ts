// Seats the team along one wire, which snakes down the panel in the order that work flows.
import type { LiveMember, RoleKind } from '../../engine/views/live/types.ts'
import { STAGES } from './art.ts'

export const WIDTH = 382
export const ROW = 98
/** From the top of a row to the wire that its robots stand on. */
export const FEET = 60
const PER_ROW = 5
const SIDE = 14
const TURN = 22

export type Occupant = { role: string; kind: RoleKind; member?: LiveMember } | { gate: 'approval' | 'checks' }

export interface Row {
  seats: (Occupant & { x: number })[]
  top: number
  /** 1 where work flows to the right. */
  direction: 1 | -1
  pitch: number
  /** The wire from the row above down into this one. It goes on level from there. */
  inlet: string
  /** Where this row's wire ends. */
  end: number
}

export const isLive = ({ activity }: LiveMember): boolean => activity !== 'done' && activity !== 'stopped'

/** How a role looks while nobody is playing it. */
export const restingMood = (role: string, members: LiveMember[]): 'done' | 'idle' =>
  members.some((each) => each.role === role && each.activity === 'done') ? 'done' : 'idle'

export const isAtWork = (member?: LiveMember): boolean =>
  ['working', 'checking', 'reviewing'].includes(member?.activity ?? '')

const GATES: Record<RoleKind, Occupant[]> = {
  adviser: [{ gate: 'approval' }],
  author: [{ gate: 'checks' }],
  verifier: [],
}

function occupantsOf({ kind, roles }: (typeof STAGES)[number], members: LiveMember[]): Occupant[] {
  const ofKind = members.filter((member) => member.kind === kind)
  const own = ofKind.map(({ role }) => role).filter((role) => !roles.includes(role))
  const seated = [...roles.slice(0, -1), ...new Set(own), ...roles.slice(-1)].flatMap((role): Occupant[] => {
    const live = ofKind.filter((member) => member.role === role && isLive(member))
    return live.length > 0 ? live.map((member) => ({ role, kind, member })) : [{ role, kind }]
  })
  return [...seated, ...GATES[kind]]
}

export function rowsOf(members: LiveMember[]): Row[] {
  const groups = STAGES.flatMap((stage) => {
    const occupants = occupantsOf(stage, members)
    const count = Math.ceil(occupants.length / PER_ROW)
    const cut = (row: number): number => Math.ceil((row * occupants.length) / count)
    return Array.from({ length: count }, (_, row) => occupants.slice(cut(row), cut(row + 1)))
  })
  return groups.map((occupants, index): Row => {
    const direction = index % 2 === 0 ? 1 : -1
    const along = (distance: number): number => (direction === 1 ? distance : WIDTH - distance)
    const pitch = (WIDTH - 2 * SIDE) / occupants.length
    const [top, y] = [index * ROW, index * ROW + FEET]
    const [inner, edge] = [along(7 + TURN), along(7)]
    const inlet =
      index === 0
        ? `M${SIDE + pitch / 2} ${y}`
        : `M${inner} ${y - ROW}Q${edge} ${y - ROW} ${edge} ${y - ROW + TURN}V${y - TURN}Q${edge} ${y} ${inner} ${y}`
    const end = along(WIDTH - (index === groups.length - 1 ? SIDE + pitch / 2 : 7 + TURN))
    const seats = occupants.map((occupant, place) => ({ ...occupant, x: along(SIDE + pitch * (place + 0.5)) }))
    return { seats, top, direction, pitch, inlet, end }
  })
}
