// Programs that change a file's text by a script or a patch.
import type { Site } from '../site.ts'
import { alike, isKnown, linesOf, unescape, UNKNOWN } from '../text.ts'
import { inputOf, writer, type Program, type Programs } from './program.ts'
import { sed } from './sed.ts'

const AWK_TOKEN = /"(?:[^"\\\n]|\\.)*"?|#.*|[A-Za-z_]\w*|\|\||>>|>=|\S|\n/y
const AWK_REGEX = /\/(?:[^/\\\n]|\\.)*\/?/y

function awkTokens(program: string): string[] {
  const tokens: string[] = []
  for (let at = 0; at < program.length;) {
    const pattern = program[at] === '/' && !/^[\w")\]]/.test(tokens.at(-1) ?? '') ? AWK_REGEX : AWK_TOKEN
    pattern.lastIndex = at
    const token = pattern.exec(program)?.[0]
    at += token?.length ?? 1
    if (token !== undefined && !token.startsWith('#')) tokens.push(token)
  }
  return tokens
}

/** Follows awk's three ways out: `print > file`, `print | command` or `command | getline`, and `system`. */
function followAwk(site: Site, program: string, given: Map<string, string>): void {
  const tokens = awkTokens(program)
  const variables = new Map(given)
  const ends = (token = ';'): boolean => ';}\n'.includes(token)
  const valueOf = (parts: string[]): string =>
    parts
      .map((part) =>
        part.startsWith('"')
          ? unescape(part.slice(1, -1))
          : '()'.includes(part)
            ? ''
            : (variables.get(part) ?? UNKNOWN),
      )
      .join('')
  const expressionFrom = (start: number): string => {
    const ahead = tokens.slice(start, start + 20)
    const end = ahead.findIndex(ends)
    return end === -1 && ahead.length === 20 ? UNKNOWN : valueOf(end === -1 ? ahead : ahead.slice(0, end))
  }
  let [depth, printDepth] = [0, -1]
  for (const [index, token] of tokens.entries()) {
    const [previous = '', following = ''] = [tokens[index - 1], tokens[index + 1]]
    if (token === '(' || token === ')') depth += token === '(' ? 1 : -1
    else if (ends(token) && previous !== ',') printDepth = -1
    else if (token === 'print' || token === 'printf') printDepth = depth
    else if (token === '=' && /^\w/.test(previous) && following !== '=')
      variables.set(previous, variables.has(previous) ? UNKNOWN : expressionFrom(index + 1))
    else if ((token === '>' || token === '>>') && depth === printDepth) site.write(expressionFrom(index + 1))
    else if (token === '|' && following === 'getline')
      site.runBash(/^[\w")]/.test(tokens[index - 2] ?? '') && tokens[index - 2] !== ')' ? UNKNOWN : valueOf([previous]))
    else if (token === '|' || token === 'system') site.runBash(expressionFrom(index + 1))
    else if (token === '@') site.opaque()
  }
}

const awk = writer(
  { valued: 'F v f i e assign field-separator include file', stopAtOperand: true },
  (options, call) => {
    const { site } = call
    const program = options.has('f file')
      ? site.script(options.value('f file') ?? '')
      : (options.value('e') ?? options.operands.shift() ?? '')
    const isAssignment = (operand: string): boolean => /^\w+=/.test(operand)
    const files = options.operands.filter((operand) => !isAssignment(operand))
    const assignments = [...options.values('v assign'), ...options.operands.filter(isAssignment)]
    const variables = new Map(
      assignments.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
    )
    if (files.length === 1) variables.set('FILENAME', files[0] ?? '')
    inputOf(call, files)
    if (!isKnown(program) || options.values('i include').some((library) => library !== 'inplace')) site.opaque()
    followAwk(site, program, variables)
    if (options.value('i include') === 'inplace') for (const file of files) site.replace(file)
  },
)

/** The files that a unified diff changes. */
export function applyPatch(site: Site, patch: string, strip: number | undefined, backup = ''): void {
  const lines = isKnown(patch) ? linesOf(patch) : []
  const cut = (path: string): string =>
    path
      .split('/')
      .slice(strip ?? -1)
      .join('/')
  const paths = lines.flatMap((line, index) => {
    const renamed = /^(?:rename (?:from|to)|copy to) (.+)/.exec(line)?.[1]
    if (renamed !== undefined) return renamed
    const sameName = /^diff --git (a\/(.{1,500})) b\/\2$/.exec(line)?.[1]
    if (sameName !== undefined) return cut(sameName)
    if (!line.startsWith('+++ ') || !lines[index - 1]?.startsWith('--- ')) return []
    const names = [line, lines[index - 1] ?? ''].map((header) => header.slice(4).split('\t')[0] ?? '')
    const real = names.filter((name) => name !== '/dev/null').map(cut)
    return real.find((name) => site.kind(name)) ?? real[0] ?? []
  })
  if (paths.length === 0 || paths.some((path) => path.includes('"'))) site.opaque()
  for (const path of paths) for (const suffix of new Set(['', backup])) site.replace(path + suffix)
}

const patch = writer(
  { valued: 'p i o d r z F strip input output directory reject-file suffix fuzz' },
  (options, call) => {
    if (options.has('dry-run')) return
    const site = call.site.at(options.value('d directory') ?? '.')
    const [original, patchFile = options.value('i input')] = options.operands
    const backup = options.has('b backup') ? (options.value('z suffix') ?? '.orig') : ''
    const output = options.value('o output')
    const strip = options.value('p strip')
    if (output !== undefined) return output === '-' ? undefined : site.write(output)
    // A hunk that does not fit leaves .rej and .orig files.
    site.opaque()
    if (original !== undefined) for (const suffix of new Set(['', backup])) site.replace(original + suffix)
    else
      applyPatch(
        site,
        (patchFile === undefined ? call.input : site.read(patchFile))(),
        strip === undefined ? undefined : Number(strip),
        backup,
      )
  },
)

const lineEditor = writer({ valued: 'c u i S p cmd' }, (options, { site, input }) => {
  const files = options.operands.filter((operand) => !operand.startsWith('+') && operand !== '-')
  const given = [
    ...options.values('c cmd'),
    ...options.operands.filter((operand) => operand.startsWith('+')).map((operand) => operand.slice(1)),
  ]
  const typed = given.some((command) => /(^|\|) ?(wq|x|q)a?!?$/.test(command)) ? '' : input()
  const commands = [...given, typed]
    .join('\n')
    .split(/[\n|]/)
    .map((command) => command.trim())
  if (
    !isKnown(commands.join('')) ||
    options.has('S') ||
    commands.some((command) => /^[:%\d,.$]*(!|[rw] !|e |sav|\w+do\b)/.test(command))
  )
    site.opaque()
  for (const command of commands) {
    const saved = /^[:%\d,.$]*(?:wq?a?|W|xa?|write|update)!?(?: +(?:>> ?)?(.+))?$/.exec(command)
    for (const file of saved?.[1] === undefined ? (saved || !isKnown(command) ? files : []) : [saved[1]])
      site.write(file)
  }
})

/** Rewrites its files only when given one of these options; the first operand is its script. */
const optionallyInPlace = (flags: string): Program =>
  writer({}, (options, call) => {
    const files = options.operands.filter((operand) => call.site.kind(operand) === 'file' || !isKnown(operand))
    inputOf(call, files)
    if (options.has(flags)) for (const file of files) call.site.write(file)
  })

export const EDITORS: Programs = [
  ...alike('sed gsed', sed),
  ...alike('awk gawk mawk nawk', awk),
  ...alike('ed ex vi vim nvim', lineEditor),
  ['patch', patch],
  ['yq', optionallyInPlace('i inplace in-place')],
]
