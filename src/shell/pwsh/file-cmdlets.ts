import { expandGlob } from '../glob.ts'
import type { Site } from '../site.ts'
import { asLines, baseName, dirName, alike, isKnown, linesOf, under, UNKNOWN } from '../text.ts'
import type { Bound, Cmdlet, Cmdlets, Signature } from './binding.ts'
import { likePattern } from './operators.ts'
import { is, item, listOf, pathOf, single, textOf, truthOf, type Stream, type Value } from './values.ts'

const SELECTING = 'literalpath filter include exclude credential'
const hasWildcard = (path: string): boolean => /[*?[]/.test(path.replace(/`./g, ''))
const isOn = ({ get }: Bound, name: string): boolean => truthOf(get(name)) !== false
const absolute = (site: Site, path: string): string => site.locate(path, false)?.path ?? UNKNOWN

function expand({ session: { site }, get }: Bound, path: string): string[] {
  if (!hasWildcard(path)) return [path.replace(/`(.)/g, '$1')]
  const pattern = path.replace(/[()]/g, '\\$&').replaceAll('`', '\\')
  return expandGlob(site, pattern, {
    ignoreCase: true,
    hidden: process.platform === 'win32' || get('force') !== undefined,
  })
}

/** Whether a name passes -Filter, -Include and -Exclude. */
function selector({ session, get }: Bound): (path: string) => boolean {
  const [filter = [], include = [], exclude = []] = ['filter', 'include', 'exclude'].map((name) =>
    listOf(get(name)).map(textOf),
  )
  if (!isKnown([...filter, ...include, ...exclude].join(''))) session.analysis.opaque()
  const matcher = (patterns: string[], ifNone: boolean): ((name: string) => boolean) => {
    const wildcards = patterns.map((pattern) => likePattern(session.analysis, pattern))
    return (name) => (patterns.length === 0 ? ifNone : wildcards.some((wildcard) => wildcard.matches(name)))
  }
  const [filtered, included, excluded] = [matcher(filter, true), matcher(include, true), matcher(exclude, false)]
  return (path) => !isKnown(path) || (filtered(baseName(path)) && included(baseName(path)) && !excluded(baseName(path)))
}

/** The paths given by parameter or, failing that, by the pipeline, each with the value that it came from. */
function given(bound: Bound, name = 'path'): { path: string; from: Value }[] {
  const { get, input } = bound
  const literal = get('literalpath')
  return listOf(literal ?? get(name) ?? input?.()).flatMap((from) => {
    const path = pathOf(
      is(from, 'table') ? ((from.fields.get('path') ?? from.fields.get('literalpath'))?.[1] ?? UNKNOWN) : from,
    )
    const paths =
      path === undefined
        ? []
        : literal !== undefined || is(from, 'item') || !isKnown(path)
          ? [path]
          : expand(bound, path)
    return paths.map((each) => ({ path: each, from }))
  })
}

export const selected = (bound: Bound, name?: string): string[] =>
  given(bound, name)
    .map(({ path }) => path)
    .filter(selector(bound))

/** A parameter's value for one piped item: a script block there is run for each. */
function valueFor({ session, get }: Bound, name: string, from: Value): string {
  const value =
    get(name) ??
    (is(from, 'table') ? from.fields.get(name)?.[1] : undefined) ??
    (name === 'destination' ? '.' : UNKNOWN)
  return pathOf(is(value, 'block') ? single(session.withItem(value, from)) : value) ?? ''
}

