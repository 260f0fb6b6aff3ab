// Git and formatters: refused when they would reach work that is not the caller's.
import { join } from 'node:path'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, oneLine } from '../../base/text.ts'
import { claimsOn, isShared } from '../../engine/files/claims.ts'
import { splitGlob } from '../../engine/files/globs.ts'
import type { Permit, WriteTarget } from '../../engine/files/judge-write.ts'
import { holdsOthersChanges } from '../../engine/patches/patches.ts'
import { milestoneOf, type State } from '../../engine/state.ts'
import { writerOf, type AgentActor } from '../../engine/team/actors.ts'
import { rewritesFiles, type TreeEffect } from '../../shell/effects.ts'
import { spelled } from '../../shell/text.ts'
import { filesIn, repositoryOf, stashedAt } from '../../workspace/git.ts'
import { lstatIfPresent, relativeWithin } from '../../workspace/paths.ts'
import type { Campaign } from '../campaign.ts'
import { isIgnored, listUnder, rulingOn, targetOf, type PermittedWrite } from './targets.ts'

const MAX_SUGGESTED_FILES = 20

const NOT_YOUR_CHANGES = 'uncommitted changes that may not be yours'

function repositoryFor(campaign: Campaign, { places: [first = campaign.root], reach }: TreeEffect): string | undefined {
  if (reach.includes('present')) return undefined
  return repositoryOf(lstatIfPresent(first)?.isDirectory() ? first : campaign.root)
}

const isUnder = (place: string, real: string): boolean => relativeWithin(place, real) !== undefined

/** Real paths of the files that the effect would reach now, each with whether git finds changes in it. */
function reachedBy(campaign: Campaign, effect: TreeEffect): Map<string, boolean> {
  const { places, reach, extensions, entry } = effect
  const repository = repositoryFor(campaign, effect)
  const reached = new Map<string, boolean>()
  const add = (reals: string[], changed: boolean): void => {
    for (const real of reals) {
      const fits = extensions?.some((extension) => real.endsWith(extension)) ?? true
      if (fits && places.some((place) => isUnder(place, real))) reached.set(real, changed || reached.get(real) === true)
    }
  }
  // Where git gives no answer, everything in those places is taken to be reached.
  if (repository === undefined)
    add(
      listUnder(campaign, '').files.map((path) => join(campaign.root, path)),
      false,
    )
  for (const set of reach) {
    if (repository === undefined || set === 'present') continue
    // Naming an untracked file to `git clean` is no more than removing it.
    add(filesIn(repository, set, entry), set === 'modified' || set === 'staged' || effect.kind === 'stash')
  }
  add(
    places.filter((real) => lstatIfPresent(real)?.isDirectory() === false),
    false,
  )
  return reached
}

/** Git makes no entry if nothing has changed, or if one of the paths matches no file that it knows. */
function savesAnything(campaign: Campaign, push: TreeEffect): boolean {
  const repository = repositoryFor(campaign, push)
  if (repository === undefined || ![...reachedBy(campaign, push).values()].includes(true)) return false
  const sets = push.reach.filter((set) => set === 'untracked' || set === 'ignored')
  const known = ['tracked' as const, ...sets].flatMap((set) => filesIn(repository, set))
  return push.places.every((place) => known.some((real) => isUnder(place, real)))
}

/** An entry from before the approval is the user's, whichever files it holds. */
function isUsersStash(campaign: Campaign, effect: TreeEffect): boolean {
  const repository = effect.reach.includes('stashed') ? repositoryFor(campaign, effect) : undefined
  if (repository === undefined || !campaign.driver || !isUnder(repository, campaign.root)) return false
  return (stashedAt(repository, effect.entry) ?? Infinity) + 1_000 <= campaign.driver.tree.snapshotTime
}

/** Whether a file that the caller may write also holds what someone else has put there since the approval. */
function holdsOthersEdits({ driver }: Campaign, state: State, actor: AgentActor, path: string, key: string): boolean {
  driver?.sweeper.lookAt([path])
  const takenOver = actor.kind === 'lead' ? claimsOn(state, key).open.find((each) => each.takenOver) : undefined
  return holdsOthersChanges(state, takenOver ? { kind: 'author', milestone: takenOver.id } : writerOf(actor), path)
}

/** One file that an effect would reach. */
interface Reached<Target = WriteTarget> {
  real: string
  /** Git finds changes in it. */
  changed: boolean
  target: Target
}

type InWorkspace = Extract<WriteTarget, { zone: 'workspace' }>

const discards = ({ kind }: TreeEffect): boolean => ['discard', 'stash', 'clean', 'switch'].includes(kind)

/** Why this file is not the caller's to sweep up, or undefined if it is. */
function objection(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effect: TreeEffect,
  file: Reached,
): string | undefined {
  const { target } = file
  if (target.zone === 'state') return "the campaign's own records"
  if (!state.approved || state.ended || target.zone === 'scratch') return undefined
  const ruling = rulingOn(campaign, actor, target)
  if (ruling instanceof Refusal) {
    const [holder] = target.zone === 'workspace' ? claimsOn(state, target.key).open : []
    return holder ? `the work of milestone ${holder.id}` : 'files that you may not change'
  }
  if (actor.kind === 'bystander') return undefined
  if (target.zone !== 'workspace') return 'files outside the workspace'
  return objectionToWritable(campaign, state, actor, effect, { ...file, target }, ruling)
}

