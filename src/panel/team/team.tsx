import type { CSSProperties, ReactElement } from 'react'
import type { Live, Signal } from '../../engine/views/live/types.ts'
import { percent } from '../format.ts'
import { Badge, Icon } from '../icon.tsx'
import { EntryLine } from '../ledger.tsx'
import { Robot, type Mood } from './robot.tsx'
import { useScene } from '../scene.ts'
import { restingMood, ROW, rowsOf, WIDTH, type Occupant } from './layout.ts'
import { Wires } from './wires.tsx'

const LATEST = 3

function gateMood(gate: 'approval' | 'checks', { decisions, revision, plan, checking }: Live): Mood {
  if (gate === 'approval')
    return decisions.some(({ kind }) => kind === 'plan') ? 'waiting' : revision === null ? 'idle' : 'done'
  if (checking) return 'checking'
  return plan.final?.status === 'accepted' ? 'done' : 'idle'
}

function Seat({ occupant, style }: { occupant: Occupant; style: CSSProperties }): ReactElement {
  const { t, named, live, show } = useScene()
  if ('gate' in occupant) {
    const mood = gateMood(occupant.gate, live)
    const name = t(`gate.${occupant.gate}`)
    return (
      <div
        className="dtw-seat"
        data-state={mood}
        style={style}
        role="img"
        aria-label={`${name}, ${t(`activity.${mood}`)}`}
      >
        <span className="dtw-gate">
          <Icon name={occupant.gate === 'checks' ? 'checking' : 'approval'} />
        </span>
        <span className="dtw-seat-name">{name}</span>
        {mood !== 'idle' && <span className="dtw-seat-state">{t(`activity.${mood}`)}</span>}
      </div>
    )
  }
  const { role, kind, member } = occupant
  const mood = member?.activity ?? restingMood(role, live.members)
  const [name, state] = [named('role', role), t(`activity.${mood}`)]
  const label = [name, member?.milestone, state].filter(Boolean).join(', ')
  return (
    <button
      className="dtw-seat"
      data-role={role}
      data-state={mood}
      style={style}
      aria-label={label}
      title={label}
      onClick={() => show(member ? { member: member.id } : { role })}
    >
      <Robot role={role} kind={kind} mood={mood} />
      {mood !== 'idle' && <Badge name={mood} />}
      <span className="dtw-seat-name">{name}</span>{' '}
      {member?.milestone && <span className="dtw-seat-tag">{member.milestone}</span>}{' '}
      {member && <span className="dtw-seat-state">{state}</span>}
    </button>
  )
}

function SignalLine({ signal: { kind, role, milestone, subject, other, code } }: { signal: Signal }): ReactElement {
  const { t, named } = useScene()
  return (
    <li className="dtw-signal" data-state={kind}>
      <Badge name={kind} />
      <span className="dtw-clamp">
        <b>{t(`signal.${kind}`, { who: milestone ?? named('role', role) })}</b>{' '}
        {kind === 'rework' ? subject : <code>{subject}</code>}{' '}
        {other !== undefined && (
          <span className="dtw-muted">{t(kind === 'handover' ? 'signal.giver' : 'signal.holder', { other })}</span>
        )}{' '}
        {code && <span className="dtw-code">{code}</span>}
      </span>
    </li>
  )
}

export function Team(): ReactElement {
  const { live } = useScene()
  const rows = rowsOf(live.members)
  return (
    <>
      <div className="dtw-team" style={{ height: rows.length * ROW }}>
        <Wires rows={rows} signals={live.signals} />
        {rows.flatMap(({ seats, top, pitch }) =>
          seats.map((seat) => (
            <Seat
              key={'gate' in seat ? `gate ${seat.gate}` : (seat.member?.id ?? seat.role)}
              occupant={seat}
              style={{ top, left: percent(seat.x - pitch / 2, WIDTH), width: percent(pitch, WIDTH) }}
            />
          )),
        )}
      </div>
      {live.events.length > 0 && (
        <ul className="dtw-news">
          {live.signals.map((signal, index) => (
            <SignalLine key={index} signal={signal} />
          ))}
          {live.events
            .slice(-LATEST)
            .toReversed()
            .map((entry) => (
              <li key={`${entry.seq}.${entry.index}`}>
                <EntryLine entry={entry} brief />
              </li>
            ))}
        </ul>
      )}
    </>
  )
}
