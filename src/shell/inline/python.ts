import { expandGlob, namesIn } from '../glob.ts'
import type { Site } from '../site.ts'
import { baseName, dirName, alike, extensionOf, isKnown, UNKNOWN, withoutExtension, words } from '../text.ts'
import { followScript } from './script.ts'
import { joinPaths, listOf, onText, runChild, textOf, type Arguments, type Routine, type Value } from './values.ts'

const HARMLESS_MODULES = new Set(
  words(`sys re json csv math collections itertools functools operator string textwrap datetime time hashlib base64 random
    statistics decimal fractions difflib pprint ast typing dataclasses enum copy unicodedata struct uuid platform
    tomllib yaml configparser argparse fnmatch keyword heapq bisect calendar html stat zlib binascii locale shlex secrets
    traceback warnings contextlib token tokenize inspect sysconfig __future__`),
)
/** Modules with functions that write: only what is listed here or among the routines is followed. */
const PARTLY_KNOWN = new Set(
  words(
    'os os.path shutil pathlib glob subprocess io codecs fileinput gzip bz2 lzma tarfile zipfile sqlite3 pickle tempfile',
  ),
)
const HARMLESS_NAMES =
  /^(os\.(path\..*|environ\b.*|getenv|getpid|l?stat|access|readlink|sep|linesep|name|uname|cpu_count|[RWXF]_OK)|shutil\.(which|disk_usage)|io\.(String|Bytes)IO|pickle\.dumps?|(gzip|bz2|lzma)\.(de)?compress|tempfile\.gettempdir|zipfile\.ZIP_\w+|subprocess\.(PIPE|DEVNULL|STDOUT|CalledProcessError))$/
const REFLECTION = new Set(words('exec eval compile __import__ getattr setattr globals locals vars __builtins__'))
/** On a value that cannot be followed, these may be a path's. */
const WRITING_METHODS = new Set(
  words('write_text write_bytes unlink rename touch rmdir chmod symlink_to hardlink_to open extract extractall'),
)

const path = (text: string): Value => ({ kind: 'path', path: text })
const argument = ({ list, named }: Arguments, index: number, names: string): Value | undefined =>
  list[index] ??
  words(names)
    .map((name) => named.get(name))
    .find((value) => value !== undefined)

function open(site: Site, file: string, mode: Value | undefined): Value {
  if (mode !== undefined && !/^[rbtU]*(:\w*)?$/.test(textOf(mode))) site.write(file)
  else site.read(file)
  return UNKNOWN
}

const transfer =
  (work: (site: Site, source: string, destination: string) => void): Routine =>
  (given) =>
    work(given.site, textOf(argument(given, 0, 'src')), textOf(argument(given, 1, 'dst')))

const range: Routine = ({ site, list }) => {
  const [end = NaN, start = 0] = list
    .slice(0, 2)
    .map((value) => Number(textOf(value)))
    .toReversed()
  if (list.length > 2 || !(end - start <= 1_000)) return UNKNOWN
  site.analysis.spend(Math.max(end - start, 0))
  return Array.from({ length: end - start }, (_, index) => String(start + index))
}

const walk = onText((site, top) => {
  const folders = site.walk(top)?.filter(({ entry }) => entry.kind === 'folder')
  return folders?.map(({ relative, entry }) => {
    const names = (isFolder: boolean): string[] =>
      site.analysis.disk.list(entry).flatMap(([name, child]) => ((child.kind === 'folder') === isFolder ? name : []))
    return [relative === '' ? top : joinPaths([top, relative]), names(true), names(false)]
  })
})

