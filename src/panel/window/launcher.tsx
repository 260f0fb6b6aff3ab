// The collapsed panel: a round button whose ring and badge count accepted work.
import type { ReactElement, Ref } from 'react'
import type { Live } from '../../engine/views/live/types.ts'
import { Badge } from '../icon.tsx'
import { Robot, type Mood } from '../team/robot.tsx'
import { isAtWork } from '../team/layout.ts'
import type { Mover } from './use-placement.ts'
import type { Words } from '../i18n/words.ts'

interface Props {
  live: Live | undefined
  isLost: boolean
  words: Words
  mover: Mover
  button: Ref<HTMLButtonElement>
  open(): void
}

function moodOf({ phase, halt, members }: Live): Mood {
  if (phase === 'complete') return 'done'
  if (halt) return 'paused'
  return members.some(isAtWork) ? 'working' : 'idle'
}

export function Launcher({ live, isLost, words: { t }, mover, button, open }: Props): ReactElement {
  const { accepted = 0, total = 0 } = live?.progress ?? {}
  const waiting = live?.decisions.length ?? 0
  const label = [
    t('open'),
    total > 0 && `${accepted}/${total} ${t('status.accepted')}`,
    waiting > 0 && t('decisions.count', { n: waiting }),
    live?.damage && t('damaged'),
    isLost && t('lost'),
  ]
    .filter(Boolean)
    .join('. ')
  return (
    <button
      ref={button}
      className="dtw-launcher"
      aria-label={label}
      title={label}
      aria-expanded={false}
      onPointerDown={mover.onPointerDown}
      onKeyDown={mover.onKeyDown}
      onClick={() => mover.wasDragged() || open()}
    >
      <svg className="dtw-ring" viewBox="0 0 56 56" aria-hidden="true">
        {accepted > 0 && <circle cx="28" cy="28" r="26" pathLength={total} strokeDasharray={`${accepted} ${total}`} />}
      </svg>
      <Robot role="worker" mood={isLost ? 'blocked' : live && moodOf(live)} />
      {total > 0 && (
        <span className="dtw-count">
          {accepted}/{total}
        </span>
      )}
      {isLost || live?.damage ? <Badge name="failed" /> : waiting > 0 && <Badge name="blocked" />}
    </button>
  )
}
