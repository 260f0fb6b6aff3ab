// A journal that was cut or deleted while no host ran. A line added to it would take the place of those that it lost.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { Refusal } from '../base/refusal.ts'
import type { StateFolder } from '../store/folder.ts'
import { lossOf } from '../store/journal/detect-loss.ts'
import { Journal } from '../store/journal/journal.ts'
import { mendJournal } from '../store/journal/mend.ts'
import { runsElsewhere } from '../store/liveness.ts'
import { SavedFolder } from '../store/saved-content.ts'
import { requireNoOtherDriver } from './records.ts'

/** Brings back what only the spare still holds, and says whether there was any. Other damage is for doctor. */
export async function mendLoss(journal: Journal, folder: StateFolder): Promise<boolean> {
  const isEmptied = journal.progress?.size === 0
  if ((journal.damage && !isEmptied) || runsElsewhere(journal.state?.driver)) return false
  const saved = existsSync(dirname(folder.path)) ? SavedFolder.of(folder) : undefined
  if (!saved || !lossOf(journal, folder, saved)) return false
  const { state } = Journal.read(saved.spare.journalPath)
  if (state) requireNoOtherDriver(state)
  if (!journal.progress && !saved.wasDrivenIn(folder)) {
    throw new Refusal(
      'NO_CAMPAIGN',
      'A campaign ran at this path, but in a folder that has since been moved or replaced.',
      'Resume it in its new place. If this is the same project, dsh-teamwork doctor brings the campaign back here.',
    )
  }
  await mendJournal(journal, folder, saved)
  folder.restoreEvidence(saved.spare)
  return true
}
