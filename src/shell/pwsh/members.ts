// Properties and methods, including the parts of .NET that scripts use for files.
import { tmpdir } from 'node:os'
import { expandGlob } from '../glob.ts'
import type { Site } from '../site.ts'
import { baseName, dirName, alike, extensionOf, isKnown, linesOf, under, UNKNOWN, withoutExtension } from '../text.ts'
import { format } from './operators.ts'
import { blockOf, type Session } from './session.ts'
import { is, item, listOf, pathOf, table, textOf, truthOf, type Value } from './values.ts'

type Static = (site: Site, paths: string[], args: Value[]) => Value | void

const HARMLESS_TYPE =
  /^(string|char|int\d*|long|double|decimal|bool(ean)?|byte|math|regex|datetime(offset)?|timespan|guid|convert|array|enum|version|uri|console|environment|bitconverter|object|ps(custom)?object|hashtable|random|text\..*|collections\..*|globalization\..*|linq\..*|security\.cryptography\..*|runtime\.interopservices\..*|diagnostics\.stopwatch|io\.(path|stream(reader)|string(reader|writer)|memorystream)|xml(\.xmldocument)?|management\.automation\.language\.parser)(\[.*\])?$/
/** Methods that write nothing, whatever they are called on. */
const HARMLESS_METHOD =
  /^(to[a-z\d]*|get(?!response)[a-z]*|read[a-z]*|trim[a-z]*|split|replace|substring|(last)?indexof(any)?|contains[a-z]*|(starts|ends)with|pad(left|right)|equals|compareto|normalize|add[a-z]*|insert|remove(at)?|append(line|format)?|write(line|byte)?|flush|close|dispose|clear|clone|(is)?match(es)?|next[a-z]*|select(nodes|singlenode)|load(xml)?|setattribute|computehash|peek|seek|open(read|text)|sort|reverse|subtract|refresh|trygetvalue|start|stop)$/

const known =
  (compute: (...paths: string[]) => string): Static =>
  (_, paths) =>
    isKnown(paths.join('')) ? compute(...paths) : UNKNOWN
const writes: Static = (site, [path = UNKNOWN]) => site.write(path)
const opens: Static = (site, [path = UNKNOWN], args) =>
  args.some((arg) => /^read$/i.test(textOf(arg))) ? void site.read(path) : site.write(path)
const lists =
  (kind: string): Static =>
  (site, [folder = UNKNOWN, pattern = '*', deep]) => {
    if (deep !== undefined && !/^(alldirectories|topdirectoryonly)$/i.test(deep)) return UNKNOWN
    const paths = expandGlob(site, under(folder, /^all/i.test(deep ?? '') ? `**/${pattern}` : pattern), {
      globstar: true,
      hidden: true,
    })
    return paths.filter((path) => !isKnown(path) || site.kind(path) === kind)
  }

export const combinePaths = (parts: string[]): string =>
  parts.reduce((path, part) => (part.startsWith('/') ? part : under(path, part)), '')

const typed = (type: string, names: string, routine: Static): [string, Static][] =>
  alike(names, routine).map(([name, entry]) => [`${type}::${name}`, entry])

