// Jest, through the functions that its packages export to each other.
const Module = require('node:module')
const { before, quietly, startRecord } = require('./record.cjs')

const OUTCOMES = { passed: 'passed', failed: 'failed' }
const RUNS_NO_TESTS = ['listTests', 'showConfig', 'clearCache', 'watch', 'watchAll', 'collectTests']

let note

function start(options) {
  if (!RUNS_NO_TESTS.some((option) => options[option])) note ??= startRecord('jest')
}

function recordFile(totals, { testFilePath: file, testResults, testExecError, failureMessage }) {
  if (testExecError)
    note({ file, titles: [], outcome: 'failed', message: testExecError.message || failureMessage, isBroken: true })
  for (const { ancestorTitles, title, status, failureMessages } of testResults) {
    const titles = [[...ancestorTitles, title].join(' › ')]
    note({ file, titles, outcome: OUTCOMES[status] ?? 'skipped', message: failureMessages[0]?.split(/\n\s+at /)[0] })
  }
  const done = totals.numFailedTestSuites + totals.numPassedTestSuites + totals.numPendingTestSuites + 1
  note({ unrun: totals.numTotalTestSuites - done })
}

/** Their exports cannot be assigned to, so the importer gets a stand-in. */
function observed(exports, name, observe) {
  const standIn = Object.create(exports, { [name]: { value: exports[name], writable: true, enumerable: true } })
  before(standIn, name, observe)
  return standIn
}

const watched = new Set()

/** A reporter fails the run by setting an error, as when coverage is below its threshold. */
function watchReporters({ BaseReporter }) {
  if (!watched.has(BaseReporter)) before(BaseReporter.prototype, '_setError', () => note({ isIncomplete: true }))
  watched.add(BaseReporter)
}

exports.tap = () => {
  const { require: load } = Module.prototype
  Module.prototype.require = function (request) {
    const loaded = load.call(this, request)
    const importer = this?.filename ?? ''
    if (request === '@jest/core' && /jest-cli/.test(importer) && loaded.runCLI) return observed(loaded, 'runCLI', start)
    if (!/@jest[\\/]core/.test(importer)) return loaded
    if (request === '@jest/reporters') quietly(watchReporters)(loaded)
    return request === '@jest/test-result' && loaded.addResult ? observed(loaded, 'addResult', recordFile) : loaded
  }
}
