// The wire under the team, and the refusals, requests, handovers and reworks on it.
import type { ReactElement } from 'react'
import type { Signal } from '../../engine/views/live/types.ts'
import { percent } from '../format.ts'
import { Badge } from '../icon.tsx'
import { FEET, isAtWork, ROW, WIDTH, type Occupant, type Row } from './layout.ts'

/** Near enough to one robot not to be taken for its neighbour's. */
const BESIDE = 34

const isBusy = (seat: Occupant): boolean => 'role' in seat && isAtWork(seat.member)

interface Mark {
  x: number
  y: number
  /** A link to the other robot concerned, if that one is there. */
  arc?: string
}

function markOf({ kind, member, milestone, other }: Signal, rows: Row[]): Mark | undefined {
  const seats = rows.flatMap((row) => row.seats.map((seat) => ({ ...seat, row })))
  const own =
    seats.find((seat) => member !== undefined && 'role' in seat && seat.member?.id === member) ??
    // The lead has no robot: its work enters at these gates.
    seats.find((seat) => 'gate' in seat && seat.gate === (milestone === null ? 'approval' : 'checks'))
  if (!own) return undefined
  const { top, direction, pitch } = own.row
  const peer = seats.find(
    (seat) => 'role' in seat && seat.kind === 'author' && other !== undefined && seat.member?.milestone === other,
  )
  if (!peer) {
    const side = kind === 'refusal' && 'role' in own ? direction : -direction
    return {
      x: own.x + side * Math.min(pitch / 2, BESIDE),
      y: top + FEET - (kind === 'request' || kind === 'handover' ? 20 : 0),
    }
  }
  const [from, to] = [top + 10, peer.row.top + 10]
  // A request follows a refusal of the same file, so the two marks keep apart.
  const [x, lift] = [(own.x + peer.x) / 2, kind === 'refusal' ? 24 : -28]
  const y = Math.min(from, to) - lift
  return { x, y: (from + 2 * y + to) / 4, arc: `M${own.x} ${from}Q${x} ${y} ${peer.x} ${to}` }
}

export function Wires({ rows, signals }: { rows: Row[]; signals: Signal[] }): ReactElement {
  const marks = signals.flatMap((signal) => {
    const mark = markOf(signal, rows)
    return mark
      ? [{ ...mark, kind: signal.kind, key: `${signal.kind} ${signal.member} ${signal.role} ${signal.subject}` }]
      : []
  })
  return (
    <>
      <svg
        className="dtw-wires"
        viewBox={`0 0 ${WIDTH} ${rows.length * ROW}`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        {rows.map(({ inlet, end, seats, top, direction, pitch }) => (
          <g key={top}>
            <path className="dtw-wire" d={`${inlet}H${end}`} />
            {seats
              .filter(isBusy)
              .slice(-1)
              .map(({ x }) => (
                <path key="flow" className="dtw-flow" d={`${inlet}H${x}`} />
              ))}
            {seats.slice(1).map(({ x }) => (
              <path
                key={x}
                className="dtw-arrow"
                d={`M${x - direction * (pitch / 2 + 2)} ${top + FEET - 4}l${direction * 4} 4l${-direction * 4} 4`}
              />
            ))}
          </g>
        ))}
        {marks.map(({ arc, kind, key }) => arc && <path key={key} className="dtw-arc" data-state={kind} d={arc} />)}
      </svg>
      {marks.map(({ x, y, kind, key }) => (
        <span key={key} className="dtw-mark" data-signal={kind} style={{ left: percent(x, WIDTH), top: y }}>
          <Badge name={kind} />
        </span>
      ))}
    </>
  )
}
