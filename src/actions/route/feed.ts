// One journal as the live route serves it. Nothing is read until somebody asks.
import { basename, dirname } from 'node:path'
import { digest } from '../../base/digest.ts'
import { STATE_FOLDER } from '../../base/paths.ts'
import { redactOutput } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { eachPaced } from '../../base/yielding.ts'
import { IDLE, project } from '../../engine/views/live/projection.ts'
import { Chronicle } from '../../engine/views/live/timeline.ts'
import type { Live } from '../../engine/views/live/types.ts'
import type { Health } from '../../engine/views/progress.ts'
import { replayInSlices } from '../../store/archives.ts'
import type { StateFolder } from '../../store/folder.ts'
import type { Journal } from '../../store/journal/journal.ts'
import type { Line } from '../../store/journal/line.ts'
import { countedLines } from '../../store/journal/read-lines.ts'
import type { Progress, Replay } from '../../store/journal/replay.ts'

/** New lines are found by going back from the head, which cannot be done in slices. */
const LONGEST_WAY_BACK = 2_000
const REMEMBERED = { texts: 20_000, characters: 200 }

export interface Source {
  readonly folder: StateFolder
  readonly journal: Pick<Journal, 'path' | 'state' | 'headId' | 'progress' | 'damage'>
  readonly health: Health
}

/** An archived campaign, read without stalling the host however long it ran. */
export async function archiveSource(folder: StateFolder): Promise<Source> {
  let replay: Replay | undefined
  await eachPaced(replayInSlices(folder), (soFar) => (replay = soFar))
  const { progress, damage } = replay ?? {}
  const journal = {
    path: folder.journalPath,
    progress,
    state: progress?.state,
    headId: progress?.head.id ?? null,
    damage: damage || !progress?.state ? unreadableArchive(folder) : undefined,
  }
  return { folder, journal, health: { driven: false, skippedLines: [...(progress?.skipped ?? [])] } }
}

const unreadableArchive = ({ journalPath }: StateFolder): Refusal =>
  new Refusal(
    'STATE_DAMAGED',
    'Some or all of this archived journal cannot be read.',
    `Its other records are in ${STATE_FOLDER}/history/${basename(dirname(journalPath))}/.`,
  )

export class Feed {
  readonly source: Source
  private chronicle = new Chronicle(redactOutput)
  /** The last line in the chronicle. */
  private headId: string | null = null
  /** Every answer repeats the plan's paths, and masking them again would be most of its cost. */
  private readonly harmless = new Set<string>()
  private reading: Promise<void> | undefined

  constructor(source: Source) {
    this.source = source
  }

  /** The same for as long as `view` would say the same. */
  get version(): string {
    const { journal, health } = this.source
    const damage = journal.damage && digest(journal.damage.message)
    return [journal.headId, this.headId, health.driven, health.skippedLines.length, damage].join('-')
  }

  /** Reads up to the journal's present head. Polls that arrive meanwhile share the reading. */
  async catchUp(): Promise<void> {
    this.reading ??= this.read().finally(() => (this.reading = undefined))
    await this.reading
  }

  view(since: number): Live {
    const { journal, health } = this.source
    const live = journal.state ? project(journal.state, health, this.chronicle, since) : IDLE
    return { ...live, damage: journal.damage?.message }
  }

  /** Text without secrets, and without the private folder that holds saved content. */
  readonly mask = (text: string): string => {
    if (this.harmless.has(text)) return text
    const saved = this.source.journal.state?.saved
    const safe = redactOutput(saved ? text.replaceAll(saved, '<saved content>') : text)
    if (this.harmless.size >= REMEMBERED.texts) this.harmless.clear()
    if (safe === text && text.length <= REMEMBERED.characters) this.harmless.add(text)
    return safe
  }

  private async read(): Promise<void> {
    const { headId, path, progress, damage } = this.source.journal
    // A damaged file may not hold the lines that the state came from.
    if (headId === this.headId || (damage && progress)) return
    const added = progress && this.linesAdded(progress)
    if (!added) {
      this.chronicle = new Chronicle(this.mask)
      this.headId = null
    }
    await eachPaced(added ?? (progress ? countedLines(path, progress) : []), (line) => {
      this.chronicle.add(line)
      this.headId = line.id
    })
  }

  /** Undefined if the chronicle must start again: lines in it were overruled, or this is another campaign. */
  private linesAdded(progress: Progress): Line[] | undefined {
    const { seq } = this.chronicle
    if (this.headId === null || progress.head.seq - seq > LONGEST_WAY_BACK) return undefined
    const lines = [...countedLines(this.source.journal.path, progress, (line) => line.seq > seq)]
    return lines[0]?.prev === this.headId ? lines : undefined
  }
}