const STATICS = new Map<string, Static>([
  ...typed(
    'io.file',
    'writealltext writealllines writeallbytes appendalltext appendalllines appendallbytes create createtext appendtext openwrite setattributes setunixfilemode',
    writes,
  ),
  ...typed('io.file', 'open', opens),
  ...typed('io.filestream', 'new', opens),
  ...typed('io.streamwriter', 'new', writes),
  ...typed('io.file', 'readalltext readallbytes openread opentext', (site, [path = '']) => void site.read(path)),
  ...typed('io.file', 'readalllines readlines', (site, [path = '']) => linesOf(site.read(path)())),
  ...typed('io.file', 'delete', (site, [path = UNKNOWN]) => site.remove(path)),
  ...typed('io.file', 'copy', (site, [from = UNKNOWN, to = UNKNOWN]) => site.copy(from, to)),
  ...typed('io.file', 'createsymboliclink', (site, [path = UNKNOWN, target = UNKNOWN]) => site.link(path, target)),
  ...typed(
    'io.file',
    'replace',
    (site, [from = UNKNOWN, to = UNKNOWN, backup = '']) => (site.replace(backup), site.move(from, to)),
  ),
  ...['io.file', 'io.directory'].flatMap((type) => [
    ...typed(type, 'move', (site, [from = UNKNOWN, to = UNKNOWN]) => site.move(from, to)),
    ...typed(type, 'exists', (site, [path = UNKNOWN]) => site.exists(path, type === 'io.file' ? 'file' : 'folder')),
    ...typed(type, 'setlastwritetime setlastwritetimeutc setcreationtime setlastaccesstime', () => undefined),
    ...typed(`${type}info`, 'new', (site, [path = UNKNOWN]) => item(site.locate(path, false)?.path ?? UNKNOWN)),
  ]),
  ...typed('io.directory', 'delete', (site, [path = UNKNOWN], args) => site.remove(path, args.length > 1)),
  ...typed('io.directory', 'createdirectory', (site, [path = '']) => site.makeFolder(path)),
  ...typed('io.directory', 'getfiles enumeratefiles', lists('file')),
  ...typed('io.directory', 'getdirectories enumeratedirectories', lists('folder')),
  ...typed('io.directory', 'getcurrentdirectory', (site) => site.cwd),
  ...typed('io.compression.zipfile', 'createfromdirectory', (site, [, archive = UNKNOWN]) => site.write(archive)),
  ...typed('io.compression.zipfile', 'openread', () => undefined),
  ...typed('io.path', 'combine join', (_, paths) => combinePaths(paths)),
  ...typed(
    'io.path',
    'getfilename',
    known((path = '') => baseName(path)),
  ),
  ...typed(
    'io.path',
    'getdirectoryname',
    known((path = '') => dirName(path)),
  ),
  ...typed(
    'io.path',
    'getextension',
    known((path = '') => extensionOf(path)),
  ),
  ...typed(
    'io.path',
    'getfilenamewithoutextension',
    known((path = '') => withoutExtension(baseName(path))),
  ),
  ...typed(
    'io.path',
    'changeextension',
    known((path = '', extension = '') => withoutExtension(path) + extension.replace(/^\.?(?=.)/, '.')),
  ),
  ...typed('io.path', 'getfullpath', (site, [path = UNKNOWN]) => site.locate(path, false)?.path),
  ...typed('io.path', 'gettemppath', () => `${tmpdir()}/`),
  ...typed('io.path', 'gettempfilename', () => `${tmpdir()}/tmpXXXXXX.tmp`),
  ...typed('string', 'format', (_, __, [template, ...values]) => format(textOf(template), values)),
  ...typed('string', 'concat', (_, __, args) => args.map(textOf).join('')),
  ...typed(
    'environment',
    'getenvironmentvariable getenvironmentvariables',
    (site, [name = '*']) => void site.analysis.variables.add(name),
  ),
])

export function callStatic(session: Session, type: string, name: string, args: Value[]): Value {
  if (type === 'scriptblock' && name === 'create') return blockOf(session, textOf(args[0]))
  const routine = STATICS.get(`${type}::${name}`)
  const looks = /^io\.(file|directory)$/.test(type) && /^(get|enumerate|read)/.test(name)
  if (!routine && !looks && !HARMLESS_TYPE.test(type)) session.analysis.opaque()
  for (const arg of args) if (is(arg, 'block')) session.withItem(arg, UNKNOWN)
  return (
    routine?.(
      session.processSite,
      args.map((arg) => pathOf(arg) ?? UNKNOWN),
      args,
    ) ?? UNKNOWN
  )
}

export function propertyOf(session: Session, target: Value, name: string): Value {
  if (Array.isArray(target)) {
    session.analysis.spend(target.length)
    if (name !== 'count' && name !== 'length')
      return target.flatMap((each) => (Array.isArray(each) ? UNKNOWN : propertyOf(session, each, name)))
    return target.includes(UNKNOWN) ? UNKNOWN : target.length
  }
  if (is(target, 'type')) {
    const constants: Record<string, string> = {
      'io.path::directoryseparatorchar': '/',
      'environment::currentdirectory': session.processSite.cwd,
    }
    return constants[`${target.name}::${name}`] ?? (/^io\.(file|search)\w+$/.test(target.name) ? name : UNKNOWN)
  }
  if (is(target, 'table')) {
    const pairs = [...target.fields.values()]
    return (
      target.fields.get(name)?.[1] ??
      (name === 'keys' ? pairs.map(([key]) => key) : name === 'values' ? pairs.map(([, value]) => value) : UNKNOWN)
    )
  }
  if (!is(target, 'item'))
    return typeof target === 'string' && isKnown(target) && name === 'length' ? target.length : UNKNOWN
  const { path } = target
  const entry = session.site.locate(path)?.entry
  if (/^(fullname|path|providerpath|pspath)$/.test(name)) return path
  if (name === 'name' || name === 'pschildname') return baseName(path)
  if (name === 'basename') return entry?.kind === 'folder' ? baseName(path) : withoutExtension(baseName(path))
  if (name === 'extension') return extensionOf(path)
  if (name === 'directory' || name === 'parent') return item(dirName(path))
  if (name === 'directoryname') return dirName(path)
  if (name === 'psiscontainer') return entry?.kind === 'folder'
  return (name === 'length' && entry?.kind === 'file' ? session.analysis.disk.stats(entry)?.size : undefined) ?? UNKNOWN
}

