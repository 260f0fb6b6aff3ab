import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { asRefusal, messageOf } from '../engine/refusal.ts'
import { NO_CAMPAIGN, summarize } from '../engine/summary.ts'
import { NO_CAMPAIGN_TEXT, statusText } from '../engine/text/status.ts'
import { StateFolder } from '../store/folder.ts'
import { followJournal } from '../store/follow.ts'
import { Journal } from '../store/journal.ts'
import { runsElsewhere } from '../store/liveness.ts'

const EXIT = { ok: 0, refused: 1, misuse: 2 }

const USAGE = `Usage: dsh-teamwork status [--cwd <folder>] [--json] [--watch]

  --cwd    the workspace, or a folder inside it (default: here)
  --json   print one JSON object per status
  --watch  print again on each change, until the campaign ends`

interface Request {
  cwd: string
  json: boolean
  watch: boolean
}

function readRequest(args: string[]): Request | 'help' {
  const flag = { type: 'boolean', default: false } as const
  const options = {
    cwd: { type: 'string', default: '.' },
    json: flag,
    watch: flag,
    help: { ...flag, short: 'h' },
  } as const
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const verb = positionals.join(' ')
  if (values.help || verb === 'help') return 'help'
  if (verb !== 'status') throw new Error(verb === '' ? 'Name a command.' : `Unknown command: ${verb}`)
  const cwd = resolve(values.cwd)
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`No such folder: ${cwd}`)
  return { ...values, cwd }
}

export async function runCli(args: string[]): Promise<number> {
  let request: Request | 'help'
  try {
    request = readRequest(args)
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`)
    return EXIT.misuse
  }
  try {
    if (request === 'help') console.log(USAGE)
    else await showStatus(request)
    return EXIT.ok
  } catch (error) {
    const { code, message } = asRefusal(error)
    if (request !== 'help' && request.json) console.log(JSON.stringify({ error: { code, message } }))
    console.error(message)
    return EXIT.refused
  }
}

async function showStatus({ cwd, json, watch }: Request): Promise<void> {
  const folder = StateFolder.nearest(cwd) ?? new StateFolder(cwd)
  const journal = new Journal(folder.journalPath)
  let shown: string | undefined
  /** Prints the status if it is new, and says whether there is more to wait for. */
  const show = (): boolean => {
    journal.refresh()
    const { state, damage, skippedLines } = journal
    if (damage) throw damage
    const health = { driven: !state?.ended && runsElsewhere(state?.driver), skippedLines }
    const asText = (): string => (state ? statusText(state, health) : NO_CAMPAIGN_TEXT)
    const text = json ? JSON.stringify(state ? summarize(state, health) : NO_CAMPAIGN) : asText()
    if (text !== shown) console.log(shown === undefined || json ? text : `\n${text}`)
    shown = text
    return state !== undefined && !state.ended
  }
  if (!show() || !watch) return
  let wake = (): void => undefined
  const stop = await followJournal(folder, () => wake())
  try {
    while (show()) await new Promise<void>((changed) => (wake = changed))
  } finally {
    await stop()
  }
}
