import { baseName, alike, under } from '../text.ts'
import { Options, writer, type Program, type Programs } from './program.ts'

const CURL_WRITES = 'o D c output dump-header cookie-jar trace trace-ascii stderr'
const CURL_VALUED = `${CURL_WRITES} X H d u A e b F T m w K x r url request header data data-raw data-binary data-urlencode json
  user user-agent cookie form upload-file max-time connect-timeout retry write-out config proxy output-dir resolve cacert`

const remoteName = (address: string): string => baseName(address.split(/[?#]/)[0] ?? '')

const curl = writer({ valued: CURL_VALUED }, (options, { site }) => {
  const addresses = [...options.operands, ...options.values('url x proxy')]
  site.analysis.found.addresses.push(...addresses.filter((address) => !address.startsWith('file:')))
  const sent = options
    .values('d data data-binary json F form')
    .flatMap((value) => /^(?:\w+=)?@([^;]+)/.exec(value)?.[1] ?? [])
  for (const file of [...sent, ...options.values('T upload-file')]) site.read(file)
  const saved = [...options.values(CURL_WRITES), ...(options.has('O remote-name') ? addresses.map(remoteName) : [])]
  for (const file of saved) if (file !== '-') site.write(under(options.value('output-dir') ?? '', file))
  if (options.has('J K config remote-header-name')) site.opaque()
})

const wget = writer(
  { valued: 'O o a P i T t U output-document output-file directory-prefix header' },
  (options, { site }) => {
    site.analysis.found.addresses.push(...options.operands)
    for (const file of options.values('O o a output-document output-file')) if (file !== '-') site.write(file)
    // The server and the files already there decide the name.
    if (!options.has('O output-document spider')) site.opaque()
  },
)

const connects =
  (valued: string, writes: boolean): Program =>
  ({ site, name, args }) => {
    const { operands } = new Options(args, { valued })
    site.analysis.found.addresses.push(
      ...(name === 'scp' ? operands.filter((operand) => operand.includes(':')) : operands.slice(0, 1)),
    )
    if (writes) site.opaque()
  }

export const NETWORK_CLIENTS: Programs = [
  ['curl', curl],
  ['wget', wget],
  ...alike('ssh scp sftp', connects('i p P o l F L R J', true)),
  ...alike('nc ncat telnet ping dig nslookup host', connects('c w W p t', false)),
]