/** That the caller may write a file does not make all that it holds the caller's. */
function objectionToWritable(
  campaign: Campaign,
  state: State,
  actor: AgentActor,
  effect: TreeEffect,
  { real, changed, target }: Reached<InWorkspace>,
  permit: Permit,
): string | undefined {
  const { path, key } = target
  const isDiscarded = discards(effect)
  if (isDiscarded && state.checkpoints.has(path)) return 'accepted work that is not committed'
  const isOwn = isOwnFile(state, actor, effect, target)
  const wasDirty = campaign.driver?.tree.snapshot.dirty.has(path) ?? false
  if (wasDirty && (isDiscarded || !isOwn)) return "the user's uncommitted changes"
  const isNamed = effect.places.includes(real)
  if (isDiscarded && changed) {
    const mayBeOthers = isOwn ? holdsOthersEdits(campaign, state, actor, path, key) : isNamed
    if (mayBeOthers) return NOT_YOUR_CHANGES
  }
  const formatsShared = effect.kind === 'format' && permit.share !== undefined
  if (isOwn || isNamed || formatsShared || cleansChosenIgnored(campaign, effect, target)) return undefined
  return 'files that are not yours'
}

/** For a file that the caller may write, so whoever holds it, unless it is shared, is the caller. */
function isOwnFile(state: State, actor: AgentActor, effect: TreeEffect, { path, key }: InWorkspace): boolean {
  const { kind, milestone } = writerOf(actor)
  const isSoleSharer = milestone !== null && milestoneOf(state, milestone).sharedEdits.get(key) === true
  if (isSoleSharer || (kind === 'lead' && state.leadWrites.has(path))) return true
  const [holder] = claimsOn(state, key).open
  if (!holder) return false
  return !isShared(state, key) || (!discards(effect) && holder.id === milestone)
}

/** Cleaning a chosen folder names the ignored files in it; cleaning the whole workspace does not. */
function cleansChosenIgnored(
  campaign: Campaign,
  { kind, places }: TreeEffect,
  { path, isFolder }: InWorkspace,
): boolean {
  return kind === 'clean' && !places.includes(campaign.root) && isIgnored(campaign, path, isFolder)
}

/** The writes that the effect amounts to. Throws if any of them is not the caller's to make. */
export function judgeTreeEffect(campaign: Campaign, actor: AgentActor, effect: TreeEffect): PermittedWrite[] {
  const state = campaign.current()
  // Before approval only the state folder is guarded, and git reaches that only among ignored files.
  if ((!state.approved || state.ended) && !effect.reach.includes('ignored')) return []
  if (effect.takesBack && savesAnything(campaign, effect.takesBack)) return []
  const command = oneLine(effect.command.join(' ').replaceAll('\0', '…'), 80)
  if (actor.kind !== 'bystander' && isUsersStash(campaign, effect)) {
    const nextStep =
      'Leave it out. To take back a push of your own, first see in a separate call that it saved something.'
    throw new Refusal('OTHERS_WORK', `${command} would reach a stash entry of the user's.`, nextStep)
  }
  const own: WriteTarget[] = []
  const others = new Map<string, string[]>()
  for (const [real, changed] of reachedBy(campaign, effect)) {
    const target = targetOf(campaign, real, lstatIfPresent(real)?.isDirectory())
    const why = objection(campaign, state, actor, effect, { real, changed, target })
    if (why === undefined) own.push(target)
    else if (others.has(why)) others.get(why)?.push(target.path)
    else others.set(why, [target.path])
  }
  if (others.size > 0) {
    const reached = [...others].map(([why, paths]) => `${why} (${listed(paths, 3)})`).join('; ')
    const cause = `${command} would reach ${reached}.`
    const code = others.has("the campaign's own records") ? 'STATE_PROTECTED' : 'OTHERS_WORK'
    const byHand = others.has(NOT_YOUR_CHANGES) && 'If a change there is your own, undo just that by editing the file.'
    throw new Refusal(code, cause, lines(alternative(state, actor, effect, own), byHand))
  }
  return (rewritesFiles(effect) ? own : []).flatMap((target) => {
    const permit = rulingOn(campaign, actor, target)
    return permit instanceof Refusal ? [] : { target, permit }
  })
}

function alternative(state: State, actor: AgentActor, effect: TreeEffect, own: WriteTarget[]): string {
  const holder = writerOf(actor).milestone
  const files = own.flatMap((target) =>
    target.zone === 'workspace' && !(effect.kind === 'format' && isShared(state, target.key)) ? target.path : [],
  )
  const declared = holder ? milestoneOf(state, holder).spec.files.map(splitGlob) : []
  const whole = declared.filter(
    ({ base, rest }) =>
      base !== '' && ['', '**'].includes(rest) && files.some((path) => `${path}/`.startsWith(`${base}/`)),
  )
  // A formatter may have the caller's folders whole; git gets only the files that were found to be safe.
  const folders = effect.takesFolders ? whole.map(({ base }) => base) : []
  const paths = [...folders, ...files.filter((path) => !folders.some((folder) => `${path}/`.startsWith(`${folder}/`)))]
  const narrowed =
    effect.narrowed && paths.length > 0
      ? spelled([...effect.narrowed, ...paths.slice(0, MAX_SUGGESTED_FILES)])
      : undefined
  const looksBack = ['stash', 'discard', 'switch'].includes(effect.kind)
  return lines(
    narrowed === undefined
      ? 'Leave it out; the engine keeps track of your changes.'
      : `For your own files only, from the workspace root: ${narrowed}`,
    looksBack && 'To see the baseline without touching the tree: git show HEAD:<path>, or git diff -- <path>.',
  )
}
