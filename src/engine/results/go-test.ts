// go test: failures always, and with -v or -json every test.
import { explain, MAX_TESTS, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/
const STARTED = /^=== (RUN|CONT|NAME) +(\S+)/
const VERDICT = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/
const UNTESTED = /^\t(\S+)\t\tcoverage: /
const CRASH = /^(panic: |fatal error: |\*\*\* Test killed|Found \d+ data race)/
const OUTCOMES: Record<string, Outcome> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' }
const MAX_PACKAGES = 10_000

/** What a package has printed. Its name and verdict come last. */
class Package {
  readonly tests = new Map<string, Finding & { hasEnded: boolean }>()
  current: Finding | undefined
  crash: string | undefined
  /** The test binary prints a bare PASS or FAIL if it gets to its end. */
  hasEnded = false
  isVerbose = false

  read(text: string): void {
    const [, word = '', ended] = this.resultIn(text) ?? []
    const name = ended ?? STARTED.exec(text)?.[2]
    if (name !== undefined) this.readTest(name, OUTCOMES[word])
    else if (text === 'PASS' || text === 'FAIL') this.hasEnded = true
    else if (CRASH.test(text)) this.crash ??= text
    else if (text.startsWith('    ')) explain(this.current, text)
  }

  /** A test that prints no final newline has its result on the same line. */
  private resultIn(text: string): RegExpExecArray | undefined {
    const result = RESULT.exec(text)
    if (!result) return undefined
    const beginsLine = text.slice(0, result.index).trim() === ''
    const isDue = !text.startsWith(' ') && this.tests.get(result[2] ?? '')?.hasEnded === false
    return beginsLine || isDue ? result : undefined
  }

  private readTest(name: string, outcome: Outcome | undefined): void {
    const test = this.tests.get(name) ?? { titles: [name], outcome: 'skipped', hasEnded: false }
    if (this.tests.size < MAX_TESTS) this.tests.set(name, test)
    this.current = test
    this.isVerbose ||= outcome === undefined
    // With -count, a test runs several times.
    if (outcome !== undefined && test.outcome !== 'failed') Object.assign(test, { outcome, hasEnded: true })
  }

  /** A test also fails when its subtest does, which is no second failure. */
  get findings(): Finding[] {
    const failed = [...this.tests].filter(([, { outcome }]) => outcome === 'failed')
    const parents = new Set(failed.flatMap(([name]) => parentsOf(name)))
    return [...this.tests].flatMap(([name, test]) => (test.hasEnded && !parents.has(name) ? test : []))
  }
}

function parentsOf(name: string): string[] {
  const parts = name.split('/', 20)
  return parts.slice(1).map((_, at) => parts.slice(0, at + 1).join('/'))
}

function eventIn(text: string): { Package?: unknown; Output?: unknown } | undefined {
  if (!/^\{"(Time|Action|ImportPath)":/.test(text)) return undefined
  try {
    return JSON.parse(text) as object
  } catch {
    return undefined
  }
}

export function readGoTest({ tallyOf }: Reading): Reader {
  const tally = tallyOf('go test')
  // With -json, packages print at the same time.
  const packages = new Map<string, Package>()

  function endPackage(printed: Package, word: string, name: string, rest: string): void {
    const hasFailed = word === 'FAIL'
    // In a package that passed, a failure is a test's own output.
    const findings = printed.findings.filter(({ outcome }) => hasFailed || outcome !== 'failed')
    for (const finding of findings) tally.add({ ...finding, titles: [name, ...finding.titles] })
    const ranTests = word.startsWith('ok') && !rest.includes('[no tests to run]')
    // Without -v, a package that passed stands for its tests.
    tally.sum({
      passed: ranTests
        ? Math.max(findings.filter(({ outcome }) => outcome === 'passed').length, Number(!printed.isVerbose))
        : 0,
    })
    if (!hasFailed) return
    const isExplained = findings.some(({ outcome }) => outcome === 'failed')
    if (!isExplained) tally.addBroken({ titles: [name], message: printed.crash ?? /\[(.*)\]/.exec(rest)?.[1] })
    else if (!printed.hasEnded) tally.cutShort()
  }

  function read(key: string, text: string): void {
    const printed = packages.get(key) ?? new Package()
    if (packages.size < MAX_PACKAGES) packages.set(key, printed)
    const [, word, name = '', rest = ''] = VERDICT.exec(text) ?? []
    if (UNTESTED.test(text)) tally.sum({})
    if (word === undefined || !/^(\t([\d.]+s|\(cached\))|[\t ]\[)/.test(rest)) return printed.read(text)
    endPackage(printed, word, name, rest)
    packages.delete(key)
  }

  return {
    line(text) {
      const event = eventIn(text)
      if (!event) read('', text)
      else if (typeof event.Output === 'string') read(String(event.Package), event.Output.trimEnd())
    },
    isMidRun: () => packages.get('')?.isVerbose === true,
    end() {
      if ([...packages.values()].some(({ tests }) => tests.size > 0)) tally.isIncomplete = true
    },
  }
}
