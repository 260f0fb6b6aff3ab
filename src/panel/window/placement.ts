// Where the panel goes: as near to where it was put as the window and the composer allow.
import type { Spot } from '../memory.ts'

const MARGIN = 8

/** The bottom of a question dialog, with its buttons, is as tall as the composer that it replaces. */
const DIALOG_FOOT = 126

/** Clear of the host's header. */
const HOME: Spot = { right: 16, top: 84 }

export interface Needs {
  width: number
  /** The height that it moves up to keep where it was put, and at home. */
  least: number
  ideal: number
  /** It has a decision to show, for which the room above a tall dialog is too little. */
  isAsking?: boolean
}

export const PANEL: Needs = { width: 384, least: 340, ideal: 574 }
export const BUTTON: Needs = { width: 56, least: 96, ideal: 96 }

export interface Room {
  width: number
  height: number
  composer?: { left: number; right: number; top: number; isDialog: boolean }
}

export interface Placement extends Spot {
  width: number
  maxHeight: number
}

const clamp = (value: number, most: number): number => Math.max(MARGIN, Math.min(value, most))

export function place(spot: Spot | undefined, needs: Needs, { composer, ...room }: Room): Placement {
  const wish = spot ?? HOME
  const width = Math.min(needs.width, room.width - 2 * MARGIN)
  const right = clamp(wish.right, room.width - width - MARGIN)
  const edge = room.width - right
  let floor = room.height - MARGIN
  if (composer && edge > composer.left && edge - width < composer.right) {
    const mayOverlap = composer.isDialog && needs.isAsking && composer.top < needs.least
    floor = (mayOverlap ? room.height - DIALOG_FOOT : composer.top) - MARGIN
  }
  const top = clamp(wish.top, floor - (spot ? needs.least : needs.ideal))
  return { right, top, width, maxHeight: floor - top }
}
