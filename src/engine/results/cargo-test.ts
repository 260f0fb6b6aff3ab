// cargo test. Each test binary is announced on stderr and reports on stdout, so the two are paired by their order.
import { countOf, explain, keep, MAX_TESTS, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const BINARY = /^ +Running (?:unittests )?(\S+) \(.*[\\/]([^\\/]+)-[\da-f]{16}(?:\.exe)?\)$/
const DOC_TESTS = /^ +Doc-tests (\S+)$/
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok$|FAILED$|ignored)?/
const CAPTURED = /^---- (.+) stdout ----$/
const COMPILE_FAILURE = /^error: could not compile `([^`]+)`/
const OUTCOMES: Record<string, Outcome> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' }

interface Binary {
  tests: Map<string, Finding>
  /** Those that it lists as failed at its end. Nothing that a test prints comes after that list. */
  failed: Set<string>
  summary?: string
  /** The one that had not ended when this began. It has crashed, or else one of its tests started this. */
  outer: Binary | undefined
}

export function readCargoTest({ tallyOf, locate }: Reading): Reader {
  const tally = tallyOf('cargo test')
  const headings: { title: string; file?: string | undefined }[] = []
  const begun: Binary[] = []
  let [room, failedTargets, goesOn] = [MAX_TESTS, 0, false]
  let open: Binary | undefined
  let explained: Finding | undefined
  let section: 'results' | 'captured' | 'list' = 'results'
  let uncompiled: Omit<Finding, 'outcome'> | undefined
  let firstError: string | undefined

  function testOf({ tests }: Binary, name: string): Finding {
    const test = tests.get(name) ?? { titles: [name.replace(/ \(line \d+\)/, '')], outcome: 'passed' }
    if (!tests.has(name) && room-- > 0) tests.set(name, test)
    return test
  }

  function readBinary(binary: Binary, text: string): void {
    const [, name, word = 'ok'] = (section === 'results' && RESULT.exec(text)) || []
    const captured = CAPTURED.exec(text)?.[1]
    if (name !== undefined) testOf(binary, name).outcome = OUTCOMES[word] ?? 'passed'
    else if (captured !== undefined) [section, explained] = ['captured', testOf(binary, captured)]
    else if (text === 'successes:') [section, explained] = ['results', undefined]
    else if (text === 'failures:') [section, explained, binary.failed] = ['list', undefined, new Set()]
    else if (section === 'list' && text.startsWith('    ') && room > 0)
      binary.failed.add(String(testOf(binary, text.trim()).titles[0]))
    else if (/^thread '.* panicked at /.test(text) && explained) explained.message = text.endsWith(':') ? '' : text
    else if (/^(note: |stack backtrace:)/.test(text)) explained = undefined
    else explain(explained, text)
  }

  function endBinary(summary: string): void {
    if (open) open.summary = summary
    else sum(summary)
    if (countOf(summary, 'failed') === 0) open?.failed.clear()
    open = open?.outer
    section = 'results'
  }

  function sum(summary: string): void {
    const [passed, failed] = [countOf(summary, 'passed'), countOf(summary, 'failed')]
    tally.sum({ passed, failed, skipped: countOf(summary, 'ignored') })
  }

  function readCargo(text: string): void {
    const [, path, target = ''] = BINARY.exec(text) ?? []
    const documented = DOC_TESTS.exec(text)?.[1]
    const crate = COMPILE_FAILURE.exec(text)?.[1]
    if (path !== undefined) keep(headings, { title: `${target} (${path.replaceAll('\\', '/')})`, file: locate(path) })
    else if (documented !== undefined) keep(headings, { title: documented })
    else if (/^error: (doc)?test failed, to rerun/.test(text)) failedTargets++
    else if (/^error: \d+ targets? failed/.test(text)) goesOn = true
    else if (crate !== undefined) uncompiled ??= { titles: [crate], message: firstError }
    else if (text.startsWith('error')) firstError ??= text
  }

  function end(): void {
    const binaries = begun.filter(({ outer }) => outer?.summary === undefined)
    const isPaired = headings.length === binaries.length
    for (const [at, { tests, failed, summary }] of binaries.entries()) {
      const hasEnded = summary !== undefined
      const { title, file } = (isPaired && headings[at]) || {}
      for (const test of tests.values()) {
        const hasFailed = failed.has(String(test.titles[0]))
        if (hasEnded && test.outcome === 'failed' && !hasFailed) continue
        tally.add({ ...test, titles: [title, ...test.titles], file, outcome: hasFailed ? 'failed' : test.outcome })
      }
      if (hasEnded) sum(summary)
      else tally.addBroken({ titles: [title ?? 'a test binary'], file, message: 'It crashed.' })
    }
    // A failed build alone is no test run, unless the shim saw that one was asked for.
    if (uncompiled && tally.isSeen) tally.addBroken(uncompiled)
    const explainedTargets = binaries.filter(({ failed }) => failed.size > 0).length
    if (failedTargets > explainedTargets || (tally.hasFailures && !goesOn)) tally.cutShort()
  }

  return {
    line(text) {
      const isCaptured = open !== undefined && section === 'captured'
      if (/^running \d+ tests?$/.test(text) && !isCaptured) {
        open = { tests: new Map(), failed: new Set(), outer: open }
        section = 'results'
        keep(begun, open)
      } else if (/^test result: (ok|FAILED)\. \d+ passed/.test(text) && !isCaptured) endBinary(text)
      else if (open) readBinary(open, text)
      if (!isCaptured) readCargo(text)
    },
    isMidRun: () => open !== undefined,
    end,
  }
}
