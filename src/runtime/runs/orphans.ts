// Ends what a killed host left running for a campaign. It may hold a port or a lock that the next check needs.
import { readlinkSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { digest } from '../../base/digest.ts'
import { listProcesses, type Process } from './processes.ts'

// The host strips variables that begin with DSH_ or are named like a secret.
const MARK = 'TEAMWORK_CHECK'
/** The host gives it to every command of an agent. */
const SESSION = 'DSH_SESSION_ID'
const GRACE_MS = 1_000
const PATIENCE_MS = 4_000
const POLL_MS = 50

/** The host that drove the campaign before, on this machine, and its members' sessions. Never the lead's: that is the owner's chat. */
export interface FormerHost {
  pid: number
  sessions: readonly string[]
}

/** A process id means something only within one container. */
function campaignMark(key: string): string {
  try {
    return digest(key + readlinkSync('/proc/self/ns/pid'))
  } catch {
    return digest(key)
  }
}

/** The environment by which a check, and all that it starts, can be told later. */
export const markRun = (key: string): Record<string, string> => ({ [MARK]: `${campaignMark(key)}:${process.pid}` })

/** Returns how many processes it ended. It never throws. */
export async function endOrphans(key: string, former?: FormerHost): Promise<number> {
  const mark = campaignMark(key)
  const ended = new Map<number, number>()
  const began = performance.now()
  // Listed anew each time, as a process may start another before it ends.
  for (let waited = 0; waited < PATIENCE_MS; waited = performance.now() - began) {
    const all = await listProcesses().catch((): Process[] => [])
    const orphans = orphansAmong(all, mark, former, ended)
    if (orphans.length === 0) break
    for (const { pid, started } of orphans) {
      if (waited >= GRACE_MS) signal(pid, 'SIGKILL')
      else if (!ended.has(pid)) signal(pid, 'SIGTERM')
      ended.set(pid, started)
    }
    await sleep(POLL_MS)
  }
  return ended.size
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has ended by itself, or is another user's.
  }
}

const variableOf = ({ environment }: Process, name: string): string | undefined =>
  environment.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1)

function orphansAmong(
  all: Process[],
  mark: string,
  former: FormerHost | undefined,
  known: ReadonlyMap<number, number>,
): Process[] {
  const byId = new Map(all.map((each) => [each.pid, each]))
  const lineOf = (start: Process | undefined): Process[] => {
    const line = new Set<Process>()
    for (let each = start; each && !line.has(each); each = byId.get(each.parent)) line.add(each)
    return [...line]
  }
  const hostOf = (each: Process): number | undefined => {
    const [campaign, pid] = variableOf(each, MARK)?.split(':') ?? []
    if (campaign !== undefined) return campaign === mark ? Number(pid) : undefined
    return former?.sessions.includes(variableOf(each, SESSION) ?? '') ? former.pid : undefined
  }
  const isOrphan = (each: Process): boolean => {
    if (known.get(each.pid) === each.started) return true
    const host = hostOf(each)
    // A process that has the host's id but is younger than the host's child only took that id over.
    return host !== undefined && host > 0 && (byId.get(host)?.started ?? Infinity) > each.started
  }
  const self = byId.get(process.pid)
  // A listing that lacks this host cannot be trusted to show another.
  if (!self) return []
  const above = new Set(lineOf(self))
  return all.filter((each) => {
    const line = lineOf(each).filter((member) => member === self || !above.has(member))
    if (above.has(each) || line.includes(self)) return false
    // A child that dropped its environment goes with the nearest process above it that has a mark.
    const marked = line.find((member) => isOrphan(member) || variableOf(member, MARK) || variableOf(member, SESSION))
    return marked !== undefined && isOrphan(marked)
  })
}
