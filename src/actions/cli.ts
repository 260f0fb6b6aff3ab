import { realpathSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { asRefusal, messageOf } from '../engine/refusal.ts'
import type { State } from '../engine/state.ts'
import { NO_CAMPAIGN, summarize, type Health } from '../engine/summary.ts'
import { NO_CAMPAIGN_TEXT, reportText, sectionsOf, statusText } from '../engine/text/status.ts'
import { StateFolder } from '../store/folder.ts'
import { followJournal } from '../store/follow.ts'
import { Journal } from '../store/journal.ts'
import { runsElsewhere } from '../store/liveness.ts'

const EXIT = { ok: 0, refused: 1, misuse: 2 }

const USAGE = `Usage: dsh-teamwork <command> [--cwd <folder>] [--json]

  status [--watch]                    show the campaign; --watch prints each change until it ends
  report                              show decisions, evidence and spending, each labelled with how it is known
  explain [--shell pwsh] "<command>"  show what a shell command would write, without running it
  explain --jsonl                     the same for {"shell","command"} lines on the standard input`

const flag = { type: 'boolean', default: false } as const
const OPTIONS = {
  cwd: { type: 'string', default: '.' },
  shell: { type: 'string', default: 'bash' },
  json: flag,
  jsonl: flag,
  watch: flag,
  help: { ...flag, short: 'h' },
} as const

interface Request {
  cwd: string
  json: boolean
  watch: boolean
}

/** The work that the arguments ask for, which resolves to false if part of it was refused. Throws on misuse. */
function readRequest(args: string[]): { json: boolean; run(): Promise<boolean | void> } {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const [verb, ...rest] = positionals
  const { json, jsonl, shell } = values
  if (values.help || verb === 'help') return { json, run: async () => console.log(USAGE) }
  const cwd = resolve(values.cwd)
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`No such folder: ${cwd}`)
  if (verb === 'status' && rest.length === 0) return { json, run: () => showStatus({ ...values, cwd }) }
  if (verb === 'report' && rest.length === 0) return { json, run: () => showReport({ ...values, cwd }) }
  if (verb !== 'explain')
    throw new Error(verb === undefined ? 'Name a command.' : `Unknown command: ${positionals.join(' ')}`)
  if (shell !== 'bash' && shell !== 'pwsh') throw new Error('--shell is bash or pwsh.')
  if (jsonl === rest.length > 0) throw new Error('Give explain either a command or --jsonl.')
  const run = async (): Promise<boolean | void> => {
    const { explain, explainLines, explainToPerson } = await import('./explain.ts')
    const [root, command] = [realpathSync.native(cwd), rest.join(' ')]
    if (jsonl) return explainLines(root)
    return console.log(json ? JSON.stringify(explain(root, shell, command)) : explainToPerson(root, shell, command))
  }
  return { json, run }
}

export async function runCli(args: string[]): Promise<number> {
  let request: ReturnType<typeof readRequest>
  try {
    request = readRequest(args)
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`)
    return EXIT.misuse
  }
  try {
    return (await request.run()) === false ? EXIT.refused : EXIT.ok
  } catch (error) {
    const { code, message } = asRefusal(error)
    if (request.json) console.log(JSON.stringify({ error: { code, message } }))
    console.error(message)
    return EXIT.refused
  }
}

function read(journal: Journal): { state: State | undefined; health: Health } {
  journal.refresh()
  const { state, damage, skippedLines } = journal
  if (damage) throw damage
  return { state, health: { driven: !state?.ended && runsElsewhere(state?.driver), skippedLines } }
}

async function showReport({ cwd, json }: Request): Promise<void> {
  const folder = StateFolder.nearest(cwd) ?? new StateFolder(cwd)
  const { state, health } = read(new Journal(folder.journalPath))
  if (!state) return console.log(json ? JSON.stringify({ ...NO_CAMPAIGN, statements: [] }) : NO_CAMPAIGN_TEXT)
  const { changedSinceAudit } = await import('../runtime/measure.ts')
  const sinceAudit = await changedSinceAudit(realpathSync.native(dirname(folder.path)), state)
  const statements = sectionsOf(state, health, sinceAudit).flat()
  console.log(
    json
      ? JSON.stringify({ ...summarize(state, health), sinceAudit, statements })
      : reportText(state, health, sinceAudit),
  )
}

async function showStatus({ cwd, json, watch }: Request): Promise<void> {
  const folder = StateFolder.nearest(cwd) ?? new StateFolder(cwd)
  const journal = new Journal(folder.journalPath)
  let shown: string | undefined
  /** Prints the status if it is new, and says whether there is more to wait for. */
  const show = (): boolean => {
    const { state, health } = read(journal)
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
