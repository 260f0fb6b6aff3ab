// Programs that change no file, or only the one that an option names.
import { alike } from '../text.ts'
import { Options, writer, type Program, type Programs } from './program.ts'

const inert: Program = () => undefined

const reader: Program = ({ site, args }) => {
  for (const arg of args) if (!arg.startsWith('-')) site.read(arg)
}

const asking =
  (program: Program): Program =>
  (call) => ({ ...program(call), status: 'unsure' })

/** Reads its operands, and writes the file that one of these options names. */
const outputOption = (names: string, valued = ''): Program =>
  writer({ valued: `${names} ${valued}` }, (options, { site }) => {
    for (const file of options.operands) site.read(file)
    for (const file of options.values(names)) site.write(file)
  })

/** The first operand is a program or a pattern, not a file. */
const filter =
  (valued: string): Program =>
  ({ site, args }) => {
    for (const file of new Options(args, { valued }).operands.slice(1)) site.read(file)
  }

const printsEnvironment: Program = ({ site, args }) => {
  const names = args.filter((arg) => !arg.startsWith('-'))
  for (const name of names.length > 0 ? names : ['*']) site.analysis.variables.add(name)
}

export const READERS: Programs = [
  ...alike(
    `stat file du df date cal sleep uname whoami id groups hostname nproc uptime free ps arch tty locale getconf
     expr bc dc factor yes numfmt clear tput lscpu lsblk lsof ss netstat namei pathchk sync logname who users
     whereis man tldr ulimit kill pkill killall getent lsattr getfacl fd-find dir vdir uuidgen ldd where`,
    inert,
  ),
  ...alike(
    `wc nl od hexdump hd strings fold fmt column paste comm join expand unexpand pr less more bat base64 base32
     basenc cksum sum md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum md5 tsort look colrm col
     zcat bzcat xzcat zstdcat zless zipinfo diffstat envsubst nm objdump readelf size cloc tokei shellcheck findstr`,
    reader,
  ),
  ...alike('diff diff3 cmp zdiff zcmp colordiff', asking(reader)),
  ...alike('which pgrep pidof', asking(inert)),
  ...alike('jq zgrep ag ack', asking(filter('e f A B C m indent'))),
  ['printenv', printsEnvironment],
  ['sdiff', outputOption('o output', 'w')],
  ['shuf', outputOption('o output', 'n i')],
  ['iconv', outputOption('o output', 'f t')],
  [
    'tree',
    writer({ valued: 'o L I P' }, (options, { site }) => options.values('o').forEach((file) => site.write(file))),
  ],
  [
    'xxd',
    ({ site, args }) => {
      const takesValue = (arg = ''): boolean => /^-(c|cols|g|l|len|s|seek|o|n)$/.test(arg)
      const [from, to] = args.filter(
        (arg, index) => (arg === '-' || !arg.startsWith('-')) && !takesValue(args[index - 1]),
      )
      if (from !== undefined) site.read(from)
      if (to !== undefined && to !== '-') site.write(to)
    },
  ],
]