function childItems(bound: Bound): Value[] {
  const {
    session: { site },
    get,
  } = bound
  const depth = Number(get('depth') === undefined ? (isOn(bound, 'recurse') ? Infinity : 0) : textOf(get('depth'))) + 1
  const shown = (path: string): boolean =>
    isOn(bound, 'force') || process.platform === 'win32' || !baseName(path).startsWith('.')
  const isSelected = selector(bound)
  const written = listOf(get('literalpath') ?? get('path') ?? bound.input?.() ?? '.')
  const found = written.flatMap((value): [path: string, name: string][] => {
    const path = pathOf(value) ?? UNKNOWN
    if (/^env:/i.test(textOf(value)))
      site.analysis.variables.add(
        textOf(value)
          .slice(4)
          .replace(/^[\\/]/, '') || '*',
      )
    const isPattern = hasWildcard(path) && get('literalpath') === undefined && !is(value, 'item')
    if (!isKnown(path) || Number.isNaN(depth)) return [[UNKNOWN, UNKNOWN]]
    if (isPattern ? depth === 1 : site.kind(path) === 'file')
      return (isPattern ? expand(bound, path) : [path]).map((each) => [each, baseName(each)])
    // With -Recurse, a last segment that is not a folder is looked for at every level.
    const leaf = isPattern || (!site.kind(path) && depth > 1) ? likePattern(site.analysis, baseName(path)) : undefined
    return (leaf ? expand(bound, dirName(path)) : [path]).flatMap((folder): [string, string][] => {
      const walked = site.walk(folder, (each) => each.depth < depth && shown(each.relative))
      const wanted = walked?.filter(
        ({ relative }) => relative !== '' && shown(relative) && (leaf?.matches(baseName(relative)) ?? true),
      )
      return wanted?.map(({ relative }) => [under(folder, relative), relative]) ?? [[UNKNOWN, UNKNOWN]]
    })
  })
  const isRightKind = (path: string): boolean =>
    !isKnown(path) || !isOn(bound, site.kind(path) === 'folder' ? 'file' : 'directory')
  return found
    .filter(([path]) => isSelected(path) && isRightKind(path))
    .map(([path, name]) => (isOn(bound, 'name') ? name : item(absolute(site, path))))
}

/** With -Recurse, the selecting parameters apply to everything underneath. */
function targets(bound: Bound): string[] {
  const selects = ['filter', 'include', 'exclude'].some((name) => bound.get(name) !== undefined)
  if (!selects || !isOn(bound, 'recurse')) return selected(bound)
  const { site } = bound.session
  const all = given(bound).flatMap(
    ({ path }) =>
      site.walk(path, undefined, false)?.map(({ relative }) => (relative ? under(path, relative) : path)) ?? UNKNOWN,
  )
  return all
    .filter(selector(bound))
    .filter((path) => bound.get('exclude') === undefined || site.kind(path) !== 'folder')
}

const passThrough =
  (site: Site, paths: string[]): Stream =>
  () =>
    paths.map((path) => item(absolute(site, path)))

const transfers = (move: (site: Site, source: string, destination: string, bound: Bound) => void): Cmdlet => ({
  positional: 'path destination',
  valued: SELECTING,
  switches: 'force recurse container passthru',
  writes: true,
  run(bound) {
    const { site } = bound.session
    const isSelected = selector(bound)
    const done = given(bound)
      .filter(({ path }) => isSelected(path) || (isOn(bound, 'recurse') && bound.get('filter') !== undefined))
      .map(({ path, from }) => {
        const destination = valueFor(bound, 'destination', from)
        const target =
          site.kind(path) === 'folder' && !site.kind(destination) ? destination : site.into(path, destination)
        move(site, path, target, bound)
        return target
      })
    return passThrough(site, done)
  },
})

function copy(site: Site, source: string, destination: string, bound: Bound): void {
  site.read(source)
  if (site.kind(source) !== 'folder') return site.copy(source, destination)
  site.makeFolder(destination)
  if (!isOn(bound, 'recurse')) return
  if (bound.get('container') !== undefined) site.opaque()
  if (bound.get('filter') === undefined && bound.get('exclude') === undefined)
    return site.copy(source, destination, { recursive: true })
  const isSelected = selector(bound)
  // What -Exclude does below the top level differs between versions.
  if (bound.get('exclude') !== undefined) site.opaque()
  for (const { relative, entry } of site.walk(source) ?? (site.opaque(), [])) {
    if (entry.kind !== 'folder' && isSelected(relative)) site.write(under(destination, relative))
  }
}

