// A folder as it was found at a path, to tell later whether the path still leads to it.
import { closeSync, openSync, realpathSync, statSync } from 'node:fs'
import { Refusal } from './refusal.ts'

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true })
    return `${dev}:${ino}:${realpathSync.native(path)}`
  } catch {
    return undefined
  }
}

export const goneFrom = (path: string): string =>
  `Its folder, ${path}, was moved, replaced or deleted while it ran, and nothing more was written there.`

export function departure(path: string): Refusal {
  const nextStep =
    'The owner can move the folder back and run /teamwork-resume here, or run that in a chat in its new place. Other work needs a new chat.'
  return new Refusal('PAUSED', `The campaign is paused: ${goneFrom(path)}`, nextStep)
}

export class Place {
  private readonly path: string
  private readonly identity: string | undefined
  private descriptor: number | undefined

  constructor(path: string) {
    this.path = path
    this.identity = identityOf(path)
  }

  /** Asks the disk, so it is not for the path of each write. */
  get isIntact(): boolean {
    return identityOf(this.path) === this.identity
  }

  /** Call it before anything that would make the path again. */
  require(): void {
    if (!this.isIntact) throw departure(this.path)
  }

  /** Keeps a deleted folder's number from going to the next one that is made. Windows does not reuse them so. */
  hold(): void {
    if (process.platform !== 'win32') this.descriptor ??= openSync(this.path, 'r')
  }

  letGo(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor)
    this.descriptor = undefined
  }
}
