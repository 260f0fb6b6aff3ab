import { realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { asRefusal, messageOf } from '../../base/refusal.ts'
import { StateFolder } from '../../store/folder.ts'
import type { Request } from './views.ts'

/** Each is loaded only when it is asked for, which keeps `status` quick. */
const COMMANDS = new Map<string, (request: Request) => Promise<boolean | void>>([
  ['status', async (request) => (await import('./status.ts')).status(request)],
  ['report', async (request) => (await import('./views.ts')).report(request)],
  ['dag', async (request) => (await import('./views.ts')).dag(request)],
  ['replay', async (request) => (await import('./views.ts')).replay(request)],
  ['logs', async (request) => (await import('./logs.ts')).logs(request)],
  ['doctor', async (request) => (await import('./doctor.ts')).doctor(request)],
])
const OWNER_VERBS = new Set(['approve', 'reject', 'budget', 'pause', 'resume', 'reassign', 'fail', 'end'])
const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const EXIT = { ok: 0, refused: 1, misuse: 2 }

const USAGE = `Usage: dsh-teamwork <command> [--cwd <folder>] [--json]

  status [--watch]                    show the campaign; --watch prints each change until it ends
  report                              show decisions, evidence and spending, each labelled with how it is known
  dag                                 show the milestones' dependencies and the critical path
  logs [--follow] [--since <when>]    print events after a sequence number, a time, or an age such as 10m
  replay                              verify the journal and rebuild the views
  doctor                              repair the journal, and report the host's version, services and sandbox
  approve [id] [once | waive]         answer a decision
  reject [id] [why]
  budget [spawns=40 tokens=2m ...]    show or change the limits
  pause [member]                      stop before the next request
  resume [member]                     lift a pause
  reassign <id> [model]               hand a milestone to a fresh worker
  fail <id> [why]                     give a milestone up and shelve its edits
  end                                 abort the campaign and archive it
  explain [--shell pwsh] "<command>"  show what a shell command would write, without running it
  explain --jsonl                     the same for {"shell","command"} lines on the standard input`

const flag = { type: 'boolean', default: false } as const
const OPTIONS = {
  cwd: { type: 'string', default: '.' },
  shell: { type: 'string', default: 'bash' },
  json: flag,
  jsonl: flag,
  watch: flag,
  follow: { ...flag, short: 'f' },
  spawns: { type: 'string' },
  parallel: { type: 'string' },
  tokens: { type: 'string' },
  since: { type: 'string' },
  help: { ...flag, short: 'h' },
} as const

function sinceFilter(since: string | undefined): Request['isWanted'] {
  if (since === undefined) return undefined
  const [, amount, unit = ''] = /^(\d+)([smhd]?)$/.exec(since) ?? []
  if (amount !== undefined && unit === '') return ({ seq }) => seq > Number(amount)
  const from =
    amount === undefined
      ? Date.parse(/^\d{4}-/.test(since) ? since : '')
      : Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0)
  if (Number.isNaN(from)) throw new Error('--since takes a sequence number, an ISO time, or an age such as 10m.')
  return ({ at }) => Date.parse(at) >= from
}

interface Work {
  json: boolean
  run(): Promise<boolean | void>
}

function folderAt(written: string): StateFolder {
  const cwd = resolve(written)
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`No such folder: ${cwd}`)
  return StateFolder.nearest(cwd) ?? new StateFolder(cwd)
}

/** The work that the arguments ask for, which resolves to false if part of it was refused. Throws on misuse. */
async function readRequest(args: string[]): Promise<Work> {
  const loosely = parseArgs({ args, options: OPTIONS, strict: false })
  const [named] = loosely.positionals
  const verbs = [...COMMANDS.keys(), ...OWNER_VERBS, 'explain', 'help']
  if (named !== undefined && !verbs.includes(named) && !loosely.values.help) {
    const { readView } = await import('./tool-views.ts')
    const [{ cwd, json }, show] = [loosely.values, readView(named, args, verbs)]
    const folder = folderAt(String(cwd))
    const run = async (): Promise<void> => {
      const text = await show(folder)
      console.log(json ? JSON.stringify({ text }) : text)
    }
    return { json: json === true, run }
  }
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const [verb, ...rest] = positionals
  const { json, jsonl, shell } = values
  if (values.help || verb === 'help')
    return { json, run: async () => console.log(`${USAGE}\n\n${(await import('./tool-views.ts')).viewsHelp()}`) }
  const folder = folderAt(values.cwd)
  const view = rest.length === 0 ? COMMANDS.get(verb ?? '') : undefined
  const request = { folder, json, follow: values.watch || values.follow, isWanted: sinceFilter(values.since) }
  if (view) return { json, run: () => view(request) }
  const limits = (['spawns', 'parallel', 'tokens'] as const).flatMap((name) =>
    values[name] === undefined ? [] : `${name}=${values[name]}`,
  )
  if (limits.length > 0 && verb !== 'budget') throw new Error('Only budget takes limits.')
  if (verb === 'end' && !['', 'confirm'].includes(rest.join(' '))) throw new Error('end takes no argument.')
  if (verb !== undefined && OWNER_VERBS.has(verb)) {
    const act = async (): Promise<void> => {
      const message = await (await import('./owner.ts')).actAsOwner(folder, verb, [...rest, ...limits].join(' '))
      console.log(json ? JSON.stringify({ message }) : message)
    }
    return { json, run: act }
  }
  if (verb !== 'explain') throw new Error(verb === undefined ? 'Name a command.' : `${verb} takes no argument.`)
  if (shell !== 'bash' && shell !== 'pwsh') throw new Error('--shell is bash or pwsh.')
  if (jsonl === rest.length > 0) throw new Error('Give explain either a command or --jsonl.')
  const run = async (): Promise<boolean | void> => {
    const { explain, explainLines, explainToPerson } = await import('./explain.ts')
    const [root, command] = [realpathSync.native(values.cwd), rest.join(' ')]
    if (jsonl) return explainLines(root)
    return console.log(json ? JSON.stringify(explain(root, shell, command)) : explainToPerson(root, shell, command))
  }
  return { json, run }
}

export async function runCli(args: string[]): Promise<number> {
  let request: Work
  try {
    request = await readRequest(args)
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
