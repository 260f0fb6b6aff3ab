import type { ReactElement } from 'react'
import { disc } from './team/art.ts'

const PATHS = {
  idle: disc(8, 8, 3.5),
  working: 'M9 2.5L4 9h4l-1 4.5L12 7H8z',
  checking: 'M3.5 4.5L7 8l-3.5 3.5M9 11.5h4',
  reviewing: `${disc(7, 7, 3.8)}M10 10l3 3`,
  waiting: 'M3.5 8h.1M8 8h.1M12.5 8h.1',
  blocked: 'M8 3.5v5M8 12v.1',
  recovering: 'M12.5 8a4.5 4.5 0 1 1-1.8-3.6M11.5 2v3h-3',
  paused: 'M5.5 4v8M10.5 4v8',
  done: 'M3.5 8.5l3 3 6-7',
  failed: 'M4.5 4.5l7 7m0-7l-7 7',
  resume: 'M5 3.5v9L12.5 8z',
  refusal: `${disc(8, 8, 5)}M4.5 11.5l7-7`,
  request: 'M5.5 5.5a2.5 2.5 0 1 1 3.5 2.3Q8 8.3 8 9.5M8 12.5v.1',
  handover: 'M3 5.5h9.5L10 3M13 10.5H3.5L6 13',
  rework: 'M6 3L3 6l3 3M3.5 6H9a3.5 3.5 0 0 1 0 7H7',
  approval: `${disc(8, 5, 2.5)}M3 13.5a5 4 0 0 1 10 0`,
  stopped: 'M5.5 5.5h5v5h-5z',
  collapse: 'M4 8h8',
  back: 'M10 3.5L5.5 8l4.5 4.5',
  grip: 'M6 4h.1M10 4h.1M6 8h.1M10 8h.1M6 12h.1M10 12h.1',
}

export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }): ReactElement {
  return (
    <svg className="dtw-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}

/** An icon on a coloured plate whose outline differs from state to state. */
export function Badge({ name }: { name: IconName }): ReactElement {
  return (
    <span className="dtw-badge" data-state={name}>
      <Icon name={name} />
    </span>
  )
}

const OF_STATUS: Record<string, IconName | undefined> = {
  working: 'working',
  checking: 'checking',
  review: 'reviewing',
  accepted: 'done',
  passed: 'done',
  parked: 'blocked',
  failed: 'failed',
  interrupted: 'blocked',
  pending: 'idle',
  proposed: 'idle',
}

/** For a milestone's status or a check's outcome. Any other is a way of being given up. */
export const iconOf = (status: string): IconName => OF_STATUS[status] ?? 'stopped'
