// Git and formatters: refused when they would reach work that is not the caller's.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from 'shell-quote'
import type { AgentActor } from '../engine/actors.ts'
import { claimsOn, holderOf, type WriteTarget } from '../engine/leases.ts'
import { splitPattern } from '../engine/patterns.ts'
import { Refusal } from '../engine/refusal.ts'
import { milestoneOf, type State } from '../engine/state.ts'
import { lines, listed, oneLine } from '../engine/text/format.ts'
import { rewritesFiles, type TreeEffect } from '../shell/effects.ts'
import { filesIn, repositoryOf } from '../workspace/git.ts'
import { lstatIfPresent, relativeWithin } from '../workspace/paths.ts'
import type { Campaign } from './campaign.ts'
import type { PermittedWrite } from './guard.ts'
import { listUnder, rulingOn, targetOf } from './targets.ts'

const MAX_SUGGESTED_FILES = 20

/** Real paths of the files that the effect would reach now. */
function reachedBy(campaign: Campaign, { scope, reach, extensions, entry }: TreeEffect): string[] {
  const [first = campaign.root] = scope
  const repository = reach.includes('present')
    ? undefined
    : repositoryOf(lstatIfPresent(first)?.isDirectory() ? first : campaign.root)
  const present = (): string[] => listUnder(campaign, '').files.map((path) => join(campaign.root, path))
  // Where git gives no answer, everything in scope is taken to be reached.
  const all =
    repository === undefined
      ? present()
      : reach.flatMap((set) => (set === 'present' ? [] : filesIn(repository, set, entry)))
  const inScope = all.filter((real) => scope.some((place) => relativeWithin(place, real) !== undefined))
  const named = scope.filter((real) => lstatIfPresent(real)?.isDirectory() === false)
  return [...new Set([...inScope, ...named])].filter(
    (real) => extensions?.some((extension) => real.endsWith(extension)) ?? true,
  )
}

/** Why this file is not the caller's to sweep up, or undefined if it is. */
function objection(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effect: TreeEffect,
  real: string,
  target: WriteTarget,
): string | undefined {
  if (target.zone === 'state') return "the campaign's own records"
  if (!state.approved || state.ended || target.zone === 'scratch') return undefined
  const ruling = rulingOn(campaign, actor, target)
  const [holder] = target.zone === 'workspace' ? claimsOn(state, target.key).open : []
  if (ruling instanceof Refusal) return holder ? `the work of milestone ${holder.id}` : 'files that you may not change'
  if (actor.kind === 'bystander') return undefined
  if (target.zone !== 'workspace') return 'files outside the workspace'

  const { path, key } = target
  const discards = ['discard', 'stash', 'clean', 'switch'].includes(effect.kind)
  const dirty = campaign.driver?.tree.snapshot.dirty.has(path) ?? false
  if (discards && state.checkpoints.has(path)) return 'accepted work that is not committed'
  const soleSharer = ruling.share !== undefined && milestoneOf(state, ruling.share).sharedEdits.get(key) === true
  const own = holder !== undefined || soleSharer || (holderOf(actor) === null && state.leadWrites.has(path))
  if (dirty && (discards || !own)) return "the user's uncommitted changes"
  const spelledOut =
    effect.scope.includes(real) ||
    (effect.kind === 'clean' &&
      !effect.scope.includes(campaign.root) &&
      campaign.ignoreRules.ignores(path, target.isFolder))
  return own || spelledOut || (effect.kind === 'format' && ruling.share !== undefined)
    ? undefined
    : 'files that are not yours'
}

/** The writes that the effect amounts to. Throws if any of them is not the caller's to make. */
export function judgeTreeEffect(campaign: Campaign, actor: AgentActor, effect: TreeEffect): PermittedWrite[] {
  const state = campaign.current()
  // Before approval only the state folder is guarded, and git reaches that only among ignored files.
  if ((!state.approved || state.ended) && !effect.reach.includes('ignored')) return []
  const own: WriteTarget[] = []
  const others = new Map<string, string[]>()
  for (const real of reachedBy(campaign, effect)) {
    const target = targetOf(campaign, real, lstatIfPresent(real)?.isDirectory())
    const why = objection(campaign, state, actor, effect, real, target)
    if (why === undefined) own.push(target)
    else if (others.has(why)) others.get(why)?.push(target.path)
    else others.set(why, [target.path])
  }
  if (others.size > 0) {
    const reached = [...others].map(([why, paths]) => `${why} (${listed(paths, 3)})`).join('; ')
    const cause = `${oneLine(effect.command.join(' ').replaceAll('\0', '…'), 80)} would reach ${reached}.`
    const code = others.has("the campaign's own records") ? 'STATE_PROTECTED' : 'OTHERS_WORK'
    throw new Refusal(code, cause, alternative(campaign, state, actor, effect, own))
  }
  return (rewritesFiles(effect) ? own : []).flatMap((target) => {
    const permit = rulingOn(campaign, actor, target)
    return permit instanceof Refusal ? [] : { target, permit }
  })
}

function alternative(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effect: TreeEffect,
  own: WriteTarget[],
): string {
  const holder = holderOf(actor)
  const files = own.filter(({ zone }) => zone === 'workspace').map(({ path }) => path)
  const declared = holder ? milestoneOf(state, holder).spec.files.map(splitPattern) : []
  const whole = declared.filter(
    ({ base, rest }) => base !== '' && ['', '**'].includes(rest) && existsSync(join(campaign.root, base)),
  )
  // A formatter may have the caller's folders whole; git gets only the files that were found to be safe.
  const folders = effect.kind === 'format' ? whole.map(({ base }) => base) : []
  const paths = [...folders, ...files.filter((path) => !folders.some((folder) => `${path}/`.startsWith(`${folder}/`)))]
  const scoped =
    effect.scoped && paths.length > 0 ? quote([...effect.scoped, ...paths.slice(0, MAX_SUGGESTED_FILES)]) : undefined
  const looksBack = ['stash', 'discard', 'switch'].includes(effect.kind)
  return lines(
    scoped === undefined
      ? 'Leave it out; the engine keeps track of your changes.'
      : `For your own files only, from the workspace root: ${scoped}`,
    looksBack && 'To see the baseline without touching the tree: git show HEAD:<path>, or git diff -- <path>.',
  )
}
