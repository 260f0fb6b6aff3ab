// Reverses an accepted milestone. Nothing moves unless all of it can.
import { OWNER } from '../../engine/team/actors.ts'
import { claimsOn } from '../../engine/files/judge-write.ts'
import { pathKey } from '../../engine/files/globs.ts'
import { Refusal } from '../../base/refusal.ts'
import { isActive, milestonesOf, type State } from '../../engine/state.ts'
import { listed } from '../../base/text.ts'
import { planUndo, undo, type Undoing } from '../../engine/milestones/undo.ts'
import type { Agent } from '../../host/types.ts'
import { isSaved } from '../../workspace/content.ts'
import { eachPaced } from '../../base/yielding.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { shelve, type Shelved } from '../../workspace/shelf.ts'
import { Tree } from '../../workspace/tree.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import { requireNoOtherDriver, requireSnapshot, takeOver } from '../../runtime/lifecycle.ts'

function treeOf(campaign: Campaign, state: State): Tree {
  if (campaign.driver) return campaign.driver.tree
  requireNoOtherDriver(state)
  return new Tree(campaign.root, requireSnapshot(campaign, state), state.foldCase)
}

/** What an undo would do. Throws if any file stands in its way. */
export async function previewUndo(campaign: Campaign, id: string): Promise<Undoing> {
  const state = campaign.current()
  const undoing = planUndo(state, OWNER, id)
  const tree = treeOf(campaign, state)
  const refuse = (paths: string[], problem: string, nextStep: string): void => {
    if (paths.length > 0)
      throw new Refusal(
        'UNDO_CONFLICT',
        `${id} cannot be undone, and nothing has changed: ${listed(paths)} ${problem}.`,
        nextStep,
      )
  }
  const paths = undoing.edits.map(({ path }) => path)
  const unsaved = undoing.edits.filter(({ before, after }) => !isSaved(before) || !isSaved(after))
  refuse(
    unsaved.map(({ path }) => path),
    'was too large to save',
    'Reverse this milestone by hand.',
  )
  const held = state.ended
    ? []
    : paths.filter((path) =>
        claimsOn(state, pathKey(path, state.foldCase)).open.some(
          (each) => isActive(each) && !undoing.reopened.includes(each),
        ),
      )
  refuse(held, 'belongs to a running milestone', 'Wait until that one is accepted or parked.')

  const changed: string[] = []
  await eachPaced(undoing.edits, ({ path, before, after }) => {
    const current = tree.isDirect(path) ? tree.capture(path) : undefined
    const isFolder = current === null && lstatIfPresent(`${tree.root}/${path}`) !== undefined
    const blocked = isFolder && !paths.some((other) => other.startsWith(`${path}/`))
    if (blocked || (current !== after && current !== before)) changed.push(path)
  })
  const later = milestonesOf(state)
    .filter(
      ({ status, step, measured }) =>
        status === 'accepted' &&
        step > undoing.milestone.step &&
        measured?.changes.some(({ path }) => changed.includes(path)),
    )
    .toSorted((a, b) => b.step - a.step)[0]
  refuse(
    changed,
    'changed after it was accepted',
    later
      ? `Undo the later change first: /teamwork-undo ${later.id}`
      : 'Put that back as the milestone left it, then try again.',
  )
  return undoing
}

export async function undoMilestone(campaign: Campaign, lead: Agent, id: string): Promise<Shelved> {
  const { edits, milestone } = await previewUndo(campaign, id)
  const move = (): Promise<Shelved> => shelve(treeOf(campaign, campaign.current()), `${id}-${milestone.step}`, edits)
  const shelved = await (campaign.driver?.sweeper.excusing(
    edits.map(({ path }) => path),
    move,
  ) ?? move())
  campaign.commit((state) => undo(state, OWNER, { ...shelved, type: 'edits-shelved', milestone: id }))
  if (!campaign.current().ended) await takeOver(campaign, lead)
  return shelved
}
