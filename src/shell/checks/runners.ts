// Which commands run a project's tests, linters or type checker, told by their words alone.
import { isRunnableTest, looksLikeCheckScript } from '../../engine/proof/test-files.ts'
import { baseName } from '../text.ts'

const RUNNER = /^(vitest|jest|mocha|ava|tap|pytest|py\.test|tox|nox|ctest|rspec|phpunit|prove|bats|busted)$/
const LINTER = /^(tsc|mypy|pyright|eslint|oxlint|flake8)$/
const LAUNCHER =
  /^(npm|npx|pnpm|yarn|bun|bunx|deno|node|python[\d.]*|py|uv|poetry|go|cargo|mvnw?|gradlew?|dotnet|make|just|bundle|swift|rake|mix)$/
const TESTING = /^(--test|t|test(:.*)?|tests|check|verify|unittest|nextest)$/
const JVM_TESTING = /(^|:)(test|check|verify|build|package|install)$|^[\w:]{1,80}Test$/
const PREPARING = /^(install|add|build|restore)$/
const LINTING = /^((lint|typecheck)(:.*)?|vet|clippy)$/
const INTERPRETER = /^(node|tsx|python[\d.]*|py|bash|sh|pwsh|ruby|perl|php|lua[\d.]*|tclsh[\d.]*)$/
const WRAPPER = /^(env|cross-env|timeout|time|nice|nohup|stdbuf|command|exec|xvfb-run|c8|nyc)$/
const WRAPPERS_OWN = /^(-.*|\w+=.*|[\d.]+[smh]?)$/s
/** Their `check` compiles or formats, and runs no test. */
const OTHER_CHECK = /^(cargo|deno|ruff|biome|prettier|black)$/

export const programOf = (word: string): string => baseName(word.replaceAll('\\', '/')).replace(/\.(exe|cmd|bat)$/i, '')

/** Where the command begins that `timeout 60 env CI=1 …` runs. */
export function programIndex(words: readonly string[]): number {
  if (!WRAPPER.test(words[0] ?? '')) return 0
  const index = words.findIndex((word) => !WRAPPER.test(word) && !WRAPPERS_OWN.test(word))
  return Math.max(index, 0)
}

function runs([program = '', ...args]: readonly string[], tool: RegExp, verb: RegExp): boolean {
  const name = programOf(program)
  return tool.test(name) || (LAUNCHER.test(name) && args.slice(0, 4).some((word) => verb.test(word) || tool.test(word)))
}

const runsTestFile = ([program = '', file = '']: readonly string[]): boolean =>
  /^(node|python[\d.]*)$/.test(programOf(program)) && isRunnableTest(file)

/** A known test runner, linter or type checker. */
export const isCheckingTool = (words: readonly string[]): boolean =>
  runsTestFile(words) || runs(words, RUNNER, TESTING) || runs(words, LINTER, LINTING)

/** A known test runner, or a script or binary that is named like one. */
export function runsTests(words: readonly string[]): boolean {
  const [program = '', ...args] = words
  if (/^(mvn|gradle)w?$/.test(programOf(program)))
    return args.some((word) => JVM_TESTING.test(word)) && !args.some((word) => /^-x$|skipTests/.test(word))
  if (
    LAUNCHER.test(programOf(program)) &&
    PREPARING.test(args.find((word) => !/^(-|pip$)/.test(word)) ?? '') &&
    program !== 'make'
  )
    return false
  const checksOnly = words.some((word, at) => OTHER_CHECK.test(programOf(word)) && words[at + 1] === 'check')
  if (checksOnly || runs(words, LINTER, LINTING)) return runs(words, RUNNER, /^test$/)
  if (runsTestFile(words) || runs(words, RUNNER, TESTING)) return true
  const script = INTERPRETER.test(programOf(program)) ? args.find((word) => !word.startsWith('-')) : program
  const path = script?.replaceAll('\\', '/') ?? ''
  return /^[^\s(]*[./][^\s(]*$/.test(path.slice(-300)) && /test|spec/i.test(path) && looksLikeCheckScript(path)
}
