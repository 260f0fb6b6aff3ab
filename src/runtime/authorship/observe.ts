// Compares one file with what it was last seen to hold, and finds the calls that can have changed it.
import type { Stats } from 'node:fs'
import { clockStepOf } from '../../base/file-stamp.ts'
import { isWithin, pathKey } from '../../base/paths.ts'
import type { FileChange, Version } from '../../engine/events.ts'
import type { Observed } from '../../engine/files/blame.ts'
import type { State } from '../../engine/state.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { Tree } from '../../workspace/tree.ts'
import { CallLog, isLasting, type OpaqueCall } from './call-log.ts'

/** What formatters add, drop and swap. */
const LAYOUT = /[\s"'`,;()]+/g

/** What a file was last seen to hold. */
export function knownVersion(tree: Tree, { versions }: State, path: string): Version {
  const seen = versions.get(path)
  return seen === undefined ? (tree.snapshot.files.get(path) ?? null) : seen
}

/** Undefined if the file is as it was last seen. `when` says how soon its content must be on the disk. */
export function changeIn(tree: Tree, state: State, path: string, when: 'now' | 'later'): FileChange | undefined {
  const before = knownVersion(tree, state, path)
  const after = tree.content.capture(`${tree.root}/${path}`, when)
  return before === after ? undefined : { path, before, after }
}

export interface Finding {
  change: FileChange
  calls: OpaqueCall[]
  /** Its time is not known, and it was not looked at around each call. */
  isUntimed: boolean
}

/** `since` is when the file was last looked at, and `isPrompt` that this is done around every opaque call. */
export function findingOf(tree: Tree, log: CallLog, change: FileChange, since: number, isPrompt: boolean): Finding {
  const stats = lstatIfPresent(`${tree.root}/${change.path}`)
  // A file that was removed has no time, and one that came with a renamed folder has an old one.
  const isTimed = stats !== undefined && change.after !== null && stats.ctimeMs >= since - clockStepOf(stats)
  if (isTimed) return { change, calls: log.all.filter((call) => wasRunningAt(call, stats)), isUntimed: false }
  // An ignored file that git has since been told to track was there all along.
  if (stats && change.before === null && wasIgnored(tree, change.path)) return { change, calls: [], isUntimed: false }
  return { change, calls: isPrompt ? log.recent : [...log.all], isUntimed: !isPrompt }
}

const wasIgnored = ({ snapshot }: Tree, path: string): boolean =>
  snapshot.ignored.some((place) => isWithin(place, path))

function wasRunningAt({ started, ended = Infinity, swept }: OpaqueCall, stats: Stats): boolean {
  // The file system's clock lags a little, so a save just after a call can seem to lie within it.
  const end = swept ? ended - clockStepOf(stats) : ended + 1
  return stats.ctimeMs >= started - clockStepOf(stats) && stats.ctimeMs <= end
}

export function observed(tree: Tree, state: State, { change, calls, isUntimed }: Finding): Observed {
  const { path, before, after } = change
  const running = calls.map((call) => ({
    suspect: call.suspect,
    background: call.background === true,
    over: call.ended !== undefined,
    again: call.wrote.has(path),
    isLasting: isUntimed || isLasting(call),
    onlyTests: call.onlyTests,
  }))
  const isInAPatch = [...state.patches.milestones.values()].some((patch) => patch.has(path))
  return {
    ...change,
    running,
    precious: tree.snapshot.dirty.has(path) || state.checkpoints.has(path) || state.patches.outside.has(path),
    authored: isInAPatch || state.written.has(pathKey(path, state.foldCase)),
    isReformatted: () => differInLayout(tree, before, after),
  }
}

function differInLayout({ content }: Tree, before: Version, after: Version): boolean {
  if (before === null || after === null || !content.has(before) || !content.has(after)) return false
  const bare = (version: string): string => content.read(version).toString('latin1').replace(LAYOUT, '')
  return bare(before) === bare(after)
}
