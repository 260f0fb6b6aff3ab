import { useLayoutEffect, type RefObject } from 'react'

/** An answered decision takes its buttons with it, which would send a keyboard back to the top of the page. */
export function useKeptFocus(root: RefObject<HTMLElement>, fallback: RefObject<HTMLElement>): void {
  const before = document.activeElement
  const wasInside = root.current?.contains(before)
  useLayoutEffect(() => {
    if (!wasInside || before?.isConnected || document.activeElement !== document.body) return
    // Never an Approve button: a held key would answer the next decision too.
    const next = root.current?.querySelector<HTMLElement>('.dtw-grounds, [aria-selected=true]') ?? fallback.current
    next?.focus({ preventScroll: true })
  })
}
