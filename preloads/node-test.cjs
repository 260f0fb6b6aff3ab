// node:test. Its main process loads no preload in newer versions, so each test file's process records itself.
const { resolve } = require('node:path')
const { onEvents, startRecord } = require('./record.cjs')

function outcomeOf(event, { skip, todo }) {
  if ([skip, todo].some((flag) => flag !== undefined && flag !== false)) return 'skipped'
  return event === 'test:pass' ? 'passed' : 'failed'
}

/** `ownFile` is that of a process that runs just one. */
function tap(ownFile) {
  const titles = []
  let [note, hasEvents, hasEnded] = [undefined, false, false]

  function atExit(exitCode) {
    // A script of plain assertions is one test.
    if (!hasEvents && exitCode === 0) note({ file: ownFile, titles: [], outcome: 'passed' })
    if (hasEvents && !hasEnded) note({ isIncomplete: true })
  }

  function record(event, data) {
    const { error, type } = data.details ?? {}
    const file = ownFile ?? data.file
    const outcome = outcomeOf(event, data)
    const isFile = data.nesting === 0 && resolve(data.name) === file
    const isGroup = type === 'suite' || isFile
    if (error?.failureType === 'subtestsFailed' || (isGroup && outcome === 'passed')) return
    const message = error?.cause?.message ?? error?.message
    const path = isFile ? [] : [...titles.slice(0, data.nesting), data.name]
    note({ file, titles: path, outcome, message, isBroken: isGroup && outcome === 'failed' })
  }

  function hear(_stream, event, data) {
    if (!String(event).startsWith('test:')) return
    hasEvents = true
    note ??= startRecord('node:test', { atExit })
    if (event === 'test:start') titles[data.nesting] = data.name
    if (event === 'test:pass' || event === 'test:fail') record(event, data)
    if (event === 'test:plan' && data.nesting === 0) hasEnded = true
    if (event === 'test:diagnostic' && data.nesting === 0 && data.message.startsWith('Error: '))
      note({ isIncomplete: true })
  }

  if (ownFile !== undefined) {
    note = startRecord('node:test', { file: ownFile, atExit })
    process.on('uncaughtExceptionMonitor', (error) => note({ crash: String(error).slice(0, 1000) }))
  }
  // Tests that a filter leaves out go to a stream of their own, which may be the first.
  const isFiltered = /--test-(name-pattern|skip-pattern|only)/.test(
    [...process.execArgv, process.env.NODE_OPTIONS].join(),
  )
  onEvents((name) => name === 'TestsStream', hear, isFiltered)
}

exports.tapFile = () => tap(resolve(process.argv[1]))

/** For a process that may run tests itself. */
exports.tapProcess = (entry) => {
  const isRunner = process.execArgv.includes('--test')
  const runsTests = isRunner ? /isolation[= ]none/.test(process.execArgv.join(' ')) : /test|spec/i.test(entry)
  if (runsTests) tap(undefined)
}