const ROUTINES = new Map<string, Routine>([
  ...alike(
    'open io.open codecs.open gzip.open gzip.GzipFile bz2.open lzma.open tarfile.open zipfile.ZipFile',
    (given: Arguments) => open(given.site, textOf(argument(given, 0, 'file')), argument(given, 1, 'mode')),
  ),
  ...alike(
    'str os.fspath os.path.normpath os.path.abspath os.path.realpath',
    onText((_, text) => text),
  ),
  ...alike('list sorted set tuple reversed', ({ list }: Arguments) => (list[0] === undefined ? [] : listOf(list[0]))),
  [
    'enumerate',
    ({ list, named }) =>
      listOf(list[0]).map((item, index) => [list.length > 1 || named.size > 0 ? UNKNOWN : String(index), item]),
  ],
  ['zip', ({ list }) => listOf(list[0]).map((_, index) => list.map((items) => listOf(items)[index] ?? UNKNOWN))],
  ['range', range],
  [
    'sqlite3.connect',
    onText((site, file) =>
      file === ':memory:' ? undefined : (site.opaque(), site.kind(file) ? undefined : site.write(file)),
    ),
  ],
  ['os.open', onText((site, file) => site.write(file))],
  [
    'shutil.make_archive',
    onText((site, base, format) =>
      site.write(`${base}.${{ gztar: 'tar.gz', bztar: 'tar.bz2', xztar: 'tar.xz' }[format] ?? format}`),
    ),
  ],
  ...alike('pathlib.Path pathlib.PurePath pathlib.PosixPath', ({ list }: Arguments) =>
    path(joinPaths(list.map(textOf)) || '.'),
  ),
  ['pathlib.Path.cwd', ({ site }) => path(site.cwd)],
  ['os.getcwd', ({ site }) => site.cwd],
  ['os.chdir', () => undefined],
  ['os.path.join', ({ list }) => joinPaths(list.map(textOf))],
  ['os.path.basename', onText((_, text) => (isKnown(text) ? baseName(text) : UNKNOWN))],
  ['os.path.dirname', onText((_, text) => (isKnown(text) ? dirName(text) : UNKNOWN))],
  ['os.path.splitext', onText((_, text) => (isKnown(text) ? [withoutExtension(text), extensionOf(text)] : UNKNOWN))],
  ...alike(
    'os.path.exists os.path.isfile',
    onText((site, file) => (site.exists(file) === false ? '' : UNKNOWN)),
  ),
  [
    'os.listdir',
    ({ site, list: [folder = '.'] }) => (isKnown(textOf(folder)) ? namesIn(site, textOf(folder)) : UNKNOWN),
  ],
  ['os.scandir', () => UNKNOWN],
  ['os.walk', walk],
  ...alike('glob.glob glob.iglob', ({ site, list, named }: Arguments) =>
    named.has('root_dir') ? UNKNOWN : expandGlob(site, textOf(list[0]), { globstar: named.has('recursive') }),
  ),
  ...alike(
    'os.remove os.unlink os.rmdir',
    onText((site, file) => site.remove(file)),
  ),
  ['shutil.rmtree', onText((site, folder) => site.remove(folder, true))],
  ...alike(
    'os.mkdir os.makedirs',
    onText((site, folder) => site.makeFolder(folder)),
  ),
  ...alike(
    'os.chmod os.truncate os.mknod',
    onText((site, file) => site.write(file)),
  ),
  ...alike(
    'os.rename os.replace os.renames',
    transfer((site, source, destination) => site.move(source, destination)),
  ),
  ...alike(
    'os.symlink os.link',
    transfer((site, source, destination) => site.link(destination, source)),
  ),
  ['shutil.move', transfer((site, source, destination) => site.move(source, site.into(source, destination)))],
  ...alike(
    'shutil.copy shutil.copy2 shutil.copyfile',
    transfer((site, source, destination) => site.copy(source, site.into(source, destination))),
  ),
  ['shutil.copytree', transfer((site, source, destination) => site.copy(source, destination, { recursive: true }))],
  ...alike(
    'os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput',
    (given: Arguments) => runChild(given.site, argument(given, 0, 'args'), given.named.get('cwd')),
  ),
  ...alike('fileinput.input fileinput.FileInput', (given: Arguments) => {
    const files = argument(given, 0, 'files')
    if (argument(given, 1, 'inplace') === undefined) return
    for (const file of Array.isArray(files) ? files : [files]) {
      for (const suffix of new Set(['', textOf(given.named.get('backup') ?? '')]))
        given.site.replace(textOf(file) + suffix)
    }
  }),
])

