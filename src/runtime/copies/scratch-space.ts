// The folders that a driver hands to agents. They must be where both the file tools and sandboxed commands can write,
// and only trying tells: bubblewrap gives each command an empty /tmp, Landlock opens no TMPDIR but /tmp, and
// Windows' sandbox gives each session a temporary folder of its own.
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Host } from '../../host/host.ts'
import { quotedFor } from '../../host/shell.ts'
import type { Agent } from '../../host/types.ts'
import { relativeWithin } from '../../workspace/paths.ts'
import { CANDIDATES, ScratchPlaces } from '../../workspace/scratch-places.ts'
import type { Tree } from '../../workspace/tree.ts'

const PROBE_MS = 20_000
const ELSEWHERE = {
  bash: 'cp -a . /tmp/copy && cd /tmp/copy && <command>',
  pwsh: '$copy = Join-Path ([IO.Path]::GetTempPath()) (New-Guid); Copy-Item . $copy -Recurse; cd $copy; <command>',
}

export class ScratchSpace {
  private readonly host: Host
  private readonly root: string
  private readonly workspace: Tree['place']
  private readonly places: ScratchPlaces
  private readonly cleared: Promise<void>
  private readonly stopping = new AbortController()
  private chosen: Promise<void> | undefined
  private place: string
  private isWritable = false

  /** Begins by clearing what a killed host has left. */
  constructor(host: Host, { root, place, savedFolder }: Tree) {
    this.host = host
    this.root = root
    this.workspace = place
    this.places = new ScratchPlaces(root, savedFolder)
    this.place = this.places.temporary
    this.cleared = this.clear()
  }

  /** Settles where the folders are. Await it before naming one to an agent. */
  async ready(lead: Agent): Promise<void> {
    this.chosen ??= this.choose(lead).catch((error: unknown) => this.host.warn(error))
    await this.chosen
  }

  /** Makes the member's folder, again if it has been cleared away. */
  openFor(member: string): string {
    mkdirSync(join(this.open(), member), { recursive: true, mode: 0o700 })
    return this.folderOf(member)
  }

  open(): string {
    this.workspace.require()
    return this.places.open(this.place)
  }

  /** A folder that commands are known to reach, if there is one. */
  async forCommands(lead: Agent, name: string): Promise<string | undefined> {
    await this.ready(lead)
    return this.isWritable ? join(this.open(), name) : undefined
  }

  folderOf(member: string): string {
    return join(this.place, member)
  }

  holderFor(candidate: string): string {
    return join(this.place, CANDIDATES, candidate)
  }

  /** Whether this real path is in a folder that has been handed out, or could be. */
  holds(real: string): boolean {
    return real.startsWith(this.place) && relativeWithin(this.place, dirname(real)) !== undefined
  }

  /** What whoever gets a copy must know about where it lies. */
  get caveat(): string | false {
    return (
      this.place === this.places.inWorkspace &&
      `Jest finds no tests under a folder named .git, as this is: run it as ${ELSEWHERE[this.host.shell]}, in one call.`
    )
  }

  /** Cuts off a probe that tasks may be waiting for. */
  abort(): void {
    this.stopping.abort()
  }

  async close(): Promise<void> {
    await Promise.all([this.cleared, this.chosen])
    await this.clear()
  }

  private clear(): Promise<void> {
    return this.places.clear().catch((error: unknown) => this.host.warn(error))
  }

  /** Where commands can write nowhere, the file tools still have the temporary folder. */
  private async choose(lead: Agent): Promise<void> {
    await this.cleared
    for (const place of this.places.choices) {
      if (this.stopping.signal.aborted) return
      if (!(await this.keepsWrites(lead, place).catch(() => false))) continue
      this.place = place
      this.isWritable = true
      return
    }
  }

  private async keepsWrites(lead: Agent, place: string): Promise<boolean> {
    this.workspace.require()
    const file = join(this.places.open(place), 'probe')
    const command = `echo kept > ${quotedFor(this.host.shell, file)}`
    await this.host.runCommand(lead, { command, workdir: this.root, timeoutMs: PROBE_MS, signal: this.stopping.signal })
    const isKept = existsSync(file)
    rmSync(file, { force: true })
    return isKept
  }
}
