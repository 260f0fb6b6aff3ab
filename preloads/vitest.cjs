// Vitest. A reporter of ours would replace the user's, so its main class is caught as it loads, and asked at the end.
const Module = require('node:module')
const { before, quietly, startRecord } = require('./record.cjs')

const OUTCOMES = { pass: 'passed', fail: 'failed' }
const KEY = 'teamwork.vitest'

function recordTask(note, file, task, titles) {
  const { state, errors = [], hooks = {} } = task.result ?? {}
  const message = errors[0]?.message
  if (!task.tasks) {
    const wasLeftOut = ['skip', 'todo'].includes(task.mode) || state === 'skip' || state === 'todo'
    if (!wasLeftOut && !OUTCOMES[state]) note({ isIncomplete: true })
    return note({ file, titles, outcome: OUTCOMES[state] ?? 'skipped', message })
  }
  const isBroken = state === 'fail' && (errors.length > 0 || Object.values(hooks).includes('fail'))
  if (isBroken) note({ file, titles, outcome: 'failed', message, isBroken })
  for (const inner of task.tasks) recordTask(note, file, inner, [...titles, inner.name])
}

function recordRun(note, { state, config }) {
  for (const file of state.getFiles()) recordTask(note, file.filepath, file, [])
  const hasBailed = config.bail > 0 && state.getCountOfFailedTests() > 0
  if (hasBailed || (state.getUnhandledErrors().length > 0 && !config.dangerouslyIgnoreUnhandledErrors))
    note({ isIncomplete: true })
}

function start() {
  if (this.mode === 'benchmark') return
  const note = startRecord('vitest', { atExit: () => recordRun(note, this) })
  before(this.logger, 'error', (text) => /ERROR: (Coverage|Uncovered)/.test(text) && note({ isIncomplete: true }))
}

/** Also runs in the thread of Node's older loader hooks, so it uses nothing around it. */
function withCatch(url, loaded, key) {
  if (!/\/vitest\/dist\//.test(url) || loaded.format !== 'module') return loaded
  const source = String(Buffer.from(loaded.source))
  if (!/^(class Vitest|var Vitest = class) \{/m.test(source)) return loaded
  return { ...loaded, source: `${source}\n;globalThis[Symbol.for('${key}')]?.(Vitest)` }
}

exports.tap = () => {
  let hooks
  Object.defineProperty(globalThis, Symbol.for(KEY), {
    value: quietly((Vitest) => {
      hooks?.deregister()
      before(Vitest.prototype, 'start', start)
    }),
  })

  if (Module.registerHooks) {
    hooks = Module.registerHooks({ load: (url, context, next) => withCatch(url, next(url, context), KEY) })
  } else {
    const loader = `export const load = async (url, context, next) => (${withCatch})(url, await next(url, context), '${KEY}')`
    Module.register(`data:text/javascript,${encodeURIComponent(loader)}`)
  }
}
