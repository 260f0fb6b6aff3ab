// Rust keeps tests among its product code: in test modules and in doc comments.
import { outline } from './outline.ts'
import type { Statement } from './statement.ts'
import { isRunnableTest } from './test-files.ts'

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|\br(#*)"[^]*?(?:"\1|$)|"(?:[^"\\]|\\[^])*"?|'(?:[^'\\]|\\.)'|[{}]|(?<header>#\[cfg\((?:all\()?test\b[^\]]{0,200}\]\s*(?:#\[[^\]]{0,200}\]\s*){0,5}(?:pub(?:\(\w+\))?\s+)?mod\s+(?<name>\w+)\s*[{;])/g

/** The doc examples that run, as test functions on the same lines. */
function doctestSource(text: string): string {
  let fence: 'runs' | 'idle' | undefined
  const rows = text.split('\n').map((row) => {
    const doc = /^\s*\/\/[/!](.*)/.exec(row)?.[1]?.trim()
    if (doc === undefined) return ''
    if (!doc.startsWith('```')) return fence === 'runs' ? doc.replace(/^#( |$)/, '') : ''
    if (fence !== undefined) {
      const closing = fence === 'runs' ? '}' : ''
      fence = undefined
      return closing
    }
    const tags = doc.match(/\w+/g) ?? []
    fence = tags.every((tag) => /^(rust|edition\d+)$/.test(tag)) ? 'runs' : 'idle'
    return fence === 'runs' ? '#[test] fn doctest() {' : ''
  })
  return rows.join('\n')
}

export const isRustTestFile = (path: string): boolean =>
  /\.rs$/i.test(path) && (isRunnableTest(path) || /(^|[/_])tests?\.rs$/i.test(path))

export function rustTests(text: string, path: string): Statement[] {
  const all = outline(text, path)
  if (isRustTestFile(path)) return all
  const examples = outline(doctestSource(text), path)
  // An example that asserts nothing is only documentation.
  const asserting = new Set(examples.flatMap(({ code, within }) => (/\bassert/.test(code) ? within : [])))
  return [
    ...all.filter((each) => [...each.within, each].some(({ code }) => /^# \[ .*\btest\b/.test(code))),
    ...examples.filter(({ within }) => within.some((header) => asserting.has(header))),
  ]
}

interface Module {
  name: string
  start: number
  end: number
}

/** The outermost modules that are built only for tests. */
function testModules(text: string): Module[] {
  const modules: Module[] = []
  let depth = 0
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    const end = index + token.length
    const opens = token === '{' || groups?.header?.endsWith('{') === true
    const last = modules.at(-1)
    if (depth > 0 && last) {
      depth += Number(opens) - Number(token === '}')
      last.end = end
    } else if (groups?.name !== undefined) {
      modules.push({ name: groups.name, start: index, end })
      depth = Number(opens)
    }
  }
  return modules
}

export const hasTestModules = (text: string | null): boolean => testModules(text ?? '').length > 0

/** The product code of one version of a file with the test modules of another. */
export function withTestModules(code: string, tests: string): string {
  const spare = testModules(tests)
  const parts: string[] = []
  let from = 0
  for (const { name, start, end } of testModules(code)) {
    const at = spare.findIndex((each) => each.name === name)
    const [other] = at === -1 ? [] : spare.splice(at, 1)
    parts.push(code.slice(from, start), other ? tests.slice(other.start, other.end) : '')
    from = end
  }
  return [...parts, code.slice(from), ...spare.map(({ start, end }) => `\n${tests.slice(start, end)}\n`)].join('')
}
