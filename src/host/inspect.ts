// What the command line can learn about the installed DSH. It boots each profile with no task, so no model is called.
import { execFile } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { z } from 'zod'
import { parseJson } from '../base/validation.ts'
import { messageOf } from '../base/refusal.ts'
import { oneLine } from '../base/text.ts'
import type { Findings } from './probe.ts'

const HOST_PACKAGE = '@deepseek-ai/dsh'
const BOOT_TIMEOUT_MS = 30_000

export type ProfileReport = { name: string; installed: boolean } & (Findings | { bootProblem: string })

export interface HostReport {
  version: string | null
  profiles: ProfileReport[]
}

const hostManifest = z.object({ version: z.string(), bin: z.object({ dsh: z.string() }) })
const profileManifest = z.object({ dsh: z.object({ profile: z.object({ bundles: z.array(z.string()) }) }) })

function manifestIn<Manifest>(folder: string, schema: z.ZodType<Manifest>): Manifest | undefined {
  const path = join(folder, 'package.json')
  return existsSync(path) ? schema.safeParse(parseJson(readFileSync(path, 'utf8'))).data : undefined
}

/** The one that last ran in this home, or else one that a package manager put on the path. */
function findHost(home: string): { version: string; bin: string } | undefined {
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const places = onPath.flatMap((folder) => ['..', 'node_modules', '../lib/node_modules'].map((to) => join(folder, to)))
  for (const folder of [join(home, 'profiles/node_modules'), ...places].map((place) => join(place, HOST_PACKAGE))) {
    const manifest = manifestIn(folder, hostManifest)
    if (manifest) return { version: manifest.version, bin: join(realpathSync(folder), manifest.bin.dsh) }
  }
  return undefined
}

async function probe(
  bin: string,
  name: string,
  bundles: string[],
  caches: string[],
): Promise<Findings | { bootProblem: string }> {
  // Imported here so that a bundler leaves it a file of its own, which the host can load.
  const { PROBE_MODULE } = await import('./probe.ts')
  const cwd = mkdtempSync(join(tmpdir(), 'teamwork-doctor-'))
  const [patch, output] = [join(cwd, 'patch.yml'), join(cwd, 'findings.json')]
  const taskRows = bundles.includes('@deepseek-ai/dsh-headless') ? ['headless-startup', 'headless-runner'] : []
  const webArgs = bundles.includes('@deepseek-ai/dsh-web-app')
    ? ['--host', '127.0.0.1', '--port', '0', '--no-open']
    : []
  const probeRow = { insert: [{ id: 'teamwork-doctor', name: PROBE_MODULE, config: { output, caches } }] }
  try {
    writeFileSync(patch, JSON.stringify([...taskRows.map((id) => ({ id, disabled: true })), probeRow]))
    const { stderr } = await promisify(execFile)(
      process.execPath,
      [bin, '--profile', name, '--patch', patch, ...webArgs],
      {
        cwd,
        env: { ...process.env, DSH_TELEMETRY_DISABLED: '1' },
        timeout: BOOT_TIMEOUT_MS,
        killSignal: 'SIGKILL',
        windowsHide: true,
      },
    ).catch((error: { stderr?: string }) => ({ stderr: error.stderr || messageOf(error) }))
    // As on a Node that is too old: the host then takes every service down, which the probe sees as their absence.
    const [unloadable] = /^\s*Error: failed to import .*/m.exec(stderr) ?? []
    if (unloadable === undefined && existsSync(output)) return JSON.parse(readFileSync(output, 'utf8')) as Findings
    return {
      bootProblem: oneLine(unloadable ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr, 300) || 'it exited at once',
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Covers the profiles that have this plugin or, if none has, all of them. Each tries to write in `caches`. */
export async function inspectHost(home: string, caches: string[] = []): Promise<HostReport> {
  const host = findHost(home)
  if (!host) return { version: null, profiles: [] }
  const root = join(home, 'profiles')
  const all = (existsSync(root) ? readdirSync(root) : []).flatMap((name) => {
    const bundles = manifestIn(join(root, name), profileManifest)?.dsh.profile.bundles
    return bundles ? { name, bundles, installed: bundles.includes('dsh-teamwork') } : []
  })
  const profiles: ProfileReport[] = []
  // One at a time, since each boot renews links that the profiles share.
  for (const { name, bundles, installed } of all)
    if (installed || !all.some((other) => other.installed))
      profiles.push({ name, installed, ...(await probe(host.bin, name, bundles, caches)) })
  return { version: host.version, profiles }
}
