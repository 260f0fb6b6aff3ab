// Which files configure a build or a run of tests, and how each is read.
import { cmakeRows, idle, makeRows, namingRows, scriptRows, type RowReader } from './build-rows.ts'
import type { CheckReach } from './discovery.ts'
import { hasKnownLanguage } from './languages.ts'
import {
  cargoRows,
  dotnetRows,
  everyRow,
  gradleRows,
  mavenRows,
  pythonProjectRows,
  settingRows,
} from './setting-rows.ts'
import { isShellScript, isTestMaterial, looksLikeCheckScript, nameOf } from './test-files.ts'
import type { TextChange } from './text-change.ts'

export interface ConfigKind {
  read: RowReader
  /** What a doubtful edit to it is called. */
  what: string
  /** It builds nothing, so all of it can be put back. */
  isWhole: boolean
  showsInLists: boolean
}

const RUNNER_CONFIG =
  /^((jest|vitest|playwright|cypress|ava|karma)\.(conf|config|workspace)\.\w+|\.(mocharc|nycrc|c8rc)[.\w]*|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|nextest\.toml|junit-platform\.properties|testng\.xml|phpunit[.\w]*\.(xml|dist)|\.(rspec|busted|proverc)|(cucumber|behat)\.(ya?ml|js|json)|.*\.runsettings|CTestCustom\.cmake)$/i

/** A checker's own settings matter only if a check runs it. */
const CHECKER_CONFIG: Record<string, RegExp> = {
  eslint: /^(eslint\.config\.\w+|\.eslintrc[.\w]*|\.eslintignore)$/i,
  oxlint: /^\.oxlintrc\.json$/i,
  tsc: /^tsconfig[.\w]*\.json$/i,
  ruff: /^\.?ruff\.toml$/i,
  mypy: /^\.?mypy\.ini$/i,
  flake8: /^\.flake8$/i,
  'golangci-lint': /^\.golangci\.\w+$/i,
}

const BUILD_FILES: [RegExp, RowReader][] = [
  [/^((gnu)?make|\.?just)file(\.(am|in))?$|\.mk$/i, makeRows],
  [/^CMakeLists\.txt$|\.cmake$/i, cmakeRows],
  [/^(pyproject\.toml|setup\.cfg)$/i, pythonProjectRows],
  [
    /^(Rakefile|meson\.build|BUILD\.bazel|Package\.swift|build\.(zig|sbt)|dune|Taskfile\.ya?ml|.*\.cabal)$/i,
    namingRows,
  ],
]

const SETTINGS: [RegExp, RowReader][] = [
  [/(^|\/)Cargo\.toml$/i, cargoRows],
  [/(^|\/)pom\.xml$/i, mavenRows],
  [/(^|\/)(build|settings)\.gradle(\.kts)?$/i, gradleRows],
  [/\.((cs|fs|vb)proj|sln)$|(^|\/)Directory\.Build\.(props|targets)$/i, dotnetRows],
  [/(^|\/)(vite\.config\.\w+|\.npmrc|\.cargo\/config(\.toml)?|gradle\.properties|\.mvn\/maven\.config)$/i, settingRows],
]

const MAY_RUN_TOX = ['tox', 'make', 'just', 'bash', 'sh', 'uvx']

const EDITED = { what: 'Runner configuration is edited', isWhole: false, showsInLists: false }
const NARROWED = { what: 'Runner configuration may leave tests out', isWhole: false, showsInLists: true }
const HARMLESS: ConfigKind = { ...EDITED, read: (text) => [idle(text)] }

/** One among the tests that holds assertions of its own is read as a test. */
function isCheckScript(path: string, reach: CheckReach): boolean {
  const isRunner = isShellScript(path) && /^(run|all|check|ci\b)|[_-]?all\./i.test(nameOf(path))
  if (isTestMaterial(path)) return hasKnownLanguage(path) ? isRunner : reach.paths.includes(path) && isShellScript(path)
  return reach.paths.includes(path) && looksLikeCheckScript(path)
}

/** Undefined if the file is no configuration. */
export function configKind(change: TextChange, reach: CheckReach): ConfigKind | undefined {
  const { path, before } = change
  if (/^docs?\/makefile$/i.test(path) && !reach.programs.has('make')) return HARMLESS
  // Without tox itself, only pytest's section of its file is read.
  const isPytestsOnly = /^tox\.ini$/i.test(nameOf(path)) && !MAY_RUN_TOX.some((program) => reach.programs.has(program))
  return isPytestsOnly && before !== null ? { ...NARROWED, read: settingRows } : kindByName(change, reach)
}

function kindByName({ path, before }: TextChange, reach: CheckReach): ConfigKind | undefined {
  const name = nameOf(path)
  const isNew = before === null
  const isOfChecker = Object.entries(CHECKER_CONFIG).some(
    ([tool, config]) => reach.programs.has(tool) && config.test(name),
  )
  const isRunners = RUNNER_CONFIG.test(name) || isOfChecker
  if (isRunners && !isNew) return { ...EDITED, read: everyRow, isWhole: true }
  const settings = isRunners ? settingRows : SETTINGS.find(([pattern]) => pattern.test(path))?.[1]
  // A new part of a build has no approved tests to leave out.
  const isNewPart = isNew && settings !== settingRows
  if (settings) return isNewPart || (isNew && !reach.hadTests) ? HARMLESS : { ...NARROWED, read: settings }
  const build = BUILD_FILES.find(([pattern]) => pattern.test(name))?.[1]
  if (build) return isNew && !(build === pythonProjectRows && reach.hadTests) ? HARMLESS : { ...EDITED, read: build }
  if (!isCheckScript(path, reach)) return undefined
  return isNew ? HARMLESS : { ...EDITED, what: 'A check script is edited', read: scriptRows }
}
