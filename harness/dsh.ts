// Runs the pinned real host, or the one that DSH_BIN names, always with a scratch DSH_HOME and telemetry off.
import { execSync, spawn, type ChildProcess } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'

export const PROJECT = dirname(import.meta.dirname)
const PINNED = join(PROJECT, 'vendor/dsh/node_modules/@deepseek-ai/dsh/lib/bin.js')
export const PATH = [dirname(process.execPath), join(PROJECT, 'node_modules/.bin'), process.env.PATH].join(delimiter)

/** `bin` is DSH's script, a link to it, a package manager's shell wrapper, or a name on the path. */
function commandFor(bin: string): [string, ...string[]] {
  if (!/[\\/]/.test(bin)) return [bin]
  const file = realpathSync(bin)
  return /\.[cm]?js$/.test(file) ? [process.execPath, file] : [file]
}

export type Profile = 'headless' | 'web'

export interface Place {
  home: string
  workspace: string
}

export interface Exit {
  code: number | null
  stdout: string
  stderr: string
}

export interface Running {
  child: ChildProcess
  /** What it has printed so far. */
  output(): string
  exited: Promise<Exit>
}

export interface Launch {
  /** The scripted model. Without it the host uses the API key in the environment. */
  modelUrl?: string
  /** Loader rows laid over the profile. */
  patch?: object[]
  env?: Record<string, string>
  timeoutMs?: number
}

export const AUTO_APPROVAL = { id: 'teamwork', config: { approval: 'auto' } }

// Only the native call expands the short names in Windows' temporary folder.
export const scratchFolder = (): string => mkdtempSync(join(realpathSync.native(tmpdir()), 'dsh-teamwork-'))

export function dsh(
  { home, workspace }: Place,
  args: string[],
  { modelUrl, env, timeoutMs = 90_000 }: Launch,
): Running {
  const model = modelUrl === undefined ? {} : { DEEPSEEK_API_KEY: 'scripted-model', DEEPSEEK_BASE_URL: modelUrl }
  const [program, ...script] = commandFor(process.env.DSH_BIN || PINNED)
  const child = spawn(program, [...script, ...args], {
    cwd: workspace,
    env: { ...process.env, PATH, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1', ...model, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
  })
  const printed = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => (printed[stream] += text))
  }
  const exited = new Promise<Exit>((resolve) => child.on('close', (code) => resolve({ code, ...printed })))
  return { child, exited, output: () => printed.stdout + printed.stderr }
}

let patches = 0

export function boot(place: Place, profile: Profile, args: string[], launch: Launch): Running {
  const patchFile = join(place.home, `patch-${++patches}.yml`)
  writeFileSync(patchFile, JSON.stringify(launch.patch ?? []))
  return dsh(place, ['--profile', profile, '--patch', patchFile, ...args], launch)
}

/** Builds and packs a checkout into `folder`. Returns the tarball. */
export function pack(checkout: string, folder: string): string {
  const options = { cwd: checkout, encoding: 'utf8', timeout: 280_000, env: { ...process.env, PATH } } as const
  const printed = execSync(`npm pack --silent --pack-destination "${folder}"`, options)
  return join(folder, printed.trim().split('\n').at(-1) ?? '')
}

/** Packs this project and installs the tarball as a user would. Returns the DSH home that now holds it. */
export async function installPlugin(folder: string, profiles: Profile[]): Promise<string> {
  const tarball = pack(PROJECT, folder)
  const home = join(folder, 'home')
  mkdirSync(home)
  for (const profile of profiles) {
    const args = ['plugin', '--profile', profile, 'add', tarball, '--prefer-offline']
    const { code, stdout, stderr } = await dsh({ home, workspace: folder }, args, {}).exited
    if (code !== 0) throw new Error(`dsh plugin add failed:\n${stdout}${stderr}`)
  }
  return home
}

/** A new empty workspace in `folder`, with its own copy of a prepared home if one is given. */
export function newPlace(folder: string, preparedHome?: string): Place {
  const place = { home: join(folder, 'home'), workspace: join(folder, 'project') }
  mkdirSync(place.workspace, { recursive: true })
  mkdirSync(place.home, { recursive: true })
  if (preparedHome) cpSync(preparedHome, place.home, { recursive: true, verbatimSymlinks: true })
  return place
}

export async function until<Value>(
  probe: () => Value | Promise<Value>,
  timeoutMs = 45_000,
): Promise<Exclude<Value, false | null | undefined>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await setTimeout(20)) {
    const value = await probe()
    if (value) return value as Exclude<Value, false | null | undefined>
  }
  throw new Error(`Timed out waiting for ${probe.toString()}`)
}
