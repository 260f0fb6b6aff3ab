// Formatters, and linters that fix.
import { expandGlob, hasWildcard } from '../glob.ts'
import type { Site } from '../site.ts'
import { alike, dirName, isKnown, under, words } from '../text.ts'
import { Options, type Call, type Program, type Programs } from './program.ts'

interface Formatter {
  /** It rewrites files only if one of these words is given; absent if it does by default. */
  when?: string
  unless?: string
  valued?: string
  extensions?: string
  /** Leading words that are not paths. */
  verbs?: string
  /** With no path it takes the current folder. */
  defaultsToHere?: boolean
  /** The paths that it rewrites, where those are not its operands. */
  paths?(call: Call, operands: string[]): string[]
  /** Its form for chosen paths, where that is not the same command with other operands. */
  narrowed?(call: Call, kept: string[]): string[]
  /** That form does not search folders. */
  filesOnly?: boolean
}

const WEB = '.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte'

function formatter(rules: Formatter): Program {
  return (call) => {
    const { site, name, args } = call
    const given = (flags: string): boolean => args.some((arg) => words(flags).includes(arg.split('=')[0] ?? ''))
    if ((rules.when !== undefined && !given(rules.when)) || given(`${rules.unless ?? ''} --help --version`)) {
      // Linters keep caches and can write reports.
      if (given('--cache -o --output-file')) site.opaque()
      return
    }
    const options = new Options(args, { valued: rules.valued })
    const operands = options.operands.filter(
      (operand) => !words(rules.verbs ?? '').includes(operand) && operand !== '-' && operand !== toolchainIn(args)[0],
    )
    const written =
      rules.paths?.(call, operands) ??
      (operands.length === 0 && rules.defaultsToHere ? ['.'] : operands.map((path) => path.replace(/\/\.\.\.$/, '')))
    const paths = written.flatMap((path) => (site.kind(path) || !hasWildcard(path) ? path : matching(site, path)))
    for (const path of paths) if (site.kind(path) !== 'folder') site.write(path)
    const places = paths.flatMap((path) => (site.kind(path) === 'folder' ? site.at(path).cwd : []))
    if (places.length === 0) return
    const kept = args.filter((arg) => !operands.includes(arg))
    site.analysis.affectTree({
      kind: 'format',
      command: [name, ...args],
      places,
      reach: ['present'],
      extensions: rules.extensions === undefined ? undefined : words(rules.extensions),
      narrowed: rules.narrowed?.(call, kept) ?? [name, ...kept],
      takesFolders: !rules.filesOnly,
    })
  }
}

/** These tools expand quoted globs themselves, one list in braces included. */
function matching(site: Site, pattern: string): string[] {
  const [list, choices] = /\{([^{}]*)\}/.exec(pattern) ?? []
  const patterns = list && choices ? choices.split(',').map((choice) => pattern.replace(list, () => choice)) : [pattern]
  return patterns
    .flatMap((one) => expandGlob(site, one, { globstar: true }))
    .filter((path) => !path.includes('node_modules/'))
}

/** Rust's tools take `+nightly` and the like before anything else. */
const toolchainIn = (args: string[]): string[] => args.slice(0, 1).filter((arg) => arg.startsWith('+'))

/** A toolchain with its own formatter under a subcommand; whatever else it does is opaque. */
const withFormatter =
  (verb: string, rules: Formatter): Program =>
  (call) => {
    const args = call.args.slice(toolchainIn(call.args).length)
    // Permission rules name the subcommand, whatever came before it.
    if (args.length < call.args.length) call.site.analysis.found.commands.push([call.name, ...args])
    if (args[0] === verb) return formatter({ ...rules, verbs: verb, defaultsToHere: true })(call)
    if (!['version', '--version', 'env', 'list', 'doc', 'help'].includes(args[0] ?? 'help')) call.site.opaque()
  }

const CARGO_VALUED = 'p package manifest-path'
const manifestIn = (site: Site, folder: string): string =>
  site.analysis.disk.text(site.locate(under(folder, 'Cargo.toml'))?.entry)

/** The folders with a manifest at or above this one, nearest first. */
function cratesAbove(site: Site): string[] {
  const parent = site.at('..')
  const above = isKnown(site.cwd) && parent.cwd !== site.cwd ? cratesAbove(parent) : []
  return site.kind('Cargo.toml') ? [site.cwd, ...above] : above
}

