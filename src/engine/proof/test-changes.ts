// Whether tests still assert all that they did. No run shows that, as a gutted test passes on code that is right.
import { earlyEnds, escapes } from './escapes.ts'
import { hiddenImports, importsOf, redirection } from './imports.ts'
import { rebindings, redefinitions, shadowedTests } from './overrides.ts'
import type { Pairing, TestFile } from './pairing.ts'
import type { Loss } from './rows.ts'
import type { Statement } from './statement.ts'
import { isCode } from './test-files.ts'
import type { TextChange } from './text-change.ts'

/** These reach the tests of other files. */
const SILENCES_ALL =
  /\b(test|it|describe) \. only\b|^f(it|describe) (\(|"")|^(await )?(t \. )?(test|it|describe)\b.*\b(only|focus) : true|\. (force_result \(|exitstatus =(?! =))/
const SILENCES_FILE = [
  /^pytestmark =|^\/\/(go:| \+)build|^@ moduletag : skip|^set \+ e/,
  /^(global(This)? \. )?(assert|expect|test|it)( \. \w+)? =(?! =)|^((const|let|var) (assert|expect) =|function (assert|expect) \()/,
  /\b(vi|jest) \. (do)?[mM]ock \(|\bmock \. module \(/,
]

const shown = (sign: string, statements: Statement[]): string[] => [
  ...new Set(
    statements.flatMap(({ source, line }) =>
      source.split('\n').map((row, offset) => `${sign}${line + offset}: ${row.trim()}`),
    ),
  ),
]

function removal({ path, after, old, now }: TestFile, missing: Statement[], { kept }: Pairing): Loss {
  const lines = new Set(missing.flatMap(({ line }) => [-3, -2, -1, 0, 1, 2, 3].map((offset) => line + offset)))
  const oldTexts = new Set(old.map(({ text }) => text))
  const near = now.filter((each) => !kept.has(each) && !oldTexts.has(each.text) && lines.has(each.line))
  const what = after === null ? 'A test file is deleted' : 'Tests are removed, skipped or changed'
  return { path, what, lines: [...shown('-', missing), ...shown('+', near)] }
}

function culpritsIn(file: TestFile, { kept, keysOf, tables }: Pairing, oldHeaders: Set<string>): Statement[] {
  const { path, before, old, now } = file
  const added = now.filter((each) => !kept.has(each) && keysOf(each, path).length > 0)
  const holdsOldTests = now.some((statement) => kept.has(statement)) || (before !== null && !path.endsWith('.rs'))
  const signs = holdsOldTests ? [SILENCES_ALL, ...SILENCES_FILE] : [SILENCES_ALL]
  const silencing = added.filter(({ code }) => signs.some((sign) => sign.test(code)))
  if (!holdsOldTests) return silencing
  const code = now.filter((each) => !importsOf(each, path))
  // A class has no key to be kept by, yet one that was there before binds nothing new.
  const binding = code.filter((each) => !oldHeaders.has(each.text) || keysOf(each, path).length > 0)
  return [
    ...silencing,
    ...(before === null ? [] : earlyEnds(old, now, kept)),
    ...escapes(code, kept, path),
    ...(isCode(path) ? rebindings(binding, kept, tables, path) : redefinitions(binding, kept)),
    ...shadowedTests(old, now, path).filter((each) => before !== null || !kept.has(each)),
    ...hiddenImports(old, now, path),
  ]
}

/** `changes` are all of them, product code included. */
export function lostTests(pairing: Pairing, changes: TextChange[]): Loss[] {
  const { files, kept, lost } = pairing
  const oldHeaders = new Set(
    files.flatMap(({ old }) => old.flatMap(({ opensBlock, text }) => (opensBlock ? text : []))),
  )
  const redirected = redirection(changes, kept)
  return files.flatMap((file): Loss[] => {
    const { path, old, homes } = file
    const missing = [...old.filter((each) => lost.has(each)), ...[...homes].flatMap((home) => redirected(file, home))]
    if (missing.length > 0) return [removal(file, missing, pairing)]
    const lines = shown('+', culpritsIn(file, pairing, oldHeaders))
    return lines.length === 0 ? [] : [{ path, what: 'Existing tests are skipped, narrowed or overridden', lines }]
  })
}
