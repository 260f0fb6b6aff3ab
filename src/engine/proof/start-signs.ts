// What shells and tools print when they cannot start on a check.

export type FaultKind =
  | 'program'
  | 'syntax'
  | 'script'
  | 'target'
  | 'module'
  | 'folder'
  | 'file'
  | 'manifest'
  | 'option'
  | 'permission'
  | 'and-or'
  | 'policy'
  | 'pipes'
  | 'cache'

export interface Sign {
  kind: FaultKind
  /** One line of output. Its group is the word at fault. */
  line: RegExp
  /** The word, where the line has none. */
  word?: string
  /** The file that the word stands for, if it is not a path. */
  pathOf?: (word: string) => string
  /** The command, or the package script that it runs, must match. */
  needs?: RegExp
  shell?: 'bash' | 'pwsh'
  /** Any but 0 if absent. */
  exitCodes?: number[]
  /** The word must be a folder that the command moves to. */
  isMove?: true
  /** The runner reports it as a failed test. */
  looksLikeTest?: true
}

/** Tools that no milestone is meant to write. */
export const TOOL =
  /^(node|np[mx]|pnpm|yarn|bun|deno|tsc|tsx|vitest|jest|mocha|eslint|python[\d.]*|pip3?|pytest|coverage|tox|nox|mypy|ruff|flake8|black|pylint|uv|poetry|go|cargo|rustc|c?make|ctest|gcc|g\+\+|cc|clang|javac?|mvn|gradle|dotnet|ruby|bundle|rspec|php|perl|prove)$/

/** After one of these, such words in the output are a test's. */
export const FAILED_TEST =
  /^\s*(not ok\b|[✖✗×●] (?!Unrecognized|Validation)|--- FAIL|FAIL(ED)?\b(?!.*\[setup failed)|\d+\) \S)|\b[1-9]\d* (failed|failing)\b|\bFail(ed|ures):\s+[1-9]|Assertion(Failed)?Error|panicked at|^Traceback /

const PYTHON = /\b(python[\d.]*|py)\b/
const PACKAGES = /\b(npm|pnpm|yarn|bun)\b/
const MAKE = /\bg?make\b/

const signs = (kind: FaultKind, rows: Omit<Sign, 'kind'>[]): Sign[] => rows.map((row) => ({ kind, ...row }))

const DENIED = /permission denied|read-only file system|operation not permitted|access (?:is )?denied/i

/** A refused write under this folder. A tool that only warns of one has gone on without it. */
const deniedIn = (folder: RegExp, word: string): Omit<Sign, 'kind'> => ({
  line: new RegExp(`^(?!.*warn)(?=.*(?:${DENIED.source})).*(?:${folder.source})`, 'i'),
  word,
})

