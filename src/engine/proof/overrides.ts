// Added statements that change what kept ones do: by leaving early, or by giving a name a new meaning.
import { isString, type Statement } from './outline.ts'
import { isTestCase } from './shapes.ts'

/** The header of a block, or undefined for the file. */
type Scope = Statement | undefined

const CONTROL =
  /^(\w+ : )?(if|else|elif|for|while|switch|match|select|try|catch|except|with|do|loop|synchronized|class)\b/
const LOOP = /^(\w+ : )?(for|while|loop|do)\b/
const HOOK = /^(before(Each|All)?) \(|\bdef (setUp\w*|setup\w*) |\bautouse = True|@ Before\w*/
const SKIPS =
  /\b(t|this|self|pytest|ctx|context) \. ([sS]kip\w*|todo|xfail|importorskip)\b|\bassum(e|ing)\w* \(|\bSkipTest\b/
const EXITS = /\b(process|sys|os|System) \. _?[eE]xit\b/
const DEFINES = /^(?:export )?(?:async )?(?:function|def|func|fn|class) (\w+)|^@ .* def (\w+)/
const ASSIGNS =
  /^(?:if )?((?:export |const |let |var |mut |final )*)(?:[{[(] ([\w ,:]+) [}\])]|(?:[A-Z]\w* |int |long |double |boolean )?(\w+(?: [,.] \w+)*)( \[[^=]*\])?)(?: :[^=]*| [-+*/])? =(?![>]| =)/
const MOCKS =
  /\. mock(Return|Resolved|Rejected|Implementation)\w* \(|\b(patch( \. object)?|setattr|stub|mock \. method|replaceProperty) \(/

function isFunction({ code, opensBlock }: Statement): boolean {
  if (/(=>|- >)$|\b(function|def|func|fn)\b/.test(code)) return true
  return opensBlock && !CONTROL.test(code) && /\w \(.*\)( throws [\w ,.]+| : .+)?$/.test(code)
}

const ownerOf = ({ within }: Statement): Scope => within.findLast(isFunction)

/** New ways out of a loop, a test or the file, that come before statements which used to run. */
export function escapes(all: Statement[], kept: ReadonlySet<Statement>): Statement[] {
  const runsLater = new Set<Scope>()
  const leaves = (statement: Statement): boolean => {
    const { code, within } = statement
    const owner = ownerOf(statement)
    if (EXITS.test(code)) return true
    // Skipping from a hook reaches beyond the function that does it.
    if (SKIPS.test(code)) return !owner || !isTestCase(owner) || runsLater.has(owner)
    if (/(^|\) |: )return\b/.test(code)) return !isFunction(statement) && runsLater.has(owner)
    const loop = within.findLast((header) => LOOP.test(header.code))
    return /(^|\) |: )(continue|break)\b/.test(code) && loop !== undefined && runsLater.has(loop)
  }
  const found = all.toReversed().filter((statement) => {
    if (!kept.has(statement)) return leaves(statement)
    for (const scope of [undefined, ...statement.within]) runsLater.add(scope)
    return false
  })
  return found.toReversed()
}

function boundBy({ code }: Statement): string[] {
  const defined = DEFINES.exec(code)
  if (defined) return [defined[1] ?? defined[2] ?? '']
  const [, , pattern, targets] = ASSIGNS.exec(code) ?? []
  return (
    (pattern ?? targets)
      ?.split(' , ')
      .map((name) => name.replace(/^\w+ : /, ''))
      .filter((name) => name !== '_') ?? []
  )
}

/** The names that a statement reads, with members both as `owner . name` and as `. name`. */
function readBy(statement: Statement): string[] {
  const { code, tokens } = statement
  if (DEFINES.test(code)) return []
  const assignment = ASSIGNS.exec(code)
  const start = assignment && !assignment[4] && !/[-+*/] =$/.test(assignment[0]) ? tokens.indexOf('=') + 1 : 0
  return tokens.flatMap((word, at) => {
    if (at < start || !/^[\w$]+$/.test(word)) return []
    if (tokens[at - 1] === '.') return [`. ${word}`, `${tokens[at - 2]} . ${word}`]
    const isLabel =
      /^[(,{]$/.test(tokens[at - 1] ?? '') && /^[:=]$/.test(tokens[at + 1] ?? '') && tokens[at + 2] !== '='
    return isLabel ? [] : word
  })
}

function mockedBy({ code, tokens }: Statement): string[] {
  if (!MOCKS.test(code) || DEFINES.test(code)) return []
  const target = tokens.find(isString)?.slice(1, -1).split('.').at(-1)
  const direct = /(\w+)( \))? \. mock[A-Z]/.exec(code)?.[1]
  return [direct ?? target ?? ''].flatMap((name) => [name, `. ${name}`])
}

/** Added statements that rebind or mock a name which a kept statement goes on to read. */
export function rebindings(
  all: Statement[],
  kept: ReadonlySet<Statement>,
  tables: ReadonlySet<string>,
  path: string,
): Statement[] {
  const namesIn = (sets: Map<Scope, Set<string>>, scope: Scope): Set<string> =>
    sets.get(scope) ?? sets.set(scope, new Set()).get(scope) ?? new Set()
  const isPython = path.endsWith('.py')
  const declares = ({ code }: Statement): boolean =>
    isPython || /^(const|let|var|final|function) |^[^=]*: =|^\w+ \w+ =/.test(code)
  const [locals, read, live] = [
    new Map<Scope, Set<string>>(),
    new Map<Scope, Set<string>>(),
    new Map<Scope, Set<string>>(),
  ]
  for (const statement of all.filter((each) => kept.has(each))) {
    const names = declares(statement) ? boundBy(statement) : []
    for (const name of names) if (!name.includes('.')) namesIn(locals, ownerOf(statement)).add(name)
    if (LOOP.test(statement.code))
      for (const name of /^for (.*?) (in|of|range) /.exec(statement.code)?.[1]?.match(/\w+/g) ?? [])
        namesIn(locals, ownerOf(statement)).add(name)
  }
  /** The scopes in which a new binding of the name would reach the statement. */
  const scopesOf = ({ within }: Statement, name: string): Scope[] => {
    const functions = within.filter(isFunction)
    const binder = functions.findLastIndex((scope) => locals.get(scope)?.has(name))
    return binder === -1 ? [undefined, ...functions] : functions.slice(binder)
  }
  for (const statement of all.filter((each) => kept.has(each)))
    for (const name of readBy(statement)) for (const scope of scopesOf(statement, name)) namesIn(read, scope).add(name)

  const overrides = (statement: Statement): boolean => {
    const { code, within } = statement
    const [owner, parent] = [ownerOf(statement), within.at(-1)]
    const literal =
      parent && kept.has(parent) ? /^(?:var )?(\w+) (?:: )?= (\[ \]|map \[)/.exec(parent.code)?.[1] : undefined
    // Go writes a list as a block, and an item added to one that is not a table changes a value.
    if (literal !== undefined && !tables.has(literal) && !/\bstruct$/.test(parent?.code ?? '')) return true
    const isMember = parent !== undefined && parent !== owner && /\b(class|impl|struct)\b/.test(parent.code)
    const grows = (name: string): boolean => tables.has(name) && /\+ =|\bappend \(/.test(code)
    const bound = isMember || code.startsWith('if ') ? [] : boundBy(statement).filter((name) => !grows(name))
    const mocked = mockedBy(statement)
    if (owner && HOOK.test(owner.code)) {
      const outer = read.get(ownerOf(owner))
      const shared = bound.filter((name) => name.includes('.') || !declares(statement))
      if ([...shared, ...mocked].some((name) => outer?.has(name))) return true
    }
    // Outside a test, everything is bound before any test runs.
    const reads = owner && !/^(describe|suite|context)\b/.test(owner.code) ? live : read
    return [...bound, ...mocked].some((name) => reads.get(owner)?.has(name))
  }
  const found = all.toReversed().filter((statement) => {
    if (!kept.has(statement)) return overrides(statement)
    for (const name of boundBy(statement)) live.get(ownerOf(statement))?.delete(name)
    for (const name of readBy(statement)) for (const scope of scopesOf(statement, name)) namesIn(live, scope).add(name)
    return false
  })
  return found.toReversed()
}

/** Python keeps only the last definition of a name, and pytest passes over a class that has a constructor. */
export function shadowedTests(old: Statement[], now: Statement[], path: string): Statement[] {
  if (!path.endsWith('.py')) return []
  const placeOf = ({ within }: Statement): string => within.map(({ code }) => code).join('>')
  const hiding = (all: Statement[]): Map<string, Statement> => {
    const [seen, found] = [new Set<string>(), new Map<string, Statement>()]
    for (const statement of all) {
      const name = /\b(def test\w*|class \w+(?=.*Test)|class Test\w*|def __init__)/.exec(statement.code)?.[1]
      if (name === undefined) continue
      const key = `${placeOf(statement)}>${name}`
      const blocksClass = name === 'def __init__' && /^class Test\w* :$/.test(statement.within.at(-1)?.code ?? '')
      if (seen.has(key) || blocksClass) found.set(key, statement)
      seen.add(key)
    }
    return found
  }
  const before = hiding(old)
  return [...hiding(now)].flatMap(([key, statement]) => (before.has(key) ? [] : statement))
}
