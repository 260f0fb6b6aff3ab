// The owner's undo: shows what it would do and, once confirmed, does it. On a conflict nothing moves.
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, type Part } from '../../base/text.ts'
import { isSameName } from '../../base/words.ts'
import { waitingDecisions } from '../../engine/decisions/queue.ts'
import { isAccepted, isActive } from '../../engine/milestones/status.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { planUndo, undo, type Undoing } from '../../engine/milestones/undo.ts'
import { conflictsText, holdsPatchBack, leftoverInstall } from '../../engine/patches/moves.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import { milestoneOf, type Milestone } from '../../engine/state.ts'
import { OWNER } from '../../engine/team/actors.ts'
import { mergesOut, moveFiles, shelvingOf, wasSaved, type Merges } from '../../runtime/patches/move.ts'
import { misuse, nameAndRest, type Desk } from './desk.ts'

const LISTED = 100

type CheckedUndo = Undoing & Merges

export async function undoVerb(desk: Desk, input: string): Promise<string> {
  const { name, rest } = nameAndRest(desk.current(), input)
  const isConfirmed = isSameName(rest, 'confirm')
  if (name === '' || (rest !== '' && !isConfirmed)) throw misuse(desk, 'Name one milestone.', 'undo', 'api')
  const effects = effectsOf(await checkedUndo(desk, name))
  if (!isConfirmed) {
    const preview = `Nothing has changed yet. ${desk.spell('undo', name, 'confirm')} would do this:`
    return lines(preview, effects || 'No file changes; the milestone is parked.')
  }
  await desk.confirm(`Undo ${name}?`, effects)
  await takeBack(desk, name)
  const [parked] = waitingDecisions(desk.current(), 'parked').filter(({ milestone }) => milestone === name)
  if (parked) await desk.start()
  // By its milestone, unless that could be read as another decision's number.
  const id = parked && /^\d+$/.test(name) ? `#${parked.id}` : name
  const { shelved } = milestoneOf(desk.current(), name)
  const stuck = shelved?.leftInPlace.filter((path) => !shelved.conflicts?.some((each) => each.path === path)) ?? []
  return lines(
    `${name} is undone, and its edits are kept in ${shelved?.folder}.`,
    effects,
    stuck.length > 0 && `Could not be moved: ${listed(stuck, LISTED)}`,
    shelved && leftoverInstall(shelved),
    parked &&
      `It is parked: ${desk.spell('approve', id)} has it reworked from those edits, and ${desk.spell('reject', id)} drops it.`,
  )
}

function effectsOf({ changes, conflicts, reopened }: CheckedUndo): string {
  const section = (title: string, items: readonly string[]): Part =>
    items.length > 0 && `${title}: ${listed(items, LISTED)}`
  return lines(
    section('Put back as before', pathsOf(changes.filter(({ after }) => after !== null))),
    section('Removed', pathsOf(changes.filter(({ after }) => after === null))),
    section('Left as they are, since programs have written them since', pathsOf(conflicts)),
    section(
      'Reopened, with their edits left in place',
      reopened.map(({ id }) => id),
    ),
  )
}

const pathsOf = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path)

async function takeBack(desk: Desk, id: string): Promise<void> {
  const workspace = desk.workspace()
  await workspace.sweeper?.sweep('everything')
  await moveFiles(desk, workspace, [...patchOf(desk.current(), id).keys()], async () => {
    // Again, as the owner may have taken a while to confirm.
    const move = await shelvingOf(workspace.tree, desk.current(), 'undo', id, await checkedUndo(desk, id))
    return (state) => undo(state, OWNER, move)
  })
}

/** What an undo would do. Throws if any file stands in its way. */
async function checkedUndo(desk: Desk, id: string): Promise<CheckedUndo> {
  const state = desk.current()
  const undoing = planUndo(state, OWNER, id)
  const merges = await mergesOut(desk.workspace().tree, state, id)
  const conflicts = merges.conflicts.filter((conflict) => holdsPatchBack(state, conflict))
  if (conflicts.length === 0) return { ...undoing, ...merges }
  const { problem, nextStep } = obstacleOf(desk, undoing.milestone, pathsOf(conflicts))
  const cause = `${id} cannot be undone, and nothing has changed: ${conflictsText(conflicts)} ${problem}.`
  throw new Refusal('UNDO_CONFLICT', cause, nextStep)
}

function obstacleOf(desk: Desk, { id, step }: Milestone, paths: string[]): { problem: string; nextStep: string } {
  const state = desk.current()
  if (paths.some((path) => !wasSaved(state, id, path)))
    return { problem: 'was too large to save', nextStep: 'Reverse this milestone by hand.' }
  const problem = 'changed after it was accepted'
  const [later] = deliveriesOf(state)
    .filter((each) => each.step > step && paths.some((path) => patchOf(state, each.id).has(path)))
    .toSorted((a, b) => b.step - a.step)
  if (later && isAccepted(later))
    return { problem, nextStep: `Undo the later change first: ${desk.spell('undo', later.id)}` }
  if (later && isActive(later))
    return { problem, nextStep: `${later.id} is at work there. Wait until it is accepted or parked, and try again.` }
  return {
    problem,
    nextStep:
      "Put that place back as the milestone left it, or take the milestone's lines out of it by hand, then try again.",
  }
}
