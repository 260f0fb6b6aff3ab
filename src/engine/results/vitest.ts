// Vitest's default reporter, which names only the failures. They go to stderr, and its summary to stdout.
import { countOf, explain, type Finding, type Reader, type Reading } from './tally.ts'

const FAILURE = /^ FAIL {2}(?:\|[^|]*\| )?(\S+\.\w+)(?: > (.*)| \[ .* \])$/
const SUMMARY = /^ {6}Tests {2}(no tests|\d+ \w.*\((\d+)\))$/
const FILES = /^ Test Files {2}.*\((\d+)\)$/
const TROUBLE = /^(⎯+ (Failed Suites|Unhandled Errors)| {5}Errors {2}\d+ error|ERROR: Coverage for )/
const ANY_OUTCOME = 'passed|failed|skipped|todo|expected fail'

export function readVitest({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('vitest')
  let explained: Finding[] = []
  let [isMidRun, isInFailures] = [false, false]

  function readFailure(path: string, title: string | undefined): void {
    const file = locate(path)
    // Tests that fail with one error are listed together above it.
    if (explained[0]?.message !== undefined || explained.length > 100) explained = []
    const finding = { titles: [file ?? path, title], file }
    explained.push(title === undefined ? tally.addBroken(finding) : tally.add({ ...finding, outcome: 'failed' }))
  }

  function readSummary(text: string): void {
    const [, summary, total = 0] = SUMMARY.exec(text) ?? []
    const files = FILES.exec(text)?.[1]
    if (countOf(text, ANY_OUTCOME) < Number(files ?? total)) tally.cutShort()
    if (summary === undefined) return
    isMidRun = false
    const skipped = countOf(summary, 'skipped|todo|expected fail')
    tally.sum({ passed: countOf(summary, 'passed'), failed: countOf(summary, 'failed'), skipped })
  }

  return {
    line(text) {
      const [, path, title] = (isInFailures && FAILURE.exec(text)) || []
      if (TROUBLE.test(text)) tally.isIncomplete = true
      if (/^⎯+ Failed (Tests|Suites) /.test(text)) isInFailures = true
      else if (path !== undefined) readFailure(path, title)
      else if (/^ RUN {2}v\d/.test(text)) isMidRun = true
      else if (/^ +(Tests|Test Files) {2}/.test(text)) readSummary(text)
      else if (text.startsWith('No test files found, exiting')) readSummary('      Tests  no tests')
      else if (/^( ❯ |⎯)/.test(text)) explained = []
      else for (const finding of explained) explain(finding, text)
    },
    isMidRun: () => isMidRun,
  }
}
