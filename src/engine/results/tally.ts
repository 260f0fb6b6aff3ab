// What every reader shares: the tally that it fills, and how it names a test.
import { oneLine, present, type Part } from '../../base/text.ts'
import type { TestResult } from './report.ts'

export type Outcome = TestResult['outcome']
export type Counts = Record<Outcome, number>

export const OUTCOMES = ['passed', 'failed', 'skipped'] as const
/** No reader holds more entries than this in any one list. */
export const MAX_TESTS = 200_000
const MAX_NAME = 600
const MAX_MESSAGE = 300

/** A path as a runner gave it, to that file's path in the workspace. Undefined if the workspace has no such file. */
export type Locate = (path: string) => string | undefined

export interface Reader {
  line(text: string): void
  /** Whether its runner is part way through a run. What is printed meanwhile is some test's, and for no other reader. */
  isMidRun?(): boolean
  end?(): void
}

export interface Reading {
  tallyOf(runner: string): Tally
  locate: Locate
}

export interface Finding {
  /** Outermost first, and the test's own last. */
  titles: readonly Part[]
  outcome: Outcome
  file?: string | undefined
  message?: string | undefined
}

export const noCounts = (): Counts => ({ passed: 0, failed: 0, skipped: 0 })

/** The number before a word in a summary such as "2 failed, 3 passed". */
export function countOf(summary: string, words: string): number {
  const found = [...summary.matchAll(new RegExp(String.raw`\b(\d{1,9}) (?:${words})\b`, 'g'))]
  return found.reduce((sum, [, count]) => sum + Number(count), 0)
}

/** The number after a word in a summary such as "Failures: 2" or "errors=1". */
export const figureOf = (summary: string, word: string): number =>
  Number(new RegExp(String.raw`(?:^|[,(-] ?)${word}[:=] *(\d{1,9})`).exec(summary)?.[1] ?? 0)

export const indentOf = (text: string): number => text.length - text.trimStart().length

/** Adds to a list that must stay bounded. */
export function keep<T>(list: T[], item: T): void {
  if (list.length < MAX_TESTS) list.push(item)
}

/** Adds a line to a failure's message while that is still short. */
export function explain(finding: Finding | undefined, text: string): void {
  const isNoise = /^\s*(at |$)/.test(text)
  if (!finding || isNoise || (finding.message?.length ?? 0) >= MAX_MESSAGE) return
  finding.message = `${finding.message ?? ''} ${text.trim()}`
}

export class Tally {
  readonly runner: string
  /** Whether the runner ran at all, if only to find no test. */
  isSeen = false
  isIncomplete = false
  /** Only the end of its summary was seen, with no failure. So it ran no test if a preload would have recorded one. */
  isGlimpsed = false
  private readonly findings: Finding[] = []
  private readonly summed = noCounts()

  constructor(runner: string) {
    this.runner = runner
  }

  /** A reader may still amend the finding that it gets back. */
  add(finding: Finding): Finding {
    this.isSeen = true
    if (this.findings.length < MAX_TESTS) this.findings.push(finding)
    else this.isIncomplete = true
    return finding
  }

  /** Adds one of the runner's own summaries, which also cover tests that it did not name. */
  sum(counts: Partial<Counts>): void {
    this.isSeen = true
    for (const outcome of OUTCOMES) this.summed[outcome] += Math.max(0, counts[outcome] ?? 0)
  }

  /** The runner ran, and failed for a reason that is no test's. */
  cutShort(): void {
    this.isSeen = true
    this.isIncomplete = true
  }

  /** A file, package or suite that could not run its tests. */
  addBroken(finding: Omit<Finding, 'outcome'>): Finding {
    this.cutShort()
    return this.add({ ...finding, outcome: 'failed' })
  }

  get hasFailures(): boolean {
    return this.summed.failed > 0 || this.findings.some(({ outcome }) => outcome === 'failed')
  }

  get counts(): Counts {
    const counts = noCounts()
    for (const { outcome } of this.findings) counts[outcome]++
    for (const outcome of OUTCOMES) counts[outcome] = Math.max(counts[outcome], this.summed[outcome])
    return counts
  }

  get tests(): TestResult[] {
    return this.findings.map(({ titles, outcome, file, message = '' }) => {
      const said = outcome === 'failed' ? oneLine(message, MAX_MESSAGE) : ''
      return {
        name: oneLine(present([...titles]).join(' > '))
          .slice(-MAX_NAME)
          .toWellFormed(),
        outcome,
        ...(file !== undefined && { file }),
        ...(said !== '' && { message: said }),
      }
    })
  }
}
