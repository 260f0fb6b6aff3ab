// Whether the host that a journal names as its driver is still there.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { hostname } from 'node:os'
import type { DriverIdentity } from '../engine/events.ts'

/** Outside Linux it takes a program to ask, and every status wants to know. */
const REMEMBERED_MS = 30_000
const ZOMBIE = 'ended'

let lastAsked: { driver: string; started: string | undefined; at: number } | undefined
let own: string | undefined

function printedBy(program: string, ...args: string[]): string {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' }
  return execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe', timeout: 5_000, windowsHide: true }).trim()
}

/** Counted from the boot, so that setting the clock changes nothing. */
function startInProc(pid: number): string {
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
  // The program's name comes before these, and may hold anything.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return state === 'Z' ? ZOMBIE : `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}:${fields[18]}`
}

/** When a process began, in a form that is only for comparing. Undefined if the system will not say. */
export function startOf(pid: number, platform = process.platform): string | undefined {
  try {
    if (platform === 'linux') return startInProc(pid)
    if (platform !== 'win32') return printedBy('ps', '-o', 'lstart=', '-p', String(pid)) || undefined
    const script = `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`
    return printedBy('powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script) || undefined
  } catch {
    return undefined
  }
}

/** Not asked at boot, so that an idle host starts no program. */
export const ownStart = (): string | undefined => (own ??= startOf(process.pid))

function presentStart({ id, pid }: DriverIdentity): string | undefined {
  if (process.platform === 'linux') return startOf(pid)
  if (lastAsked?.driver !== id || performance.now() - lastAsked.at > REMEMBERED_MS)
    lastAsked = { driver: id, started: startOf(pid), at: performance.now() }
  return lastAsked.started
}

function exists(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/**
 * Whether the driver is another process that is still running. Journals are for local disks, so one machine.
 * It is `unsure` where some process has the driver's id, but the two starts cannot be compared.
 */
export function presenceOf(driver: DriverIdentity | undefined): 'running' | 'unsure' | 'gone' {
  if (!driver || driver.machine !== hostname() || driver.pid === process.pid || !exists(driver.pid)) return 'gone'
  const started = driver.started === undefined ? undefined : presentStart(driver)
  if (started === undefined) return 'unsure'
  return started === driver.started ? 'running' : 'gone'
}

export const runsElsewhere = (driver: DriverIdentity | undefined): driver is DriverIdentity =>
  presenceOf(driver) !== 'gone'