function newItem(bound: Bound): Stream {
  const {
    session: { site },
    get,
  } = bound
  const type = textOf(get('itemtype') ?? 'file').toLowerCase()
  if (bound.input && get('path') === undefined && get('name') === undefined) site.opaque()
  const folders = listOf(get('path') ?? '.').flatMap((value) => pathOf(value) ?? [])
  const paths =
    get('name') === undefined
      ? folders
      : folders
          .flatMap((folder) => expand(bound, folder))
          .map((folder) => under(folder, pathOf(get('name')) ?? UNKNOWN))
  for (const path of paths) {
    if ('directory'.startsWith(type)) site.makeFolder(path)
    else if (site.exists(path) && !isOn(bound, 'force')) continue
    else if ('file'.startsWith(type)) site.write(path)
    else
      site.link(
        path,
        type.startsWith('s') ? (pathOf(get('value')) ?? UNKNOWN) : absolute(site, pathOf(get('value')) ?? UNKNOWN),
      )
  }
  return passThrough(site, paths)
}

const NEW_ITEM = { positional: 'path', valued: 'name itemtype value credential', switches: 'force', writes: true }

/** Writes the file that its `name` parameter gives; the pipeline supplies the content. */
const writesTo = (name: string, signature: Signature, appends = false): Cmdlet => ({
  ...signature,
  writes: true,
  run(bound) {
    const { session, get, input } = bound
    const text = (): string =>
      signature === CONTENT || name === 'filepath' ? asLines(listOf(get('value') ?? input?.()).map(textOf)) : UNKNOWN
    const paths = selected(bound, name).filter((path) => get('noclobber') === undefined || !session.site.exists(path))
    for (const path of paths) session.site.open(path, appends || get('append') !== undefined)(text)
    return input
  },
})

const CONTENT = {
  positional: 'path value',
  valued: `${SELECTING} encoding stream`,
  switches: 'force nonewline passthru asbytestream',
}
const OUTPUT = 'append force noclobber nonewline'

const download: Cmdlet = {
  positional: 'uri',
  valued: 'outfile infile method headers body contenttype timeoutsec useragent',
  run({ session: { site }, get }) {
    site.analysis.found.addresses.push(textOf(get('uri')))
    site.read(pathOf(get('infile')) ?? '')
    site.write(pathOf(get('outfile')) ?? '')
  },
}