function pathMethod(file: string, name: string, given: Arguments): Value | undefined {
  const { site } = given
  const other = textOf(given.list[0])
  const derived = (make: () => string): string => (isKnown(file) ? make() : UNKNOWN)
  const globbed = (pattern: string): Value =>
    expandGlob(site, joinPaths([file, pattern]), { globstar: true, hidden: true }).map(path)
  const methods: Record<string, () => Value | void> = {
    '.parent': () => path(derived(() => dirName(file))),
    '.name': () => derived(() => baseName(file)),
    '.stem': () => derived(() => withoutExtension(baseName(file))),
    '.suffix': () => derived(() => extensionOf(file)),
    with_suffix: () => path(derived(() => withoutExtension(file) + other)),
    with_name: () => path(derived(() => joinPaths([dirName(file), other]))),
    with_stem: () => path(derived(() => joinPaths([dirName(file), other + extensionOf(file)]))),
    joinpath: () => path(joinPaths([file, ...given.list.map(textOf)])),
    resolve: () => path(site.locate(file)?.path ?? UNKNOWN),
    absolute: () => path(file),
    as_posix: () => file,
    glob: () => globbed(other),
    rglob: () => globbed(`**/${other}`),
    iterdir: () => globbed('*'),
    exists: () => (site.exists(file) === false ? '' : UNKNOWN),
    is_file: () => (site.exists(file, 'file') === false ? '' : UNKNOWN),
    read_text: () => void site.read(file),
    read_bytes: () => void site.read(file),
    open: () => open(site, file, argument(given, 0, 'mode')),
    write_text: () => site.write(file),
    write_bytes: () => site.write(file),
    chmod: () => site.write(file),
    touch: () => (site.kind(file) ? undefined : site.write(file)),
    mkdir: () => site.makeFolder(file),
    unlink: () => site.remove(file),
    rmdir: () => site.remove(file),
    rename: () => (site.move(file, other), path(other)),
    replace: () => (site.move(file, other), path(other)),
    symlink_to: () => site.link(file, other),
    hardlink_to: () => site.link(file, other),
  }
  if (Object.hasOwn(methods, name)) return methods[name]?.() ?? UNKNOWN
  if (/^\.?(copy|move)/.test(name) || WRITING_METHODS.has(name.slice(1))) site.opaque()
  return undefined
}

export function followPython(site: Site, source: string, argv: string[]): void {
  for (const [, variable = ''] of source.matchAll(/(?:environ(?:\.get)?|getenv)[[(]["'](\w+)/g))
    site.analysis.variables.add(variable)
  if (/environ(?![[\w]|\.get)/.test(source)) site.analysis.variables.add('*')
  const constants = new Map<string, Value>([
    ['sys.argv', argv],
    ['__name__', '__main__'],
    ['os.sep', '/'],
  ])
  const library = {
    routines: ROUTINES,
    constant: (name: string) => constants.get(name),
    isHarmless(name: string) {
      if (!name.includes('.')) return !REFLECTION.has(name) && !PARTLY_KNOWN.has(name)
      const module = name.slice(0, name.indexOf('.'))
      const known = HARMLESS_MODULES.has(module) && !/^sys\.modules|^argparse\.FileType/.test(name)
      return known || HARMLESS_NAMES.test(name) || (name.endsWith('.') && PARTLY_KNOWN.has(name.slice(0, -1)))
    },
    method(receiver: Value, name: string, given: Arguments) {
      if (typeof receiver === 'object' && !Array.isArray(receiver) && receiver.kind === 'path')
        return pathMethod(receiver.path, name, given)
      // A string's replace takes two arguments, and a path's takes one.
      const writes = WRITING_METHODS.has(name.replace(/^\./, '')) || (name === 'replace' && given.list.length === 1)
      if (writes || /^\.?__(builtins|subclasses|globals|import)__$/.test(name)) given.site.opaque()
      return undefined
    },
  }
  followScript(site, source, 'python', library, [])
}
