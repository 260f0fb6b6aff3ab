import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { describe, expect, onTestFinished, test } from 'vitest'
import { endOrphans, markRun } from '../../src/runtime/runs/orphans.ts'
import { fromPs, listProcesses } from '../../src/runtime/runs/processes.ts'

const ORPHANS = new URL('../../src/runtime/runs/orphans.ts', import.meta.url).href
const SLEEPS = 'echo $$; exec sleep 60'

const isRunning = async (pid: number) => (await listProcesses()).some((each) => each.pid === pid)

/** A host that starts one command as DSH does. The command prints the id of the process to watch. */
async function hostWith(command: string, { key, env = {} }: { key?: string; env?: object }) {
  const script = `import { spawn } from 'node:child_process'
    import { markRun } from ${JSON.stringify(ORPHANS)}
    const { command, key, env } = JSON.parse(process.argv[1])
    spawn('bash', ['-c', command], { detached: true, stdio: 'inherit', env: { PATH: process.env.PATH, ...env, ...(key && markRun(key)) } })`
  const host = spawn(process.execPath, ['--input-type=module', '-e', script, JSON.stringify({ command, key, env })], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const pid = Number(String(await once(host.stdout, 'data')))
  onTestFinished(async () => {
    host.kill('SIGKILL')
    if (await isRunning(pid)) process.kill(pid, 'SIGKILL')
  })
  return { pid, hostPid: host.pid!, kill: () => (host.kill('SIGKILL'), once(host, 'exit')) }
}

describe.skipIf(process.platform === 'win32')('orphans', () => {
  test.each([
    ['the check itself', SLEEPS, 1],
    ['one that ignores the request to end', `trap "" TERM; ${SLEEPS}`, 1],
    ['a child without the environment', `env -i /bin/sh -c '${SLEEPS}' & wait`, 2],
  ])('a killed host leaves %s, which is ended', async (_, command, count) => {
    const key = randomUUID()
    const { pid, kill } = await hostWith(command, { key })
    await kill()
    expect(await isRunning(pid)).toBe(true)
    expect(await endOrphans(key)).toBe(count)
    expect(await isRunning(pid)).toBe(false)
  })

  test("a live host's checks, another campaign's and the owner's commands are left", async () => {
    const [key, member] = [randomUUID(), randomUUID()]
    const live = await hostWith(SLEEPS, { key })
    const other = await hostWith(SLEEPS, { key: randomUUID() })
    const owners = await hostWith(SLEEPS, { env: { DSH_SESSION_ID: randomUUID() } })
    const own = spawn('sleep', ['60'], { env: { ...process.env, ...markRun(key), DSH_SESSION_ID: member } })
    onTestFinished(() => void own.kill())
    await Promise.all([other.kill(), owners.kill()])
    expect(await endOrphans(key, { pid: owners.hostPid, sessions: [member] })).toBe(0)
    for (const { pid } of [live, other, owners, own]) expect(await isRunning(pid!)).toBe(true)
  })

  test("a member's job is ended only once its host is gone", async () => {
    const [key, member] = [randomUUID(), randomUUID()]
    const { pid, hostPid, kill } = await hostWith(SLEEPS, { env: { DSH_SESSION_ID: member } })
    const former = { pid: hostPid, sessions: [member] }
    expect(await endOrphans(key, former)).toBe(0)
    await kill()
    expect(await endOrphans(key, former)).toBe(1)
    expect(await isRunning(pid)).toBe(false)
  })

  test("a younger process that took over the host's id does not shield its orphans", async () => {
    const member = randomUUID()
    const orphan = await hostWith('sleep 1; echo $$; exec sleep 60', { env: { DSH_SESSION_ID: member } })
    await orphan.kill()
    const younger = await hostWith(SLEEPS, {})
    expect(await endOrphans(randomUUID(), { pid: younger.hostPid, sessions: [member] })).toBe(1)
    expect(await isRunning(younger.pid)).toBe(true)
  })

  test('ps tells the environment from the arguments', async () => {
    const args = ['-e', 'console.log(); setTimeout(() => {}, 60_000)', 'IN=arguments']
    const child = spawn(process.execPath, args, { env: { IN: 'environment' } })
    onTestFinished(() => void child.kill())
    await once(child.stdout, 'data')
    const listed = (await fromPs()).find(({ pid }) => pid === child.pid)!
    expect(listed).toMatchObject({ parent: process.pid, started: expect.closeTo(Date.now(), -6) })
    expect(listed.environment.filter((entry) => entry.startsWith('IN='))).toEqual(['IN=environment'])
  })
})
