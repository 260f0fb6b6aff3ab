// Cmdlets that steer the pipeline or the session and change no file themselves.
import { homedir, tmpdir } from 'node:os'
import { posix } from 'node:path'
import { baseName, dirName, alike, extensionOf, isKnown, under, UNKNOWN, withoutExtension, words } from '../text.ts'
import type { Bound, Cmdlet, Cmdlets } from './binding.ts'
import { selected } from './file-cmdlets.ts'
import { callMethod, callStatic, keep, propertyOf } from './members.ts'
import { operate } from './operators.ts'
import { blockOf, LOCATION, LOCATION_STACK, type Session } from './session.ts'
import { is, item, listOf, nothing, pathOf, single, textOf, unknownStream, type Value } from './values.ts'

const PREVIOUS_LOCATION = '.previous'
const COMPARISONS = words('eq ne gt ge lt le like notlike match notmatch in notin contains notcontains')

/** Runs any script block among the values, tables of calculated properties included, on unknown input. */
export function runBlocksIn(session: Session, values: (Value | undefined)[]): void {
  const inner = values
    .flatMap(listOf)
    .flatMap((value) => (is(value, 'table') ? [...value.fields.values()].map(([, field]) => field) : [value]))
  for (const value of inner) if (is(value, 'block')) session.withItem(value, UNKNOWN)
}

function moveTo({ session, get }: Bound, wanted = get('literalpath') ?? get('path') ?? homedir()): void {
  const path = (wanted === '-' ? textOf(session.get(PREVIOUS_LOCATION)) : pathOf(wanted)) ?? UNKNOWN
  const from = session.site.cwd
  const isPlain = isKnown(path) && !/^[-+]$|[*?]/.test(path) && (isKnown(from) || path.startsWith('/'))
  const to = !isPlain ? UNKNOWN : process.platform === 'win32' ? session.site.at(path).cwd : posix.resolve(from, path)
  session.succeeded = session.site.exists(to, 'folder')
  if (session.succeeded !== false) session.variables.set(LOCATION, to).set(PREVIOUS_LOCATION, from)
}

const forEachObject: Cmdlet = {
  positional: 'process',
  valued: 'begin end parallel membername argumentlist inputobject throttlelimit',
  run({ session, get, input = nothing, rest }) {
    const work = get('process') ?? get('parallel') ?? get('membername')
    if (!is(work, 'block')) {
      const name = textOf(work).toLowerCase()
      const args = [...rest, ...listOf(get('argumentlist'))]
      const isMethod = args.length > 0 || /^(delete|to[a-z]+|trim|create\w*)$/.test(name)
      return session.overInput(input, (value) =>
        listOf(isMethod ? callMethod(session, value, name, args) : propertyOf(session, value, name)),
      )
    }
    // Given several blocks, the first runs once before and the third once after.
    const [begin, process = work, end] = rest.length > 0 ? [work, ...rest] : [get('begin'), work, get('end')]
    if (is(begin, 'block')) session.run(begin.body)
    const each = (value: Value): Value[] => (is(process, 'block') ? session.withItem(process, value) : [UNKNOWN])
    const output = session.overInput(
      get('inputobject') === undefined ? input : () => [get('inputobject') ?? null],
      each,
    )
    return is(end, 'block') ? (session.run(end.body), unknownStream) : output
  },
}

const whereObject: Cmdlet = {
  positional: 'property value',
  valued: 'filterscript',
  switches: [...COMPARISONS, 'not'].join(' '),
  run({ session, get, input = nothing }) {
    const test = get('filterscript') ?? get('property')
    const operator = COMPARISONS.find((name) => get(name) !== undefined)
    return session.overInput(input, (value) => {
      if (is(test, 'block')) return keep(value, single(session.withItem(test, value)))
      const property = get('not') === undefined ? propertyOf(session, value, textOf(test).toLowerCase()) : UNKNOWN
      return keep(
        value,
        operator ? operate(session.analysis, `-${operator}`, property, get('value') ?? null) : property,
      )
    })
  },
}

const selectObject: Cmdlet = {
  positional: 'property',
  valued: 'first last skip expandproperty',
  switches: 'unique',
  run({ session, get, input = nothing }) {
    runBlocksIn(session, [get('property')])
    return () => {
      const all = input()
      const [first, last, skip = 0] = ['first', 'last', 'skip'].map((name) =>
        get(name) === undefined ? undefined : Number(textOf(get(name))),
      )
      if (all.includes(UNKNOWN) || get('property') !== undefined || Number.isNaN((first ?? 0) + (last ?? 0) + skip))
        return [UNKNOWN]
      const chosen = all.slice(skip).slice(last === undefined ? 0 : -last, first)
      const name = get('expandproperty')
      return name === undefined ? chosen : listOf(propertyOf(session, chosen, textOf(name).toLowerCase()))
    }
  },
}

const sortObject: Cmdlet = {
  positional: 'property',
  switches: 'descending unique',
  run({ session, get, input = nothing }) {
    runBlocksIn(session, [get('property')])
    const keyOf = (value: Value): Value =>
      get('property') === undefined ? textOf(value) : propertyOf(session, value, textOf(get('property')).toLowerCase())
    return () => {
      const keyed = input().map((value) => ({ value, key: keyOf(value) }))
      if (keyed.some(({ key }) => !isKnown(textOf(key)))) return [UNKNOWN]
      const sorted = keyed.toSorted(({ key: a }, { key: b }) =>
        typeof a === 'number' ? a - Number(b) : textOf(a).localeCompare(textOf(b)),
      )
      return (get('descending') ? sorted.toReversed() : sorted).map(({ value }) => value)
    }
  },
}

