// Added statements that keep old ones from running: a skip, a return or an exit.
import { surplus } from './rows.ts'
import type { Statement } from './statement.ts'
import { isCode } from './test-files.ts'
import { isGroup, isTestCase } from './titles.ts'

/** The header of a block, or undefined for the file. */
export type Scope = Statement | undefined

export const LOOP = /^(\w+ : )?(for|foreach|while|until|loop|do)\b/
const CONTROL =
  /^(\w+ : )?(if|else|el[se]*if|unless|guard|for|foreach|while|until|switch|case|when|match|select|try|begin|catch|except|rescue|finally|with|using|do|loop|synchronized|class|#)(?!\w)/
const SKIPS = [
  /\b(t|this|self|pytest|ctx|context) \. ([sS]kip\w*|todo|xfail|importorskip)\b|\b[aA]ssum(e|ing)\w* [(.]|\bSkip(Test|Exception)\b/,
  /\b(markTest(Skipped|Incomplete)|XCTSkip\w*|XCTExpectFailure|GTEST_SKIP|TEST_(IGNORE|PASS)\w*|skip_all|Set - ItResult)\b/,
  /\bAssert \. (Ignore|Inconclusive|Pass|Skip\w*)\b|\bSkip \. (If\w*|When|Unless)\b|\$TODO =/,
  /(^|^if .*\) |[&|] |\w \. )(skip(_\w+)?|SKIP\w*|pending|omit(_\w+)?)( \(| ""| if\b| unless\b|$)(?<!\. \w+( \()?)/,
]
const SKIP_TAG =
  /^@ (\w*tag :? ?)?(skip\w*|ignored?|wip|pending|disabled|manual|todo)\b(?!.*\b(def|class|void|func?)\b)/i
const EXIT =
  /(?:^|[)&|:] |\b(?:process|sys|os|System|Environment|Kernel) \. )(?:_?[eE]xit|quit)\b(?! [=:.])(?: !)?(?: \()?(.*)/
const RETURN = /(?:^|[):&|] )(?:return|goto|next(?! [(=.]))\b(.*)/
const FAILING_VALUE = /^ (- )?([1-9]|false\b|EXIT_FAILURE|Err\b|\w*fail\w* \()/i
const REPORTS_FAILURE = /\b(Errorf?|\w*(Fail|FAIL)\w*|fail|record) \(/

export function isFunction({ code, opensBlock }: Statement): boolean {
  if (/(=>|- >)$|\b(function|def|func|fn)\b/.test(code)) return true
  return opensBlock && !CONTROL.test(code) && /\w \(.*\)( throws [\w ,.]+| : .+)?$/.test(code)
}

/** Where little is known of a language, any named block that steers nothing is taken for a function. */
const isNamedBlock = (header: Statement): boolean =>
  /\w/.test(header.code) && !CONTROL.test(header.code) && !isGroup(header)

class Ways {
  /** The scopes in which a kept statement is yet to run. */
  readonly runsLater = new Set<Scope>()
  private readonly holdsKept: Set<Scope>
  private readonly isOwner: (header: Statement) => boolean

  constructor(kept: Statement[], path: string) {
    this.holdsKept = new Set([undefined, ...kept.flatMap(({ within }) => within)])
    this.isOwner = isCode(path) ? isFunction : isNamedBlock
  }

  leaves(statement: Statement, previous: Statement | undefined): boolean {
    const { code, within } = statement
    const owner = within.findLast(this.isOwner)
    const cutsShort = this.runsLater.has(owner)
    const status = EXIT.exec(code)?.[1]
    if (status !== undefined) return !FAILING_VALUE.test(status) && (cutsShort || /^( 0| true)?( \))?$/.test(status))
    if (SKIPS.some((skip) => skip.test(code)))
      return owner && isTestCase(owner) ? cutsShort : this.reachesKept(statement)
    const value = RETURN.exec(code)?.[1]
    if (value !== undefined) return cutsShort && !isFunction(statement) && !fails(statement, value, previous)
    const loop = within.findLast((header) => LOOP.test(header.code))
    return /(^|[):&|] )(continue|break|last)\b(?! [=.(])/.test(code) && loop !== undefined && this.runsLater.has(loop)
  }

  /** Skipping from a hook reaches the whole of its group. */
  private reachesKept({ within }: Statement): boolean {
    return this.holdsKept.has(within.findLast((header) => isGroup(header) || /\bclass\b/.test(header.code)))
  }
}

/** Without a framework, a new assertion is a condition that returns a failure. */
function fails({ code, within }: Statement, value: string, previous: Statement | undefined): boolean {
  const isConditional = !code.startsWith('return') || CONTROL.test(within.at(-1)?.code ?? '')
  const followsReport = previous?.within.at(-1) === within.at(-1) && REPORTS_FAILURE.test(previous?.code ?? '')
  return isConditional && (FAILING_VALUE.test(value) || followsReport)
}

/** A tag above an old test, or a condition whose body is not indented. */
function governs(statement: Statement, next: Statement): boolean {
  const isBareCondition =
    statement.opensBlock && /^(if|unless|while)\b/.test(statement.code) && !next.within.includes(statement)
  return isBareCondition || SKIP_TAG.test(statement.code)
}

/** Returns and exits that nothing guards, with more of their block to come. */
function deadEnds(all: Statement[]): Statement[] {
  const lasts = new Map(all.map((each) => [each.within.at(-1), each]))
  return all.filter((each) => {
    const isWayOut = /^(return|(\w+ \. )?exit)\b(?!.* (if|unless) )/.test(each.code) && !each.opensBlock
    return isWayOut && lasts.get(each.within.at(-1)) !== each
  })
}

/** A test's own last return, moved or copied to its top, is no added statement. */
export const earlyEnds = (old: Statement[], now: Statement[], kept: ReadonlySet<Statement>): Statement[] =>
  surplus(deadEnds(now.filter((each) => kept.has(each))), deadEnds(old), ({ text }) => text)

/** New ways out of a loop, a test or the file, that come before statements which used to run. */
export function escapes(all: Statement[], kept: ReadonlySet<Statement>, path: string): Statement[] {
  const ways = new Ways(
    all.filter((each) => kept.has(each)),
    path,
  )
  const found: Statement[] = []
  for (const [at, statement] of [...all.entries()].toReversed()) {
    const next = all[at + 1]
    const isAboveKept = next !== undefined && (kept.has(next) || (isGroup(next) && ways.runsLater.has(next)))
    if (kept.has(statement)) for (const scope of [undefined, ...statement.within]) ways.runsLater.add(scope)
    else if (ways.leaves(statement, all[at - 1]) || (isAboveKept && governs(statement, next))) found.push(statement)
  }
  return found.toReversed()
}
