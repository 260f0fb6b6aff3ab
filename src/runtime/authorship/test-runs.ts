// Tells a command that only runs the project's tests, linters or type checker from one that may generate or rewrite files.
import { posix, resolve } from 'node:path'
import { analyze } from '../../shell/analyze.ts'
import { isCheckingTool } from '../../shell/checks/runners.ts'
import { isKnown, spelled } from '../../shell/text.ts'
import { realPath, relativeWithin } from '../../workspace/paths.ts'

const HARMLESS =
  /^(cd|pwd|echo|printf|cat|head|tail|grep|rg|sort|uniq|cut|tr|diff|wc|ls|tee|true|false|exit|sleep|timeout|time|env|export|set|test|\[)$/
const GIT_READING = /^(status|diff|log|show)$/
const REWRITING = /^(-u|--(test-)?update.*|--snapshot-update|--fix.*|--write|--bless|.*:(fix|update))$/i
const GENERATING = /^(build|gen|generate|codegen|compile|format|fmt)\b/
const MUTATING = /mutat|mutant/i

/** `commands` also hold what the package scripts among them run. */
export function onlyRunsTests(commands: readonly string[][], root: string): boolean {
  const programs = commands.filter((words) => !isHarmless(words))
  const runs = programs.filter(isCheckingTool)
  if (runs.length === 0 || programs.some(rewrites)) return false
  // A test that lies elsewhere is the caller's own script, and may do anything.
  const moves = commands.filter(([program]) => program === 'cd')
  if ([...runs, ...moves].some(([, ...args]) => args.some((word) => leadsOut(root, word)))) return false
  if (runs.length === programs.length) return true
  const place = { cwd: root, variables: new Map<string, string>() }
  const ofRuns = new Set(runs.flatMap((words) => analyze('bash', spelled(words), place).commands).map(spelled))
  return programs.every((words) => ofRuns.has(spelled(words)) && (runs.includes(words) || !generates(words)))
}

const isHarmless = ([program = '', verb = '']: string[]): boolean =>
  HARMLESS.test(program) || (program === 'git' && GIT_READING.test(verb))

const rewrites = ([, ...args]: string[]): boolean => args.some((word) => REWRITING.test(word) || MUTATING.test(word))

const generates = (words: string[]): boolean => words.some((word) => GENERATING.test(posix.basename(word)))

const leadsOut = (root: string, word: string): boolean =>
  !isKnown(word) || (word.includes('/') && relativeWithin(root, realPath(resolve(root, word))) === undefined)
