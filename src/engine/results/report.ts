// What the test runners in one run of a check reported, whichever they were.

export interface TestResult {
  /** As its runner's users know it, with its file, class or suite where the runner gives one. The same in every run. */
  readonly name: string
  readonly outcome: 'passed' | 'failed' | 'skipped'
  /** Relative to the workspace. */
  readonly file?: string
  /** The start of a failure's message. */
  readonly message?: string
}

export interface TestReport {
  readonly runners: readonly string[]
  /** Those that were named. A test file that did not load is one failed test, named after the file. */
  readonly tests: readonly TestResult[]
  /** Of all tests, named or not. */
  readonly counts: Readonly<Record<TestResult['outcome'], number>>
  /** Tests were left unrun, or the runner failed for a reason that is no test's. No excuse can cover such a run. */
  readonly isIncomplete: boolean
}
