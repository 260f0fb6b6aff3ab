// From real paths to what the lease rules judge.
import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, sep } from 'node:path'
import { isWithin, pathKey, STATE_FOLDER } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { judgeWrite, type Permit, type WriteTarget } from '../../engine/files/judge-write.ts'
import { memberBehind, type AgentActor } from '../../engine/team/actors.ts'
import type { Write } from '../../shell/effects.ts'
import { realPath, relativeWithin } from '../../workspace/paths.ts'
import { Scope } from '../../workspace/scope.ts'
import { walkNow, type Listing } from '../../workspace/walk.ts'
import type { Campaign } from '../campaign.ts'

export interface PermittedWrite {
  target: WriteTarget
  permit: Permit
}

const contains = (folder: string, real: string): boolean => relativeWithin(folder, real) !== undefined

export function targetOf(
  { root, folder, driver, state, hostContext }: Campaign,
  real: string,
  isFolder = false,
): WriteTarget {
  if (driver?.scratch.holds(real)) return { zone: 'scratch', path: real }
  const path = relativeWithin(root, real)
  if (path !== undefined) {
    const key = pathKey(path, state?.foldCase ?? false)
    return isWithin(STATE_FOLDER, key) ? { zone: 'state', path } : { zone: 'workspace', path, key, isFolder }
  }
  const records = [folder.path, ...(state ? [hostContext.host.savedContentFolder(state.id)] : [])].map(realPath)
  if (records.some((place) => contains(place, real) || contains(real, place))) return { zone: 'state', path: real }
  const temporary = [tmpdir(), '/tmp'].map(realPath).filter((place) => contains(place, real))
  // A project kept under the temporary folder has the user's other files beside it.
  const beside =
    contains(dirname(root), real) && temporary.every((place) => place !== dirname(root) && contains(place, root))
  return { zone: temporary.length > 0 && !beside ? 'scratch' : 'outside', path: real }
}

/** Every file that a write reaches. One that does not exist only stands for what a new folder will hold. */
export function targetsOf(
  campaign: Campaign,
  { path: real, folder }: Write,
): { target: WriteTarget; exists: boolean }[] {
  const target = targetOf(campaign, real)
  if (!folder || target.zone !== 'workspace') return [{ target, exists: true }]
  if (target.path === '') return [{ target: { zone: 'state', path: 'The workspace' }, exists: true }]
  if (!existsSync(real)) return [{ target: targetOf(campaign, join(real, '…')), exists: false }]
  const { files, ignored } = listUnder(campaign, target.key)
  // A repository that an agent has cloned is its own to remove.
  const matters = (path: string): boolean => !path.endsWith('/.git') || wasIgnored(campaign, path)
  const all = [
    ...files.map((path) => ({ target: targetOf(campaign, join(campaign.root, path)), exists: true })),
    ...ignored
      .filter(matters)
      .map((path) => ({ target: targetOf(campaign, join(campaign.root, path), true), exists: false })),
  ]
  return isWithin('.git', target.key) ? [{ target, exists: false }] : all
}

const wasIgnored = ({ driver, state }: Campaign, path: string): boolean =>
  !driver || !state?.approved || driver.tree.snapshot.ignored.includes(path)

export const listUnder = ({ scope }: Campaign, key: string): Listing => walkNow({ ...scope, within: [key] })

/** Whether the scans pass over this file, or over all that this folder holds. */
export const isIgnored = ({ scope }: Campaign, path: string, isFolder = false): boolean =>
  path !== '' && new Scope(scope).standingOf(path, isFolder) === 'ignored'

/** The permit for one write. Throws its refusal. */
export function judgeTarget(campaign: Campaign, actor: AgentActor, target: WriteTarget): Permit {
  const ruling = rulingOn(campaign, actor, target)
  if (ruling instanceof Refusal) throw ruling
  return ruling
}

export function rulingOn(campaign: Campaign, actor: AgentActor, target: WriteTarget): Refusal | Permit {
  const { driver } = campaign
  return judgeWrite(campaign.current(), actor, target, {
    scratchFolder: driver?.scratch.folderOf(memberBehind(actor)?.id ?? actor.id) ?? tmpdir(),
    copyOf: (candidate) => (driver?.copies.pathOf(candidate) ?? join(tmpdir(), candidate)).replaceAll(sep, '/'),
    ceiling: campaign.hostContext.ceiling,
    wasIgnored: (path) => wasIgnored(campaign, path),
    isIgnored: (path) => isIgnored(campaign, path, target.zone === 'workspace' && target.isFolder),
  })
}
