// The summary and list of failures that Mocha's reporters end with.
import { explain, type Finding, type Reader, type Reading } from './tally.ts'

const SUMMARY = /^ {2}(\d+) (passing(?= \(\d+m?[smh]\)$)|pending$|failing$)/
const NO_TEST = /"(before|after) (all|each)" hook|^Uncaught error outside/
const STACK_FILE = /(?:[ (]|^)([^\s()]+\.[cm]?[jt]sx?)(?::\d|$)/

export function readMocha({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('mocha')
  let [failuresLeft, hasSummary] = [0, false]
  let titles: string[] | undefined
  let explained: Finding | undefined
  let unloaded: Finding | undefined

  function readSummary(count: number, word: string): void {
    hasSummary ||= word === 'passing'
    if (!hasSummary) return
    if (word === 'failing') failuresLeft = count
    tally.sum({ [{ passing: 'passed', failing: 'failed' }[word] ?? 'skipped']: count })
  }

  /** A failure's heading has a line for each suite, and ends with a colon. */
  function readHeading(heading: string[], text: string): void {
    heading.push(text.trim())
    if (!text.endsWith(':') && heading.length < 20) return
    const title = heading.join(' ').slice(0, -1)
    explained = tally.add({ titles: [title], outcome: 'failed' })
    if (NO_TEST.test(title)) tally.cutShort()
    titles = undefined
  }

  /** Mocha does not say which file it was loading, but the error names it. */
  function nameUnloaded(finding: Finding, text: string): void {
    const file = locate(STACK_FILE.exec(text)?.[1] ?? '')
    if (file === undefined || file.includes('node_modules/')) return
    Object.assign(finding, { titles: [file], file })
    unloaded = undefined
  }

  return {
    line(text) {
      const [, count, word] = SUMMARY.exec(text) ?? []
      const first = failuresLeft > 0 ? /^ {2}\d+\) (.*)/.exec(text)?.[1] : undefined
      if (word !== undefined) readSummary(Number(count), word)
      else if (first !== undefined) {
        failuresLeft--
        readHeading((titles = []), first)
      } else if (titles) readHeading(titles, text)
      else if (text.startsWith(' Exception during run: '))
        unloaded = tally.addBroken({ titles: ['loading the test files'], message: text.slice(23) })
      else if (text.startsWith('Error: No test files found')) tally.sum({})
      else if (/^ +at /.test(text)) explained = undefined
      else explain(explained, text)
      if (unloaded) nameUnloaded(unloaded, text)
    },
  }
}
