// What a tool call is about to do, in one form for every tool.
import { resolve } from 'node:path'
import { WEB_SEARCH, type Asked } from '../../engine/files/permissions.ts'
import { nativeSpelling } from '../../base/windows-paths.ts'
import type { Host } from '../../host/host.ts'
import { namesOwnerRoute, type Deed } from '../../host/tool-calls.ts'
import type { Agent } from '../../host/types.ts'
import { analyze } from '../../shell/analyze.ts'
import type { RepositoryChange, ShellMemory, TreeEffect, Write } from '../../shell/effects.ts'
import { isKnown, spelled, UNKNOWN } from '../../shell/text.ts'
import { redactWords } from '../../base/redact.ts'
import { realPath } from '../../workspace/paths.ts'

export interface Intent {
  writes: Write[]
  tree: TreeEffect[]
  repositories: RepositoryChange[]
  /** Real paths. */
  reads: string[]
  needs: Asked[]
  opaque: boolean
  spawns: boolean
  reachesOwner: boolean
  /** Where a persistent shell will be afterwards. */
  memory?: ShellMemory
}

const NOTHING: Intent = {
  writes: [],
  tree: [],
  repositories: [],
  reads: [],
  needs: [],
  opaque: false,
  spawns: false,
  reachesOwner: false,
}
const NO_VARIABLES = new Map<string, string>()
const MOVES = /\b(cd|pushd|popd|chdir|sl|\w+-location)\b/i

/** A path as an agent wrote it, resolved as the host will. Our own actions name paths from the workspace. */
export function resolveFor(agent: Agent, written: string, cwd = agent.session.header.cwd ?? ''): string {
  const path = process.platform === 'win32' ? nativeSpelling(written) : written
  // ".." climbs from the real folder, which matters when the workspace is reached by a symlink.
  return realPath(resolve(path.includes('..') ? realPath(cwd) : cwd, path))
}

/** A command in the one spelling that is shown, asked for and granted. */
export const commandNeed = (words: string[]): Asked => ({
  domain: 'command',
  subject: spelled(redactWords(words)),
  words,
})

/** The programs that a requested command runs, read as the guard will read them. */
export function commandNeeds(agent: Agent, text: string): Asked[] {
  const { commands } = analyze('bash', text, { cwd: resolveFor(agent, '.'), variables: NO_VARIABLES })
  return (commands.length > 0 ? commands : [text.split(/\s+/)]).map(commandNeed)
}

export class Intents {
  private readonly host: Host
  private readonly shells = new WeakMap<Agent, ShellMemory>()

  constructor(host: Host) {
    this.host = host
  }

  of(agent: Agent, deed: Deed): Intent {
    switch (deed.kind) {
      case 'write':
        return { ...NOTHING, writes: [{ path: this.resolve(agent, deed.path), folder: false }] }
      case 'patch':
        return { ...NOTHING, writes: deed.paths.map((path) => ({ path: this.resolve(agent, path), folder: false })) }
      case 'read':
        return { ...NOTHING, reads: [this.resolve(agent, deed.path)] }
      case 'web':
        return { ...NOTHING, ...this.network(deed.address === undefined ? [WEB_SEARCH] : [deed.address], []) }
      case 'spawn':
        return { ...NOTHING, spawns: true }
      case 'code':
        return { ...NOTHING, opaque: true, spawns: deed.spawns, reachesOwner: namesOwnerRoute(deed.text) }
      case 'shell':
        return this.ofShell(agent, deed)
    }
  }

  /** Notes that a command has been let through. Without an intent nobody was reading it. */
  ran(agent: Agent, deed: Deed, intent: Intent | undefined): void {
    const unread = !intent && deed.kind === 'shell' && MOVES.test(deed.text)
    const memory = unread ? { cwd: UNKNOWN, variables: NO_VARIABLES } : intent?.memory
    if (memory) this.shells.set(agent, memory)
  }

  private resolve(agent: Agent, written: string): string {
    return resolveFor(agent, written, this.host.workingFolder(agent))
  }

  private ofShell(agent: Agent, deed: Extract<Deed, { kind: 'shell' }>): Intent {
    const persists = this.host.keepsShellState(agent, deed.dialect)
    const fresh = { cwd: this.resolve(agent, (!persists && deed.workdir) || '.'), variables: NO_VARIABLES }
    const effects = analyze(deed.dialect, deed.text, (persists && this.shells.get(agent)) || fresh)
    const network = this.network(effects.addresses, effects.variables)
    const commands = new Map(effects.commands.map((words) => [words.join(' '), words]))
    const needs: Asked[] = [
      ...[...commands].map(([subject, words]) => ({ domain: 'command', subject, words }) as const),
      ...effects.variables.map((subject) => ({ domain: 'variable', subject }) as const),
      ...network.needs,
    ]
    // Text that is only printed or searched is not opaque, and so is not looked at.
    const reachesOwner = network.reachesOwner || (effects.opaque && namesOwnerRoute(deed.text))
    return { ...NOTHING, ...effects, needs, reachesOwner, memory: persists ? remembered(effects.after) : undefined }
  }

  private network(addresses: string[], variables: string[]): Pick<Intent, 'needs' | 'reachesOwner'> {
    const urls = addresses.map((address) =>
      URL.parse(address.includes('://') ? address : `x://${address.replace(/:(?!\d+(\/|$)).*/s, '')}`),
    )
    const isOwnHost = (url: URL | null): boolean =>
      url !== null &&
      url.port === String(this.host.webPort) &&
      /^(localhost|127\.|0\.0\.0\.0|\[::1?\])/.test(url.hostname)
    const viaVariable = variables.includes('DSH_WEB_URL') && addresses.some((address) => !isKnown(address))
    return {
      needs: urls.map((url) => ({
        domain: 'host',
        subject: url?.hostname.toLowerCase().replace(/\.$/, '') || UNKNOWN,
      })),
      reachesOwner: viaVariable || urls.some(isOwnHost),
    }
  }
}

const remembered = ({ cwd, variables }: ShellMemory): ShellMemory => ({
  cwd: isKnown(cwd) ? realPath(cwd) : cwd,
  variables,
})
