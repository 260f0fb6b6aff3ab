// The owner's undo: shows what it would do and, once confirmed, does it. Nothing moves unless all of it can.
import { pathKey } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, type Part } from '../../base/text.ts'
import { isSameName } from '../../base/words.ts'
import { eachPaced } from '../../base/yielding.ts'
import { waitingDecisions } from '../../engine/decisions/queue.ts'
import type { FileChange } from '../../engine/events.ts'
import { claimsOn } from '../../engine/files/claims.ts'
import { isAccepted, isActive } from '../../engine/milestones/status.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { planUndo, undo, type Undoing } from '../../engine/milestones/undo.ts'
import type { Milestone, State } from '../../engine/state.ts'
import { OWNER } from '../../engine/team/actors.ts'
import { isSaved } from '../../workspace/content.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { shelve, type Shelved } from '../../workspace/shelf.ts'
import { Tree } from '../../workspace/tree.ts'
import { misuse, nameAndRest, type Desk } from './desk.ts'

const LISTED = 100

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
  const { folder, leftInPlace } = await takeBack(desk, name)
  const [parked] = waitingDecisions(desk.current(), 'parked').filter(({ milestone }) => milestone === name)
  if (parked) await desk.start()
  // By its milestone, unless that could be read as another decision's number.
  const id = parked && /^\d+$/.test(name) ? `#${parked.id}` : name
  return lines(
    `${name} is undone, and its edits are kept in ${folder}.`,
    effects,
    leftInPlace.length > 0 && `Could not be moved: ${listed(leftInPlace, LISTED)}`,
    parked &&
      `It is parked: ${desk.spell('approve', id)} has it reworked from those edits, and ${desk.spell('reject', id)} drops it.`,
  )
}

function effectsOf({ edits, reopened, milestone }: Undoing): string {
  const section = (title: string, items: readonly string[] = []): Part =>
    items.length > 0 && `${title}: ${listed(items, LISTED)}`
  return lines(
    section('Put back as before', pathsOf(edits.filter(({ before }) => before !== null))),
    section('Removed', pathsOf(edits.filter(({ before }) => before === null))),
    section('Left as they are, since others edited them too', milestone.entangled),
    section(
      'Reopened, with their edits left in place',
      reopened.map(({ id }) => id),
    ),
  )
}

const pathsOf = (edits: readonly FileChange[]): string[] => edits.map(({ path }) => path)

async function takeBack(desk: Desk, id: string): Promise<Shelved> {
  // Again, as the owner may have taken a while to confirm.
  const { edits, milestone } = await checkedUndo(desk, id)
  const { tree, sweeper } = desk.workspace()
  const move = (): Promise<Shelved> => shelve(tree, `${id}-${milestone.step}`, edits)
  const shelved = await (sweeper ? sweeper.excusing(pathsOf(edits), move) : move())
  desk.commit((state) => undo(state, OWNER, { ...shelved, type: 'edits-shelved', milestone: id }))
  return shelved
}

/** What an undo would do. Throws if any file stands in its way. */
async function checkedUndo(desk: Desk, id: string): Promise<Undoing> {
  const state = desk.current()
  const undoing = planUndo(state, OWNER, id)
  const { tree } = desk.workspace()
  const conflict = (paths: string[], problem: string, nextStep: string): Refusal =>
    new Refusal(
      'UNDO_CONFLICT',
      `${id} cannot be undone, and nothing has changed: ${listed(paths)} ${problem}.`,
      nextStep,
    )

  const unsaved = undoing.edits.filter(({ before, after }) => !isSaved(before) || !isSaved(after))
  if (unsaved.length > 0) throw conflict(pathsOf(unsaved), 'was too large to save', 'Reverse this milestone by hand.')

  const isInUse = (path: string): boolean =>
    claimsOn(state, pathKey(path, state.foldCase)).open.some(
      (each) => isActive(each) && !undoing.reopened.includes(each),
    )
  const held = pathsOf(undoing.edits).filter(isInUse)
  if (held.length > 0)
    throw conflict(held, 'belongs to a running milestone', 'Wait until that one is accepted or parked.')

  const changed = await changedSince(tree, undoing.edits)
  if (changed.length === 0) return undoing
  const later = lastToChange(state, undoing.milestone, changed)
  const nextStep = later
    ? `Undo the later change first: ${desk.spell('undo', later.id)}`
    : 'Put that back as the milestone left it, then try again.'
  throw conflict(changed, 'changed after it was accepted', nextStep)
}

/** The files that hold neither what the edits left nor what they found. */
async function changedSince(tree: Tree, edits: readonly FileChange[]): Promise<string[]> {
  const changed: string[] = []
  await eachPaced(edits, ({ path, before, after }) => {
    const current = tree.isDirect(path) ? tree.capture(path) : undefined
    const isFolder = current === null && lstatIfPresent(`${tree.root}/${path}`) !== undefined
    const isBlocked = isFolder && !edits.some((other) => other.path.startsWith(`${path}/`))
    if (isBlocked || (current !== after && current !== before)) changed.push(path)
  })
  return changed
}

function lastToChange(state: State, since: Milestone, paths: string[]): Milestone | undefined {
  return deliveriesOf(state)
    .filter((each) => isAccepted(each) && each.step > since.step)
    .toSorted((a, b) => b.step - a.step)
    .find(({ measured }) => measured?.changes.some(({ path }) => paths.includes(path)))
}
