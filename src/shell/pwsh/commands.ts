// What a name at the start of a command stands for: a function, a cmdlet or a native program.
import { expandGlob, hasWildcard } from '../glob.ts'
import { asLines, isKnown, linesOf, UNKNOWN, words } from '../text.ts'
import type { Block, Expression } from './ast.ts'
import { bindParameters, runCmdlet, type Argument, type Cmdlet } from './binding.ts'
import { FILE_CMDLETS } from './file-cmdlets.ts'
import { FLOW_CMDLETS, runBlocksIn } from './flow-cmdlets.ts'
import { blockOf, type Session } from './session.ts'
import { is, listOf, textOf, unknownStream, type Stream, type Value } from './values.ts'

const CMDLETS = new Map<string, Cmdlet>([...FILE_CMDLETS, ...FLOW_CMDLETS])

const READ_ONLY = new Set(
  words(`get-date get-filehash get-command get-member get-process get-help get-alias get-variable get-module get-random get-unique
    get-itemproperty get-itempropertyvalue get-acl get-psdrive get-psprovider get-host get-culture get-history get-error get-job
    get-service get-verb get-timezone get-uptime get-executionpolicy get-ciminstance get-computerinfo format-list format-table
    format-wide format-custom out-string out-host out-default measure-object compare-object group-object join-string
    convertto-json convertfrom-json convertto-csv convertfrom-csv convertto-html convertto-xml convertfrom-stringdata
    convertfrom-markdown test-json select-xml write-error write-information add-member new-guid new-timespan clear-host
    remove-variable clear-variable wait-job receive-job remove-job wait-process stop-process stop-transcript`),
)

/** As on Windows, where rm, cp and ls are cmdlets rather than programs. */
const ALIASES = new Map(
  `get-childitem gci ls dir; get-item gi; get-content gc cat type; set-content sc; add-content ac; clear-content clc;
   remove-item ri rm rmdir rd del erase; copy-item cpi cp copy; move-item mi mv move; rename-item rni ren; new-item ni; mkdir md;
   set-item si; set-itemproperty sp; get-itemproperty gp; tee-object tee; export-csv epcsv; import-csv ipcsv; resolve-path rvpa;
   convert-path cvpa; set-location cd sl chdir; push-location pushd; pop-location popd; get-location pwd gl; foreach-object % foreach;
   where-object ? where; select-object select; sort-object sort; group-object group; measure-object measure; select-string sls;
   compare-object diff compare; write-output echo write; invoke-expression iex; invoke-command icm; invoke-webrequest iwr;
   invoke-restmethod irm; start-process start saps; start-sleep sleep; start-job sajb; set-variable sv set; get-variable gv;
   set-alias sal; get-alias gal; get-command gcm; get-member gm; get-process ps gps; get-unique gu; format-list fl;
   format-table ft; format-wide fw; format-hex fhx; out-host oh; clear-host cls clear; get-help help man; remove-variable rv;
   out-string oss`
    .split(';')
    .map(words)
    .flatMap(([name = '', ...aliases]) => aliases.map((alias): [string, string] => [alias, name])),
)

/** A cmdlet's own name in lower case, for any of its spellings. Undefined for what is not known to be one. */
export function cmdletNamed(written: string): string | undefined {
  const name = ALIASES.get(written.toLowerCase()) ?? written.toLowerCase()
  return CMDLETS.has(name) || READ_ONLY.has(name) ? name : undefined
}

export interface CallOptions {
  ownFrame: boolean
  evaluate(node: Expression): Value
}

function callBlock(
  session: Session,
  block: Block,
  name: string | undefined,
  args: Argument[],
  input: Stream | undefined,
  { ownFrame, evaluate }: CallOptions,
): Stream {
  const names = (isSwitch: boolean): string =>
    block.parameters.flatMap((each) => (each.isSwitch === isSwitch ? each.name : [])).join(' ')
  const { values, rest, understood } = bindParameters({ positional: names(false), switches: names(true) }, args)
  const body = (): Stream => {
    for (const { name: parameter, fallback } of block.parameters)
      session.set(parameter, values.get(parameter) ?? (fallback ? evaluate(fallback) : null))
    const { process, end = [] } = block
    const begun = session.run(block.body)
    if (!process) return begun
    const output = (input?.() ?? [null]).flatMap((value) => {
      for (const each of block.parameters) if (each.isPiped && input) session.set(each.name, value)
      return session.withItem({ ...block, body: process }, value)
    })
    session.run(end)
    return () => output
  }
  const bindings: [string, Value][] = [
    ['args', understood ? rest : [UNKNOWN]],
    ['input', input?.() ?? []],
  ]
  if (ownFrame) return session.inFrame(bindings, body)
  // The command itself is a block too, and only a named one can call itself.
  return name === undefined ? body() : (session.analysis.call(body) ?? unknownStream)
}

function runNative(session: Session, name: string, args: Argument[], input: Stream | undefined): Stream {
  const { site } = session
  const argv = args.flatMap(({ flag, value, literal }) => {
    if (flag !== undefined) return value === undefined ? `-${flag}` : `-${flag}:${textOf(value)}`
    // A block handed to another PowerShell is its script.
    if (is(value, 'block')) return (session.inFrame([], () => session.run(value.body)), '')
    return listOf(value)
      .map(textOf)
      .flatMap((text) => {
        const matches =
          !literal && hasWildcard(text) && isKnown(text) ? expandGlob(site, text.replaceAll('\\', '/')) : []
        return matches.length > 0 ? matches : text
      })
  })
  const { output, status } = site.run([name, ...argv], () => (input ? asLines(input().map(textOf)) : UNKNOWN))
  session.succeeded = status === 'ok' ? true : status === 'fail' ? false : undefined
  return output ? () => linesOf(output()) : unknownStream
}

function scriptBlock(session: Session, path: string): Block | undefined {
  return /\.ps1$/i.test(path) ? blockOf(session, session.site.script(path.replaceAll('\\', '/'))) : undefined
}

export function runCommand(
  session: Session,
  head: Value,
  args: Argument[],
  input: Stream | undefined,
  options: CallOptions,
): Stream {
  const [, changes, to] = /^(cd)(\.\.|\\|~)$/i.exec(textOf(head)) ?? []
  if (changes) return runCommand(session, changes, [{ value: to }], input, options)
  const written = textOf(head)
  const lower = (session.aliases.get(written.toLowerCase()) ?? written)
    .toLowerCase()
    .replace(/^microsoft\.powershell\.\w+\\/, '')
  const name = ALIASES.get(lower) ?? lower
  const block = is(head, 'block') ? head : (session.functions.get(name) ?? scriptBlock(session, written))
  session.succeeded = undefined
  if (block) return callBlock(session, block, is(head, 'block') ? undefined : name, args, input, options)

  const cmdlet = CMDLETS.get(name)
  if (!cmdlet && !READ_ONLY.has(name)) return runNative(session, /[\\/]/.test(written) ? written : lower, args, input)
  session.analysis.found.commands.push([
    name,
    ...args.map(({ flag, value }) => (flag === undefined ? textOf(value) : `-${flag}`)),
  ])
  if (cmdlet) return runCmdlet(session, cmdlet, args, input)
  runBlocksIn(
    session,
    args.map(({ value }) => value),
  )
  return unknownStream
}
