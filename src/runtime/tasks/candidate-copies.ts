// A tournament's outside work: the candidates' copies, what they changed there, and bringing the winner home.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { digest } from '../../base/digest.ts'
import { pathKey } from '../../base/paths.ts'
import { listed } from '../../base/text.ts'
import { parseJson } from '../../base/validation.ts'
import type { Event, FileChange, Measurement } from '../../engine/events.ts'
import { isShared, mayAuthor } from '../../engine/files/claims.ts'
import { covers } from '../../engine/files/path-set.ts'
import { fail, type Ticket } from '../../engine/milestones/attempts.ts'
import { concludeChecks } from '../../engine/milestones/checks.ts'
import { candidatesOf, chooseWinner, survivorsOf } from '../../engine/milestones/tournament.ts'
import { milestoneOf, type Milestone, type State } from '../../engine/state.ts'
import { roleOf, WORKER } from '../../engine/team/roles.ts'
import { isSaved } from '../../workspace/content.ts'
import { unifiedDiff } from '../../workspace/diff.ts'
import { realPath } from '../../workspace/paths.ts'
import { inScratchCopy, makeCopy } from '../../workspace/scratch.ts'
import { applyChanges } from '../../workspace/shelf.ts'
import { Tree, type Scan } from '../../workspace/tree.ts'
import { changesFrom, contentHash, measure, peerEdits, scanTree, without } from '../measure.ts'
import { outwaitShutdown, type TaskContext } from './context.ts'
import { inspect } from './inspect-change.ts'
import { runCheck } from './run-command.ts'
import { prepareMilestone } from './shelve.ts'

