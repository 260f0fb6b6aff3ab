// Rust keeps tests among its product code: in test modules and in doc comments.
import { outline, type Statement } from './outline.ts'
import { isRunnableTest } from './test-files.ts'

const DECLARATION = /^# \[ cfg \( test \) \] (?:pub )?mod (\w+)$/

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

export function rustTests(text: string, path: string): Statement[] {
  const all = outline(text, path)
  if (isRunnableTest(path) || /(^|[/_])tests?\.rs$/.test(path)) return all
  const examples = outline(doctestSource(text), path)
  // An example that asserts nothing is only documentation.
  const asserting = new Set(examples.flatMap(({ code, within }) => (/\bassert/.test(code) ? within : [])))
  return [
    ...all.filter((each) => [...each.within, each].some(({ code }) => /^# \[ .*\btest\b/.test(code))),
    ...examples.filter(({ within }) => within.some((header) => asserting.has(header))),
  ]
}

/** Declarations of test modules that are gone while the module's file stays, unbuilt. */
export function undeclaredModules(
  files: { path: string; before: string | null; after: string | null; old: Statement[]; now: Statement[] }[],
): Set<Statement> {
  const declared = (all: Statement[]): Statement[] =>
    all.filter((each) => !each.opensBlock && DECLARATION.test(each.code))
  const deleted = new Set(files.map(({ path, after }) => after === null && /(\w+)(\/mod)?\.rs$/.exec(path)?.[1]))
  const arrived = new Set(
    files.flatMap(({ before, now }) => (before === null ? declared(now) : [])).map(({ code }) => code),
  )
  return new Set(
    files.flatMap(({ after, old, now }) => {
      const remaining = new Set(declared(now).map(({ code }) => code))
      return declared(old).filter(
        ({ code }) =>
          !remaining.has(code) &&
          !(after === null && arrived.has(code)) &&
          !deleted.has(DECLARATION.exec(code)?.[1] ?? ''),
      )
    }),
  )
}
