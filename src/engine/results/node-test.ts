// node:test's spec reporter, and the summary that it shares with the TAP reporter.
import { explain, indentOf, keep, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const RESULT = /^([✔✖﹣⚠▶]) (.*)/
const DURATION = / \([\d.]+ms\)(?= #|$)/
const SUMMARY = /^[ℹ#] (tests|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/
const LATE_ERROR = /^[ℹ#] Error: .*asynchronous activity/
const SCRIPT = /\.[cm]?[jt]sx?$/

class Run {
  readonly findings: Finding[] = []
  readonly groups: { title: string; indent: number; hasFailure: boolean }[] = []
  readonly failures = new Map<string, Finding>()
  readonly figures: Record<string, number> = {}
  shown = 0
  isTap = false
  isBroken = false
}

function outcomeOf(mark: string, directive: string): Outcome {
  if (directive !== '' || mark === '﹣') return 'skipped'
  return mark === '✖' ? 'failed' : 'passed'
}

export function readNodeTest({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('node:test')
  let [run, ended] = [new Run(), new Run()]
  let recap: { isAtTitle: boolean; finding?: Finding | undefined } | undefined

  function readResult(mark: string, rest: string, indent: number): void {
    const { groups, findings, failures } = run
    const [title = '', directive] = rest.split(DURATION)
    if (directive === undefined) return mark === '▶' ? keep(groups, { title, indent, hasFailure: false }) : undefined
    run.shown++
    const [closed] = groups.splice(groups.findLastIndex((group) => group.indent < indent) + 1)
    const outcome = outcomeOf(mark, directive)
    const parent = groups.at(-1)
    if (parent && outcome === 'failed') parent.hasFailure = true
    if (closed && (closed.hasFailure || outcome !== 'failed')) return
    const file = indent === 0 && SCRIPT.test(title) ? locate(title) : undefined
    const finding = { titles: [...groups.slice(-20).map((group) => group.title), file ?? title], outcome, file }
    keep(findings, finding)
    if (outcome !== 'failed') return
    run.isBroken ||= closed !== undefined || file !== undefined
    if (failures.size < findings.length) failures.set(title, finding)
  }

  function endRun(): void {
    const { tests, pass, fail = 0, cancelled = 0, skipped = 0, todo = 0 } = run.figures
    const failed = fail + cancelled
    if (pass === undefined && failed === 0) tally.isGlimpsed = true
    // The summary also counts tests that failed through their subtests, so it serves only where names are missing.
    else if (!run.isTap && (tests === undefined || run.shown < tests))
      tally.sum({ passed: pass ?? 0, failed, skipped: skipped + todo })
    else tally.sum({})
    if (run.isBroken) tally.cutShort()
    // Where the summary has no failure, one that was shown is a test's own output.
    for (const finding of run.findings) if (failed > 0 || finding.outcome !== 'failed') tally.add(finding)
    ended = run
    run = new Run()
  }

  /** Whether the line belongs to the list of failures that follows the summary. */
  function readRecap(text: string): boolean {
    if (text === '✖ failing tests:') recap = { isAtTitle: false }
    else if (!recap) return false
    else if (text.startsWith('test at ')) recap = { isAtTitle: true }
    else if (recap.isAtTitle)
      recap = { isAtTitle: false, finding: ended.failures.get(text.slice(2).split(DURATION)[0] ?? '') }
    else if (text === '' || text.startsWith(' ')) explain(recap.finding, text)
    else recap = undefined
    return recap !== undefined
  }

  return {
    line(text) {
      if (readRecap(text)) return
      const [, key, figure] = SUMMARY.exec(text) ?? []
      const [, mark, rest = ''] = RESULT.exec(text.trimStart()) ?? []
      if (key !== undefined) run.figures[key] = Number(figure)
      if (key === 'duration_ms') endRun()
      if (mark !== undefined) readResult(mark, rest, indentOf(text))
      if (text.startsWith('TAP version ')) run.isTap = true
      if (LATE_ERROR.test(text)) run.isBroken = true
    },
  }
}
