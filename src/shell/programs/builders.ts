// Programs that are told their main output by an option or an operand, and may write more besides.
import { alike, words } from '../text.ts'
import { Options, type Program, type Programs } from './program.ts'

/** Options here may have one dash and a long name, so they are matched as whole words. */
const makes =
  (flags: string, opaque = true): Program =>
  ({ site, args }) => {
    const outputs = args.flatMap((arg, index) => {
      const [flag = '', ...attached] = arg.split('=')
      return !words(flags).includes(flag) ? [] : attached.length > 0 ? attached.join('=') : (args[index + 1] ?? [])
    })
    for (const output of outputs) if (output !== '-') site.write(output)
    if (opaque && !(args.length === 1 && /^(--version|-v)$/.test(args[0] ?? ''))) site.opaque()
  }

/** The operand after a verb, as in `ar rcs lib.a`; with any other verb it only lists or it extracts. */
const packs =
  (adding: RegExp, listing: RegExp): Program =>
  ({ site, args: [verb = '', ...rest] }) => {
    if (adding.test(verb)) site.write(new Options(rest).operands[0] ?? '')
    else if (!listing.test(verb)) site.opaque()
  }

const sqlite: Program = ({ site, args, input }) => {
  const [database = ':memory:', ...given] = args.filter((arg) => !arg.startsWith('-'))
  const sql = given.length > 0 ? given.join('\n') : input()
  for (const [, file = ''] of sql.matchAll(/^\.(?:output|once|backup|save) +(\S+)$/gm)) site.write(file)
  if (/\0|\.(shell|system|read|load|open|clone|archive|log)\b|\b(attach|vacuum|writefile)\b/i.test(sql)) site.opaque()
  const changes = /\b(create|insert|update|delete|drop|alter|replace|import|pragma)\b/i.test(sql)
  if (database !== ':memory:' && (changes || !site.kind(database))) site.write(database)
}

/** util-linux's form: the text to replace, its replacement, then the files. Perl's takes an expression. */
const rename: Program = ({ site, args }) => {
  const options = new Options(args)
  const [from = '', to = '', ...files] = options.operands
  if (options.has('n no-act dry-run')) return
  if (/^(s|y|tr)\W/.test(from)) return site.opaque()
  for (const file of files)
    if (file.includes(from))
      site.move(
        file,
        file.replace(from, () => to),
      )
}

export const BUILDERS: Programs = [
  ...alike(
    'cc gcc c++ g++ clang clang++ as ld rustc pandoc gpg sass terser dot protoc xsltproc wasm-opt',
    makes('-o --output'),
  ),
  ['esbuild', makes('--outfile')],
  ['xmllint', makes('-o --output -output', false)],
  ['ssh-keygen', makes('-f')],
  [
    'openssl',
    (call) =>
      makes(
        '-out -keyout',
        ['ca', 'x509'].includes(call.args[0] ?? '') || call.args[0]?.startsWith('s_') === true,
      )(call),
  ],
  ['ar', packs(/^-?\w*[rqdm]/, /^-?[tp]v?$/)],
  ['jar', packs(/^-?(?=\w*f)[cu]/, /^-?t/)],
  ...alike('7z 7za', packs(/^[aud]$/, /^[lt]$/)),
  ['sqlite3', sqlite],
  ['rename', rename],
]
