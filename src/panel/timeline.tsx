// Who ran when: one lane for each milestone, in the order in which they began.
import { useEffect, useReducer, type ReactElement } from 'react'
import type { Span } from '../engine/views/live/types.ts'
import { clock, duration, percent } from './format.ts'
import { useScene } from './scene.ts'

const TICK_MS = 1_000
const LEGEND = [
  ['adviser', 'kind.adviser'],
  ['author', 'kind.author'],
  ['check', 'gate.checks'],
  ['failed', 'timeline.failed'],
  ['verifier', 'kind.verifier'],
] as const

export function Timeline(): ReactElement {
  const { t, named, live, isLost, hostTime, show } = useScene()
  const { spans, omitted } = live.timeline
  const isRunning = !isLost && spans.some(({ to }) => to === undefined)
  const [, tick] = useReducer((count: number) => count + 1, 0)
  useEffect(() => {
    const timer = isRunning ? setInterval(tick, TICK_MS) : undefined
    return () => clearInterval(timer)
  }, [isRunning])
  if (spans.length === 0) return <p className="dtw-empty">{t('timeline.none')}</p>

  const start = Math.min(...spans.map(({ from }) => from))
  const end = Math.max(isRunning ? hostTime() : 0, ...spans.map(({ to = live.now }) => to))
  const kinds = new Map(live.members.map(({ role, kind }) => [role, kind]))
  const kindOf = ({ role, failed }: Span): string =>
    role === null ? (failed ? 'failed' : 'check') : (kinds.get(role) ?? 'author')
  const lanes = new Map<string, Span[]>()
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    // Advisers run side by side, so each has its own lane.
    const lane = span.milestone ?? (kindOf(span) === 'adviser' ? ` ${span.member}` : '')
    lanes.set(lane, [...(lanes.get(lane) ?? []), span])
  }
  const describe = ({ role, from, to = end }: Span): string =>
    t('timeline.span', {
      who: role === null ? t('gate.checks') : named('role', role),
      time: clock(from),
      length: duration(to - from),
    })

  return (
    <div className="dtw-page">
      <ul className="dtw-legend">
        {LEGEND.filter(([kind]) => spans.some((span) => kindOf(span) === kind)).map(([kind, word]) => (
          <li key={kind}>
            <i className="dtw-span" data-kind={kind} /> {t(word)}
          </li>
        ))}
      </ul>
      <div className="dtw-axis" aria-hidden="true">
        <span>{clock(start)}</span>
        <span>+{duration((end - start) / 2)}</span>
        <span>+{duration(end - start)}</span>
      </div>
      <ul>
        {[...lanes].map(([lane, own]) => {
          const { milestone = null, role, member } = own[0] ?? {}
          const adviser = lane.startsWith(' ') ? member : undefined
          const name = milestone ?? (adviser ? named('role', role ?? '') : t('timeline.campaign'))
          return (
            <li key={lane}>
              <button
                className="dtw-lane"
                aria-label={`${name}. ${own.map(describe).join('; ')}`}
                onClick={() => show(adviser ? { member: adviser } : { milestone })}
              >
                <span className="dtw-cut">{name}</span>
                <span className="dtw-track">
                  {own.map((span, index) => (
                    <i
                      key={index}
                      className="dtw-span"
                      data-kind={kindOf(span)}
                      data-open={span.to === undefined}
                      title={describe(span)}
                      style={{
                        left: percent(span.from - start, end - start),
                        width: percent((span.to ?? end) - span.from, end - start),
                      }}
                    />
                  ))}
                </span>
              </button>
            </li>
          )
        })}
      </ul>
      {omitted > 0 && <p className="dtw-note">{t('timeline.omitted', { n: omitted })}</p>}
    </div>
  )
}
