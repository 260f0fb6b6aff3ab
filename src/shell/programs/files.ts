// Programs that create, copy, move and remove files.
import type { Site } from '../site.ts'
import { baseName, alike, isKnown, linesOf, under } from '../text.ts'
import { writer, type Options, type Program, type Programs } from './program.ts'

const TRANSFER = 't S target-directory suffix'

/** Each source with the path that it ends up at, by the rules that cp, mv, ln and install share. */
function transfers(options: Options, site: Site, intoLinkedFolder = true): [source: string, destination: string][] {
  const folder = options.value('t target-directory')
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands
  const last = folder ?? options.operands.at(-1) ?? ''
  const literal = options.has('T no-target-directory') || (!intoLinkedFolder && site.kind(last, false) === 'link')
  return sources.map((source) => {
    if (options.has('parents')) return [source, under(last, source)]
    if (folder !== undefined || sources.length > 1) return [source, under(last, baseName(source))]
    const renamesFolder = site.kind(source) === 'folder' && !site.kind(last)
    return [source, literal || renamesFolder ? last : site.into(source, last)]
  })
}

function backUp(options: Options, site: Site, path: string): void {
  if (!options.has('b backup S suffix') || site.kind(path) !== 'file') return
  const numbered = /^(t|numbered)$/.test(options.value('backup') ?? '')
  if (numbered && site.kind(`${path}.~1~`)) site.opaque()
  site.replace(path + (numbered ? '.~1~' : (options.value('S suffix') ?? '~')))
}

const keepsExisting = (options: Options): boolean => options.has('n no-clobber') || options.value('update') === 'none'

const cp = writer({ valued: TRANSFER }, (options, { site }) => {
  for (const [source, destination] of transfers(options, site)) {
    site.read(source)
    backUp(options, site, destination)
    if (options.has('s symbolic-link')) site.link(destination, source)
    else {
      const recursive = options.has('r R a recursive archive')
      site.copy(source, destination, {
        recursive,
        keepExisting: keepsExisting(options),
        replacing: options.has('remove-destination'),
      })
    }
  }
})

const mv = writer({ valued: TRANSFER }, (options, { site }) => {
  for (const [source, destination] of transfers(options, site)) {
    if (keepsExisting(options) && site.exists(destination)) continue
    backUp(options, site, destination)
    site.move(source, destination)
  }
})

const ln = writer({ valued: TRANSFER }, (options, { site }) => {
  if (options.operands.length === 1 && !options.has('t target-directory')) options.operands.push('.')
  for (const [source, destination] of transfers(options, site, !options.has('n no-dereference'))) {
    if (!options.has('f force b backup') && site.exists(destination)) continue
    backUp(options, site, destination)
    // A later write through a hard link reaches the source too, so it is followed like a symlink.
    const asWritten = options.has('s symbolic') && !options.has('r relative')
    site.link(destination, asWritten ? source : (site.locate(source)?.path ?? source))
  }
})

const install = writer({ valued: `${TRANSFER} m o g mode owner group` }, (options, { site }) => {
  if (options.has('d directory')) return options.operands.forEach((folder) => site.makeFolder(folder))
  for (const [, destination] of transfers(options, site)) {
    backUp(options, site, destination)
    site.replace(destination)
  }
})

const eachOperand = (valued: string, change: (path: string, site: Site, options: Options) => void): Program =>
  writer({ valued }, (options, { site }) => options.operands.forEach((path) => change(path, site, options)))

/** A mode such as -x looks like an option, so chmod's arguments are split by hand. */
const changeAttributes: Program = ({ site, args }) => {
  const operands = args.filter((arg) => !/^(-[RcfvhHLP]+|--.*)$/.test(arg))
  const recursive = args.some((arg) => /^(-[a-zA-Z]*R|--recursive)/.test(arg))
  for (const path of operands.slice(args.some((arg) => arg.startsWith('--reference')) ? 0 : 1)) {
    if (recursive || site.kind(path) !== 'folder') site.writeAll(path)
  }
}

const dd: Program = ({ site, args }) => {
  for (const arg of args) {
    if (arg.startsWith('of=')) site.write(arg.slice(3))
    else if (arg.startsWith('if=')) site.read(arg.slice(3))
    else if (!isKnown(arg.split('=')[0] ?? '')) site.opaque()
  }
}

