// The command line's views of a campaign. They work whether or not a host is running it.
import { dirname } from 'node:path'
import { noCampaign, Refusal } from '../../base/refusal.ts'
import { counted, lines } from '../../base/text.ts'
import { criticalPath } from '../../engine/plan/graph.ts'
import type { State } from '../../engine/state.ts'
import { progressLine, type Health } from '../../engine/views/progress.ts'
import { NO_CAMPAIGN_TEXT, reportText, sectionsOf, statusText, type SinceAudit } from '../../engine/views/report.ts'
import { openSpecs, rosterOf } from '../../engine/views/roster.ts'
import { NO_CAMPAIGN, summarize } from '../../engine/views/summary.ts'
import { StateFolder } from '../../store/folder.ts'
import { lossOf } from '../../store/journal/detect-loss.ts'
import { followJournal } from '../../store/journal/follow.ts'
import { Journal } from '../../store/journal/journal.ts'
import type { Line } from '../../store/journal/line.ts'
import { runsElsewhere } from '../../store/liveness.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { updateViews } from '../../store/views.ts'

export interface Request {
  folder: StateFolder
  json: boolean
  follow: boolean
  /** Whether a line of the journal is recent enough to show, unless all are. */
  isWanted: ((line: Line) => boolean) | undefined
}

/** Catches up with the journal. Throws if it is damaged. */
export function read(journal: Journal): State | undefined {
  journal.refresh()
  if (journal.damage) throw journal.damage
  return journal.state
}

export function readCampaign(journal: Journal): State {
  const state = read(journal)
  if (!state) throw noCampaign()
  return state
}

function healthAsRead({ state, skippedLines }: Journal): Health {
  return { driven: !state?.ended && runsElsewhere(state?.driver), skippedLines }
}

/** For views that show warnings: it reads the spare too, which alone can tell that the journal was cut. */
export function healthOf(journal: Journal): Health {
  const health = healthAsRead(journal)
  if (!journal.state || health.driven) return health
  const folder = new StateFolder(dirname(dirname(journal.path)))
  return { ...health, cutShort: lossOf(journal, folder, SavedFolder.of(folder)) !== undefined }
}

/** Calls `show` once or, when following, at each change until the campaign ends. */
export async function watch({ folder, follow }: Request, show: (journal: Journal) => unknown): Promise<void> {
  const journal = new Journal(folder.journalPath)
  let changed = Promise.resolve()
  let wake = (): void => undefined
  const goesOn = async (): Promise<boolean> => {
    changed = new Promise((resolve) => (wake = resolve))
    await show(journal)
    return journal.state !== undefined && !journal.state.ended
  }
  if (!(await goesOn()) || !follow) return
  const stop = await followJournal(folder, () => wake(), 'auto')
  try {
    while (await goesOn()) await changed
  } finally {
    await stop()
  }
}

function statusIn(journal: Journal, json: boolean): string {
  const state = read(journal)
  if (json) return JSON.stringify(state ? summarize(state, healthOf(journal)) : NO_CAMPAIGN)
  return state ? statusText(state, healthOf(journal)) : NO_CAMPAIGN_TEXT
}

export function status(request: Request): Promise<void> {
  let shown: string | undefined
  return watch(request, (journal) => {
    const text = statusIn(journal, request.json)
    if (text !== shown) console.log(shown === undefined || request.json ? text : `\n${text}`)
    shown = text
  })
}

export async function report({ folder, json }: Request): Promise<void> {
  const journal = new Journal(folder.journalPath)
  const state = read(journal)
  if (!state) return console.log(json ? JSON.stringify({ ...NO_CAMPAIGN, statements: [] }) : NO_CAMPAIGN_TEXT)
  const health = healthOf(journal)
  const { changedSinceAudit } = await import('../../runtime/measure.ts')
  const sinceAudit = await changedSinceAudit(folder.workspace, state)
  const statements = sectionsOf(state, health, sinceAudit).flat()
  console.log(
    json
      ? JSON.stringify({ ...summarize(state, health), sinceAudit: asJson(sinceAudit), statements })
      : reportText(state, health, sinceAudit),
  )
}

/** The changed files, or "unknown", or nothing before an audit. */
function asJson(sinceAudit: SinceAudit): string[] | 'unknown' | undefined {
  if (sinceAudit.kind === 'compared') return sinceAudit.changed
  return sinceAudit.kind === 'unknown' ? 'unknown' : undefined
}

export async function dag({ folder, json }: Request): Promise<void> {
  const state = readCampaign(new Journal(folder.journalPath))
  const all = rosterOf(state)
  const path = criticalPath(openSpecs(state))
  const milestones = all.map(({ spec: { id, blocked_by, when }, status: now }) => ({
    id,
    status: now,
    blocked_by,
    when,
  }))
  const rows = milestones.map(
    ({ id, status: now, blocked_by, when }) =>
      `${id} (${now})${blocked_by.length > 0 ? ` after ${blocked_by.join(', ')}` : ''}${when ? ` (${when})` : ''}`,
  )
  console.log(
    json
      ? JSON.stringify({ milestones, criticalPath: path })
      : lines(...rows, `Critical path: ${path.join(' → ') || 'nothing is left'}`),
  )
}

/** Throws if the journal is damaged. */
export function rebuildViews(folder: StateFolder, journal: Journal): Promise<State> {
  return folder.locked(() => {
    const state = readCampaign(journal)
    folder.prepare()
    updateViews(folder, state, healthAsRead(journal))
    return state
  })
}

export async function replay({ folder, json }: Request): Promise<void> {
  const journal = new Journal(folder.journalPath)
  journal.verify()
  readCampaign(journal)
  const state = await rebuildViews(folder, journal)
  const events = journal.progress?.events ?? 0
  const { skippedLines } = journal
  if (skippedLines.length > 0) {
    throw new Refusal(
      'STATE_DAMAGED',
      `These lines of events.jsonl are torn or hand-written, and do not count: ${skippedLines.join(', ')}.`,
      'The rest is whole and the views are rebuilt from it; dsh-teamwork doctor clears this.',
    )
  }
  console.log(
    json
      ? JSON.stringify({ events, ...summarize(state, healthOf(journal)) })
      : `The journal is whole, with ${counted(events, 'event')}, and the views are rebuilt. ${progressLine(state)}`,
  )
}
