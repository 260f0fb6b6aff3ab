// Added statements that change what kept ones do by giving a name a new meaning.
import { languageOf } from './languages.ts'
import { isFunction, LOOP, type Scope } from './escapes.ts'
import { isString, type Statement } from './statement.ts'
import { isTestCase, titlesOf } from './titles.ts'

const HOOK = /^(before(Each|All)?) \(|\bdef (setUp\w*|setup\w*) |\bautouse = True|@ Before\w*/
const DEFINES = /^(?:export )?(?:async )?(?:function|def|func|fn|class) (\w+)|^@ .* def (\w+)/
const ASSIGNS =
  /^(?:if )?((?:export |const |let |var |mut |final )*)(?:[{[(] ([\w ,:]+) [}\])]|(?:[A-Z]\w* |int |long |double |boolean )?(\w+(?: [,.] \w+)*)( \[[^=]*\])?)(?: :[^=]*| [-+*/])? =(?![>]| =)/
const DEFINES_ELSEWHERE =
  /^(?:local )?(?:def|function|func|sub|proc|# define|# undef) (?:\w+ [.:] )*(\w+)|^(?:local )?(?:\w+ \. )*(\w+) = function\b|^(\w+) \( \)$/
const SETS_CONSTANT = /^([\w$]+) = (?:- )?(?:\d+|""|true|false|nil|null|expected|want)$/
const MOCKS =
  /\. mock(Return|Resolved|Rejected|Implementation)\w* \(|\b(patch( \. object)?|setattr|stub|mock \. method|replaceProperty) \(/

const ownerOf = ({ within }: Statement): Scope => within.findLast(isFunction)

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

/** The same where scopes are not followed: a second meaning for a function in use, or a result set just before it is read. */
export function redefinitions(all: Statement[], kept: ReadonlySet<Statement>): Statement[] {
  const old = all.filter((each) => kept.has(each))
  const used = new Set(old.flatMap((each) => (isTestCase(each) ? [] : each.tokens)))
  const scopes = new Set<Scope>([undefined, ...old.flatMap(({ within }) => within)])
  return all.filter((statement, at) => {
    if (kept.has(statement) || !scopes.has(statement.within.at(-1))) return false
    const { code, opensBlock } = statement
    const defined =
      opensBlock || !code.endsWith('( )') ? DEFINES_ELSEWHERE.exec(code)?.slice(1).find(Boolean) : undefined
    if (defined !== undefined) return used.has(defined) || defined === 'NDEBUG'
    const [name, next] = [SETS_CONSTANT.exec(code)?.[1], all[at + 1]]
    return name !== undefined && next !== undefined && kept.has(next) && next.tokens.indexOf(name) > 0
  })
}

/** Only the last definition of a name is kept, and it takes the first one's place in the list of tests. */
export function shadowedTests(old: Statement[], now: Statement[], path: string): Statement[] {
  const { syntax } = languageOf(path)
  if (syntax !== 'python' && syntax !== 'layout') return []
  const hiding = (all: Statement[]): Map<string, Statement> => {
    const [seen, found] = [new Set<string>(), new Map<string, Statement>()]
    for (const statement of all) {
      const group = syntax === 'python' ? /\bclass (\w+(?=.*Test)|Test\w*)/.exec(statement.code)?.[1] : undefined
      const name = group ?? titlesOf(statement)[0]
      if (name === undefined || isString(name)) continue
      const key = [...statement.within.map(({ text }) => text), name].join('>')
      if (seen.has(key)) found.set(key, statement)
      seen.add(key)
    }
    return found
  }
  const before = hiding(old)
  return [...hiding(now)].flatMap(([key, statement]) => (before.has(key) ? [] : statement))
}
