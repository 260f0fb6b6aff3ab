// Programs that run another program or a script.
import { followNode } from '../inline/node.ts'
import { followPerl } from '../inline/perl.ts'
import { followPython } from '../inline/python.ts'
import { alike, isKnown, UNKNOWN, words } from '../text.ts'
import { launching, inputOf, Options, type Program, type Programs } from './program.ts'

/** `skip` operands, such as a duration, come before the command. */
const wrapper =
  (valued: string, skip = 0): Program =>
  ({ site, args, input }) => {
    const options = new Options(args, { valued, stopAtOperand: true })
    return site.run(options.operands.slice(skip), input)
  }

const env: Program = ({ site, args, input }) => {
  const options = new Options(args, { valued: 'u C S unset chdir split-string', stopAtOperand: true })
  const operands = [
    ...options.values('S split-string').flatMap(words),
    ...options.operands.filter((operand, index) => index > 0 || operand !== '-'),
  ]
  const start = operands.findIndex((operand) => !/^\w+=/.test(operand))
  if (start === -1) return void site.analysis.variables.add('*')
  const assigned = operands
    .slice(0, start)
    .map((pair): [string, string] => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)])
  return site
    .at(options.value('C chdir') ?? '.')
    .withVariables(assigned)
    .run(operands.slice(start), input)
}

const time: Program = ({ site, args, input }) => {
  const options = new Options(args, { valued: 'o f output format', stopAtOperand: true })
  for (const file of options.values('o output')) site.write(file)
  return site.run(options.operands, input)
}

const flock: Program = ({ site, args, input }) => {
  const [lock, ...command] = new Options(args, { valued: 'w E', stopAtOperand: true }).operands
  if (lock === undefined || command.length === 0) return undefined
  if (!site.kind(lock)) site.write(lock)
  return command[0] === '-c' ? site.runBash(command[1] ?? '') : site.run(command, input)
}

const shell: Program = ({ site, args, input }) => {
  const options = new Options(
    args.map((arg) => arg.replace(/^\+([oO])$/, '-$1')),
    { valued: 'o O rcfile', stopAtOperand: true },
  )
  const [first, ...rest] = options.operands
  if (options.has('n version help')) return undefined
  const settings = options
    .values('O')
    .map((name) => `shopt -s ${name};`)
    .join('')
  if (options.has('c')) return site.runBash(settings + (first ?? ''), rest, input)
  if (first === undefined || first === '-' || options.has('s'))
    return site.runBash(input(), ['sh', ...options.operands])
  return site.runBash(site.script(first), options.operands, input)
}

const pwsh: Program = ({ site, args, input }) => {
  const named = (name: string): number =>
    args.findIndex((arg) => arg.length > 1 && `-${name}`.startsWith(arg.toLowerCase()))
  const [command, encoded, folder] = [named('command'), named('encodedcommand'), named('workingdirectory')]
  if (named('version') === 0) return undefined
  const inline = args.slice(command + 1).join(' ')
  const decoded =
    encoded !== -1 && isKnown(args.join(''))
      ? Buffer.from(args[encoded + 1] ?? '', 'base64').toString('utf16le')
      : UNKNOWN
  const file = args.find((arg) => /\.ps1$/i.test(arg))
  const script = command === -1 ? (file === undefined ? decoded : site.script(file)) : inline === '-' ? input() : inline
  return site.analysis.interpreters.pwsh(folder === -1 ? site : site.at(args[folder + 1] ?? '.'), script)
}

const python: Program = (call) => {
  const { site, args } = call
  const moduleAt = args.indexOf('-m')
  const end = args.findIndex((arg) => /^-[A-Za-z]*[cm]$/.test(arg))
  const options = new Options(end === -1 ? args : args.slice(0, end + 2), { valued: 'c m W X', stopAtOperand: true })
  const [script = '-', ...rest] = options.operands
  if (options.has('V version h help')) return undefined
  if (options.has('m')) {
    const launcher = (program: string): string[] | false => program === args[moduleAt + 1] && [call.name, '-m', program]
    return launching(site, launcher, () => site.run(args.slice(moduleAt + 1), call.input))
  }
  if (options.has('c')) return followPython(site, options.value('c') ?? '', ['-c', ...args.slice(end + 2)])
  return followPython(site, script === '-' ? call.input() : site.script(script), [script, ...rest])
}

const node: Program = ({ site, args, input }) => {
  const spelled = args.map((arg) => (arg === '-pe' ? '-p' : arg))
  const options = new Options(spelled, { valued: 'e p r eval print require import input-type', stopAtOperand: true })
  const code = options.value('e p eval print')
  if (options.has('v c version check h help')) return
  if (options.has('test') || options.values('r require import').some((module) => !/^(node:)?(fs|path)$/.test(module)))
    site.opaque()
  if (code !== undefined) followNode(site, code, ['node', ...options.operands])
  else if ((options.operands[0] ?? '-') === '-') followNode(site, input(), ['node', '-', ...options.operands.slice(1)])
  else followNode(site, site.script(options.operands[0] ?? ''), ['node', ...options.operands])
}

/** Perl and Ruby share their switches: -e for a script, -i to rewrite the files that follow. */
const oneLiner: Program = (call) => {
  const { site, name } = call
  const spelled = call.args.map((arg) =>
    /^-[a-z\d]*\d/i.test(arg) ? arg.replace(/^(-[anplw]*)(?:0\d*|(?<=l)\d+)/, '$1w') : arg,
  )
  const options = new Options(spelled, {
    valued: name === 'perl' ? 'e E I' : 'e I r',
    attached: 'i M m F C',
    stopAtOperand: true,
  })
  if (options.has('v version c')) return
  const script = options.has('e E')
    ? options.values('e E').join('\n')
    : options.operands[0] === undefined
      ? call.input()
      : site.script(options.operands[0])
  const files = options.has('e E') ? options.operands : options.operands.slice(1)
  inputOf(call, files)
  followPerl(site, [...options.values('M m').map((module) => `use ${module};`), script].join('\n'), files, name)
  for (const file of options.has('i') ? files : []) {
    for (const suffix of new Set(['', options.value('i') ?? '']))
      site.replace(suffix.includes('*') ? suffix.replace('*', file) : file + suffix)
  }
}

const jsonTool: Program = ({ site, args }) => {
  const [from, to] = new Options(args, { valued: 'indent' }).operands
  if (from !== undefined) site.read(from)
  if (to !== undefined) site.write(to)
}

export const WRAPPERS: Programs = [
  ...alike('nohup setsid busybox unbuffer chronic caffeinate', wrapper('')),
  ...alike('sudo doas', wrapper('u g user group')),
  ...alike('nice ionice', wrapper('n c adjustment')),
  ['stdbuf', wrapper('i o e')],
  ['timeout', wrapper('s k signal kill-after', 1)],
  ['taskset', wrapper('', 1)],
  ...alike('env cross-env', env),
  ['time', time],
  ['flock', flock],
  ...alike('bash sh dash zsh ksh', shell),
  ...alike('pwsh powershell', pwsh),
  ...alike('python python2 python3 py', python),
  ['json.tool', jsonTool],
  ...alike('node nodejs', node),
  ...alike('perl ruby', oneLiner),
]
