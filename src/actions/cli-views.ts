// The command line's views of a campaign. They work whether or not a host is running it.
import { existsSync, readFileSync } from 'node:fs'
import { criticalPath } from '../engine/plan-graph.ts'
import { noCampaign, Refusal } from '../engine/refusal.ts'
import { isSettled, milestonesOf, pendingPlan, type State } from '../engine/state.ts'
import { NO_CAMPAIGN, summarize, type Health } from '../engine/summary.ts'
import { counted, lines, oneLine } from '../engine/text/format.ts'
import { NO_CAMPAIGN_TEXT, progressLine, reportText, sectionsOf, statusText } from '../engine/text/status.ts'
import type { StateFolder } from '../store/folder.ts'
import { followJournal } from '../store/follow.ts'
import { Journal } from '../store/journal.ts'
import { decodeLine, lineSchema, type Line } from '../store/line.ts'
import { runsElsewhere } from '../store/liveness.ts'
import { updateViews } from '../store/views.ts'

export interface Request {
  folder: StateFolder
  json: boolean
  follow: boolean
  /** Whether a line of the journal is recent enough to show. */
  isWanted(line: Line): boolean
}

function read(journal: Journal): { state: State | undefined; health: Health } {
  journal.refresh()
  const { state, damage, skippedLines } = journal
  if (damage) throw damage
  return { state, health: { driven: !state?.ended && runsElsewhere(state?.driver), skippedLines } }
}

function readCampaign(journal: Journal): { state: State; health: Health } {
  const { state, health } = read(journal)
  if (!state) throw noCampaign()
  return { state, health }
}

/** Calls `show` once or, when following, at each change until the campaign ends. */
async function watch({ folder, follow }: Request, show: (journal: Journal) => void): Promise<void> {
  const journal = new Journal(folder.journalPath)
  const goesOn = (): boolean => {
    show(journal)
    return journal.state !== undefined && !journal.state.ended
  }
  if (!goesOn() || !follow) return
  let wake = (): void => undefined
  const stop = await followJournal(folder, () => wake())
  try {
    while (goesOn()) await new Promise<void>((changed) => (wake = changed))
  } finally {
    await stop()
  }
}

function status(request: Request): Promise<void> {
  const { json } = request
  let shown: string | undefined
  return watch(request, (journal) => {
    const { state, health } = read(journal)
    const asText = (): string => (state ? statusText(state, health) : NO_CAMPAIGN_TEXT)
    const text = json ? JSON.stringify(state ? summarize(state, health) : NO_CAMPAIGN) : asText()
    if (text !== shown) console.log(shown === undefined || json ? text : `\n${text}`)
    shown = text
  })
}

async function report({ folder, json }: Request): Promise<void> {
  const { state, health } = read(new Journal(folder.journalPath))
  if (!state) return console.log(json ? JSON.stringify({ ...NO_CAMPAIGN, statements: [] }) : NO_CAMPAIGN_TEXT)
  const { changedSinceAudit } = await import('../runtime/measure.ts')
  const sinceAudit = await changedSinceAudit(folder.workspace, state)
  const statements = sectionsOf(state, health, sinceAudit).flat()
  console.log(
    json
      ? JSON.stringify({ ...summarize(state, health), sinceAudit, statements })
      : reportText(state, health, sinceAudit),
  )
}

async function dag({ folder, json }: Request): Promise<void> {
  const { state } = readCampaign(new Journal(folder.journalPath))
  const all = state.approved
    ? milestonesOf(state)
    : (pendingPlan(state)?.plan.milestones ?? []).map((spec) => ({ spec, status: 'proposed' }))
  const left = all
    .map(({ spec }) => spec)
    .filter(({ id }) => !state.approved || milestonesOf(state).some((each) => each.id === id && !isSettled(each)))
  const path = criticalPath(left)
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

/** The lines that count, oldest first: those on the chain that leads to the journal's head. */
function linesAfter(journal: Journal, last: string | null): Line[] {
  const all = existsSync(journal.path)
    ? readFileSync(journal.path, 'utf8')
        .replace(/^\uFEFF/, '')
        .split('\n')
    : []
  const chain: Line[] = []
  for (
    let [index, wanted] = [all.length - 1, journal.headId];
    index >= 0 && wanted !== null && wanted !== last;
    index--
  ) {
    const decoded = decodeLine((all[index] ?? '').trim())
    if (!decoded?.intact || decoded.fields.id !== wanted) continue
    chain.push(lineSchema.parse(decoded.fields))
    wanted = chain.at(-1)?.prev ?? null
  }
  return chain.toReversed()
}

function logs(request: Request): Promise<void> {
  let last: string | null = null
  return watch(request, (journal) => {
    if (last === null) readCampaign(journal)
    else read(journal)
    for (const { seq, at, events } of linesAfter(journal, last).filter(request.isWanted)) {
      for (const { type, ...fields } of events)
        console.log(
          request.json
            ? JSON.stringify({ seq, at, type, ...fields })
            : `${seq} ${at} ${type} ${oneLine(JSON.stringify(fields), 200)}`,
        )
    }
    last = journal.headId
  })
}

async function replay({ folder, json }: Request): Promise<void> {
  const journal = new Journal(folder.journalPath)
  const { state, health } = readCampaign(journal)
  await folder.locked(() => updateViews(folder, state, health))
  const events = linesAfter(journal, null).reduce((sum, line) => sum + line.events.length, 0)
  const { skippedLines } = health
  if (skippedLines.length > 0) {
    throw new Refusal(
      'STATE_DAMAGED',
      `These lines of events.jsonl are torn or hand-written, and do not count: ${skippedLines.join(', ')}.`,
      'The rest is whole and the views are rebuilt from it; delete those lines to clear this.',
    )
  }
  console.log(
    json
      ? JSON.stringify({ events, ...summarize(state, health) })
      : `The journal is whole, with ${counted(events, 'event')}, and the views are rebuilt. ${progressLine(state)}`,
  )
}

export const VIEWS = new Map(Object.entries({ status, report, dag, logs, replay }))
