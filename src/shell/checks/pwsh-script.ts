// `pwsh -Command` exits with 0 or 1, by its last statement alone, and takes `$false` for a success.
// What is added here keeps to the syntax of Windows PowerShell 5.1.
import { lines } from '../../base/text.ts'
import type { Expression, Flag, Stage, Statement } from '../pwsh/ast.ts'
import { commandName, PwshCheck, stagesOf, STATUS, textOf } from './pwsh-statements.ts'
import { programOf, runsTests } from './runners.ts'
import { edited, insertion, type Edit } from './steps.ts'

const FUNCTIONS = [
  '$global:__code = 0; $global:__saved = $null; $global:LASTEXITCODE = $null',
  'function __fail($code) { if (-not $global:__code) { $global:__code = $code } }',
  // An empty exit code afterwards shows that the statement ran no program.
  'function __before { $global:__saved = $global:LASTEXITCODE; $global:LASTEXITCODE = $null }',
  // In 5.1, a program that succeeds has still failed if it wrote to a redirected stderr.
  "function __noisy { $global:LASTEXITCODE -eq 0 -and $Error.Count -and $Error[0].FullyQualifiedErrorId -like 'NativeCommandError*' }",
  'function __after($ok) { if (-not $ok) { if ($global:LASTEXITCODE) { __fail $global:LASTEXITCODE } elseif (-not (__noisy)) { __fail 1 } }' +
    '; if ($null -eq $global:LASTEXITCODE) { $global:LASTEXITCODE = $global:__saved } }',
  'function __found { begin { $any = $false } process { if ($null -ne $_) { $any = $true; $_ } } end { if (-not $any) { __fail 1 } } }',
  'filter __true { if ($_ -is [bool] -and -not $_) { __fail 1 }; $_ }',
].join('; ')

const SHOWING = /^((select|sort|tee)-object|out-\w+|format-\w+|write-(host|output))$/
/** On a list, these give the items that match, so a miss is no output at all. */
const MATCHING = /^-[ci]?(match|like|eq)$/

export function pwshScript(command: string): string {
  const check = new PwshCheck(command)
  const watched = [...check.unhandled].filter((statement) => !endsInSearch(statement))
  const edits = [
    ...watched.map((statement) => insertion(check.spanOf(statement).start, '__before\n')),
    ...check.statements.flatMap((statement) => [
      ...exitEdits(check, statement),
      ...searchEdits(check, statement),
      ...waitEdits(check, statement),
    ]),
    ...check.statements
      .filter((statement) => check.isAndThen(statement))
      .map((statement) => insertion(check.spanOf(statement).end, '\nelse { __after $false }')),
    ...watched.map((statement) => insertion(check.spanOf(statement).end, `\n__after ${successOf(statement)}\n`)),
  ]
  const last = check.body?.at(-1)
  // After an `if`, `$?` may still be that of the failure which it dealt with.
  const isSettled = last !== undefined && (stagesOf(last).length === 0 || endsInSearch(last))
  const isLeftUnread = !check.body && !STATUS.test(command) && !command.includes('||')
  return lines(
    `${FUNCTIONS}; . {`,
    edited(command, edits),
    // The blank ends a line that the command left open with a backtick.
    ' ',
    !isSettled && `__after ${isLeftUnread ? '($? -and -not $LASTEXITCODE)' : '$?'}`,
    '} | __true',
    'exit $global:__code',
  )
}

/** The search whose matches are a pipeline's result. */
function searchIn(stages: Stage[]): Stage | undefined {
  const search = stages.findLast((stage, at) => at === 0 || !SHOWING.test(commandName(stage)))
  const isSaved = search?.redirects.some(({ target }) => textOf(target) !== '$null')
  return search && commandName(search) === 'select-string' && !isSaved ? search : undefined
}

/** In `tool --bad 2>&1 | Select-String usage`, the match decides and the tool's exit code does not. */
function endsInSearch(statement: Statement): boolean {
  const stages = stagesOf(statement)
  const search = statement.type === 'pipeline' ? searchIn(stages) : undefined
  return search !== undefined && search !== stages[0]
}

function searchEdits(check: PwshCheck, statement: Statement): Edit[] {
  if (statement.type === 'chain')
    return statement.operators.includes('||') ? [] : statement.links.flatMap((link) => searchEdits(check, link))
  if (statement.type !== 'pipeline') return []
  if (isMatch(statement)) return [insertion(codeEnd(check, statement), ' | __found')]
  const search = searchIn(statement.stages)
  // Before a redirect, which would leave nothing to see.
  return search ? [insertion(codeEnd(check, search.args.at(-1) ?? search.head), ' | __found')] : []
}

function isMatch(statement: Statement | undefined): boolean {
  const [first, second] = statement?.type === 'pipeline' ? statement.stages : []
  if (!first || second || first.call || first.redirects.length > 0) return false
  if (first.head.type === 'binary') return first.head.operators.some((operator) => MATCHING.test(operator))
  const inner = first.head.type === 'group' ? first.head.body.at(-1) : undefined
  return inner?.type === 'pipeline' && (isMatch(inner) || searchIn(inner.stages) !== undefined)
}

/** `Select-Object -First` would stop the tests before they can fail. */
function waitEdits(check: PwshCheck, statement: Statement): Edit[] {
  const [first, ...rest] = stagesOf(statement)
  if (!first || !runsTests([first.head, ...first.args].map(textOf))) return []
  const has = (stage: Stage, flag: RegExp): boolean => stage.args.some((arg) => flag.test(textOf(arg)))
  return rest
    .filter((stage) => commandName(stage) === 'select-object' && has(stage, /^-f/i) && !has(stage, /^-wait$/i))
    .map(({ head }) => insertion(check.spanOf(head).end, ' -Wait'))
}

/** A pipe into grep is judged by grep, as in bash. */
function successOf(statement: Statement): string {
  const last = statement.type === 'pipeline' ? statement.stages.slice(1).at(-1) : undefined
  const isSearch = last && /^(e?grep|rg|findstr)$/.test(programOf(commandName(last)))
  return isSearch ? '($LASTEXITCODE -eq 0)' : '$?'
}

/** Where a node ends, before any comment on its line. */
function codeEnd(check: PwshCheck, node: Statement | Expression | Flag): number {
  const { start, end } = check.spanOf(node)
  const pieces = check.source
    .slice(start, end)
    .matchAll(/'[^']*'|"(?:`[^]|[^"`])*"|`[^]|<#[^]*?(?:#>|$)|(?<=[\s)'"])#.*/g)
  const last = [...pieces].at(-1)
  const isComment = last?.[0].startsWith('#') && start + last.index + last[0].length === end
  return last && isComment ? start + last.index : end
}

/** `exit $LASTEXITCODE` answers for the last program only. */
function exitEdits(check: PwshCheck, statement: Statement): Edit[] {
  if (!/^exit\s+\$LASTEXITCODE\b/i.test(check.sourceOf(statement))) return []
  return [insertion(check.spanOf(statement).start, 'if ($global:__code) { exit $global:__code }\n')]
}