export const FILE_CMDLETS: Cmdlets = [
  [
    'get-childitem',
    {
      positional: 'path filter',
      valued: 'literalpath include exclude depth',
      switches: 'recurse force file directory name',
      run: (bound) => (/^env:/i.test(textOf(bound.get('path'))) ? void childItems(bound) : () => childItems(bound)),
    },
  ],
  ...alike('get-item resolve-path convert-path', {
    positional: 'path',
    valued: SELECTING,
    switches: 'force',
    run: (bound: Bound) => () =>
      selected(bound)
        .filter((path) => bound.session.site.exists(path) !== false)
        .map((path) => item(absolute(bound.session.site, path))),
  }),
  [
    'test-path',
    {
      positional: 'path',
      valued: `${SELECTING} pathtype`,
      run: (bound) => () => {
        const kind = ({ l: 'file', c: 'folder' } as const)[textOf(bound.get('pathtype')).charAt(0).toLowerCase()]
        if (pathOf(listOf(bound.get('path'))[0]) === undefined || Array.isArray(bound.get('path'))) return [UNKNOWN]
        const answers = selected(bound).map((path) => bound.session.site.exists(path, kind))
        return [answers.includes(undefined) ? UNKNOWN : answers.includes(true)]
      },
    },
  ],
  [
    'get-content',
    {
      positional: 'path',
      valued: `${SELECTING} encoding`,
      run(bound) {
        const read = (): (() => string)[] => selected(bound).map((path) => bound.session.site.read(path))
        const texts = bound.input ? undefined : read()
        return () => (texts ?? read()).flatMap((text) => linesOf(text()))
      },
    },
  ],
  ['set-content', writesTo('path', CONTENT)],
  ['add-content', writesTo('path', CONTENT, true)],
  ['clear-content', writesTo('path', { ...CONTENT, positional: 'path' })],
  [
    'out-file',
    writesTo('filepath', {
      positional: 'filepath encoding',
      valued: 'literalpath width inputobject',
      switches: OUTPUT,
    }),
  ],
  [
    'export-csv',
    writesTo('path', {
      positional: 'path',
      valued: 'literalpath encoding delimiter inputobject usequotes quotefields',
      switches: `${OUTPUT} notypeinformation useculture noheader`,
    }),
  ],
  ...alike(
    'export-clixml export-alias export-formatdata start-transcript new-modulemanifest new-scriptfileinfo',
    writesTo('path', { positional: 'path', valued: 'literalpath depth encoding inputobject', switches: OUTPUT }),
  ),
  [
    'tee-object',
    {
      positional: 'filepath',
      valued: 'literalpath variable encoding inputobject',
      switches: 'append',
      writes: true,
      run({ session, get, input }) {
        session.site.write(pathOf(get('literalpath') ?? get('filepath')) ?? '')
        if (get('variable') !== undefined) session.set(textOf(get('variable')).toLowerCase(), UNKNOWN)
        return input
      },
    },
  ],
  [
    'remove-item',
    {
      positional: 'path',
      valued: SELECTING,
      switches: 'recurse force',
      writes: true,
      run: (bound) => targets(bound).forEach((path) => bound.session.site.remove(path, isOn(bound, 'recurse'))),
    },
  ],
  ['copy-item', transfers(copy)],
  ['move-item', transfers((site, source, destination) => site.move(source, destination))],
  [
    'rename-item',
    {
      positional: 'path newname',
      valued: 'literalpath',
      switches: 'force passthru',
      writes: true,
      run: (bound) =>
        given(bound).forEach(({ path, from }) =>
          bound.session.site.move(path, under(dirName(path), baseName(valueFor(bound, 'newname', from)))),
        ),
    },
  ],
  ['new-item', { ...NEW_ITEM, run: newItem }],
  [
    'mkdir',
    {
      ...NEW_ITEM,
      run: (bound) => newItem({ ...bound, get: (name) => (name === 'itemtype' ? 'directory' : bound.get(name)) }),
    },
  ],
  [
    'set-itemproperty',
    {
      positional: 'path name value',
      valued: SELECTING,
      switches: 'force passthru',
      writes: true,
      run: (bound) =>
        (/time/i.test(textOf(bound.get('name'))) ? [] : selected(bound)).forEach((path) =>
          bound.session.site.write(path),
        ),
    },
  ],
  // On the file system these two do nothing; they are for drives such as env:.
  ...alike('set-item clear-item', {
    positional: 'path value',
    run: ({ session, get }: Bound) =>
      void (
        /^env:/i.test(textOf(get('path'))) &&
        session.set(textOf(get('path')).replace(/^env:[\\/]?/i, 'env:'), get('value') ?? null)
      ),
  }),
  [
    'compress-archive',
    {
      positional: 'path destinationpath',
      valued: 'literalpath compressionlevel',
      switches: 'force update passthru',
      writes: true,
      run({ session, get }) {
        const archive = pathOf(get('destinationpath') ?? UNKNOWN) ?? UNKNOWN
        session.site.write(baseName(archive).includes('.') ? archive : `${archive}.zip`)
      },
    },
  ],
  [
    'expand-archive',
    {
      positional: 'path destinationpath',
      valued: 'literalpath',
      switches: 'force passthru',
      writes: true,
      run: ({ session, get }) => session.site.fill(pathOf(get('destinationpath')) || '.'),
    },
  ],
  ...alike('invoke-webrequest invoke-restmethod', download),
]
