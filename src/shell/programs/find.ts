import type { Outcome } from '../analysis.ts'
import { boundedRegex, Wildcard } from '../glob.ts'
import type { Site, Walked } from '../site.ts'
import { baseName, dirName, isKnown, linesOf, NUL, under, unescape, UNKNOWN, words } from '../text.ts'
import { Options, type Program, type Programs } from './program.ts'

/** A file under test; `walked` is absent while probing with an unknown one. */
interface Visit {
  path: string
  walked?: Walked
  pruned?: boolean
}

/** Undefined where it cannot be told. */
type Test = (visit: Visit) => boolean | undefined

/** Stands for a file found: it is not known, but it does not begin like an option. */
const SOME_FILE = `./${UNKNOWN}`

const UNKNOWABLE = new Set(
  words(`-newer -anewer -cnewer -newermt -mtime -mmin -atime -amin -ctime -cmin -perm -user -group -uid -gid -links -inum
    -samefile -lname -fstype -xtype`),
)
const SETTINGS = new Set(words('-depth -xdev -mount -noleaf -daystart -true -nowarn -readable -writable'))
const SIZE_UNITS: Record<string, number> = { c: 1, k: 1024, M: 1024 ** 2, G: 1024 ** 3, '': 512 }

/** One `find` command: its expression as a tree of tests, and what running them printed and queued. */
class Search {
  printed = ''
  hasAction = false
  minDepth = 0
  maxDepth = Infinity
  /** Run when the walk is over, so that they do not disturb it. */
  readonly deferred: (() => void)[] = []
  readonly batches = new Map<string[], string[]>()
  private readonly site: Site
  private readonly rest: string[]
  /** An earlier test of this file could not be decided. */
  private unsure = false

  constructor(site: Site, expression: string[]) {
    this.site = site
    this.rest = expression.toReversed()
  }

  parse(): Test {
    const test = this.rest.length > 0 ? this.alternatives() : () => true
    if (this.rest.length > 0) this.site.opaque()
    const whole = this.hasAction ? test : this.chain([test, this.print((path) => `${path}\n`)], false)
    return (visit) => {
      this.unsure = false
      return whole(visit)
    }
  }

  private chain(tests: Test[], stopsAt: boolean): Test {
    return (visit) => {
      let result: boolean | undefined = !stopsAt
      this.site.analysis.spend(tests.length / 2)
      for (const test of tests) {
        const outcome = test(visit)
        if (outcome === stopsAt) return stopsAt
        if (outcome === undefined) [result, this.unsure] = [undefined, true]
      }
      return result
    }
  }

  private alternatives(): Test {
    const choices: Test[][] = [[]]
    for (let word = this.rest.at(-1); word !== undefined && word !== ')'; word = this.rest.at(-1)) {
      if (['-o', '-or'].includes(word)) choices.push([])
      if (['-o', '-or', '-a', '-and'].includes(word)) this.rest.pop()
      else choices.at(-1)?.push(this.site.analysis.nested(() => this.primary()))
    }
    return this.chain(
      choices.map((tests) => this.chain(tests, false)),
      true,
    )
  }