const splitPath: Cmdlet = {
  positional: 'path',
  switches: 'parent leaf leafbase extension',
  run:
    ({ get, input }) =>
    () =>
      listOf(get('path') ?? input?.()).map((value) => {
        const path = pathOf(value) ?? UNKNOWN
        if (!isKnown(path)) return UNKNOWN
        if (get('leaf') || get('leafbase')) return get('leaf') ? baseName(path) : withoutExtension(baseName(path))
        return get('extension') ? extensionOf(path) : path.includes('/') ? dirName(path) : ''
      }),
}

const runsBlock: Cmdlet = {
  positional: 'scriptblock',
  valued: 'expression argumentlist name',
  run({ session, get }) {
    const block = get('scriptblock') ?? get('expression')
    if (!is(block, 'block')) return session.analysis.opaque()
    const args = listOf(get('argumentlist'))
    const bindings = block.parameters.map(({ name }, index): [string, Value] => [name, args[index] ?? null])
    return session.inFrame([...bindings, ['args', args]], () => session.run(block.body))
  },
}

const startProcess: Cmdlet = {
  positional: 'filepath argumentlist',
  valued: 'workingdirectory redirectstandardoutput redirectstandarderror redirectstandardinput windowstyle',
  switches: 'wait nonewwindow passthru',
  writes: true,
  run({ session: { site }, get }) {
    for (const name of ['redirectstandardoutput', 'redirectstandarderror']) site.write(pathOf(get(name)) ?? '')
    const args = [...textOf(get('argumentlist')).matchAll(/"([^"]*)"|\S+/g)].map(([whole, inner]) => inner ?? whole)
    site.at(pathOf(get('workingdirectory')) || '.').run([textOf(get('filepath')), ...args])
  },
}

export const FLOW_CMDLETS: Cmdlets = [
  ['foreach-object', forEachObject],
  ['where-object', whereObject],
  ['select-object', selectObject],
  ['sort-object', sortObject],
  ['split-path', splitPath],
  ['start-process', startProcess],
  ...alike('invoke-command measure-command start-job start-threadjob', runsBlock),
  [
    'invoke-expression',
    {
      positional: 'command',
      run: ({ session, get, input }) =>
        session.analysis.call(() =>
          session.run(
            blockOf(
              session,
              listOf(get('command') ?? input?.())
                .map(textOf)
                .join('\n'),
            ).body,
          ),
        ),
    },
  ],
  [
    'write-output',
    {
      valued: 'inputobject',
      run: ({ rest, get, input }) => input ?? (() => [...rest, get('inputobject')].flatMap(listOf)),
    },
  ],
  ...alike('out-null write-host write-verbose write-warning write-debug write-progress start-sleep set-strictmode', {
    run: () => nothing,
  }),
  [
    'join-path',
    {
      positional: 'path childpath',
      valued: 'additionalchildpath',
      switches: 'resolve',
      run:
        ({ get, rest, input }) =>
        () => {
          const children = [get('childpath'), get('additionalchildpath'), ...rest]
            .flatMap(listOf)
            .map((child) => textOf(child).replace(/^[\\/]/, ''))
          return listOf(get('path') ?? input?.()).map((parent) => children.reduce(under, textOf(parent)))
        },
    },
  ],
  [
    'get-location',
    {
      run: ({ session }) => {
        const here = session.get('pwd')
        return () => [here]
      },
    },
  ],
  ['set-location', { positional: 'path', valued: 'literalpath', run: (bound) => moveTo(bound) }],
  [
    'push-location',
    {
      positional: 'path',
      valued: 'literalpath stackname',
      run(bound) {
        const { session, get } = bound
        session.variables.set(LOCATION_STACK, [...session.folders, session.site.cwd])
        moveTo(bound, get('literalpath') ?? get('path') ?? '.')
      },
    },
  ],
  [
    'pop-location',
    {
      run(bound) {
        const { folders, variables } = bound.session
        variables.set(LOCATION_STACK, folders.slice(0, -1))
        moveTo(bound, folders.at(-1) ?? UNKNOWN)
      },
    },
  ],
  ...alike('set-variable new-variable', {
    positional: 'name value',
    valued: 'scope option',
    run: ({ session, get }: Bound) => session.set(textOf(get('name')).toLowerCase(), get('value') ?? UNKNOWN),
  }),
  ...alike('set-alias new-alias', {
    positional: 'name value',
    run: ({ session, get }: Bound) => void session.aliases.set(textOf(get('name')).toLowerCase(), textOf(get('value'))),
  }),
  ['new-temporaryfile', { run: () => () => [item(`${tmpdir()}/tmpXXXXXX.tmp`)] }],
  [
    'new-object',
    {
      positional: 'typename argumentlist',
      valued: 'property comobject',
      run({ session, get, rest }) {
        const made = callStatic(
          session,
          textOf(get('typename'))
            .toLowerCase()
            .replace(/^system\./, ''),
          'new',
          [...listOf(get('argumentlist')), ...rest],
        )
        return () => [made]
      },
    },
  ],
  [
    'add-type',
    {
      valued: 'assemblyname',
      run: ({ session, get }) => void (get('assemblyname') === undefined && session.analysis.opaque()),
    },
  ],
  [
    'select-string',
    {
      positional: 'pattern path',
      valued: 'literalpath context include exclude encoding',
      run: (bound) => reads(bound),
    },
  ],
  ...alike('import-csv import-clixml format-hex import-powershelldatafile', {
    positional: 'path',
    valued: 'literalpath delimiter header encoding',
    run: (bound: Bound) => reads(bound),
  }),
]

function reads(bound: Bound): void {
  for (const path of selected({ ...bound, input: undefined })) bound.session.site.read(path)
}
