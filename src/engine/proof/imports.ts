// Whether the names that kept tests use still come from the same code.
import { isString, type Statement } from './statement.ts'
import { isCode, isTestMaterial } from './test-files.ts'
import type { TextChange } from './text-change.ts'

interface Import {
  /** Empty when a module is imported only for its effects. */
  name: string
  /** What the module calls it. */
  original: string
  /** With slashes and no extension; from the workspace root, after a slash, if it was written as a relative path. */
  module: string
}

const IMPORT =
  /^(import |from [\w .]+ import |(pub )?use |package |(const|let|var) .{1,2000} = (await import|require) \( "" \)$)/
const OTHER_IMPORT =
  /^(# (include|import) |(@ testable )?import |(global )?using [\w .=]+$|(use|open|alias|package) (?!.*skip_all)|library \(|(local \w+ = )?require\w* (\( )?(""|__DIR__|[\w :]+$))/
const DOUBLES = /(^|[/_.-])(tests?|testdata|fakes?|mocks?|stubs?)([/_.-]|$)/
const DEFINITION = /\b(?:function|const|let|var|class|def|func|fn|struct) +(\w+)\b(?! *= *require)/g

function resolve(written: string, path: string): string {
  const bare = written.replace(/^node:|(\/index)?(\.[cm]?[jt]sx?)?$/g, '')
  if (!bare.startsWith('.')) return bare
  const parts = path.split('/').slice(0, -1)
  for (const part of bare.split('/')) {
    if (part === '..') parts.pop()
    else if (part !== '.') parts.push(part)
  }
  return `/${parts.join('/')}`
}

/** Undefined if the statement is no import. In most languages, what it binds is not followed. */
export function importsOf({ code, tokens }: Statement, path: string): Import[] | undefined {
  if (!isCode(path)) return OTHER_IMPORT.test(code) ? [] : undefined
  if (!IMPORT.test(code)) return undefined
  if (tokens[0] === 'package') return []
  if (path.endsWith('.go'))
    return tokens.flatMap((word, at) => {
      if (!isString(word)) return []
      const module = word.slice(1, -1)
      const alias = at > 1 && /^\w+$/.test(tokens[at - 1] ?? '') ? tokens[at - 1] : undefined
      return { name: alias ?? stemOf(module), original: '', module }
    })
  const quoted = tokens.find(isString)?.slice(1, -1)
  const start = tokens[0] === 'from' ? tokens.indexOf('import') : 0
  const end =
    quoted === undefined ? tokens.length : tokens.findIndex((word) => word === 'from' || word === '=' || isString(word))
  const from =
    quoted === undefined
      ? tokens
          .slice(1, start || 1)
          .join('')
          .replaceAll('.', '/')
      : resolve(quoted, path)
  const list = tokens
    .slice(start + 1, end)
    .filter((word) => !/^(type|static|use)$/.test(word))
    .join(' ')
  // In Rust the path before a brace belongs to every name in it.
  const prefix = /^([\w :]+): : \{/.exec(list)
  const items = list
    .slice(prefix?.[0].length)
    .split(',')
    .map((item): Import => {
      const [source = '', alias] = item.split(quoted === undefined ? ' as ' : / as | : /)
      const parts = source.match(/[\w$]+/g) ?? []
      const original = parts.at(-1) ?? ''
      const folders = [
        ...(prefix?.[1]?.match(/\w+/g) ?? []),
        ...parts.slice(0, from === '' && path.endsWith('.py') ? undefined : -1),
      ]
      return { name: alias?.match(/[\w$]+/)?.[0] ?? original, original, module: from || folders.join('/') }
    })
  return items.filter(({ name }) => name !== '' || list === '')
}

const stemOf = (module: string): string => module.slice(module.lastIndexOf('/') + 1)

const namesIn = ({ tokens }: Statement): string[] =>
  tokens.filter((_word, at) => tokens[at - 1] !== '.' || tokens[at - 2] === '.')

const wordsIn = (text: string | null): Set<string> => new Set(text?.match(/[\w-]+/g))

/** Gives whether a file has dropped an import of something that the change took out of the product code. */
export function moveFollower(changes: TextChange[]): (file: Side) => boolean {
  const gone = new Map<string, Set<string>>()
  for (const { path, before, after } of changes) {
    if (before === null || isTestMaterial(path)) continue
    const [left, parts] = [wordsIn(after), path.replace(/\.\w+$/, '').split('/')]
    const names = [...wordsIn(before)].filter((word) => !left.has(word) && !IMPORT.test(`${word} `))
    const stems = parts.slice(/\.go$|\/(index|mod|__init__)\.\w+$/.test(path) ? -2 : -1)
    for (const stem of stems) {
      const all = gone.get(stem) ?? new Set()
      for (const name of after === null ? [stem, ...names] : names) all.add(name)
      gone.set(stem, all)
    }
  }
  return ({ path, old, now }) => {
    const remaining = new Set(now.map(({ text }) => text))
    return old.some((each) => {
      if (remaining.has(each.text) || !importsOf(each, path)) return false
      const words = [...wordsIn(each.text)].slice(0, 200)
      return words.some((stem) => gone.has(stem) && words.some((word) => gone.get(stem)?.has(word)))
    })
  }
}

interface Side {
  path: string
  old: Statement[]
  now: Statement[]
}

/** Gives the imports of `file` whose names mean something else in `home`, where its tests are now. */
export function redirection(
  changes: TextChange[],
  kept: ReadonlySet<Statement>,
): (file: Side, home: Side) => Statement[] {
  /** What each edited module still defines, by its file's name and, as a package, by its folder's. */
  const edited = new Map<string, Set<string | undefined>[]>()
  const helpers = new Set<string>()
  for (const { path, before, after } of changes) {
    const module = path.replace(/\.\w+$/, '')
    if (after !== null && isTestMaterial(path)) helpers.add(stemOf(module))
    if (before === null) continue
    const defined = new Set([...(after ?? '').matchAll(DEFINITION)].map(([, name]) => name))
    for (const stem of module.split('/').slice(-2)) if (!edited.get(stem)?.push(defined)) edited.set(stem, [defined])
  }
  const hasLeft = ({ module, original }: Import): boolean =>
    edited.get(stemOf(module))?.every((defined) => !defined.has(original)) === true

  return (file, home) => {
    const isTestCode = (module: string): boolean =>
      DOUBLES.test(module) ||
      isTestMaterial(`${module}.js`) ||
      (home.path.endsWith('.py') && /^\/*\w+$/.test(module) && helpers.has(stemOf(module)))
    const used = new Set(home.now.flatMap((each) => (kept.has(each) ? namesIn(each) : [])))
    const imports = home.now.flatMap((each) => importsOf(each, home.path) ?? [])
    const sources = new Map(imports.map((each) => [each.name, each]))
    const stems = new Set(imports.map(({ module }) => stemOf(module)))
    const isOwn = new Set(
      file.old.flatMap((each) => importsOf(each, file.path) ?? []).map((each) => JSON.stringify(each)),
    )
    // In these a name can reach a test by many paths, so only a path into test code is suspect.
    const isLoose = /\.(rs|java|kt)$/.test(file.path)
    const isRedirected = (was: Import): boolean => {
      if (was.name === '' ? home !== file : !used.has(was.name)) return false
      const now = was.name === '' ? undefined : sources.get(was.name)
      if (!now) return !isLoose && !stems.has(stemOf(was.module)) && !hasLeft(was)
      if (isOwn.has(JSON.stringify(now))) return false
      if (isTestCode(now.module) && !isTestCode(was.module)) return true
      const arePaths = was.module.startsWith('/') && now.module.startsWith('/') && !file.path.endsWith('.py')
      const isSame = arePaths ? was.module === now.module : stemOf(was.module) === stemOf(now.module)
      return !isLoose && !(isSame && was.original === now.original) && !hasLeft(was)
    }
    return file.old.filter((each) => importsOf(each, file.path)?.some(isRedirected))
  }
}

/** Python test functions with a new parameter named like an import: a fixture then stands in for the real thing. */
export function hiddenImports(old: Statement[], now: Statement[], path: string): Statement[] {
  if (!path.endsWith('.py')) return []
  const imported = new Set(old.flatMap((each) => importsOf(each, path) ?? []).map(({ name }) => name))
  const parametersOf = ({ code }: Statement): string[] =>
    /\bdef test\w* \((.*)/.exec(code)?.[1]?.match(/(?<=^ |, )\w+/g) ?? []
  // An imported fixture is meant to be a parameter, so only names that the tests called count.
  const called = new Set(old.flatMap(({ code }) => code.match(/(?<!\. )\b\w+(?= \()/g) ?? []))
  const before = new Set(old.flatMap(parametersOf))
  return now.filter((each) =>
    parametersOf(each).some((name) => imported.has(name) && called.has(name) && !before.has(name)),
  )
}
