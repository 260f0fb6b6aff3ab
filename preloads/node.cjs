// Loaded into each Node process of a check, through NODE_OPTIONS. It taps a test runner if this process turns out to
// be one, and otherwise leaves the process as it is.
const { existsSync } = require('node:fs')
const { delimiter } = require('node:path')
const { quietly, SHIMS } = require('./record.cjs')

const entry = (process.argv[1] ?? '').replaceAll('\\', '/')

/** pnpm would stop at the first package with a red test, and leave the others unrun. */
function testEveryPackage() {
  const words = process.argv.slice(2)
  const at = words.findIndex((word) => /^test(:|$)/.test(word))
  const options = words.slice(0, Math.max(at, 0))
  const isRecursive = options.some((word) => /^(-r|--recursive|-F|--filter(=.*)?)$/.test(word))
  const isOtherCommand = words.some((word) => /^(exec|dlx|add|install|--(no-)?bail)$/.test(word))
  if (isRecursive && !isOtherCommand) process.argv.splice(2, 0, '--no-bail')
}

quietly(() => {
  if (!require('node:worker_threads').isMainThread) return
  // The shim that started this process took the shims off the path, but a package's script may need them.
  const { PATH = '' } = process.env
  if (existsSync(SHIMS) && !PATH.includes(SHIMS)) process.env.PATH = SHIMS + delimiter + PATH

  const tail = entry.split('/').slice(-4).join('/')
  if (process.env.NODE_TEST_CONTEXT) require('./node-test.cjs').tapFile()
  else if (/\/pnpm(\.[cm]?js)?$/.test(entry)) testEveryPackage()
  else if (/\/vitest(\.m?js)?$/.test(entry)) require('./vitest.cjs').tap()
  else if (/\/_?mocha(\.c?js)?$|mocha\/lib\/cli\//.test(entry)) require('./mocha.cjs').tap()
  else if (/\/jest(\.js)?$|(scripts|craco)\/.*\btest\.js$/.test(tail)) require('./jest.cjs').tap()
  else require('./node-test.cjs').tapProcess(tail)
})()
