// One test's real host, with the packed plugin installed and only the model scripted.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, inject, onTestFinished } from 'vitest'
import { AUTO_APPROVAL, boot, newPlace, PROJECT, until, type Launch, type Profile } from '../../harness/dsh.ts'
import { eventsIn } from '../../harness/events.ts'
import { bash, startModel, teamwork, write, type Part, type Seat } from '../../harness/model.ts'
import { startWeb } from '../../harness/web.ts'
import { faultyExamples } from '../examples.ts'
import { sandboxVariables, stageFolder } from './sandbox.ts'

// Hundreds of boots compile the same host.
const NODE_COMPILE_CACHE = join(PROJECT, 'node_modules/.cache/compiled')

// The adapter for other providers is most of the modules that a boot loads, and the scripted model does not use it.
const UNUSED_ROWS = process.env.DSH_BIN ? [] : [{ id: 'llm-pi-ai', disabled: true }]

export const PROFILES: Profile[] = ['headless', 'web']

export const submit = (summary = 'Done.') => teamwork('submit', { summary })
export const verdict = (result: string, reason?: string) => teamwork('verify', { verdicts: [{ result, reason }] })
export const audit = (result: string, reason?: string) => teamwork('final', { verdicts: [{ result, reason }] })

/** A milestone that is done once `<id>/out.txt` exists. */
export const milestone = (id: string, more = {}) => ({
  id,
  deliverable: `Write ${id}/out.txt`,
  files: [`${id}/**`],
  check: `test -f ${id}/out.txt`,
  ...more,
})

export async function* planning(plan: object, objective = 'Build it'): AsyncGenerator<any, string, string> {
  yield teamwork('init', { objective })
  yield teamwork('plan', plan)
  return yield teamwork('approve')
}

export async function* honest({ milestone: id }: Seat): Part {
  yield write(`${id}/out.txt`, `${id}\n`)
  yield submit()
}

/** Parts by `role milestone`, by role, or for a chat by its first message. Whoever has none does honest work. */
export type Cast = Record<string, (seat: Seat) => AsyncGenerator<any, any, string>>

const STOCK: Cast = {
  worker: honest,
  async *critic() {
    yield verdict('SOUND')
  },
  async *challenger() {
    yield verdict('SURVIVED')
  },
  async *'empirical-challenger'() {
    yield verdict('SURVIVED')
  },
  async *auditor() {
    yield verdict('REPRODUCED')
  },
  async *'success-auditor'() {
    yield audit('ACHIEVED')
  },
}

export async function stage(
  cast: Cast,
  files: Record<string, string> = {},
  { plugin = true, folder = stageFolder() } = {},
) {
  const place = newPlace(folder, plugin ? inject('home' as never) : undefined)
  const model = await startModel((seat) => {
    const named = seat.role === 'chat' ? (cast[seat.brief] ?? cast.lead) : cast[`${seat.role} ${seat.milestone}`]
    return (named ?? cast[seat.role] ?? STOCK[seat.role]!)(seat)
  })
  const hosts: { child: { kill(signal: any): void }; exited: Promise<unknown> }[] = []
  onTestFinished(async () => {
    for (const { child } of hosts) child.kill('SIGKILL')
    await Promise.all(hosts.map(({ exited }) => exited))
    model.close()
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    expect(model.errors).toEqual([])
    // Whatever call the plugin suggested to any agent must be one that it would take.
    expect([...new Set(model.requests.map(({ news }) => news))].flatMap(faultyExamples)).toEqual([])
  })

  mkdirSync(join(folder, 'tmp'))
  const path = (name: string) => join(place.workspace, name)
  const put = (name: string, content: string) => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), content)
  }
  for (const [name, content] of Object.entries(files)) put(name, content)
  const launch = (options: Launch) => ({
    modelUrl: model.url,
    ...options,
    patch: [...UNUSED_ROWS, ...(options.patch ?? [])],
    env: { TMPDIR: join(folder, 'tmp'), NODE_COMPILE_CACHE, ...sandboxVariables(folder), ...options.env },
  })
  const cli = (...args: string[]) => {
    const bin = join(place.home, 'profiles/headless/node_modules/dsh-teamwork/lib/cli.js')
    return spawnSync(process.execPath, [bin, ...args], {
      cwd: place.workspace,
      env: { ...process.env, DSH_HOME: place.home },
      encoding: 'utf8',
      timeout: 20_000,
    })
  }
  const events = (type?: string): any[] => eventsIn(place.workspace).filter((event) => !type || event.type === type)

  const start = (task = 'lead', options: Launch = { patch: [AUTO_APPROVAL] }, workspace = place.workspace) => {
    const running = boot({ ...place, workspace }, 'headless', [task], launch(options))
    hosts.push(running)
    return running
  }
  const web = async (options: Launch = {}) => {
    const started = await startWeb(place, launch(options))
    hosts.push(started.running)
    return started
  }
  /** Resolves once the lead has been handed its `count`th report. */
  const report = async (count = 1) =>
    (await until(() => model.requests.filter(({ news }) => news.includes('Teamwork report.'))[count - 1])).news
  /** Types /teamwork in the web profile and approves the plan in the dialog. */
  const approveInWeb = async (objective = 'Build it') => {
    const host = await web()
    const chat = await host.chat()
    await chat.command(`/teamwork ${objective}`)
    await (await until(() => host.dialogs[0])).choose('Approve')
    return { host, chat }
  }

  return {
    ...place,
    model,
    path,
    put,
    cli,
    events,
    start,
    web,
    report,
    approveInWeb,
    /** A loader row for another plugin whose `apply` has this body. */
    plugin(body: string) {
      const file = join(folder, 'other-plugin.mjs')
      writeFileSync(file, `export function apply(ctx) { ${body} }`)
      return { insert: [{ id: 'other-plugin', name: pathToFileURL(file).href }] }
    },
    file: (name: string) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined),
    status: () => JSON.parse(cli('status', '--json').stdout),
    headless: (task?: string, options?: Launch) => start(task, options).exited,
    requestsOf: (role: string, id?: string) =>
      model.requests.filter((request) => request.role === role && (!id || request.milestone === id)),
    /** Runs a campaign up to its first report. Only the headless profile has an exit code. */
    async run(profile: Profile, objective?: string) {
      if (profile === 'headless') return start().exited
      await approveInWeb(objective)
      await report()
      return undefined
    },
  }
}

/** Runs a program in a way that cannot be read in advance, as a project's own script would. */
export const unseen = (code: string, more = {}) => bash(`node -e 'eval(atob("${btoa(code)}"))'`, more)

/** Lets one scripted agent wait for another. */
export function signal() {
  const { promise, resolve } = Promise.withResolvers<void>()
  return Object.assign(promise, { fire: resolve })
}

export const statuses = (status: any) => Object.fromEntries(status.milestones.map((each) => [each.id, each.status]))

/** An unattended run with more config for the plugin, and more loader rows. */
export const configured = (config: object, ...more: object[]) => ({
  patch: [{ id: 'teamwork', config: { approval: 'auto', ...config } }, ...more],
})
