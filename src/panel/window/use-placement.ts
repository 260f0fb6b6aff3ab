import { useLayoutEffect, useRef, useState, type KeyboardEvent, type PointerEvent } from 'react'
import { composerBox } from '../host.ts'
import type { Spot } from '../memory.ts'
import { place, type Needs, type Placement, type Room } from './placement.ts'

const LOOK_MS = 200
const STEP = 24
const DRAG_THRESHOLD = 4
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [STEP, 0],
  ArrowRight: [-STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
}

export interface Mover {
  onPointerDown(event: PointerEvent): void
  onKeyDown(event: KeyboardEvent): void
  /** The click that ends a drag is no click. */
  wasDragged(): boolean
}

const measure = (): Room => ({ width: innerWidth, height: innerHeight, composer: composerBox() })

function useRoom(): Room {
  const [room, setRoom] = useState(measure)
  useLayoutEffect(() => {
    const look = (): void => {
      const next = measure()
      setRoom((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next))
    }
    // The composer moves, grows and is swapped for dialogs without any event that says so.
    const timer = setInterval(() => document.hidden || look(), LOOK_MS)
    addEventListener('resize', look)
    return () => {
      clearInterval(timer)
      removeEventListener('resize', look)
    }
  }, [])
  return room
}

export function usePlacement(needs: Needs, kept: Spot | undefined, keep: (spot?: Spot) => void): [Placement, Mover] {
  const room = useRoom()
  const [dragged, setDragged] = useState<Spot>()
  const moved = useRef(false)
  const placement = place(dragged ?? kept, needs, room)
  const shifted = (left: number, down: number): Spot => {
    const { right, top } = place({ right: placement.right + left, top: placement.top + down }, needs, room)
    return { right, top }
  }

  function onPointerDown(start: PointerEvent): void {
    if (start.button !== 0) return
    const over = new AbortController()
    let spot: Spot | undefined
    moved.current = false
    const move = ({ clientX, clientY }: globalThis.PointerEvent): void => {
      const [left, down] = [start.clientX - clientX, clientY - start.clientY]
      moved.current ||= Math.hypot(left, down) > DRAG_THRESHOLD
      if (moved.current) setDragged((spot = shifted(left, down)))
    }
    const drop = (): void => {
      over.abort()
      if (spot) keep(spot)
      setDragged(undefined)
      setTimeout(() => (moved.current = false))
    }
    addEventListener('pointermove', move, { signal: over.signal })
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, drop, { signal: over.signal })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = ARROWS[event.key]
    if (!step && event.key !== 'Home') return
    event.preventDefault()
    keep(step && shifted(...step))
  }

  return [placement, { onPointerDown, onKeyDown, wasDragged: () => moved.current }]
}
