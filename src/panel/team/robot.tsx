import { memo, type CSSProperties, type ReactElement } from 'react'
import type { Activity, RoleKind } from '../../engine/views/live/types.ts'
import { artOf, box, disc, type Paint, type Shape } from './art.ts'

export type Mood = Activity | 'idle'

const FIXED = {
  gold: '#f7bd3b',
  steel: '#98a4b5',
  white: '#fff',
  red: '#e5484d',
  wood: '#b07a3c',
  ink: '#1c2333',
  glass: '#bfe7f7',
}

/** Each state has its own eyes, so that none depends on colour. */
const EYES: Record<Mood, string> = {
  idle: 'M27 29.5v3M37 29.5v3',
  waiting: 'M28.5 29v2M38.5 29v2',
  working: 'M24 30h4.5M25.5 30.5v2M33.5 30H38M35 30.5v2',
  checking: 'M25 31h.1M32 31h.1M39 31h.1',
  reviewing: `${disc(27, 31, 2.4)}M35 31h4.5`,
  blocked: 'M25 29l4 4m0-4l-4 4M35 29l4 4m0-4l-4 4',
  recovering: 'M24 32q2-4 4-1t4 0 4 0 4-1',
  paused: 'M24.5 32h5M34.5 32h5',
  stopped: 'M24.5 33h5M34.5 33h5',
  done: 'M24.5 32.5q2.5-5 5 0M34.5 32.5q2.5-5 5 0',
}

interface Props {
  role: string
  kind?: RoleKind
  mood?: Mood
}

export const Robot = memo(function Robot({ role, kind, mood = 'idle' }: Props): ReactElement | null {
  const art = artOf(role, kind)
  if (!art) return null
  const { hue, saturation = 68, behind = [], head, hat, worn = [], tool } = art
  const tone = (lightness: number): string => `hsl(${hue} ${saturation}% ${lightness}%)`
  const paints: Record<Paint, string> = { ...FIXED, main: tone(57), shell: tone(88), shade: tone(41) }
  const draw = (shapes: Shape[]): ReactElement[] =>
    shapes.map(([d, paint, width], index) =>
      width ? (
        <path key={index} d={d} stroke={paints[paint]} strokeWidth={width} />
      ) : (
        <path key={index} d={d} fill={paints[paint]} />
      ),
    )
  // Out of step with its neighbours.
  const style = { '--dtw-lag': `${-(hue % 37) / 7}s` } as CSSProperties
  return (
    <svg className="dtw-robot" data-mood={mood} viewBox="0 0 64 64" style={style} aria-hidden="true">
      {draw([
        [box(24, 55, 7, 8, 3) + box(33, 55, 7, 8, 3), 'shade'],
        ['M23 47l-8 3M41 47l7 5', 'shade', 3.4],
        [box(22, 41, 20, 18, 7), 'main'],
        ...worn,
        ...behind,
        [box(13, 26, 38, 9, 3), 'main'],
        [head, 'shell'],
        [head, 'main', 1.4],
        [box(20, 24.5, 24, 13, 6), 'ink'],
        ...hat,
      ])}
      <path className="dtw-eyes" d={EYES[mood]} />
      <g className="dtw-tool">{draw(tool)}</g>
    </svg>
  )
})
