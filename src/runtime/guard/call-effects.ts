// What a tool call is about to do, in one form for every tool.
import { resolve } from 'node:path'
import { WEB_SEARCH, type Asked } from '../../engine/files/permissions.ts'
import { nativeSpelling } from '../../base/windows-paths.ts'
import type { Host } from '../../host/host.ts'
import { namesOwnerRoute, type CallKind } from '../../host/tool-calls.ts'
import type { Agent } from '../../host/types.ts'
import { analyze, type Dialect } from '../../shell/analyze.ts'
import type { RepositoryChange, ShellMemory, TreeEffect, Write } from '../../shell/effects.ts'
import { isKnown, spelled, UNKNOWN } from '../../shell/text.ts'
import { redactWords } from '../../base/redact.ts'
import { realPath } from '../../workspace/paths.ts'

export interface CallEffects {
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

const NOTHING: CallEffects = {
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
export function resolveFrom(cwd: string, written: string): string {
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
export function commandNeeds(root: string, text: string): Asked[] {
  const { commands } = analyze('bash', text, { cwd: root, variables: NO_VARIABLES })
  return (commands.length > 0 ? commands : [text.split(/\s+/)]).map(commandNeed)
}

export class CallReader {
  private readonly host: Host
  private readonly shells = new WeakMap<Agent, ShellMemory>()
  private readonly workspaces = new WeakMap<Agent, string>()
  private readonly persistence = { bash: new WeakMap<Agent, boolean>(), pwsh: new WeakMap<Agent, boolean>() }

  constructor(host: Host) {
    this.host = host
  }

  effectsOf(agent: Agent, callKind: CallKind): CallEffects {
    switch (callKind.kind) {
      case 'write':
        return { ...NOTHING, writes: [{ path: this.resolve(agent, callKind.path), folder: false }] }
      case 'patch':
        return {
          ...NOTHING,
          writes: callKind.paths.map((path) => ({ path: this.resolve(agent, path), folder: false })),
        }
      case 'read':
        return { ...NOTHING, reads: [this.resolve(agent, callKind.path)] }
      case 'web':
        return { ...NOTHING, ...this.network(callKind.address === undefined ? [WEB_SEARCH] : [callKind.address], []) }
      case 'spawn':
        return { ...NOTHING, spawns: true }
      case 'code':
        return { ...NOTHING, opaque: true, spawns: callKind.spawns, reachesOwner: namesOwnerRoute(callKind.text) }
      case 'shell':
        return this.ofShell(agent, callKind)
    }
  }

  /** Notes that a command has been let through. Without `effects`, nobody was reading it. */
  noteRun(agent: Agent, callKind: CallKind, effects: CallEffects | undefined): void {
    const unread = !effects && callKind.kind === 'shell' && MOVES.test(callKind.text)
    const memory = unread ? { cwd: UNKNOWN, variables: NO_VARIABLES } : effects?.memory
    if (memory) this.shells.set(agent, memory)
  }

  private resolve(agent: Agent, written: string): string {
    return resolveFrom(this.host.folders.working(agent.session) ?? '', written)
  }

  private ofShell(agent: Agent, callKind: Extract<CallKind, { kind: 'shell' }>): CallEffects {
    const persists = this.keepsState(agent, callKind.dialect)
    const fresh = { cwd: this.startOf(agent, persists ? undefined : callKind.workdir), variables: NO_VARIABLES }
    const found = analyze(callKind.dialect, callKind.text, (persists && this.shells.get(agent)) || fresh)
    const { writes, tree, repositories, reads, opaque, addresses, variables } = found
    const network = addresses.length === 0 ? NOTHING : this.network(addresses, variables)
    const commands = new Map<string, string[]>()
    for (const words of found.commands) commands.set(words.join(' '), words)
    const needs: Asked[] = []
    commands.forEach((words, subject) => needs.push({ domain: 'command', subject, words }))
    for (const subject of variables) needs.push({ domain: 'variable', subject })
    for (const need of network.needs) needs.push(need)
    // Text that is only printed or searched is not opaque, and so is not looked at.
    const reachesOwner = network.reachesOwner || (opaque && namesOwnerRoute(callKind.text))
    const memory = persists ? remembered(found.after) : undefined
    return { writes, tree, repositories, reads, needs, opaque, spawns: false, reachesOwner, memory }
  }

  /** The real folder in which a command starts. That of the workspace is looked up once, as the campaign's is. */
  private startOf(agent: Agent, workdir: string | undefined): string {
    if (workdir || this.host.folders.working(agent.session) !== agent.session.header.cwd)
      return this.resolve(agent, workdir || '.')
    const real = this.workspaces.get(agent) ?? this.resolve(agent, '.')
    this.workspaces.set(agent, real)
    return real
  }

  /** The host builds an agent's whole list of tools to answer, which would be a tenth of the cost of each command. */
  private keepsState(agent: Agent, dialect: Dialect): boolean {
    const known = this.persistence[dialect]
    if (!known.has(agent)) known.set(agent, this.host.keepsShellState(agent, dialect))
    return known.get(agent) === true
  }

  private network(addresses: string[], variables: string[]): Pick<CallEffects, 'needs' | 'reachesOwner'> {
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