const SCORE = /^\W{0,4}score\s*[:=]\s*(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\s*$/gim

/** What a copy began from. It is written last, since a copy that a crash cut short would read as deletions. */
const BASE = '.base.json'
const savedBase = z.array(z.tuple([z.string(), z.string().nullable()])).catch([])

/** Under the system's temporary folder, which the host's sandbox lets agents write. It outlives the host. */
export const copyOf = (root: string, { id }: State, candidate: string): string =>
  join(realPath(tmpdir()), `teamwork-${id}-copies`, candidate, basename(root))

const treeOf = (tree: Tree, state: State, id: string): Tree =>
  new Tree(copyOf(tree.root, state, id), tree.savedFolder, state.foldCase)

const withChanges = (scan: Scan, changes: readonly FileChange[]): Scan =>
  without(
    scan,
    changes.map(({ path, before, after }) => ({ path, before: after, after: before })),
  )

/** The workspace without anyone's unaccepted edits, and with this candidate's change. */
export async function candidateScan(tree: Tree, state: State, candidate: Milestone): Promise<Scan> {
  const now = await scanTree(tree, state)
  return withChanges(without(now, peerEdits(tree, state, candidate, now)), candidate.measured?.changes ?? [])
}

/** Makes the copy, or makes it again if the temporary folder has been cleared. */
export async function ensureCopy({ tree, state, record }: TaskContext, candidate: Milestone): Promise<void> {
  const holder = dirname(copyOf(tree.root, state(), candidate.id))
  const ready = join(holder, BASE)
  if (candidate.prepared && existsSync(ready)) return
  const scan = await candidateScan(tree, state(), candidate)
  await retireCopy(tree, state(), candidate.id, `${candidate.id}-replanned-${candidate.step}`)
  await makeCopy(tree, scan, holder)
  const base = changesFrom(tree, new Map(), without(scan, candidate.measured?.changes ?? []))
  const origins = base.map(({ path, after }): [string, string | null] => [path, after])
  writeFileSync(ready, JSON.stringify(origins))
  record(() => [{ type: 'milestone-prepared', milestone: candidate.id, origins, conflicts: [] }])
}

/** What a candidate has changed in its copy: its own files and shared ones, and apart from them the rest. */
export async function changesInCopy(
  tree: Tree,
  state: State,
  candidate: Milestone,
): Promise<{ measured: Measurement; strays: string[]; ignored: string[] }> {
  const copy = treeOf(tree, state, candidate.id)
  const scan = await copy.scan(state.declared.keys(), candidate.origins.keys())
  const role = roleOf(state, candidate.spec.owner_role ?? WORKER)
  const counts = ({ path }: FileChange): boolean => {
    const key = pathKey(path, state.foldCase)
    return (covers(candidate.paths, key) && mayAuthor(role, path)) || isShared(state, key)
  }
  // A file too large to save is a link in the copy.
  const all = changesFrom(copy, candidate.origins, scan).filter(
    ({ before, after }) => isSaved(before) && isSaved(after),
  )
  const changes = all.filter(counts).toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const strays = all.flatMap((change) => (counts(change) ? [] : change.path))
  return { measured: { hash: digest(JSON.stringify(changes)), changes }, strays, ignored: scan.ignored }
}

/** The check runs on the counted change alone, so nothing else that was done to the copy can help it pass. */
export async function checkCandidate(context: TaskContext, ticket: Ticket, candidate: Milestone): Promise<void> {
  const { tree, state, folders } = context
  await ensureCopy(context, candidate)
  const { measured: after, ignored } = await changesInCopy(tree, state(), candidate)
  const before = candidate.measured ?? after
  const scan = await candidateScan(tree, state(), candidate)
  const { check: command } = candidate.spec
  const content = contentHash(tree, state(), scan)
  const result =
    command === undefined
      ? undefined
      : await inScratchCopy(treeOf(tree, state(), candidate.id), { ...scan, ignored }, (copy) =>
          runCheck(context, { command, content, copy }),
        )
  if (result?.run.outcome === 'interrupted') await outwaitShutdown(context)
  const { weakenings, stubs } = await inspect(context, candidate, [scan], before)
  const output = (result && folders.at(-1)?.readEvidence(result.run.evidence)) ?? ''
  const score = Number([...output.matchAll(SCORE)].at(-1)?.[1])
  const lines = (await unifiedDiff(tree.content, before.changes)).match(/^(?!\+\+\+ |--- )[+-]/gm)?.length ?? 0
  const rank = { weakened: weakenings.length, score: Number.isFinite(score) ? score : undefined, lines }
  // Weakened tests rank a candidate last. The owner hears of them only if it wins all the same.
  const results = { runs: result ? [result] : [], before, after, weakenings: [], stubs, rank }
  context.record((latest) => concludeChecks(latest, ticket, results))
}

export const keptFolderOf = ({ saved }: State, candidate: string): string => join(saved, 'shelves', candidate)

/** Keeps all that was changed in a copy where a person can pick it up, and removes the copy. */
async function retireCopy(tree: Tree, state: State, id: string, keptAs = id): Promise<void> {
  const holder = dirname(copyOf(tree.root, state, id))
  if (existsSync(join(holder, BASE))) {
    const copy = treeOf(tree, state, id)
    const base = new Map(savedBase.parse(parseJson(readFileSync(join(holder, BASE), 'utf8'))))
    for (const { path, after } of changesFrom(copy, base, await copy.scan(state.declared.keys(), base.keys())))
      if (after !== null && isSaved(after)) tree.content.put(join(keptFolderOf(state, keptAs), path), after)
  }
  await rm(holder, { recursive: true, force: true })
}

/** Those of one tournament or, without a prize, all that are left. */
export async function retireCopies(tree: Tree, state: State, prize?: Milestone): Promise<void> {
  const folder = dirname(dirname(copyOf(tree.root, state, '-')))
  if (!existsSync(folder)) return
  for (const id of prize ? candidatesOf(state, prize).map((each) => each.id) : readdirSync(folder))
    await retireCopy(tree, state, id)
  if (!prize) await rm(folder, { recursive: true, force: true })
}

/** The winner's change becomes the prize's submission, whole or not at all, and is checked and judged again there. */
export async function applyWinner(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const { tree, sweeper, state, record } = context
  const prize = milestoneOf(state(), ticket.milestone)
  if (!prize.prepared) await prepareMilestone(context, prize.id)
  await retireCopies(tree, state(), prize)
  const [winner] = survivorsOf(state(), prize)
  const changes = winner?.measured?.changes ?? []
  const moved = changes.filter(({ path, before, after }) => ![before, after].includes(tree.capture(path)))
  const shared =
    moved.length > 0 ? [] : changes.filter(({ path }) => isShared(state(), pathKey(path, state().foldCase)))
  record(() =>
    shared.map(({ path, before }): Event => ({
      type: 'shared-file-edited',
      milestone: prize.id,
      path,
      origin: before,
    })),
  )
  const paths = changes.map(({ path }) => path)
  const blocked =
    moved.length > 0 ? moved.map(({ path }) => path) : await sweeper.excusing(paths, () => applyChanges(tree, changes))
  const measured = await measure(tree, state(), prize)
  const cause = `The change of ${winner?.id} won, but ${listed(blocked)} has changed since its copy was made.`
  const detail = `Its files are in ${keptFolderOf(state(), winner?.id ?? '')}. Merge them with what is there now.`
  record((latest) => {
    const milestone = milestoneOf(latest, prize.id)
    if (milestone.step !== ticket.step) return []
    const submitted: Event = {
      type: 'work-submitted',
      milestone: prize.id,
      member: 'engine',
      summary: winner?.summary ?? '',
      measured,
    }
    const outcome = blocked.length > 0 ? fail(latest, milestone, { cause, detail, signature: cause }) : [submitted]
    return [...chooseWinner(latest, milestone), ...outcome]
  })
}