/** Setting most of a file's properties changes the file; its dates do not count. */
export function setProperty(session: Session, target: Value, name: string, value: Value): void {
  if (is(target, 'table')) target.fields.set(name.toLowerCase(), [name, session.analysis.doubt > 0 ? UNKNOWN : value])
  else if (is(target, 'type') ? /directory/i.test(name) : /^(isreadonly|attributes|unixfilemode)$/i.test(name))
    session.site.write(textOf(target))
}

function stringMethod(text: string, name: string, args: Value[]): Value | undefined {
  const [a = '', b = ''] = args.map(textOf)
  if (!isKnown(text + a + b) || text.length * b.length > 1e6) return undefined
  const methods: Record<string, () => Value> = {
    replace: () => text.replaceAll(a, () => b),
    tolower: () => text.toLowerCase(),
    toupper: () => text.toUpperCase(),
    tostring: () => (args.length === 0 ? text : UNKNOWN),
    trim: () => (args.length === 0 ? text.trim() : UNKNOWN),
    substring: () => text.slice(Number(a), args.length > 1 ? Number(a) + Number(b) : undefined),
    split: () => (args.length === 1 ? text.split(a) : UNKNOWN),
    startswith: () => text.startsWith(a),
    endswith: () => text.endsWith(a),
    contains: () => text.includes(a),
  }
  return Object.hasOwn(methods, name) ? methods[name]?.() : undefined
}

function itemMethod({ processSite: site }: Session, path: string, name: string, args: Value[]): Value | undefined {
  const other = pathOf(args[0]) ?? UNKNOWN
  if (name === 'delete') site.remove(path, args.length > 0)
  else if (name === 'moveto') site.move(path, other)
  else if (name === 'copyto') site.copy(path, other)
  else if (/^(create(text)?|appendtext|openwrite|open)$/.test(name)) site.write(path)
  else if (name === 'replace') site.opaque()
  else if (name === 'getfiles' || name === 'enumeratefiles')
    return listOf(lists('file')(site, [path, ...args.map(textOf)], []) ?? UNKNOWN).map((file) => item(textOf(file)))
  else return name === 'tostring' ? path : undefined
  return null
}

export function callMethod(session: Session, target: Value, name: string, args: Value[]): Value {
  if (is(target, 'type')) return callStatic(session, target.name, name, args)
  const [first] = args
  if ((name === 'foreach' || name === 'where') && is(first, 'block')) {
    return listOf(target).flatMap((each) =>
      name === 'where' ? keep(each, session.withItem(first, each)) : session.withItem(first, each),
    )
  }
  if (is(target, 'block') && name.startsWith('invoke'))
    return session.inFrame([['args', args]], () => session.run(target.body))()
  if (is(target, 'table') && name === 'getenumerator')
    return [...target.fields.values()].map(([key, value]) =>
      table([
        ['Key', key],
        ['Name', key],
        ['Value', value],
      ]),
    )
  if (is(target, 'table') && /^(add|remove|clear)$/.test(name))
    setProperty(session, target, textOf(first ?? UNKNOWN), args[1] ?? UNKNOWN)
  if (Array.isArray(target) && !HARMLESS_METHOD.test(name))
    return target.map((each) => callMethod(session, Array.isArray(each) ? UNKNOWN : each, name, args))
  const result = is(target, 'item')
    ? itemMethod(session, target.path, name, args)
    : typeof target === 'string'
      ? stringMethod(target, name, args)
      : undefined
  if (result !== undefined) return result
  if (name === 'save' && args.length === 1) session.processSite.write(pathOf(first) ?? UNKNOWN)
  else if (!HARMLESS_METHOD.test(name)) session.analysis.opaque()
  for (const arg of args) if (is(arg, 'block')) session.withItem(arg, UNKNOWN)
  return UNKNOWN
}

/** The item if the test passed, nothing if it failed, and an unknown one if that cannot be told. */
export function keep(value: Value, test: Value): Value[] {
  const holds = truthOf(test)
  return holds === undefined ? [UNKNOWN] : holds ? [value] : []
}
