import { alike, withoutExtension } from '../text.ts'
import { inputOf, writer, type Call, type Program, type Programs } from './program.ts'

const TAR_VALUED = 'f C T X I b H g file directory exclude files-from transform strip-components'

const tarWithDashes = writer({ valued: TAR_VALUED }, (options, { site }) => {
  const archive = options.value('f file') ?? '-'
  if (options.has('to-command checkpoint-action I g index-file')) site.opaque()
  if (options.has('c r u A create append update concatenate delete')) {
    if (archive !== '-') site.write(archive)
    const base = site.at(options.value('C directory') ?? '.')
    if (options.has('remove-files')) for (const member of options.operands) base.remove(member, true)
  } else if (options.has('x extract get') && !options.has('O to-stdout')) {
    // What comes out is in the archive, not in the command.
    site.fill(options.value('C directory') ?? '.')
    const base = site.at(options.value('C directory') ?? '.')
    if (!options.has('strip-components transform wildcards'))
      for (const member of options.operands) base.writeAll(member)
  }
})

/** In the old form, `tar czf out.tgz src`, the letters come first and their values follow in order. */
const tar: Program = (call) => {
  const [first = '', ...rest] = call.args
  if (!/^[a-zA-Z]+$/.test(first)) return tarWithDashes(call)
  const dashed = [...first].flatMap((letter) =>
    'fCTXIbHg'.includes(letter) ? [`-${letter}`, ...rest.splice(0, 1)] : `-${letter}`,
  )
  return tarWithDashes({ ...call, args: [...dashed, ...rest] })
}

const compressor = (extension: string, { expands = false, keeps = false } = {}): Program =>
  writer({ valued: 'S o T suffix threads' }, (options, call) => {
    const { site } = call
    inputOf(call, options.operands)
    if (options.has('c t l stdout to-stdout test list')) return
    for (const file of options.operands.filter((operand) => operand !== '-')) {
      if (site.kind(file) === 'folder') {
        if (options.has('r recursive')) site.writeAll(file)
        continue
      }
      const expanded = file.endsWith('.tgz') ? `${withoutExtension(file)}.tar` : withoutExtension(file)
      const packed = file + (options.value('S suffix') ?? extension)
      site.replace(options.value('o') ?? (expands || options.has('d decompress') ? expanded : packed))
      if (keeps ? options.has('rm') : !options.has('k keep')) site.remove(file)
    }
  })

const zip = writer({ valued: 'x i P O' }, (options, { site }) => {
  const [archive = '-', ...members] = options.operands
  if (archive !== '-') site.write(options.value('O') ?? (archive.includes('.') ? archive : `${archive}.zip`))
  if (options.has('m move')) for (const member of members) site.remove(member, true)
})

const unzip = writer({ valued: 'd P x' }, (options, { site }) => {
  if (!options.has('l t p v z c Z')) site.fill(options.value('d') ?? '.')
})

export const ARCHIVERS: Programs = [
  ...alike('tar bsdtar', tar),
  ['zip', zip],
  // python -m zipfile and python -m tarfile
  ...alike('zipfile tarfile', ({ site, args: [verb = '', archive = '', folder = '.'] }: Call) => {
    if (/^(-c|--create)$/.test(verb)) site.write(archive)
    else if (!/^(-[lt]|--list|--test)$/.test(verb)) site.fill(folder)
  }),
  ['unzip', unzip],
  ...alike('gzip pigz', compressor('.gz')),
  ['bzip2', compressor('.bz2')],
  ['xz', compressor('.xz')],
  ['lzma', compressor('.lzma')],
  ['zstd', compressor('.zst', { keeps: true })],
  ['unzstd', compressor('', { expands: true, keeps: true })],
  ...alike('gunzip bunzip2 unxz', compressor('', { expands: true })),
]
