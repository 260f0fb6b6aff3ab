// Before the approval there is no snapshot to compare with, so an adviser's opaque call gets one of its own.
import { Tree, type Scan } from '../../workspace/tree.ts'
import type { Records } from '../records.ts'
import { putBack } from './credit.ts'
import type { Opaque } from './sweeper.ts'

interface Watch {
  before: Promise<Scan>
  calls: number
}

/** Advisers that run together share the earliest reading, or one would take another's change for the owner's file. */
const watches = new WeakMap<Tree, Watch>()

export async function aroundAdviser<Result>(
  records: Pick<Records, 'commit'>,
  tree: Tree,
  { suspect, onlyTests }: Opaque,
  work: () => Promise<Result>,
): Promise<Result> {
  // The owner is at the keyboard now, and a test run would take their saves for its own.
  if (onlyTests) return work()
  const watch = watches.get(tree) ?? { before: tree.survey([]), calls: 0 }
  watches.set(tree, watch)
  watch.calls++
  try {
    const { files } = await watch.before
    return await work().finally(async () => {
      const now = await tree.survey([])
      const changes = [...new Set([...files.keys(), ...now.files.keys()])]
        .filter((path) => files.get(path) !== now.files.get(path))
        .map((path) => ({ path, before: files.get(path) ?? null, after: tree.capture(path) }))
        .filter(({ before, after }) => before !== after)
      if (changes.length === 0) return
      const events = putBack(tree, suspect, changes)
      records.commit(() => events)
    })
  } finally {
    if (--watch.calls === 0) watches.delete(tree)
  }
}