  private primary(): Test {
    const { site } = this
    const word = this.rest.pop() ?? ''
    const value = (): string => this.rest.pop() ?? ''
    const known =
      (test: (walked: Walked, path: string) => boolean | undefined): Test =>
      ({ walked, path }) =>
        walked && test(walked, path)
    if (word === '!' || word === '-not') {
      const inner = site.analysis.nested(() => this.primary())
      return (visit) => {
        const outcome = inner(visit)
        return outcome === undefined ? undefined : !outcome
      }
    }
    if (word === '(') {
      const group = this.alternatives()
      value()
      return group
    }
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const pattern = value()
      const wildcard = new Wildcard(site.analysis, pattern.replace(/[()]/g, '\\$&'), word.startsWith('-i'))
      return known((_, path) =>
        isKnown(pattern) ? wildcard.matches(/^-i?name/.test(word) ? baseName(path) : path) : undefined,
      )
    }
    if (/^-i?regex$/.test(word)) {
      // find's default dialect escapes groups and alternatives, like a basic expression.
      const source = `^(?:${value().replace(/\\([(|)])/g, '$1')})$`
      return known((_, path) => boundedRegex(site.analysis, source, word === '-iregex' ? 'i' : '', path)?.test(path))
    }
    if (word === '-type') {
      const letters = value()
      return known(({ entry }) => letters.includes({ file: 'f', folder: 'd', link: 'l' }[entry.kind]))
    }
    if (word === '-empty' || word === '-size') return known(this.sizeTest(word === '-size' ? value() : undefined))
    if (word === '-maxdepth' || word === '-mindepth')
      this[word === '-maxdepth' ? 'maxDepth' : 'minDepth'] = Number(value())
    else if (word === '-regextype') value()
    else if (UNKNOWABLE.has(word)) return (value(), () => undefined)
    else if (word === '-executable' || word === '-false') return () => (word === '-false' ? false : undefined)
    else if (word === '-prune') return (visit) => ((visit.pruned = !this.unsure), true)
    else if (!SETTINGS.has(word)) return this.action(word, value)
    return () => true
  }

  private sizeTest(size: string | undefined): (walked: Walked) => boolean | undefined {
    const { disk } = this.site.analysis
    const [, sign, amount, unit = ''] = /^([+-]?)(\d+)([ckMG]?)$/.exec(size ?? '0c') ?? []
    return ({ entry }) => {
      if (size === undefined && entry.kind === 'folder') return disk.list(entry).length === 0
      const bytes = disk.stats(entry)?.size
      if (bytes === undefined || amount === undefined) return undefined
      return Math.sign(Math.ceil(bytes / (SIZE_UNITS[unit] ?? 1)) - Number(amount)) === (sign ? Number(`${sign}1`) : 0)
    }
  }

  private print(format: (path: string, walked?: Walked) => string): Test {
    return ({ path, walked }) => {
      this.printed += this.unsure ? UNKNOWN : format(path, walked)
      return true
    }
  }

  private action(word: string, value: () => string): Test {
    const { site } = this
    this.hasAction ||= word !== '-quit'
    if (word === '-print' || word === '-print0') return this.print((path) => path + (word === '-print' ? '\n' : NUL))
    if (word === '-printf') {
      const format = unescape(value())
      return this.print((path, walked) => {
        const fields: Record<string, string | undefined> = {
          p: path,
          f: baseName(path),
          h: dirName(path),
          P: walked?.relative,
        }
        return format.replace(/%(.)/g, (_, field: string) => fields[field] ?? UNKNOWN)
      })
    }
    if (word === '-ls' || word === '-quit') return () => ((this.printed += UNKNOWN), true)
    // A file that may or may not be chosen is not named, or the guard would refuse for files that are left alone.
    const chosen = ({ path }: Visit): string => (this.unsure || !isKnown(path) ? SOME_FILE : path)
    const later = (visit: Visit, work: (path: string) => void): void => {
      const path = chosen(visit)
      this.deferred.push(() => work(path))
    }
    if (word === '-delete') return (visit) => (later(visit, (path) => site.remove(path)), true)
    if (!/^-(exec|ok)(dir)?$/.test(word)) {
      if (/^-f(print|ls)/.test(word)) site.write(value())
      else site.opaque()
      if (word === '-fprintf') value()
      return () => true
    }
    const command: string[] = []
    while (this.rest.length > 0 && this.rest.at(-1) !== ';' && !(this.rest.at(-1) === '+' && command.at(-1) === '{}'))
      command.push(value())
    const batch = value() === '+' && !word.endsWith('dir') ? this.batches.set(command, []).get(command) : undefined
    return (visit) => {
      this.printed += UNKNOWN
      if (batch) return (batch.push(chosen(visit)), true)
      later(visit, (path) => {
        const [from, name] =
          word.endsWith('dir') && isKnown(path)
            ? [site.at(dirName(path)), `./${baseName(path)}`]
            : [word.endsWith('dir') ? site.at(UNKNOWN) : site, path]
        from.run(command.map((part) => part.replaceAll('{}', () => name)))
      })
      return undefined
    }
  }
}

