// The `.teamwork/` folder of one workspace. Nothing is created until `prepare`.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { renamePatiently, writeAtomically } from '../base/atomic-write.ts'
import { digest } from '../base/digest.ts'
import { SCRATCH_FOLDER, STATE_FOLDER } from '../base/paths.ts'
import type { Place } from '../base/place.ts'
import { clearedFor, IF_PRESENT, makeFolder, namesIn, PRIVATE } from './files.ts'
import { JOURNAL } from './journal/line-id.ts'
import { SavedFolder } from './saved-content.ts'

const LOCK = '.lock'
const KEPT_IN_PLACE = new Set(['history', '.gitignore', SCRATCH_FOLDER, LOCK, JOURNAL])

export class StateFolder {
  readonly path: string
  readonly journalPath: string
  /** While it is set, nothing is written unless the workspace is still that folder. */
  place: Place | undefined

  constructor(workspace: string, name = STATE_FOLDER) {
    this.path = join(workspace, name)
    this.journalPath = join(this.path, JOURNAL)
  }

  /** The folder of the campaign that `start` lies in, looking upwards as git does. */
  static nearest(start: string): StateFolder | undefined {
    const folder = new StateFolder(start)
    if (existsSync(folder.journalPath)) return folder
    return dirname(start) === start ? undefined : StateFolder.nearest(dirname(start))
  }

  prepare(): void {
    this.update('.gitignore', '*\n')
  }

  /** The real path of the folder that this one is in. */
  get workspace(): string {
    return realpathSync.native(dirname(this.path))
  }

  /** Replaces a file in one step, so that no reader sees half of it. */
  write(name: string, text: string | Buffer): void {
    writeAtomically(this.placeFor(name), text, PRIVATE)
  }

  /** Writes a file unless it already holds this text. */
  update(name: string, text: string): void {
    const path = this.placeFor(name)
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeAtomically(path, text, PRIVATE)
  }

  private placeFor(name: string): string {
    this.place?.require()
    makeFolder(this.path)
    if (dirname(name) !== '.') makeFolder(clearedFor('folder', join(this.path, dirname(name))))
    return clearedFor('file', join(this.path, name))
  }

  /** Stores check output and returns its content hash. */
  saveEvidence(text: string): string {
    const hash = digest(text)
    this.write(join('evidence', `${hash}.log`), text)
    return hash
  }

  readEvidence(hash: string): string | undefined {
    const path = join(this.path, 'evidence', `${hash}.log`)
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined
  }

  /** Brings back the evidence that a spare copy of this folder holds. */
  restoreEvidence(spare: { path: string }): void {
    const from = join(spare.path, 'evidence')
    for (const name of namesIn(from).filter((each) => each.endsWith('.log'))) {
      const kept = join(from, name)
      if (statSync(kept, IF_PRESENT)?.isFile()) this.write(join('evidence', name), readFileSync(kept))
    }
  }

  /** For views and archiving only: the lock can be won twice, so the journal never relies on it. */
  async locked<Result>(work: () => Result): Promise<Result> {
    // Loaded late, because importing it installs signal handlers in the host.
    const { lock } = await import('proper-lockfile')
    this.place?.require()
    const release = await lock(this.path, {
      lockfilePath: clearedFor('folder', join(this.path, LOCK)),
      realpath: false,
      stale: 2_000,
      retries: { retries: 200, minTimeout: 5, maxTimeout: 25, randomize: true },
      // The default handler throws outside any promise and would take the host down.
      onCompromised: () => undefined,
    })
    try {
      return work()
    } finally {
      await release().catch(() => undefined)
    }
  }

  /** Where the newest archived journal is, or would be. */
  lastArchivedJournal(): string {
    const history = join(this.path, 'history')
    return join(history, namesIn(history).toSorted().at(-1) ?? '', JOURNAL)
  }

  /** Moves the campaign to history/ and returns where, relative to the workspace. Call it under the lock. */
  archive(): string {
    const place = `history/${new Date().toISOString().replace(/[:.]/g, '-')}`
    mkdirSync(join(this.path, place), { recursive: true, mode: 0o700 })
    const saved = SavedFolder.of(this)
    const present = readdirSync(this.path)
    // The journal goes last: until it has moved, a crash leaves a campaign that can be archived again.
    const names = [...present.filter((name) => !KEPT_IN_PLACE.has(name)), ...present.filter((name) => name === JOURNAL)]
    for (const name of names) renamePatiently(join(this.path, name), join(this.path, place, name))
    this.prepare()
    if (saved?.isFor(this)) saved.markArchived()
    return `${STATE_FOLDER}/${place}`
  }
}
