// Package managers, their runners, and compilers.
import { quote } from 'shell-quote'
import { isRecord, parseJson } from '../../base/validation.ts'
import type { Site } from '../site.ts'
import { alike, words } from '../text.ts'
import { NODE_FORMATTERS } from './formatters.ts'
import { launching, Options, type Call, type Program, type Programs } from './program.ts'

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

const LAUNCHERS: Record<string, string[]> = { npm: ['npx'], pnpm: ['pnpm', 'exec'], yarn: ['yarn'], bun: ['bunx'] }
const VALUED = 'prefix C dir cwd w workspace filter tag registry'

function scriptsOf(site: Site): Record<string, unknown> {
  const manifest = parseJson(site.analysis.disk.text(site.locate('package.json')?.entry))
  return isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {}
}

function runScript(site: Site, manager: string, script: string, args: string[]): void {
  const scripts = scriptsOf(site)
  const launcher = (program: string): string[] | false =>
    NODE_FORMATTERS.includes(program) && [...(LAUNCHERS[manager] ?? []), program]
  for (const name of [`pre${script}`, script, `post${script}`]) {
    const text = scripts[name]
    if (typeof text === 'string')
      launching(site, launcher, () => site.runBash(name === script ? `${text} ${quote(args)}` : text))
  }
}

/** All but npm hand every later word to the script, and run an installed program where no script has the name. */
function ranDirectly({ site: from, name, args, input }: Call): boolean {
  const options = new Options(args, { valued: VALUED, stopAtOperand: true })
  if (name === 'npm' || options.has('g global w workspace filter')) return false
  const site = from.at(options.value('prefix C dir cwd') ?? '.')
  const [word = '', ...rest] = options.operands.slice(options.operands[0] === 'run' ? 1 : 0)
  if (word === '' || INSTALLS.has(word) || LOOKS.has(word) || word === 'version') return false
  if (typeof scriptsOf(site)[word] === 'string') {
    runScript(site, name, word, rest.slice(rest[0] === '--' ? 1 : 0))
    site.opaque()
    return true
  }
  if (!NODE_FORMATTERS.includes(word) && !site.kind(`node_modules/.bin/${word}`)) return false
  launching(
    site,
    (program) => program === word && [name, word],
    () => site.run([word, ...rest], input),
  )
  return true
}

function nodePackages(call: Call): void {
  const { name } = call
  const options = new Options(call.args, { valued: VALUED })
  const site = call.site.at(options.value('prefix C dir cwd') ?? '.')
  const [verb = '', ...operands] = options.operands
  // Permission rules name the verb first, and a grant covers the options too.
  if (verb !== call.args[0])
    site.analysis.found.commands.push([
      name,
      ...options.operands,
      ...call.args.filter((arg) => !options.operands.includes(arg)),
    ])
  if (ranDirectly(call)) return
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
    return void launching(
      site,
      (program) => program === 'npx' && [name, verb],
      () => site.run(['npx', ...call.args.slice(call.args.indexOf(verb) + 1)]),
    )

  const elsewhere = options.has('g global w workspace filter')
  if (verb === 'version' || verb === 'init') site.write('package.json')
  else if (INSTALLS.has(verb) && operands.length > 0 && !elsewhere && !options.has('no-save')) {
    for (const file of ['package.json', LOCKFILES[name] ?? '']) site.manage(file)
  } else if (!elsewhere) {
    const [script = '', ...args] = verb === 'run' || verb === 'run-script' ? operands : [verb, ...operands]
    runScript(site, name, script, args)
  }
  site.opaque()
}

/** Runs the program that follows its own options, whose effects are then that program's. */
const runner =
  (verb?: string): Program =>
  ({ site, name, args, input }) => {
    const rest = verb === undefined ? args : args[0] === verb ? args.slice(1) : undefined
    const [program, ...programArgs] = new Options(rest ?? [], { valued: 'p package with', stopAtOperand: true })
      .operands
    if (program !== undefined) {
      const installed = program.replace(/(.)@.*/, '$1').replace(/^@biomejs\//, '')
      const launcher = [name, ...args.slice(0, args.length - programArgs.length)]
      return launching(
        site,
        (first) => first === installed && launcher,
        () => site.run([installed, ...programArgs], input),
      )
    }
    return LOOKS.has(args[0] ?? '') || args[0] === '--version' ? undefined : site.opaque()
  }

const pip: Program = ({ site, args }) => {
  if (!LOOKS.has(args[0] ?? 'help') && !['--version', '-V'].includes(args[0] ?? '')) site.opaque()
}

export const TOOLCHAIN: Programs = [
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
