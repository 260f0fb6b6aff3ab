// The part of the panel that never scrolls away: the objective, progress and budgets.
import type { ReactElement } from 'react'
import { slashCommand } from '../engine/owner-verbs.ts'
import type { Live } from '../engine/views/live/types.ts'
import { amount, percent } from './format.ts'
import { Icon } from './icon.tsx'
import { CommandButton } from './parts.tsx'
import { useScene } from './scene.ts'

const NEARLY_SPENT = 0.85

const sum = (figure: number): string => figure.toFixed(2)

function Meter({
  name,
  used,
  limit,
  show = amount,
  warns,
}: {
  name: string
  used: number
  limit: number | null
  show?: (figure: number) => string
  warns?: boolean
}): ReactElement {
  const { t } = useScene()
  const value = `${show(used)} / ${limit === null ? '∞' : show(limit)}`
  const range = { 'aria-valuenow': Math.min(used, limit ?? used), 'aria-valuemin': 0, 'aria-valuemax': limit ?? used }
  return (
    <div
      className="dtw-meter"
      role="meter"
      aria-label={name}
      aria-valuetext={`${used} / ${limit ?? t('unlimited')}`}
      {...range}
    >
      <span className="dtw-muted">{name}</span>
      <b>{value}</b>
      <span className="dtw-bar" data-high={warns && limit !== null && used >= limit * NEARLY_SPENT}>
        <i style={{ width: percent(used, limit ?? 0) }} />
      </span>
    </div>
  )
}

export function Overview(): ReactElement {
  const { t, live } = useScene()
  const { objective, progress, spawns, running, tokens, cost } = live
  const words = progress.total > 0 ? t('progress', progress) : t('progress.none')
  return (
    <div className="dtw-overview">
      <p className="dtw-objective dtw-clamp" title={objective ?? undefined}>
        {objective}
      </p>
      <div className="dtw-progress">
        <span
          className="dtw-bar"
          role="progressbar"
          aria-label={words}
          aria-valuenow={progress.accepted}
          aria-valuemin={0}
          aria-valuemax={progress.total}
        >
          <i style={{ width: percent(progress.accepted, progress.total) }} />
        </span>
        <b>{words}</b>
      </div>
      <div className="dtw-meters">
        <Meter name={t('spawns')} {...spawns} warns />
        <Meter name={t('parallel')} {...running} />
        <Meter name={t('tokens')} used={tokens.fresh} limit={tokens.limit} warns />
        {cost && <Meter name={cost.currency} used={cost.amount} limit={cost.limit} show={sum} warns />}
      </div>
    </div>
  )
}

/** The host shows its Stop button only while the lead runs, so this is there whether the panel is open or not. */
export function PauseButton({ live, round }: { live: Live | undefined; round?: boolean }): ReactElement | null {
  const { t } = useScene()
  if (!live?.campaign || live.campaign.ended) return null
  const verb = live.halt ? 'resume' : 'pause'
  return (
    <CommandButton
      line={slashCommand(verb)}
      className={round ? 'dtw-round' : undefined}
      label={round ? t(verb) : undefined}
    >
      <Icon name={live.halt ? 'resume' : 'paused'} />
      {!round && t(verb)}
    </CommandButton>
  )
}