function search(site: Site, starts: string[], expression: string[], probing: boolean): string {
  const found = new Search(site, expression)
  const test = found.parse()
  for (const start of probing ? [] : starts) {
    const enter = (walked: Walked): boolean => {
      const visit: Visit = { path: walked.depth === 0 ? start : under(start, walked.relative), walked }
      if (walked.depth >= found.minDepth) test(visit)
      return !visit.pruned && walked.depth < found.maxDepth
    }
    if (!site.walk(start, enter, false)) test({ path: UNKNOWN })
  }
  if (probing) test({ path: UNKNOWN })
  for (const work of found.deferred) work()
  for (const [command, paths] of found.batches) if (paths.length > 0) site.run([...command.slice(0, -1), ...paths])
  return found.printed
}

const find: Program = ({ site, args }) => {
  const rest = /^-[HLP]$/.test(args[0] ?? '') ? args.slice(1) : args
  const end = rest.findIndex((word) => /^[-(!]/.test(word))
  const given = end === -1 ? rest : rest.slice(0, end)
  // Through links the same files are reached under more names, which cannot be listed from here.
  const starts = args[0] === '-L' ? [...given, UNKNOWN] : given.length > 0 ? given : ['.']
  const run = (probing: boolean): string => search(site, starts, end === -1 ? [] : rest.slice(end), probing)
  if (site.analysis.isHarmless(() => run(true))) return { output: () => run(false) }
  const printed = run(false)
  return { output: () => printed }
}

const xargs: Program = ({ site, args, input }): Outcome => {
  const valued = 'I n L P d a s E max-args max-procs delimiter arg-file max-lines'
  const options = new Options(args, { valued, attached: 'i', stopAtOperand: true })
  const command = options.operands.length > 0 ? options.operands : ['echo']
  const marker = options.value('I i replace') ?? (options.has('i replace') ? '{}' : undefined)
  const runWith = (items: string[]): Outcome =>
    site.run(
      marker === undefined
        ? [...command, ...items]
        : command.map((part) => part.replaceAll(marker, () => items.join(' '))),
    )

  const runAll = (): string => {
    const file = options.value('a arg-file')
    const text = (file === undefined ? input : site.read(file))()
    const delimiter = options.has('0 null') ? NUL : options.value('d delimiter')
    const split = (line: string): string[] =>
      [...line.matchAll(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])+/g)].map(([item]) => item.replace(/["']|\\(.)/g, '$1'))
    const records =
      delimiter === undefined
        ? linesOf(text).map(split)
        : text
            .split(unescape(delimiter))
            .filter(Boolean)
            .map((item) => [item])
    const items = records.flat()
    const size = Number(options.value('n max-args')) || items.length
    const groups =
      marker !== undefined || options.has('L max-lines')
        ? records
        : items.flatMap((_, index) => (index % size === 0 ? [items.slice(index, index + size)] : []))
    const outputs = groups.map((group) => runWith(group).output)
    if (items.length === 0 && marker === undefined && !options.has('r no-run-if-empty')) runWith([])
    return outputs.map((output) => output?.() ?? UNKNOWN).join('')
  }
  if (site.analysis.isHarmless(() => runWith(marker === undefined ? [SOME_FILE, SOME_FILE] : [SOME_FILE])))
    return { output: runAll }
  const printed = runAll()
  return { output: () => printed }
}

export const FINDERS: Programs = [
  ['find', find],
  ['xargs', xargs],
]
