// node:test's spec reporter, and the summary that both of its reporters end with.
import { explain, indentOf, keep, type Finding, type Locate, type Reader, type Tally } from './tally.ts'

const RESULT = /^([✔✖﹣⚠▶]) (.*)/
const DURATION = / \([\d.]+ms\)(?= #|$)/
const SUMMARY = /^[ℹ#] (tests|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/
const SCRIPT = /\.[cm]?[jt]sx?$/

export function readNodeTest(tally: Tally, locate: Locate): Reader {
  let findings: Finding[] = []
  let groups: { title: string; indent: number; hasFailure: boolean }[] = []
  let figures: Record<string, number> = {}
  let failures = new Map<string, Finding>()
  let explained: Finding | undefined
  let recap: { file?: string | undefined } | undefined
  let isBroken = false

  function readResult(mark: string, rest: string, indent: number): void {
    const [title = '', directive] = rest.split(DURATION)
    if (directive === undefined) {
      if (mark === '▶') keep(groups, { title, indent, hasFailure: false })
      return
    }
    const closed = groups.splice(groups.findLastIndex((group) => group.indent < indent) + 1)[0]
    const hasFailed = mark === '✖' && directive === ''
    const parent = groups.at(-1)
    if (parent && hasFailed) parent.hasFailure = true
    if (closed && (closed.hasFailure || !hasFailed)) return
    const file = indent === 0 && SCRIPT.test(title) ? locate(title) : undefined
    const titles = [...groups.map((group) => group.title), file ?? title]
    if (!hasFailed) {
      if (file === undefined) keep(findings, { titles, outcome: directive === '' ? 'passed' : 'skipped' })
      return
    }
    isBroken ||= closed !== undefined || file !== undefined
    const finding: Finding = { titles, outcome: 'failed', file }
    keep(findings, finding)
    if (failures.size < findings.length) failures.set(title, finding)
  }

  function readSummary(key: string, value: number, isSpec: boolean): void {
    figures[key] = value
    if (key !== 'duration_ms') return
    const { tests = 0, pass = 0, fail = 0, cancelled = 0, skipped = 0, todo = 0 } = figures
    const isCut = findings.length === 0 && failures.size === 0 && tests > 0
    // The summary also counts parents and files without tests, so it serves only where the names are gone.
    if (isSpec && isCut) tally.sum({ passed: pass, failed: fail + cancelled, skipped: skipped + todo })
    if (isSpec) tally.sum({})
    if (isSpec && (isBroken || cancelled > 0 || findings.length + parentsAtMost() < tests)) tally.cutShort()
    for (const finding of findings) tally.add(finding)
    ;[findings, groups, figures, isBroken, opened] = [[], [], {}, false, 0]
  }

  let opened = 0
  const parentsAtMost = (): number => opened

  return {
    line(text) {
      const summary = SUMMARY.exec(text)
      if (summary) return readSummary(summary[1] ?? '', Number(summary[2]), text.startsWith('ℹ'))
      if (text === '✖ failing tests:') return void (recap = {})
      if (recap && text.startsWith('test at ')) return void (recap = { file: text })
      const indent = indentOf(text)
      const [, mark, rest = ''] = RESULT.exec(text.slice(indent)) ?? []
      if (mark === undefined || (recap && indent > 0)) return recap && indent > 0 ? explain(explained, text) : undefined
      if (recap?.file !== undefined) {
        explained = failures.get(rest.split(DURATION)[0] ?? '')
        return void (recap = {})
      }
      if (recap) [recap, explained, failures] = [undefined, undefined, new Map()]
      opened++
      readResult(mark, rest, indent)
    },
  }
}
