// `pwsh -Command` exits with 0 or 1, by its last statement alone, and takes `$false` for a success.
// What is added here keeps to the syntax of Windows PowerShell 5.1.
import { lines } from '../../base/text.ts'
import type { Stage, Statement } from '../pwsh/ast.ts'
import { commandName, PwshCheck, stagesOf, STATUS } from './pwsh-statements.ts'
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
    ...check.statements.flatMap((statement) => [...exitEdits(check, statement), ...searchEdits(check, statement)]),
    ...check.statements
      .filter((statement) => check.isAndThen(statement))
      .map((statement) => insertion(check.spanOf(statement).end, '\nelse { __after $false }')),
    ...watched.map((statement) => insertion(check.spanOf(statement).end, '\n__after $?\n')),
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
  return search && commandName(search) === 'select-string' && search.redirects.length === 0 ? search : undefined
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
  const [first, second] = statement.stages
  const operators = first?.head.type === 'binary' && first.redirects.length === 0 ? first.head.operators : []
  const isMatch = !second && operators.some((operator) => MATCHING.test(operator))
  const search = isMatch ? statement : searchIn(statement.stages)
  if (!search) return []
  return [insertion(codeEnd(check, search), ' | __found')]
}

/** Where a node ends, before any comment on its line. */
function codeEnd(check: PwshCheck, node: Statement | Stage): number {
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
