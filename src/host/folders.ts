// Where a session works. Its header names the project that it was opened in, even once it has moved to a git worktree.
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context, Services, Session } from './types.ts'

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path)

function isLinkedWorktree(folder: string): boolean {
  try {
    // A submodule has such a file too, which points into modules/.
    return /^gitdir: .*[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(join(folder, '.git'), 'utf8').trim())
  } catch {
    return false
  }
}

/** Unless the project is in that worktree too. */
function worktreeAround(folder: string, project: string): string | undefined {
  if (join(project, '/').startsWith(join(folder, '/')) || dirname(folder) === folder) return undefined
  return isLinkedWorktree(folder) ? folder : worktreeAround(dirname(folder), project)
}

export class Folders {
  private readonly ctx: Context
  private readonly services = new WeakMap<Session, Services['workingDirectory'] | undefined>()
  private readonly moved = new WeakMap<Session, { folder: string; workspace: string }>()
  private readonly members = new Map<string, string>()

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  /** Where its relative paths start, which on newer hosts can move away from its workspace. */
  working(session: Session): string | undefined {
    return this.serviceFor(session)?.get(session) ?? session.header.cwd
  }

  /** The folder whose campaign it belongs to. No child can leave that by changing folder. */
  workspace(session: Session): string | undefined {
    const { cwd: project, origin, parentSession = '' } = session.header
    if (project === undefined || !this.serviceFor(session)) return project
    if (origin !== 'subagent') return this.checkoutOf(session, project)
    const assigned = this.members.get(session.id) ?? this.members.get(parentSession)
    if (assigned !== undefined) return assigned
    const parent = this.ctx.get('agents')?.get(parentSession)
    return parent ? this.workspace(parent.session) : this.checkoutOf(session, project)
  }

  /** A member stays in its campaign's folder, wherever the lead's chat goes. */
  assign(member: string, workspace: string): void {
    this.members.set(member, workspace)
  }

  private serviceFor(session: Session): Services['workingDirectory'] | undefined {
    // Asking the host for a service is slow enough to show in each write.
    if (!this.services.has(session)) this.services.set(session, this.ctx.get('workingDirectory'))
    return this.services.get(session)
  }

  /** The latest hosts move the sandbox's root with the session. On those before them, only the disk tells. */
  private checkoutOf(session: Session, project: string): string {
    const folder = this.working(session) ?? project
    if (folder === project) return project
    const known = this.moved.get(session)
    if (known?.folder === folder) return known.workspace
    const root = this.ctx.get('sandboxPolicy')?.resolve({ session }).workspaceRoot ?? project
    const workspace = real(root) === real(project) ? (worktreeAround(real(folder), real(project)) ?? project) : root
    this.moved.set(session, { folder, workspace })
    return workspace
  }
}
