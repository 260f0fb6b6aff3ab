// What a preload wrote about one run of a runner, as lines of JSON. Tests can write there too, so it is checked.
import { z } from 'zod'
import { OUTCOMES, Tally, type Locate } from './tally.ts'

const entry = z
  .object({
    runner: z.string().max(40),
    folder: z.string(),
    script: z.string(),
    file: z.string(),
    titles: z.array(z.string()),
    outcome: z.enum(OUTCOMES),
    message: z.string(),
    isBroken: z.boolean(),
    isIncomplete: z.boolean(),
    /** How many tests or files are left to run. The last figure counts. */
    unrun: z.number(),
    /** An error that nothing caught. */
    crash: z.string(),
    exitCode: z.number(),
  })
  .partial()

type Entry = z.infer<typeof entry>

function entryIn(text: string): Entry | undefined {
  try {
    return entry.parse(JSON.parse(text))
  } catch {
    return undefined
  }
}

export interface Recorded {
  tally: Tally
  /** Where it ran, if that is known. */
  folder?: string | undefined
  /** The package script that it ran under. */
  script: string
}

const RUN_FILES_APART = new Set(['node:test', 'jest', 'vitest'])

export class RunRecord {
  /** Undefined until its first line has named the runner. */
  tally: Tally | undefined
  private readonly locate: Locate
  private facts: Entry = {}

  constructor(locate: Locate) {
    this.locate = locate
  }

  get origin(): Omit<Recorded, 'tally'> {
    return { folder: this.facts.folder, script: this.facts.script ?? '' }
  }

  line(text: string): void {
    const found = entryIn(text)
    if (found?.runner !== undefined && !this.tally) {
      this.tally = new Tally(found.runner)
      this.tally.sum({})
    }
    if (!found || found.isIncomplete === true || (found.isBroken === true && !this.failsAlone(found)))
      this.tally?.cutShort()
    if (found?.outcome === undefined) this.facts = { ...this.facts, ...found }
    else this.add(found, found.outcome)
  }

  /** After any output that was kept with it has been read into the tally. */
  end(): void {
    const { tally } = this
    const { exitCode, unrun = 0, file, crash } = this.facts
    if (!tally) return
    const isUnexplained = exitCode !== 0 && !tally.hasFailures
    if (isUnexplained && file !== undefined) this.add({ file, message: crash ?? 'Its process failed.' }, 'failed')
    if (exitCode === undefined || unrun > 0 || (isUnexplained && !this.failsAlone({ file }))) tally.cutShort()
  }

  /** A file that does not load is one failure, under its own name, where that keeps no other file from running. */
  private failsAlone({ file, titles = [] }: Entry): boolean {
    return file !== undefined && titles.length === 0 && RUN_FILES_APART.has(this.tally?.runner ?? '')
  }

  private add({ file: path, titles = [], message }: Entry, outcome: (typeof OUTCOMES)[number]): void {
    const file = path === undefined ? undefined : this.locate(path)
    const parts = [file, ...titles].filter((part) => part !== undefined && part !== '')
    const named = parts.length > 0 ? parts : [path?.split(/[\\/]/).at(-1)]
    this.tally?.add({ titles: this.tally.runner === 'pytest' ? [named.join('::')] : named, outcome, file, message })
  }
}
