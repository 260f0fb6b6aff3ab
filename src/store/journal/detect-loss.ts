// Damage that only the spare copy can show.
import { existsSync } from 'node:fs'
import type { Refusal } from '../../base/refusal.ts'
import type { StateFolder } from '../folder.ts'
import { lastLineIn } from './read-lines.ts'
import { Journal } from './journal.ts'
import { damaged } from './replay.ts'
import type { SavedFolder } from '../saved-content.ts'

/** A journal that was cut at the end of a line, or deleted, looks whole by itself. */
export function lossOf(journal: Journal, folder: StateFolder, saved: SavedFolder | undefined): Refusal | undefined {
  if (!saved?.isFor(folder) || !existsSync(saved.spare.journalPath)) return undefined
  if (!journal.progress) {
    const { state } = Journal.read(saved.spare.journalPath)
    return state && !state.ended ? damaged('is gone') : undefined
  }
  const last = lastLineIn(saved.spare.journalPath)?.seq ?? 0
  // A running host may have written since the journal was read.
  journal.refresh()
  const { head, headLine } = journal.progress
  return last > head.seq ? damaged(`has lost what followed line ${headLine}`) : undefined
}
