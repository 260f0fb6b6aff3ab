// Programs whose output a later step may use as file names.
import { tmpdir } from 'node:os'
import { posix } from 'node:path'
import type { Outcome } from '../analysis.ts'
import { boundedRegex, fromBasicRegex, namesIn } from '../glob.ts'
import { asLines, baseName, dirName, alike, isKnown, linesOf, under, unescape, UNKNOWN, type Output } from '../text.ts'
import { inputOf, Options, writer, type Call, type Program, type Programs } from './program.ts'

/** Output made from lines; it is unknown if the input is, or if `change` cannot tell. */
export function mapLines(input: Output, change: (lines: string[]) => string[] | undefined): Outcome {
  return {
    output() {
      const text = input()
      const changed = isKnown(text) ? change(linesOf(text)) : undefined
      return changed ? asLines(changed) : UNKNOWN
    },
  }
}

const prints = (text: string): Outcome => ({ status: 'ok', output: () => text })
const perOperand = (operands: string[], change: (operand: string) => string): Outcome =>
  prints(asLines(operands.map((operand) => (isKnown(operand) ? change(operand) : UNKNOWN))))

export function formatted([format = '', ...values]: string[]): string {
  if (!isKnown(format) || format.length * values.length > 1e6) return UNKNOWN
  const rest = values.toReversed()
  const fill = (whole: string, flags: string, width: string, precision: string | undefined, type: string): string => {
    if (whole === '%%') return '%'
    const value = rest.pop() ?? ''
    if (!'sdb'.includes(type) || precision !== undefined || Number(width) > 200) return UNKNOWN
    const text = type === 'b' ? unescape(value) : value
    return flags.includes('-')
      ? text.padEnd(Number(width))
      : text.padStart(Number(width), flags.includes('0') ? '0' : ' ')
  }
  let text = ''
  for (let before = Infinity; rest.length < before && (before === Infinity || rest.length > 0);) {
    before = rest.length
    text += unescape(format).replace(/%%|%([-0]{0,2})(\d{0,9})(\.\d{0,9})?(.)/gs, fill)
  }
  return text
}

const echo: Program = ({ args }) => {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg))
  const flags = args.slice(0, start === -1 ? args.length : start).join('')
  const text = start === -1 ? '' : args.slice(start).join(' ')
  return prints((flags.includes('e') ? unescape(text) : text) + (flags.includes('n') ? '' : '\n'))
}

const headOrTail: Program = (call) => {
  const args = call.args.map((arg, index) =>
    /^-\d+$/.test(arg) && call.args[index - 1] !== '-n' ? `-n${arg.slice(1)}` : arg,
  )
  const options = new Options(args, { valued: 'n c lines bytes' })
  const count = options.value('n lines') ?? '10'
  return mapLines(inputOf(call, options.operands), (lines) => {
    if (!options.hasOnly('n lines') || options.operands.length > 1 || !/^[+-]?\d+$/.test(count)) return undefined
    if (call.name === 'head') return lines.slice(0, Number(count))
    return lines.slice(
      count.startsWith('+') ? Math.max(Number(count) - 1, 0) : Math.max(lines.length - Math.abs(Number(count)), 0),
    )
  })
}

const grep: Program = (call) => {
  const options = new Options(call.args, {
    valued: 'e f m A B C g t regexp file include exclude exclude-dir glob type pre',
  })
  const patterns = options.has('e regexp f file') ? options.values('e regexp') : options.operands.splice(0, 1)
  if (options.has('pre')) call.site.opaque()
  const selected = mapLines(inputOf(call, options.operands), (lines) => {
    const [pattern] = patterns
    if (pattern === undefined || patterns.length > 1 || options.operands.length > 1 || !options.hasOnly('v i E F e'))
      return undefined
    const fixed = options.has('F') || call.name === 'fgrep'
    const source = fixed
      ? pattern.replace(/\W/g, '\\$&')
      : options.has('E') || call.name !== 'grep'
        ? pattern
        : fromBasicRegex(pattern)
    const hits = lines.map((line) =>
      boundedRegex(call.site.analysis, source, options.has('i') ? 'i' : '', line)?.test(line),
    )
    return hits.includes(undefined) ? undefined : lines.filter((_, index) => hits[index] !== options.has('v'))
  })
  return { ...selected, status: 'unsure' }
}

const ls: Program = ({ site, args }) => {
  const options = new Options(args)
  const operands = options.operands.length > 0 ? options.operands : ['.']
  return {
    output() {
      const folders = options.has('d') ? [] : operands.filter((operand) => site.kind(operand) === 'folder')
      if (!options.hasOnly('1 d A') || !operands.every((operand) => site.locate(operand))) return UNKNOWN
      if (folders[0] === undefined) return asLines(operands.filter((operand) => site.kind(operand, false)))
      const names = namesIn(site, folders[0]).filter((name) => options.has('A') || !name.startsWith('.'))
      return operands.length === 1 ? asLines(names) : UNKNOWN
    },
  }
}

const seq: Program = ({ site, args }) => ({
  output() {
    const padded = args[0] === '-w'
    const numbers = args.slice(Number(padded)).map(Number)
    const last = numbers.at(-1) ?? NaN
    const [first = 1, step = 1] = numbers.slice(0, -1)
    const count = Math.max(Math.floor((last - first) / step) + 1, 0)
    if (!numbers.every(Number.isInteger) || !Number.isFinite(count)) return UNKNOWN
    site.analysis.spend(count)
    const width = padded ? String(last).length : 0
    return asLines(Array.from({ length: count }, (_, index) => String(first + index * step).padStart(width, '0')))
  },
})

