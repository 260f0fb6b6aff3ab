// Formatters, linters and package managers.
import { quote } from 'shell-quote'
import { isRecord, parseJson } from '../../engine/input.ts'
import { expandGlob, hasWildcard } from '../glob.ts'
import type { Site } from '../site.ts'
import { alike, words } from '../text.ts'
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
}

const WEB = '.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte'

function formatter(rules: Formatter): Program {
  return ({ site, name, args }) => {
    const given = (flags: string): boolean => args.some((arg) => words(flags).includes(arg.split('=')[0] ?? ''))
    if ((rules.when !== undefined && !given(rules.when)) || given(`${rules.unless ?? ''} --help --version`)) {
      // Linters keep caches and can write reports.
      if (given('--cache -o --output-file')) site.opaque()
      return
    }
    const options = new Options(args, { valued: rules.valued })
    const operands = options.operands.filter(
      (operand) => !words(rules.verbs ?? '').includes(operand) && operand !== '-',
    )
    const written =
      operands.length === 0 && rules.defaultsToHere ? ['.'] : operands.map((path) => path.replace(/\/\.\.\.$/, ''))
    const paths = written.flatMap((path) => (site.kind(path) || !hasWildcard(path) ? path : matching(site, path)))
    for (const path of paths) if (site.kind(path) !== 'folder') site.write(path)
    const scope = paths.flatMap((path) => (site.kind(path) === 'folder' ? site.at(path).cwd : []))
    if (scope.length === 0) return
    const scoped = [name, ...args.filter((arg) => !operands.includes(arg))]
    const extensions = rules.extensions === undefined ? undefined : words(rules.extensions)
    site.analysis.affectTree({
      kind: 'format',
      command: [name, ...args],
      scope,
      reach: ['present'],
      extensions,
      scoped,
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

/** A toolchain with its own formatter under a subcommand; whatever else it does is opaque. */
const withFormatter =
  (verb: string, rules: Formatter): Program =>
  (call) => {
    if (call.args[0] === verb) return formatter({ ...rules, verbs: verb, defaultsToHere: true })(call)
    if (!['version', '--version', 'env', 'list', 'doc', 'help'].includes(call.args[0] ?? 'help')) call.site.opaque()
  }

const LOOKS = new Set(
  words('ls list ll view info show why explain outdated root prefix bin help whoami ping search freeze check'),
)
const INSTALLS = new Set(words('install i add uninstall remove rm un update up upgrade'))
const LOCKFILES: Record<string, string> = {
  npm: 'package-lock.json',
  pnpm: 'pnpm-lock.yaml',
  yarn: 'yarn.lock',
  bun: 'bun.lock',
}

function runScript(site: Site, script: string, args: string[]): void {
  const manifest = parseJson(site.analysis.disk.text(site.locate('package.json')?.entry))
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {}
  for (const name of [`pre${script}`, script, `post${script}`]) {
    const text = scripts[name]
    if (typeof text === 'string') site.runBash(name === script ? `${text} ${quote(args)}` : text)
  }
}

function nodePackages(call: Call): void {
  const { name } = call
  const options = new Options(call.args, { valued: 'prefix C dir cwd w workspace filter tag registry' })
  const site = call.site.at(options.value('prefix C dir cwd') ?? '.')
  const [verb = '', ...operands] = options.operands
  if (verb !== call.args[0]) site.analysis.found.commands.push([name, verb, ...operands])
  const reads = (verb === 'config' || verb === 'pkg') && ['get', 'list', 'ls'].includes(operands[0] ?? '')
  const lists = ['run', 'version'].includes(verb) && operands.length === 0
  if (
    (LOOKS.has(verb) && verb !== 'check') ||
    reads ||
    lists ||
    options.has('dry-run help') ||
    (verb === '' && options.has('v version'))
  )
    return
  if (verb === 'pkg') return site.write('package.json')
  if (verb === 'exec' || verb === 'dlx' || verb === 'x')
    return void site.run(['npx', ...call.args.slice(call.args.indexOf(verb) + 1)])

  const elsewhere = options.has('g global w workspace filter')
  if (verb === 'version' || verb === 'init') site.write('package.json')
  else if (INSTALLS.has(verb) && operands.length > 0 && !elsewhere && !options.has('no-save')) {
    for (const file of ['package.json', LOCKFILES[name] ?? '']) site.write(file)
  } else if (!elsewhere) {
    const [script = '', ...args] = verb === 'run' || verb === 'run-script' ? operands : [verb, ...operands]
    runScript(site, script, args)
  }
  site.opaque()
}

/** Runs the program that follows its own options, whose effects are then that program's. */
const runner =
  (verb?: string): Program =>
  ({ site, args, input }) => {
    const rest = verb === undefined ? args : args[0] === verb ? args.slice(1) : undefined
    const [program, ...programArgs] = new Options(rest ?? [], { valued: 'p package with', stopAtOperand: true })
      .operands
    if (program !== undefined) return site.run([program.replace(/(.)@.*/, '$1'), ...programArgs], input)
    return LOOKS.has(args[0] ?? '') || args[0] === '--version' ? undefined : site.opaque()
  }

const pip: Program = ({ site, args }) => {
  if (!LOOKS.has(args[0] ?? 'help') && !['--version', '-V'].includes(args[0] ?? '')) site.opaque()
}

const PYTHON = { extensions: '.py .pyi .ipynb', valued: 'l line-length config select ignore exclude profile' }

export const TOOLCHAIN: Programs = [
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
  ['stylelint', formatter({ when: '--fix', valued: 'config', extensions: '.css .scss .less' })],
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
  ['clang-format', formatter({ when: '-i' })],
  ['rustfmt', formatter({ unless: '--check', valued: 'edition config', extensions: '.rs' })],
  ['rubocop', formatter({ when: '-a -A --autocorrect --autocorrect-all', extensions: '.rb', defaultsToHere: true })],
  ['cargo', withFormatter('fmt', { unless: '--check', valued: 'p package', extensions: '.rs' })],
  ['go', withFormatter('fmt', { extensions: '.go' })],
  ['deno', withFormatter('fmt', { unless: '--check' })],
  ['dotnet', withFormatter('format', { unless: '--verify-no-changes', extensions: '.cs .vb' })],
  ['terraform', withFormatter('fmt', { unless: '-check', extensions: '.tf' })],
  ...alike('npm pnpm yarn bun', nodePackages),
  ...alike('npx bunx uvx', runner()),
  ...alike('uv poetry pipenv pipx', runner('run')),
  ['bundle', runner('exec')],
  ...alike('pip pip3', pip),
  ['tsc', ({ site, args }) => void (args.some((arg) => /^(--noEmit|-v|--showConfig)$/i.test(arg)) || site.opaque())],
  [
    'make',
    ({ site, args }) =>
      void (new Options(args, { valued: 'C f j' }).has('n q dry-run just-print version') || site.opaque()),
  ],
]
