// Puts a journal right from its spare, while no host drives it.
import type { StateFolder } from '../folder.ts'
import type { SavedFolder } from '../saved-content.ts'
import type { Journal } from './journal.ts'
import { repairJournal, type Repair } from './repair.ts'
import { copyToSpare } from './spare-copy.ts'

export async function mendJournal(
  journal: Journal,
  folder: StateFolder,
  saved: SavedFolder | undefined,
): Promise<Repair> {
  const spare = saved && { path: saved.spare.journalPath, mayExtend: saved.isFor(folder) }
  folder.prepare()
  const repair = await folder.locked(() => repairJournal(journal.path, spare))
  journal.verify()
  if (journal.damage) throw journal.damage
  if (spare?.mayExtend) copyToSpare(journal.path, spare.path)
  return repair
}