export const SIGNS: readonly Sign[] = [
  ...signs('pipes', [
    {
      line: /^\s*(?:Caused by: )?(?:\[?Error:|error:|npm (?:error|ERR!)) '?spawn(?:Sync)?(?: .+)? EPERM\b/,
      looksLikeTest: true,
    },
  ]),
  ...signs('and-or', [{ line: /^The token '(?:&&|\|\|)' is not a valid statement separator/, shell: 'pwsh' }]),
  // The sentence is translated and wrapped, but the category is neither.
  ...signs('policy', [
    { line: /\.ps1 cannot be loaded|^\s+\+ CategoryInfo\s+: SecurityError: .*PSSecurityException/, shell: 'pwsh' },
  ]),
  ...signs('syntax', [
    {
      line: /^\S*bash: -c: line \d+: (?:syntax error|unexpected EOF|conditional binary)/,
      shell: 'bash',
      exitCodes: [1, 2],
    },
    // PowerShell's words, as bash takes them.
    {
      line: /^\S*bash: (?:line \d+: )?(?::\w+=.*|=|[A-Z][a-z]+-[A-Z]\w+): command not found$/,
      shell: 'bash',
      exitCodes: [127],
    },
    { line: /^ParserError:(?: *$| (?!\S*\.ps(?:m?)1))|^\s+\+ CategoryInfo\s+: ParserError: \(:\)/, shell: 'pwsh' },
    { line: /The term '(?:\w+=[^']*|export|source|\[\[?)' is not recognized/, shell: 'pwsh' },
  ]),
  ...signs('folder', [
    { line: /^\S*sh: (?:line \d+: )?(?:cd|pushd): (.+): (?:No such file or directory|Not a directory)$/ },
    { line: /^\S*sh: \d+: cd: can't cd to (.+)$/ },
    { line: /Cannot find path '([^']+)'/, shell: 'pwsh', isMove: true },
    { line: /^g?make: \*\*\* (.+): No such file or directory\. +Stop/ },
    { line: /^Failed to change working directory to "?([^"]+?)"?(?: :.*)?$/, needs: /\bctest\b/ },
    { line: /^Error: (.+) is not a directory$/, needs: /\bcmake\b/ },
    { line: /^CMake Error: The source directory "(.+)" does not exist/ },
    { line: /^ImportError: Start directory is not importable: '(.+)'$/, looksLikeTest: true },
  ]),
  ...signs('program', [
    { line: /^\S+: (?:line \d+: |\d+: )?(?:exec: )?([^\s:]+): (?:command )?not found$/, exitCodes: [127] },
    { line: /^\S*sh: (?:line \d+: |\d+: )?([^\s:]+): (?:command )?not found$/, needs: /\b(npm|pnpm|yarn|bun|make)\b/ },
    { line: /^(?:\S*env|timeout): (?:failed to run command )?['‘]?([^\s'’]+)['’]?: No such file/, exitCodes: [127] },
    { line: /^g?make(?:\[\d+\])?: ([^\s:]+): (?:No such file or directory|Command not found)$/ },
    { line: /The term '([^']+)' is not recognized/, shell: 'pwsh' },
    { line: /^'([^']+)' is not recognized as an internal or external command/ },
    { line: /^pyenv: (\S+): command not found$/ },
    { line: /^error: no such (?:sub)?command: `(.+)`/, needs: /\bcargo\b/ },
    { line: /^npm (?:error|ERR!) npx canceled due to missing packages.*\["(@?[^@"]+)/ },
  ]),
  ...signs('permission', [{ line: /^\S*sh: (?:line \d+: |\d+: )?([^:]+): Permission denied$/, exitCodes: [126] }]),
  ...signs('script', [
    { line: /^npm (?:error|ERR!) [Mm]issing script: "?([^"]+)"?$/ },
    {
      line: /ERR_PNPM_NO_SCRIPT\W+Missing script: (\S+)|ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+Command "(.+)" not found/,
    },
    {
      line: /^error:? (?:Command|Script) (?:not found )?"(.+)"|^Usage Error: Couldn't find a script named "(.+)"/,
      needs: PACKAGES,
    },
    { line: /^Error: no test specified$/, word: 'test', needs: /no test specified/ },
  ]),
  ...signs('target', [
    { line: /^g?make: \*\*\* No rule to make target [`']([^']+)'\. +Stop/, needs: MAKE },
    // make takes a folder named test for a finished target.
    { line: /^g?make: (?:Nothing to be done for [`'](tests?)'|[`'](tests?)' is up to date)\.$/, exitCodes: [0] },
  ]),
  ...signs('manifest', [
    { line: /^g?make: \*\*\* No targets specified and no makefile found/, word: 'Makefile', needs: MAKE },
    {
      line: /^npm (?:error|ERR!) enoent .*package\.json|ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)|^error Couldn't find a package\.json/,
      word: 'package.json',
      needs: PACKAGES,
    },
    { line: /^error: could not find `Cargo\.toml`/, word: 'Cargo.toml', needs: /\bcargo\b/ },
    {
      line: /^go: (?:go\.mod file not found|cannot find main module)|directory prefix \S+ does not contain main module/,
      word: 'go.mod',
      needs: /\bgo\b/,
    },
    { line: /requires a project to execute but there is no POM/, word: 'pom.xml', needs: /\bmvnw?\b/ },
    { line: /^Directory '.+' does not contain a Gradle build/, word: 'build.gradle', needs: /\bgradlew?\b/ },
    { line: /^MSBUILD : error MSB1003/, word: '*.csproj', needs: /\bdotnet\b/ },
    { line: /does not appear to contain CMakeLists\.txt/, word: 'CMakeLists.txt', needs: /\bcmake\b/ },
  ]),
  ...signs('module', [
    { line: /^\S.*?python[\d.]*(?:\.exe)?: No module named '?([\w.]+?)(?:\.__main__)?(?:['; ].*)?$/, needs: PYTHON },
    { line: /: Error while finding module specification for '([\w.]+)' \(ModuleNotFoundError/, needs: PYTHON },
    {
      line: /^ModuleNotFoundError: No module named '([\w.]*test[\w.]*)'$/,
      needs: /-m\s+unittest\b/,
      looksLikeTest: true,
    },
  ]),
  ...signs('file', [
    { line: /^\S*sh: (?:line \d+: )?([^:]+): No such file or directory$/, exitCodes: [127] },
    { line: /^error: no test target named `(.+?)`/, needs: /\bcargo\b/, pathOf: (name) => `tests/${name}.rs` },
    { line: /^filter: +(\S+\.[cm]?[jt]sx?)$/, needs: /\bvitest\b/ },
    { line: /^Pattern: (\S+\.[cm]?[jt]sx?) - 0 matches$/, needs: /\bjest\b/ },
    { line: /^Error: Cannot find module '(\/.+|[A-Za-z]:.+)'$|^Could not find '(.+)'$/, needs: /\b(node|tsx)\b/ },
    { line: /: can't open file '(.+)': \[Errno 2\]/, needs: PYTHON },
    { line: /^ERROR: (?:file or directory )?not found: (.+)$/, exitCodes: [4] },
    { line: /^\S*sh: \d+: (?:cannot open|Can't open) ([^:]+)(?:: No such file.*)?$/ },
    { line: /^\S*ruby\S*: No such file or directory -- (.+) \(LoadError\)$/ },
    { line: /^Can't open perl script "(.+)": No such file|^Could not open input file: (.+)$/ },
    { line: /^\S*lua[\d.]*: cannot open ([^\s:]+)|^couldn't read file "(.+)": no such file/ },
    { line: /^Error: No test files found: "(.+)"$/, needs: /\bmocha\b/ },
    { line: /^(?:pattern (\S+): )?l?stat (\S+): (?:directory not found|no such file or directory)$/, needs: /\bgo\b/ },
    { line: /^error: manifest path `(.+)` does not exist|^Error: Unable to access jarfile (.+)$/ },
    { line: /^The argument '(.+)' (?:is not recognized as the name of a script file|to the -File parameter does not)/ },
  ]),
  ...signs('option', [
    { line: /^\S*node(?:\.exe)?: bad option: ([^\s=]+)/, exitCodes: [9] },
    {
      line: /^\S*(?:pytest|__main__\.py|python[\d.]* -m \w+)(?: discover)?: error: unrecognized arguments: ([^\s=]+)/,
      needs: /\b(pytest|unittest)\b/,
    },
    { line: /^CACError: Unknown option `(.+)`/, needs: /\bvitest\b/ },
    { line: /^\s*Unrecognized option "(.+?)"\./, needs: /\bjest\b/ },
    {
      line: /^error: (?:unexpected argument|Found argument|Unrecognized option:) '([^']+)'/,
      needs: /\bcargo\s+(test|check|clippy|build)\b/,
    },
    { line: /^flag provided but not defined: (\S+)/, needs: /\bgo\s+(test|vet|build)\b/, looksLikeTest: true },
    { line: /^g?make: (?:unrecognized|invalid) option (?:-- )?[`']([^']+)'/ },
    { line: /^CMake Error: Unknown argument:? (\S+)/ },
    { line: /^Unable to parse command line options: Unrecognized option: (\S+)/, needs: /\bmvnw?\b/ },
    { line: /^(?:> )?Unknown command-line option '(.+)'/, needs: /\bgradlew?\b/ },
    { line: /^error TS5023: Unknown compiler option '(.+)'/, needs: /\btsc\b/ },
    { line: /^Switch: (-\S+)/, needs: /\bdotnet\s+(test|build)\b/ },
  ]),
  // The word is the setting that moves the cache.
  ...signs('cache', [
    { ...deniedIn(/^failed to initialize build cache|[\\/]go-build[\\/]/, 'GOCACHE'), looksLikeTest: true },
    deniedIn(/[\\/]go[\\/]pkg[\\/]|^go: could not create module cache/, 'GOPATH'),
    { line: /^\W*Could not initialize native services/, word: 'GRADLE_USER_HOME', needs: /\bgradlew?\b/ },
    deniedIn(/[\\/]\.gradle[\\/](?:wrapper|caches|daemon|native)/, 'GRADLE_USER_HOME'),
    { line: /\[ERROR\] Could not create local repository at /, word: '-Dmaven.repo.local' },
    deniedIn(/[\\/]\.m2[\\/]/, '-Dmaven.repo.local'),
    deniedIn(/[\\/]\.cargo[\\/](?:registry|git|\.package-cache)/, 'CARGO_HOME'),
    {
      line: /^(?:error: | +)failed to (?:create|open) .*[\\/]\.cargo[\\/](?:registry|git|\.package-cache)/,
      word: 'CARGO_HOME',
    },
    { line: /^npm (?:error|ERR!) path .*[\\/](?:_cacache|_npx)\b/, word: 'npm_config_cache', needs: /\bnp[mx]\b/ },
    deniedIn(/[\\/]\.nuget[\\/]/, 'NUGET_PACKAGES'),
    deniedIn(/[\\/]\.dotnet\b/, 'DOTNET_CLI_HOME'),
    deniedIn(/(?<!node_modules)\/\.cache\//, 'XDG_CACHE_HOME'),
  ]),
]