const tr: Program = ({ site, args, input }) => ({
  output() {
    const options = new Options(args)
    const [from = [], to = []] = options.operands.map((set) => {
      const ranged = unescape(set).replace('[:lower:]', 'a-z').replace('[:upper:]', 'A-Z')
      return [...ranged.replace(/[ -~]-[ -~]/g, (range) => span(range.charCodeAt(0), range.charCodeAt(2)))]
    })
    const text = input()
    if (!options.hasOnly('d') || !isKnown(text + args.join('')) || from.join('').includes('[:')) return UNKNOWN
    site.analysis.spend(text.length / 4)
    const table = new Map(from.map((char, index) => [char, options.has('d') ? '' : (to[index] ?? to.at(-1) ?? char)]))
    return [...text].map((char) => table.get(char) ?? char).join('')
  },
})

const span = (low: number, high: number): string =>
  String.fromCharCode(...Array.from({ length: Math.max(high - low + 1, 0) }, (_, offset) => low + offset))

const cut: Program = (call) => {
  const options = new Options(call.args, { valued: 'd f c b delimiter fields' })
  const [, from, open, to] = /^(\d+)(-?)(\d*)$/.exec(options.value('f') ?? '') ?? []
  const delimiter = options.value('d') ?? '\t'
  const pick = (line: string): string =>
    line
      .split(delimiter)
      .slice(Number(from) - 1, open ? Number(to) || undefined : Number(from))
      .join(delimiter)
  return mapLines(inputOf(call, options.operands), (lines) =>
    from && options.hasOnly('d f') ? lines.map((line) => (line.includes(delimiter) ? pick(line) : line)) : undefined,
  )
}

const sort = writer({ valued: 'o k t S T output key field-separator' }, (options, call) => {
  const input = inputOf(call, options.operands)
  for (const file of options.values('o output')) call.site.write(file)
  if (options.has('compress-program')) call.site.opaque()
  if (options.has('z') && options.hasOnly('z u')) return { output: input }
  return mapLines(input, (lines) => {
    const sorted = (options.has('u') ? [...new Set(lines)] : lines).toSorted()
    return options.hasOnly('u r') ? (options.has('r') ? sorted.toReversed() : sorted) : undefined
  })
})

const uniq = writer({ valued: 'f s w' }, (options, call) => {
  const [, output] = options.operands
  if (output !== undefined) call.site.write(output)
  return mapLines(inputOf(call, options.operands.slice(0, 1)), (lines) =>
    options.hasOnly('') ? lines.filter((line, index) => line !== lines[index - 1]) : undefined,
  )
})

const mktemp = writer({ valued: 'p suffix' }, (options, { site }) => {
  const [template] = options.operands
  const inTemp = template === undefined || options.has('t tmpdir')
  const folder = options.value('p tmpdir') ?? (inTemp ? tmpdir() : '')
  const path = under(folder, `${template ?? 'tmp.XXXXXX'}${site.analysis.found.commands.length}`)
  // The real name is random, which matters only if it lands among the user's files.
  if (!path.startsWith(tmpdir()) || path.startsWith(site.cwd)) site.opaque()
  if (options.has('d directory')) site.makeFolder(path)
  return prints(`${path}\n`)
})

function realpath({ site, args, name }: Call): Outcome {
  const options = new Options(args, { valued: 'relative-to' })
  const base = options.value('relative-to')
  return perOperand(options.operands, (operand) => {
    const place = site.locate(operand, name === 'realpath' || options.has('f e m'))
    if (!place || !options.hasOnly('f e m relative-to')) return UNKNOWN
    if (name === 'readlink' && !options.has('f e m'))
      return place.entry?.kind === 'link' ? site.analysis.disk.targetOf(place.entry) : ''
    return base === undefined ? place.path : posix.relative(site.at(base).cwd, place.path)
  })
}

export const STREAMS: Programs = [
  ['echo', echo],
  ['printf', ({ args }) => prints(formatted(args[0] === '--' ? args.slice(1) : args))],
  ['true', () => prints('')],
  ['false', () => ({ status: 'fail', output: () => '' })],
  ['pwd', ({ site }) => prints(`${site.cwd}\n`)],
  ['dirname', ({ args }) => perOperand(new Options(args).operands, dirName)],
  [
    'basename',
    ({ args }) => {
      const options = new Options(args, { valued: 's' })
      const suffix = options.has('a s') ? options.value('s') : options.operands.splice(1)[0]
      return perOperand(options.operands, (path) =>
        suffix && baseName(path).endsWith(suffix) ? baseName(path).slice(0, -suffix.length) : baseName(path),
      )
    },
  ],
  [
    'cat',
    (call) => {
      const options = new Options(call.args)
      const input = inputOf(call, options.operands)
      return { output: options.hasOnly('') ? input : undefined }
    },
  ],
  ['tac', (call) => mapLines(inputOf(call, new Options(call.args).operands), (lines) => lines.toReversed())],
  [
    'rev',
    (call) => mapLines(inputOf(call, call.args), (lines) => lines.map((line) => [...line].toReversed().join(''))),
  ],
  ...alike('realpath readlink', realpath),
  ...alike('head tail', headOrTail),
  ...alike('grep egrep fgrep rg', grep),
  ['ls', ls],
  ['seq', seq],
  ['tr', tr],
  ['cut', cut],
  ['sort', sort],
  ['uniq', uniq],
  ['mktemp', mktemp],
]
