// Mocha, through its runner's events.
const { onEvents, startRecord } = require('./record.cjs')

const OUTCOMES = { pass: 'passed', fail: 'failed', pending: 'skipped' }

let [note, reported, hasEnded] = [undefined, 0, false]

const atExit = () => hasEnded || note({ isIncomplete: true })

function hear(runner, event, test, error) {
  if (event === 'start') note ??= startRecord('mocha', { atExit })
  hasEnded ||= event === 'end'
  if (event === 'end' && runner.failures > 0) note({ unrun: runner.total - reported })
  if (!Object.hasOwn(OUTCOMES, event)) return
  // Hooks, and errors outside any test, are reported like tests.
  const isBroken = test.type !== 'test'
  if (!isBroken) reported++
  const file = test.file ?? test.parent?.file
  note({ file, titles: [test.fullTitle()], outcome: OUTCOMES[event], message: error?.message, isBroken })
  // In parallel mode, the total is not known.
  if (event === 'fail' && !runner.total && runner.suite.bail()) note({ isIncomplete: true })
}

exports.tap = () => onEvents((name) => /^(ParallelBuffered)?Runner$/.test(name), hear)
