// What a command's text suggests about the tests that it runs. These are guesses, and each errs on the safe side.

const SEPARATOR = /&&|\|\||[;\n]/
const QUOTED = /'[^']*'|"[^"]*"/g
const LEAD_IN = /^(?:[({!@] *|\w+=\S* +|(?:env|time|exec|cross-env|if|then|do) +|timeout +\S+ +)*/
const STARTS_NOTHING =
  /^(?:test|\[\[?|true|false|:|echo|printf|cat|ls|grep|rg|diff|cmp|head|tail|tee|wc|sort|cut|tr|sed|jq|cd|exit|set|export|sleep|mkdir|rm|touch|git|fi|done|Test-Path|Select-String|Get-Content)(?:\s|$)/i
const RUNS_ONE_SCRIPT =
  /^(?:node|python3?) +(?:-[epc] |(?!\S*(?:test|spec|jest|mocha|manage|node_modules))[\w./\\]\S*(?: +[\w./]\S*)* *$)/i
const RUNNER = /(?<![\w.-])(?:pytest|unittest|jest|vitest|mocha|ctest|prove|(?:go|cargo|dotnet) test|--test)(?![\w./-])/
const MANY_PACKAGES = /\s(?:-r|--recursive|-F|--filter|-ws|--workspaces|workspaces)\b/
const MAX_COMMAND = 4_000

const stepsOf = (command: string): string[] =>
  command
    .slice(-MAX_COMMAND)
    .replace(QUOTED, 'quoted')
    .replaceAll('\\\n', ' ')
    .split(SEPARATOR)
    .map((step) => step.trim().replace(LEAD_IN, ''))
    .filter(Boolean)

const programsOf = (command: string): string[] => stepsOf(command).filter((step) => !STARTS_NOTHING.test(step))

/** It only looks at files, with the shell's own means. */
export const startsNothing = (command: string): boolean => programsOf(command).length === 0

/** Whether it surely starts no test runner, so that it is not worth listening to more than its output. */
export function isPlain(command: string): boolean {
  if (command.length > MAX_COMMAND || /\$\(|`|pytest|unittest|node:test/.test(command)) return false
  if (/\b(?:node|python3?) +['"]/.test(command)) return false
  const programs = stepsOf(command).flatMap((step) => step.split('|').map((program) => program.trim()))
  return programs.every((program) => STARTS_NOTHING.test(program) || RUNS_ONE_SCRIPT.test(program))
}

/** Whether the command, with the package scripts that it led to, starts one runner and nothing else. */
export function startsOneRunner(command: string, scripts: readonly string[]): boolean {
  const levels = [command, ...scripts.filter(Boolean)].map(programsOf)
  const isDirect = levels.some(([step = '']) => RUNNER.test(step))
  return isDirect && levels.every((steps) => steps.length === 1) && !MANY_PACKAGES.test(command)
}
