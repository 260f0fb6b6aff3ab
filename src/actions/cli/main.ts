// The command line: reads the arguments, runs one command, and turns its outcome into an exit code.
import { realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { asRefusal, messageOf } from '../../base/refusal.ts'
import { isVerbName, OWNER_VERBS, VERB_NAMES, type VerbName } from '../../engine/owner-verbs.ts'
import { StateFolder } from '../../store/folder.ts'
import type { Request } from './views.ts'

interface Command {
  usage: string
  summary: string
  /** Resolves to false if something is still wrong. */
  run(request: Request): Promise<boolean | void>
}

/** Each is loaded only when it is asked for, which keeps `status` quick. */
const COMMANDS: Record<string, Command> = {
  status: {
    usage: '[--watch]',
    summary: 'Show the campaign; --watch prints each change until it ends',
    run: async (request) => (await import('./views.ts')).status(request),
  },
  report: {
    usage: '',
    summary: 'Show decisions, evidence and spending, each labelled with how it is known',
    run: async (request) => (await import('./views.ts')).report(request),
  },
  dag: {
    usage: '',
    summary: "Show the milestones' dependencies and the critical path",
    run: async (request) => (await import('./views.ts')).dag(request),
  },
  logs: {
    usage: '[--follow] [--since <when>]',
    summary: 'Print events after a sequence number, a time, or an age such as 10m',
    run: async (request) => (await import('./logs.ts')).logs(request),
  },
  replay: {
    usage: '',
    summary: 'Verify the journal and rebuild the views',
    run: async (request) => (await import('./views.ts')).replay(request),
  },
  doctor: {
    usage: '',
    summary: "Repair the journal, and report the host's version, services and sandbox",
    run: async (request) => (await import('./doctor.ts')).doctor(request),
  },
}

const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const EXIT = { ok: 0, refused: 1, misuse: 2 }
const NAMES = [...Object.keys(COMMANDS), ...VERB_NAMES, 'explain', 'help']

/** Each command as it is typed, and what it does. */
export const CLI_USAGE: [string, string][] = [
  ...Object.entries(COMMANDS).map(([name, { usage, summary }]): [string, string] => [
    `${name} ${usage}`.trim(),
    summary,
  ]),
  // In a terminal, `end` needs no "confirm".
  ...VERB_NAMES.map((verb): [string, string] => [
    verb === 'end' ? verb : `${verb} ${OWNER_VERBS[verb].hint}`,
    OWNER_VERBS[verb].summary,
  ]),
  ['explain [--shell pwsh] "<command>"', 'Show what a shell command would write, without running it'],
  ['explain --jsonl', 'The same for {"shell","command"} lines on the standard input'],
]

function usageText(): string {
  const width = Math.max(...CLI_USAGE.map(([typed]) => typed.length))
  const rows = CLI_USAGE.map(([typed, summary]) => `  ${typed.padEnd(width)}  ${summary}`)
  return `Usage: dsh-teamwork <command> [--cwd <folder>] [--json]\n\n${rows.join('\n')}`
}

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

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values']

interface Work {
  json: boolean
  /** Resolves to false if part of it was refused. */
  run(): Promise<boolean | void>
}

export async function runCli(args: string[]): Promise<number> {
  let work: Work
  try {
    work = await readWork(args)
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${usageText()}`)
    return EXIT.misuse
  }
  try {
    return (await work.run()) === false ? EXIT.refused : EXIT.ok
  } catch (error) {
    const { code, message } = asRefusal(error)
    if (work.json) console.log(JSON.stringify({ error: { code, message } }))
    console.error(message)
    return EXIT.refused
  }
}

/** Throws on misuse. */
async function readWork(args: string[]): Promise<Work> {
  const loosely = parseArgs({ args, options: OPTIONS, strict: false })
  const [named] = loosely.positionals
  if (named !== undefined && !NAMES.includes(named) && !loosely.values.help)
    return toolViewWork(named, args, String(loosely.values.cwd), loosely.values.json === true)

  const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const [name, ...words] = positionals
  const { json } = flags
  if (flags.help || name === 'help') return { json, run: printHelp }
  if (name === undefined) throw new Error('Name a command.')
  const folder = folderAt(flags.cwd)
  const isWanted = sinceFilter(flags.since)
  if (isVerbName(name)) return { json, run: ownerWork(folder, name, words, flags) }
  const command = COMMANDS[name]
  if (!command) return { json, run: explainWork(words, flags) }
  if (words.length > 0) throw new Error(`${name} takes no argument.`)
  return { json, run: () => command.run({ folder, json, follow: flags.watch || flags.follow, isWanted }) }
}

async function printHelp(): Promise<void> {
  console.log(`${usageText()}\n\n${(await import('./tool-views.ts')).viewsHelp()}`)
}

async function toolViewWork(name: string, args: string[], cwd: string, json: boolean): Promise<Work> {
  const show = (await import('./tool-views.ts')).readView(name, args, NAMES)
  const folder = folderAt(cwd)
  return {
    json,
    async run() {
      const text = await show(folder)
      console.log(json ? JSON.stringify({ text }) : text)
    },
  }
}

function ownerWork(folder: StateFolder, verb: VerbName, words: string[], flags: Flags): Work['run'] {
  const limits = (['spawns', 'parallel', 'tokens'] as const).flatMap((name) =>
    flags[name] === undefined ? [] : `${name}=${flags[name]}`,
  )
  if (limits.length > 0 && verb !== 'budget') throw new Error('Only budget takes limits.')
  const typed = [...words, ...limits].join(' ').trim()
  if (verb === 'end' && typed !== '' && typed !== 'confirm') throw new Error('end takes no argument.')
  return async () => {
    const message = await (await import('./owner.ts')).actAsOwner(folder, verb, verb === 'end' ? 'confirm' : typed)
    console.log(flags.json ? JSON.stringify({ message }) : message)
  }
}

function explainWork(words: string[], { shell, json, jsonl, cwd }: Flags): Work['run'] {
  if (shell !== 'bash' && shell !== 'pwsh') throw new Error('--shell is bash or pwsh.')
  const hasCommand = words.length > 0
  if (jsonl === hasCommand) throw new Error('Give explain either a command or --jsonl.')
  return async () => {
    const { explain, explainLines, explainToPerson } = await import('./explain.ts')
    const [root, command] = [realpathSync.native(cwd), words.join(' ')]
    if (jsonl) return explainLines(root)
    return console.log(json ? JSON.stringify(explain(root, shell, command)) : explainToPerson(root, shell, command))
  }
}

function folderAt(written: string): StateFolder {
  const cwd = resolve(written)
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`No such folder: ${cwd}`)
  return StateFolder.nearest(cwd) ?? new StateFolder(cwd)
}

function sinceFilter(since: string | undefined): Request['isWanted'] {
  if (since === undefined) return undefined
  if (/^\d+$/.test(since)) return ({ seq }) => seq > Number(since)
  const from = timeIn(since)
  if (Number.isNaN(from)) throw new Error('--since takes a sequence number, an ISO time, or an age such as 10m.')
  return ({ at }) => Date.parse(at) >= from
}

function timeIn(text: string): number {
  if (/^\d{4}-/.test(text)) return Date.parse(text)
  const [, amount, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? []
  return Date.now() - Number(amount) * Number(UNIT_MS[unit])
}
