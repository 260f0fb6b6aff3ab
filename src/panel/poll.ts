// Follows the live route. It polls, as a stream for each tab would use up the browser's connections.
import type { Entry, Live } from '../engine/views/live/types.ts'

const INTERVAL_MS = 250
const IDLE_INTERVAL_MS = 500
const RETRY_MS = 1_000
const PATIENCE_MS = 4_000
const ENTRIES_PER_TOPIC = 300

export interface Reading {
  /** The last answer, with every ledger entry received so far. */
  live?: Live
  /** When the host last answered, if it has stopped. */
  lostSince?: number
  /** How far the host's clock is ahead of this one. */
  skew: number
}

/** Relative, since desktop builds serve the page from their own scheme. */
export function liveUrl(query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined)
  return `api/teamwork/live?${new URLSearchParams(given)}`
}

function joined(earlier: Entry[], later: Entry[]): Entry[] {
  const counts = new Map<string, number>()
  return [...earlier, ...later]
    .toReversed()
    .filter(({ topic }) => {
      const count = (counts.get(topic) ?? 0) + 1
      counts.set(topic, count)
      return count <= ENTRIES_PER_TOPIC
    })
    .toReversed()
}

/** Reports each change until the returned function is called. */
export function follow(session: string, campaign: string | undefined, report: (reading: Reading) => void): () => void {
  let reading: Reading = { skew: 0 }
  let etag: string | null = null
  let answeredAt = Date.now()
  let timer: ReturnType<typeof setTimeout> | undefined
  let [asking, stopped] = [false, false]

  async function ask(known: Live | undefined): Promise<Reading> {
    const response = await fetch(liveUrl({ session, campaign, since: known && String(known.cursor) }), {
      headers: known && etag !== null ? { 'if-none-match': etag } : {},
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
    if (response.status === 304) return reading.lostSince === undefined ? reading : { ...reading, lostSince: undefined }
    const live = (await response.json()) as Live
    if (!response.ok || !Array.isArray(live.members)) throw new Error(`HTTP ${response.status}`)
    if (known?.cursor && (live.epoch !== known.epoch || live.cursor < known.cursor)) return ask(undefined)
    etag = response.headers.get('etag')
    return { live: { ...live, events: joined(known?.events ?? [], live.events) }, skew: live.now - Date.now() }
  }

  async function poll(): Promise<void> {
    clearTimeout(timer)
    if (asking || document.hidden) return
    asking = true
    const next = await ask(reading.live).catch(() =>
      reading.lostSince === undefined ? { ...reading, lostSince: answeredAt } : reading,
    )
    asking = false
    if (stopped) return
    if (next !== reading) report((reading = next))
    if (next.lostSince === undefined) answeredAt = Date.now()
    const interval = next.live?.campaign?.ended === false ? INTERVAL_MS : IDLE_INTERVAL_MS
    timer = setTimeout(poll, next.lostSince === undefined ? interval : RETRY_MS)
  }

  document.addEventListener('visibilitychange', poll)
  void poll()
  return () => {
    stopped = true
    clearTimeout(timer)
    document.removeEventListener('visibilitychange', poll)
  }
}
