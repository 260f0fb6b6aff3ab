// The Test Anything Protocol, with indented subtests. node:test speaks it too, and adds suites, files and a summary.
import { explain, indentOf, keep, MAX_TESTS, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const POINT = /^(not )?ok(?: (\d+))?(?: -)?(?: (.*))?$/
const PLAN = /^1\.\.(\d+)(?: *#.*)?$/
const DIRECTIVE = /(?:^|\s)# ?(?:skip|todo)/i
const SCRIPT = /\.[cm]?[jt]sx?$/
const MAX_INDENT = 80

interface Point extends Finding {
  indent: number
  children: Point[]
  isSuite?: boolean
  /** node:test's word for why it failed. */
  failureType?: string
}

function outcomeOf(isNotOk: boolean, hasDirective: boolean): Outcome {
  if (hasDirective) return 'skipped'
  return isNotOk ? 'failed' : 'passed'
}

/** One stream of TAP, from its first line to its plan or last point. */
class Document {
  readonly points: Point[] = []
  planned: number | undefined
  hasVersion = false
  isNodes = false
  count = 0

  add(indent: number, isNotOk: boolean, number: string | undefined, description: string): Point {
    const directive = description.search(DIRECTIVE)
    const title = (directive === -1 ? description : description.slice(0, directive)).replace(/\\([#\\])/g, '$1')
    const children = this.points.splice(this.points.findLastIndex((point) => point.indent <= indent) + 1)
    const titles = [title.replace(/ # time=\S+$/, '').trim() || `test ${number ?? this.count + 1}`]
    const point = { titles, outcome: outcomeOf(isNotOk, directive !== -1), indent, children }
    keep(this.points, point)
    if (indent === 0) this.count++
    return point
  }
}

/** `file` is that of the whole stream, where it is known. */
export function readTap({ tallyOf, locate }: Reading, file?: string): Reader {
  let tally = tallyOf('TAP')
  let document = new Document()
  let last: Point | undefined
  let yaml: { indent: number; key: string } | undefined
  let room = MAX_TESTS

  function report(point: Point, above: Finding['titles'], isExcused: boolean): void {
    const { children, isSuite, failureType, message } = point
    const title = String(point.titles[0])
    const script = point.indent === 0 && SCRIPT.test(title) ? locate(title) : undefined
    const titles = [...above, script ?? title]
    const outcome = isExcused && point.outcome === 'failed' ? 'skipped' : point.outcome
    // What fails below a point that passed was a to-do, or somebody's log.
    for (const child of children) report(child, titles, outcome !== 'failed')
    const hasOwnFault = failureType !== undefined && failureType !== 'subtestsFailed'
    const isExplained = !hasOwnFault && children.some((child) => child.outcome === 'failed')
    if (outcome === 'failed' ? isExplained : isSuite) return
    const finding = { titles, file: script ?? file, message }
    const isGroup = isSuite === true || script !== undefined || (children.length > 0 && !hasOwnFault)
    if (outcome === 'failed' && isGroup) tally.addBroken(finding)
    else tally.add({ ...finding, outcome })
  }

  function close(): void {
    const { points, planned, hasVersion, isNodes, count } = document
    document = new Document()
    // A stray "not ok" in a log is no test run.
    const isTap = hasVersion || (planned !== undefined && (count > 0 || file !== undefined))
    if (!isTap) return
    tally = tallyOf(isNodes ? 'node:test' : 'TAP')
    tally.sum({})
    if (planned !== count) tally.cutShort()
    for (const point of points) report(point, [file], false)
  }

  function readYaml(block: { indent: number; key: string }, text: string): void {
    const entry = indentOf(text) === block.indent ? /^(\w+): ?(.*)/.exec(text.trim()) : null
    const value = entry ? (entry[2] ?? '').replace(/^'|'$|^[|>]-?$/g, '') : text
    block.key = entry?.[1] ?? block.key
    document.isNodes ||= block.key === 'duration_ms'
    if (!last) return
    if (block.key === 'type') last.isSuite = value === 'suite'
    if (block.key === 'failureType') last.failureType = value
    if (block.key === 'error' || block.key === 'message') explain(last, value)
  }

  function readLine(text: string, indent: number): void {
    const point = POINT.exec(text)
    if (point && indent <= MAX_INDENT && room-- > 0) {
      if (indent === 0 && point[2] === '1' && document.count > 0) close()
      last = document.add(indent, point[1] !== undefined, point[2], point[3] ?? '')
    } else if (text === '---' && last && indent > last.indent) yaml = { indent, key: '' }
    else if (text.startsWith('#') && last?.outcome === 'failed' && !text.startsWith('# Subtest') && !document.isNodes)
      explain(last, text.slice(1))
    else if (indent === 0) readFrame(text)
  }

  function readFrame(text: string): void {
    const plan = PLAN.exec(text)
    if (text.startsWith('TAP version ')) {
      close()
      document.hasVersion = true
    } else if (text.startsWith('Bail out!')) {
      document.hasVersion = true
      tally.cutShort()
    } else if (plan) {
      if (document.planned !== undefined) close()
      document.planned = Number(plan[1])
      if (document.count > 0) close()
    }
  }

  return {
    line(text) {
      const indent = indentOf(text)
      if (yaml && (text === '' || indent >= yaml.indent)) {
        if (indent === yaml.indent && text.trim() === '...') yaml = undefined
        else readYaml(yaml, text)
        return
      }
      yaml = undefined
      readLine(text.slice(indent), indent)
    },
    isMidRun: () => yaml !== undefined,
    end: close,
  }
}
