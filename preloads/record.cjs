// Writes one run of a runner, as the lines that src/engine/results/record.ts reads.
const { EventEmitter } = require('node:events')
const { openSync, writeSync } = require('node:fs')
const { delimiter, join } = require('node:path')

const FOLDER = join(__dirname, '..', '..')
const SHIMS = join(FOLDER, 'bin')
// Tests may replace it.
const { stringify } = JSON

/** No fault of ours may change how a command ends. */
function quietly(action) {
  return function (...values) {
    try {
      action.apply(this, values)
    } catch {
      // The command's output is read instead.
    }
  }
}

/** Calls `observe` ahead of each call of a method. */
function before(owner, method, observe) {
  const [original, observer] = [owner[method], quietly(observe)]
  owner[method] = function (...values) {
    observer.apply(this, values)
    return original.apply(this, values)
  }
}

/** Hears what instances of a class emit, for a class that cannot be imported. */
function onEvents(isSource, hear, base = EventEmitter) {
  before(base.prototype, 'emit', function (...values) {
    if (isSource(this.constructor.name)) hear(this, ...values)
  })
}

function remove(variable, ours, separator) {
  const value = process.env[variable]
  if (!value?.includes(ours)) return
  const rest = value
    .replace(ours + separator, '')
    .replace(separator + ours, '')
    .replace(ours, '')
  if (rest === '') delete process.env[variable]
  else process.env[variable] = rest
}

/** Tests get the user's own environment, so a runner that one of them starts is not recorded. */
function stepAside() {
  const preload = join(__dirname, 'node.cjs')
  remove('NODE_OPTIONS', `--require ${stringify(preload)}`, ' ')
  remove('PYTHONPATH', __dirname, delimiter)
  remove('PATH', SHIMS, delimiter)
  const at = process.execArgv.findIndex((word) => word.endsWith(preload))
  if (at === -1) return
  if (process.execArgv[at] === preload) process.execArgv.splice(at - 1, 2)
  else process.execArgv.splice(at, 1)
}

/** Returns what writes a line. `file` is for a process that runs just one. */
function startRecord(runner, { file, atExit = () => {} } = {}) {
  stepAside()
  const name = `${Date.now()}-${process.pid}.run`
  const descriptor = openSync(join(FOLDER, 'runs', name), 'a')
  const write = quietly((line) => writeSync(descriptor, `${stringify(line)}\n`))
  const note = (line) => write(line.message ? { ...line, message: String(line.message).slice(0, 1000) } : line)
  write({ runner, file, script: process.env.npm_lifecycle_script })
  // Runners set their exit code in listeners of their own, which must come first.
  const emit = process.emit
  process.emit = function (event, ...values) {
    const result = emit.call(this, event, ...values)
    if (event !== 'exit') return result
    const exitCode = Number(process.exitCode ?? values[0] ?? 0)
    quietly(atExit)(exitCode)
    write({ exitCode })
    return result
  }
  return note
}

module.exports = { SHIMS, before, onEvents, quietly, startRecord }
