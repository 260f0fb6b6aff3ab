// Telling from a file's metadata alone that it has not been written to.

/** What any write changes, even one that puts the modification time back. */
export interface Stamp {
  ino: number
  size: number
  mtimeMs: number
  ctimeMs: number
}

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ ino, size, mtimeMs, ctimeMs })

export const isUnchanged = (a: Stamp | undefined, b: Stamp | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino

/** For how long after a change a second one can leave the same time. Some file systems count in whole seconds. */
export function clockStepOf({ ctimeMs }: Stamp): number {
  return ctimeMs % 1_000 === 0 ? 2_000 : 20
}

/** Whether the clock has moved on, so that any further write must change the stamp. */
export const isSettledStamp = (stamp: Stamp, now: number): boolean => now - stamp.ctimeMs > clockStepOf(stamp)
