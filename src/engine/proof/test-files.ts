// The conventions by which JavaScript, Python, Go, Rust and Java projects name tests and configure their runners.

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt)$/
const TEST_NAME =
  /([._-](test|spec)\.[cm]?[jt]sx?|(^|\/)test(-[^/]*)?\.[cm]?[jt]s|(^|\/)test(s|[_A-Z\d][^/]*)?\.py|_test\.(py|go)|(Tests?|IT)\.(java|kt)|(^|\/)Test[A-Z\d_][^/]*\.java)$/
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata|e2e)\//
/** A spec folder holds specifications as often as tests. */
const SPECIFICATION =
  /^(?!.*(fixtures?|data|snapshots_*|tests?_*|support)\/)(.*\/)?specs?\/.*\.(ya?ml|json|proto|graphql)$|(^|\/)specs?\/.*\.md$/

export const isCode = (path: string): boolean => CODE.test(path)

/** A runner would pick it up by its name or place. */
export function isRunnableTest(path: string): boolean {
  return TEST_NAME.test(path) || (TEST_FOLDER.test(path) && /\.([cm]?[jt]sx?|rs)$/.test(path))
}

/** A test, or a helper or data that tests use. */
export function isTestMaterial(path: string): boolean {
  return (
    TEST_NAME.test(path) || (TEST_FOLDER.test(path) && !/(^|\/)readme[^/]*$/i.test(path) && !SPECIFICATION.test(path))
  )
}

const RUNNER_CONFIG =
  /(^|\/)((jest|vitest|playwright|cypress|ava|karma)\.(conf|config|workspace|setup)\.\w+|\.mocharc[.\w]*|\.nycrc[.\w]*|\.c8rc[.\w]*|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|nextest\.toml|junit-platform\.properties|testng\.xml)$/

/** Files that are about more than tests, so only lines that can narrow a run count. */
const MIXED_CONFIG =
  /(^|\/)(conftest\.py|(setup-?[tT]ests?|test-?[sS]etup)\.[cm]?[jt]sx?|settings\.gradle(\.kts)?|(site|user)customize\.py|vite\.config\.\w+|\.npmrc|Cargo\.toml|\.cargo\/config(\.toml)?|pom\.xml|build\.gradle(\.kts)?|gradle\.properties|\.mvn\/maven\.config)$/

/** A checker's own settings matter only if a check runs it. */
const CHECKER_CONFIG: Record<string, RegExp> = {
  eslint: /(^|\/)(eslint\.config\.\w+|\.eslintrc[.\w]*|\.eslintignore)$/,
  oxlint: /(^|\/)\.oxlintrc\.json$/,
  tsc: /(^|\/)tsconfig[.\w]*\.json$/,
  ruff: /(^|\/)\.?ruff\.toml$/,
  mypy: /(^|\/)\.?mypy\.ini$/,
  flake8: /(^|\/)\.flake8$/,
  'golangci-lint': /(^|\/)\.golangci\.\w+$/,
  make: /^(GNU)?[Mm]akefile$/,
  just: /^[Jj]ustfile$/,
}

export function configKind(path: string, programs: ReadonlySet<string>): 'runner' | 'mixed' | undefined {
  const ofChecker = Object.entries(CHECKER_CONFIG).some(
    ([program, config]) => programs.has(program) && config.test(path),
  )
  if (RUNNER_CONFIG.test(path) || ofChecker) return 'runner'
  return MIXED_CONFIG.test(path) ? 'mixed' : undefined
}

const CHECK_WORD =
  /^(\w*(test|check|lint)(s|er|ing)?|(test|check)all|verif\w*|valid\w*|specs?|assert\w*|smoke|gates?|ci|gradlew|mvnw)$/

/** A check may also run the deliverable itself, as in `node src/cli.js --help`; only a script named like a check is one. */
export function looksLikeCheckScript(path: string): boolean {
  if (SPECIFICATION.test(path)) return false
  if (isCode(path) && /^(src|lib|app|pkg|cmd|internal)\/|\/src\//.test(path)) return false
  const words = path
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[^a-z]+/)
  return words.some((word) => CHECK_WORD.test(word))
}
