// The conventions by which projects, in any language, name their tests.
import { extensionOf, hasKnownLanguage } from './languages.ts'

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt)$/i
const TEST_NAMES = [
  /[._-](test|spec)\.[cm]?[jt]sx?$|^test(-.*)?\.[cm]?[jt]s$|^test(s|[_\d].*)?\.py$|_test\.(py|go)$/i,
  /^test[A-Z].*\.py$|(Tests?|IT)\.(java|kt)$|^Test[A-Z\d_].*\.java$/,
]
/** For languages whose runners have no one rule. */
const USUAL_NAMES = [
  /[._-](unit)?tests?\.\w+$|^(unit_?|run_?)?tests?([_-].*)?\.\w+$|_spec\.(rb|lua|cr|sh)$|_SUITE\.erl$|\.(t|bats|feature|robot)$/i,
  /[a-z\d]Tests?\.\w+$|^[tT]est[A-Z].*\.(c|cc|cpp|m|lua)$|Spec\.(scala|groovy|swift|hs)$|Suite\.scala$/,
]
const TEST_FOLDERS = [
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|test_?data|e2e|test_?suite|(unit|integration|functional|acceptance|e2e|ui)[_-]?tests?)\//i,
  /\.(unit|integration)?tests?\/|[_-]tests\/|^x?t\/|(^|\/)t\/.*\.p[lm]$|(^|\/)features\/(step_definitions|steps|support)\/[^/]*\.(rb|py)$/i,
  /^features\/(step_definitions|steps|support)\//i,
  /[a-zI]Tests\/|(^|\/)src\/[a-z]+Test\//,
]
/** A spec folder holds specifications as often as tests. */
const SPECIFICATION =
  /^(?!.*(fixtures?|data|snapshots_*|tests?_*|support)\/)(.*\/)?specs?\/.*\.(ya?ml|json|proto|graphql)$|(^|\/)specs?\/.*\.md$/i
const BUILD_OUTPUT = /tests?\/(obj|bin\/(debug|release))\/|(^|\/)CMakeFiles\//i
const RUNNER_HOOK =
  /(^|\/)((conftest|(site|user)customize)\.py|(setup-?tests?|test-?setup|(jest|vitest)\.setup)\.[cm]?[jt]sx?)$|^(src\/)?__mocks__\//i
const DOCUMENT = /\.(md|mdx|rst|adoc|txt)$|(^|\/)(docs?\/|(readme|licen[cs]e|changelog|notice|authors)[^/.]*$)/i

/** In one of the languages whose imports and names are followed. */
export const isCode = (path: string): boolean => CODE.test(path)

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\.[^.]*$/, '')

export const isDocument = (path: string): boolean => DOCUMENT.test(path) && !hasKnownLanguage(path)

/** A runner loads it for every test, unasked. */
export const isRunnerHook = (path: string): boolean => RUNNER_HOOK.test(path)

function hasTestName(path: string): boolean {
  if (!hasKnownLanguage(path)) return false
  const name = `${stemOf(path)}.${extensionOf(path)}`
  return (isCode(path) ? TEST_NAMES : USUAL_NAMES).some((pattern) => pattern.test(name))
}

/** For a file among the tests. */
export const isNamedLikeHelper = (path: string): boolean =>
  !hasTestName(path) || /helper|util|support|common/i.test(nameOf(path))

const isInTestFolder = (path: string): boolean => TEST_FOLDERS.some((pattern) => pattern.test(path))

/** A runner would pick it up by its name or place. */
export function isRunnableTest(path: string): boolean {
  if (BUILD_OUTPUT.test(path)) return false
  return hasTestName(path) || (isInTestFolder(path) && /\.([cm]?[jt]sx?|rs|cs|swift|test)$/i.test(path))
}

/** A test, or a helper or data that tests use. */
export function isTestMaterial(path: string): boolean {
  if (BUILD_OUTPUT.test(path)) return false
  return hasTestName(path) || (isInTestFolder(path) && !/^readme/i.test(nameOf(path)) && !SPECIFICATION.test(path))
}

const CHECK_WORD =
  /^(\w*(test|check|lint)(s|er|ing)?|(test|check)all|verif\w*|valid\w*|specs?|assert\w*|smoke|gates?|ci|gradlew|mvnw)$/

export function isNamedLikeCheck(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z]+/)
  return words.some((word) => word !== 'latest' && word.length < 40 && CHECK_WORD.test(word))
}

/** A check may also run the deliverable itself, as in `node src/cli.js --help`; only a script named like a check is one. */
export function looksLikeCheckScript(path: string): boolean {
  if (SPECIFICATION.test(path)) return false
  const isProgram = hasKnownLanguage(path) && !isShellScript(path)
  return !(isProgram && /^(src|lib|app|pkg|cmd|internal)\/|\/src\//i.test(path)) && isNamedLikeCheck(path)
}

export const isShellScript = (path: string): boolean => /^(sh|bash|zsh|ps1|bat|cmd|)$/.test(extensionOf(path))