const rsync = writer({ valued: 'e f exclude include filter exclude-from files-from rsh' }, (options, { site }) => {
  const destination = options.operands.at(-1) ?? ''
  const remote = options.operands.filter((operand) => /^[^/]{2,}:/.test(operand))
  site.analysis.found.addresses.push(...remote)
  if (options.has('n dry-run list-only') || options.operands.length < 2 || remote.includes(destination)) return
  if (remote.length > 0 || !options.hasOnly('a r v z h q P c u t p l delete archive recursive progress'))
    return site.opaque()
  for (const source of options.operands.slice(0, -1)) {
    const isFolder = site.kind(source) === 'folder'
    const target = !isFolder
      ? site.into(source, destination)
      : source.endsWith('/')
        ? destination
        : under(destination, baseName(source))
    site.copy(source, target, { recursive: options.has('a r archive recursive'), replacing: !isFolder })
    if (isFolder && options.has('delete')) site.writeAll(target)
  }
})

const split = writer(
  { valued: 'l b n a C lines bytes number additional-suffix suffix-length' },
  (options, { site, input }) => {
    if (/\d\/\d+$/.test(options.value('n number') ?? '')) return
    const [file, prefix = 'x'] = options.operands
    const text = file === undefined || file === '-' ? input() : site.read(file)()
    const size = options.has('b bytes') ? Buffer.byteLength(text) : linesOf(text).length
    const pieces = Number(
      options.value('n number')?.replace('l/', '') ??
        Math.ceil(size / Number(options.value('l lines b bytes') ?? 1_000)),
    )
    if (
      !isKnown(text) ||
      !(pieces <= 26) ||
      !options.hasOnly('l lines b bytes n number d numeric-suffixes a additional-suffix')
    )
      return site.opaque()
    for (let piece = 0; piece < pieces; piece++) {
      const [digit, zero] = options.has('d numeric-suffixes')
        ? [String(piece), '0']
        : [String.fromCharCode(97 + piece), 'a']
      const suffix = digit.padStart(Math.min(Number(options.value('a') ?? 2), 9), zero)
      site.write(prefix + suffix + (options.value('additional-suffix') ?? ''))
    }
  },
)

const convertsInPlace = writer({ valued: 'c' }, (options, { site }) => {
  if (options.has('i info')) return
  const targets = options.has('n newfile') ? options.operands.filter((_, index) => index % 2 === 1) : options.operands
  for (const path of targets) site.replace(path)
})

export const FILE_PROGRAMS: Programs = [
  ['cp', cp],
  ['mv', mv],
  ['ln', ln],
  ['install', install],
  ['link', writer({}, ({ operands: [, name = ''] }, { site }) => site.replace(name))],
  ...alike(
    'rm unlink',
    eachOperand('', (path, site, options) => site.remove(path, options.has('r R recursive'))),
  ),
  ...alike(
    'rimraf trash del-cli',
    eachOperand('', (path, site) => site.remove(path, true)),
  ),
  ['rmdir', eachOperand('', (path, site) => site.kind(path, false) === 'folder' && site.remove(path))],
  ['mkdir', eachOperand('m mode', (path, site) => site.makeFolder(path))],
  // Only a new file is a change; a new date is not.
  [
    'touch',
    eachOperand(
      'd r t date reference',
      (path, site, options) => !options.has('c no-create') && !site.kind(path) && site.write(path),
    ),
  ],
  ['truncate', eachOperand('s r size reference', (path, site) => site.write(path))],
  ['fallocate', eachOperand('l o length offset', (path, site) => site.write(path))],
  ['shred', eachOperand('n s iterations size', (path, site) => site.write(path))],
  ...alike(
    'mkfifo sponge',
    eachOperand('m', (path, site) => site.write(path)),
  ),
  [
    'tee',
    writer({}, (options, { site, input }) => {
      for (const path of options.operands) site.open(path, options.has('a append'))(input)
      return { output: input }
    }),
  ],
  ...alike('chmod chown chgrp', changeAttributes),
  ...alike('dos2unix unix2dos', convertsInPlace),
  ['dd', dd],
  ['rsync', rsync],
  ['split', split],
]
