// A tournament's outside work: the candidates' copies, what they changed there, and bringing the winner home.

import { digest } from '../../base/digest.ts'
import type { Conflict, Event, FileChange, Measurement, Version } from '../../engine/events.ts'
import { fail, type Ticket } from '../../engine/milestones/attempts.ts'
import { concludeChecks } from '../../engine/milestones/checks.ts'
import { chooseWinner, survivorsOf } from '../../engine/milestones/tournament.ts'
import { conflictsText, reversed } from '../../engine/patches/moves.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import { milestoneOf, type Milestone, type State } from '../../engine/state.ts'
import { unifiedDiff } from '../../workspace/diff.ts'

import type { Scan, Tree } from '../../workspace/tree.ts'
import { counts } from '../copies/keeper.ts'
import { readCopy, recordOf } from '../copies/record.ts'
import { keptFolderOf, retireCopies } from '../copies/retire.ts'
import { changesFrom, measurementOf, without, withoutPeers } from '../measure.ts'
import { mergesIn, moveFiles } from '../patches/move.ts'
import { Change, isUnplanned } from '../runs/change.ts'
import { candidateRound, inItsTurn } from '../runs/valid-round.ts'
import type { TaskContext } from './context.ts'
import { inspect } from './inspect-change.ts'

import { prepareMilestone } from './shelve.ts'

const SCORE = /^\W{0,4}score\s*[:=]\s*(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)\s*$/gim

/** The workspace without anyone's unaccepted edits, and with this candidate's change. */
export function candidateScan(tree: Tree, state: State, now: Scan, candidate: Milestone): Scan {
  return without(withoutPeers(tree, state, now), (candidate.measured?.changes ?? []).map(reversed))
}

/** Makes the copy, or puts back what has been cleared from it. */
export async function ensureCopy(context: TaskContext, candidate: Milestone): Promise<void> {
  const { tree, state, record, scratch, copies, lead } = context
  await scratch.ready(lead)
  if (candidate.prepared) return copies.mend(candidate.id)
  const now = await context.sweeper.walk()
  const scan = withoutPeers(tree, state(), now)
  await copies.create(candidate.id, scan)
  const origins = changesFrom(tree, new Map(), scan).map(({ path, after }): [string, Version] => [path, after])
  record(() => [{ type: 'milestone-prepared', milestone: candidate.id, origins, conflicts: [] }])
}

/** What a candidate has changed in its copy: its own files and shared ones, and apart from them the rest. */
export async function changesInCopy(
  tree: Tree,
  state: State,
  candidate: Milestone,
): Promise<{ measured: Measurement; strays: string[] }> {
  const record = recordOf(tree, candidate)
  const { changes: all } = await readCopy(tree, state, record, candidate)
  // What it writes in place of a file that it never had must not replace the real one.
  const leftOut = new Map(record.leftOut)
  const isWork = ({ path }: FileChange): boolean => counts(state, candidate, path) && !leftOut.has(path)
  const changes = all.filter(isWork).toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const strays = all.flatMap((change) => (isWork(change) ? [] : change.path))
  return { measured: { hash: digest(JSON.stringify(changes)), changes }, strays }
}

/** The check runs in the workspace on the counted change alone, so nothing else that was done to the copy can help it. */
export async function checkCandidate(context: TaskContext, ticket: Ticket, candidate: Milestone): Promise<void> {
  const { tree, state, folders } = context
  await ensureCopy(context, candidate)
  const { measured: after } = await changesInCopy(tree, state(), candidate)
  const before = candidate.measured ?? after
  const change = await Change.of(context, candidate, before.changes)
  const lines = (await unifiedDiff(tree.content, before.changes)).match(/^(?!\+\+\+ |--- )[+-]/gm)?.length ?? 0
  await context.sweeper.walk()
  await inItsTurn(context, candidate, async () => {
    const round = await candidateRound(context, candidate, change)
    const { weakenings, stubs } = await inspect(context, candidate, [change], round, before)
    const output = round.results.map(({ run }) => folders.at(-1)?.readEvidence(run.evidence) ?? '').join('\n')
    const score = Number([...output.matchAll(SCORE)].at(-1)?.[1])
    const weakened = weakenings.filter(isUnplanned).length
    const rank = { weakened, score: Number.isFinite(score) ? score : undefined, lines }
    // Weakened tests rank a candidate last. The owner hears of them only if it wins all the same.
    const results = { runs: round.results, others: round.others, before, after, weakenings: [], stubs, rank }
    context.record((latest) => concludeChecks(latest, ticket, results))
  })
}

/** The winner's change becomes the prize's submission, whole or not at all, and is checked and judged again there. */
export async function applyWinner(context: TaskContext, ticket: Ticket<string>): Promise<void> {
  const { tree, sweeper, records, state, record, signal } = context
  const prize = milestoneOf(state(), ticket.milestone)
  if (!prize.prepared) await prepareMilestone(context, prize.id)
  await retireCopies(tree, state(), prize)
  const [winner] = survivorsOf(state(), prize)
  await sweeper.walk()
  // A kill may have cut this off after the files were moved.
  const changes = winner?.measured?.changes.filter(({ path }) => !patchOf(state(), prize.id).has(path)) ?? []
  const conflicts: Conflict[] = []
  const stuck = await moveFiles(
    records,
    context,
    changes.map(({ path }) => path),
    async () => {
      const merges = await mergesIn(tree, state(), changes)
      signal.throwIfAborted()
      conflicts.push(...merges.conflicts)
      return () =>
        conflicts.length > 0 ? [] : [{ type: 'move-begun', purpose: 'apply', milestone: prize.id, ...merges }]
    },
  )
  const blocked = [...conflicts, ...stuck.map((path) => ({ path, lines: [] }))]
  const measured = measurementOf(tree, state(), prize)
  const cause = `The change of ${winner?.id} won, but ${conflictsText(blocked)} has changed since its copy was made.`
  const detail = `Its files are in ${keptFolderOf(state(), winner?.id ?? '', tree.root)}. Merge them with what is there now.`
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
