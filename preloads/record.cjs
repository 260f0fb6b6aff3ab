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

/** Hears the first instance, or all, of a class that cannot be imported. Other emitters are watched only until then. */
function onEvents(isSource, hear, hearsAll = false) {
  const { prototype } = EventEmitter
  const { emit } = prototype
  let isFound = false
  before(prototype, 'emit', function (...values) {
    if (isFound || !isSource(this.constructor.name)) return
    isFound = true
    if (prototype.emit === watching) prototype.emit = emit
    before(hearsAll ? this.constructor.prototype : this, 'emit', (...later) => hear(this, ...later))
    hear(this, ...values)
  })
  const watching = prototype.emit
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
  write({ runner, file, folder: process.cwd(), script: process.env.npm_lifecycle_script })

  let hasExited = false
  const recordExit = quietly((code) => {
    const exitCode = Number(process.exitCode ?? code ?? 0)
    if (!hasExited) quietly(atExit)(exitCode)
    hasExited = true
    write({ exitCode })
  })
  process.on('exit', recordExit)
  // Later listeners may change the exit code. This alone would not do, as some packages replace `emit`.
  const { emit } = process
  process.emit = function (event, ...values) {
    const result = emit.call(this, event, ...values)
    if (event === 'exit') recordExit(values[0])
    return result
  }
  return note
}

module.exports = { SHIMS, before, onEvents, quietly, startRecord }
