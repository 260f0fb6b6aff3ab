// This user's running processes, with their environments.
import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

export interface Process {
  pid: number
  parent: number
  /** Only for comparing with others of the same listing. */
  started: number
  /** `NAME=value`. Empty where it cannot be read. */
  environment: string[]
}

/** Windows shows no process another's environment. */
export function listProcesses(): Promise<Process[]> {
  if (process.platform === 'win32') return Promise.resolve([])
  return process.platform === 'linux' ? fromProc() : fromPs()
}

async function fromProc(): Promise<Process[]> {
  const found: Process[] = []
  for (const pid of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '')
    const [stat, environment] = await Promise.all([read('stat'), read('environ')])
    // The program's name comes before these, and may hold anything.
    const [state, parent, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (stat === '' || state === 'Z') continue
    const started = Number(fields[17])
    found.push({ pid: Number(pid), parent: Number(parent), started, environment: environment.split('\0') })
  }
  return found
}

async function psRows(...flags: string[]): Promise<RegExpExecArray[]> {
  const args = [...flags, '-o', 'pid=,ppid=,stat=,lstart=,command=']
  const options = { maxBuffer: 256 * 1024 * 1024, timeout: 10_000, env: { ...process.env, LC_ALL: 'C' } }
  const { stdout } = await promisify(execFile)('ps', args, { ...options, windowsHide: true })
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(\w+ \w+ +\d+ [\d:]+ \d+) +(.*)$/gm)]
}

/** `ps` prints the environment after the arguments, so a listing without it tells where it begins. */
export async function fromPs(): Promise<Process[]> {
  const commands = new Map((await psRows('axww')).map(([, pid, , , command]) => [pid, command]))
  const rows = await psRows(process.platform === 'darwin' ? '-axEww' : 'axeww')
  return rows.map(([, pid, parent, started = '', whole = '']) => {
    const command = commands.get(pid)
    const environment = command !== undefined && whole.startsWith(command) ? whole.slice(command.length).split(' ') : []
    return { pid: Number(pid), parent: Number(parent), started: Date.parse(started), environment }
  })
}