/** Files after `--` are formatted as well as the crate, never instead of it. */
function crates({ site, args }: Call): string[] {
  const options = new Options(args, { valued: CARGO_VALUED })
  const above = cratesAbove(site.at(dirName(options.value('manifest-path') ?? 'Cargo.toml')))
  const [nearest = '.', top = nearest] = [above[0], above.at(-1)]
  const packages = options.values('p package')
  if (packages.length === 0) return [options.has('all') ? top : nearest]
  const walked = site.walk(top, ({ relative }) => !/(^|\/)(\.git|target|node_modules)$/.test(relative)) ?? []
  const named = walked
    .flatMap(({ relative }) => (/(^|\/)Cargo\.toml$/.test(relative) ? dirName(under(top, relative)) : []))
    .filter((folder) => packages.includes(/^name *= *"(.*?)"/m.exec(manifestIn(site, folder))?.[1] ?? ''))
  return named.length === packages.length ? named : [top]
}

/** Without cargo to tell it, rustfmt assumes the 2015 edition. */
function rustfmtFor({ site, args }: Call): string[] {
  const editions = cratesAbove(site).flatMap(
    (folder) => /^edition *= *"(\d+)"/m.exec(manifestIn(site, folder))?.[1] ?? [],
  )
  return ['rustfmt', ...toolchainIn(args), '--edition', editions[0] ?? '2021']
}

/** `--include` takes every word up to the next option. */
function included(args: string[]): string[] {
  const rest = args.includes('--include') ? args.slice(args.indexOf('--include') + 1) : []
  const end = rest.findIndex((arg) => arg.startsWith('-'))
  return end === -1 ? rest : rest.slice(0, end)
}

const DOTNET: Formatter = {
  unless: '--verify-no-changes',
  extensions: '.cs .vb',
  // Its operand is a project, of which it rewrites the sources.
  paths: ({ args }, operands) =>
    included(args).length > 0
      ? included(args)
      : [dirName(operands.find((operand) => /\.(\w+proj|slnx?)$/.test(operand)) ?? '.')],
  narrowed: ({ name, args }) => [
    name,
    ...args.filter((arg) => arg !== '--include' && !included(args).includes(arg)),
    '--include',
  ],
  filesOnly: true,
}

const PYTHON = { extensions: '.py .pyi .ipynb', valued: 'l line-length config select ignore exclude profile' }

/** Those that a project installs under `node_modules`, where a shell does not find them. */
export const NODE_FORMATTERS = words('prettier eslint oxlint stylelint biome')

export const FORMATTERS: Programs = [
  [
    'prettier',
    formatter({ when: '--write -w', valued: 'config ignore-path log-level parser plugin print-width tab-width' }),
  ],
  [
    'eslint',
    formatter({
      when: '--fix',
      valued: 'c config ext rule f format max-warnings',
      extensions: WEB,
      defaultsToHere: true,
    }),
  ],
  ['oxlint', formatter({ when: '--fix', valued: 'c config', extensions: WEB, defaultsToHere: true })],
  ['stylelint', formatter({ when: '--fix', valued: 'config', extensions: '.css .scss .less', filesOnly: true })],
  ['biome', formatter({ when: '--write --fix --apply', verbs: 'check format lint', defaultsToHere: true })],
  ...alike('black isort', formatter({ ...PYTHON, unless: '--check --check-only --diff' })),
  ...alike('autopep8 yapf autoflake', formatter({ ...PYTHON, when: '-i --in-place' })),
  [
    'ruff',
    formatter({
      ...PYTHON,
      when: 'format --fix',
      unless: '--check --diff',
      verbs: 'check format',
      defaultsToHere: true,
    }),
  ],
  ...alike('gofmt goimports gofumpt', formatter({ when: '-w', extensions: '.go' })),
  ['shfmt', formatter({ when: '-w --write', valued: 'i ln', extensions: '.sh .bash' })],
  ['clang-format', formatter({ when: '-i', filesOnly: true })],
  [
    'rustfmt',
    formatter({ unless: '--check', valued: 'edition config config-path', extensions: '.rs', filesOnly: true }),
  ],
  ['rubocop', formatter({ when: '-a -A --autocorrect --autocorrect-all', extensions: '.rb', defaultsToHere: true })],
  [
    'cargo',
    withFormatter('fmt', {
      unless: '--check',
      valued: CARGO_VALUED,
      extensions: '.rs',
      paths: crates,
      narrowed: rustfmtFor,
      filesOnly: true,
    }),
  ],
  ['go', withFormatter('fmt', { extensions: '.go', narrowed: () => ['gofmt', '-w'] })],
  ['deno', withFormatter('fmt', { unless: '--check' })],
  ['dotnet', withFormatter('format', DOTNET)],
  ['terraform', withFormatter('fmt', { unless: '-check', extensions: '.tf', filesOnly: true })],
]
