// The part that one command plays in a check.
import { Options } from '../programs/program.ts'
import { isKnown, words } from '../text.ts'
import { programOf, runsTests } from './runners.ts'
import { argvOf, ASSIGN, runsIn, type Run, type Step } from './steps.ts'

/**
 * - `idle` does nothing that could fail.
 * - `chore` prepares or tidies up.
 * - `look` asks about a file or a text.
 * - `tests` and `program` run the project's code or a tool.
 */
export type Role = 'idle' | 'chore' | 'look' | 'tests' | 'program'

const named = (list: string): Set<string> => new Set(words(list))

const LONG_SLEEP_SECONDS = 30
const IDLE = named(`${ASSIGN} : true false echo printf exit set sleep pwd date export unset whoami
  write-output write-host write-warning write-verbose start-sleep get-location get-date set-strictmode`)
const CHORES = named(`cd pushd popd rm rmdir mkdir touch chmod kill pkill killall taskkill trap umask ulimit shopt
  set-location push-location pop-location remove-item new-item stop-process`)
const SEARCHES = named('grep egrep fgrep rg findstr select-string')
const FILTERS = named(`tail head tee cat sort uniq cut tr sed awk gawk wc nl tac rev fold fmt column paste expand jq
  less more ts xcpretty xcbeautify select-object sort-object tee-object out-string out-host out-null out-file
  out-default format-list format-table where-object measure-object`)
const LOOKS = named('test [ ls stat diff cmp find which type yes seq test-path get-item get-content get-childitem')

const FAILURE = /not ok|fail(ed|ing|ures?)?\b|(^|\w)error|error[:[]|panic|[✗✖×]/i
const SUCCESS = /pass|(?<!not )\bok\b|success|\b(0|no)\W{1,4}(fail|error)|(fail|error)\w{0,4}\W{1,6}0/i

export const nameOf = (run: Run): string => programOf(argvOf(run)[0] ?? '')

export function roleOf(run: Run): Role {
  const [name, argv] = [nameOf(run), argvOf(run)]
  const hasOperands = argv.slice(1).some((word) => !word.startsWith('-'))
  // `${x:?}` fails on an empty variable, and `Write-Output $x` on a false one.
  const asks = (word: string): boolean =>
    name === 'write-output' ? word.startsWith('$') || !isKnown(word) : /\$\{\w+:?\?/.test(word)
  if (IDLE.has(name) && argv.some(asks)) return 'look'
  // A long wait fails by the timeout.
  if (name === 'sleep' && Number(argv[1]) >= LONG_SLEEP_SECONDS) return 'look'
  if (IDLE.has(name) || (/^(ls|wait|get-childitem)$/.test(name) && !hasOperands))
    return argv.some((word) => word.includes('$(')) ? 'chore' : 'idle'
  if (CHORES.has(name) || (/^(source|\.)$/.test(name) && /activate|env|nvm/.test(argv[1] ?? ''))) return 'chore'
  if (LOOKS.has(name) || SEARCHES.has(name) || FILTERS.has(name)) return 'look'
  return runsTests(argv) ? 'tests' : 'program'
}

/** Its exit code says something about the work. */
export const judges = (run: Run): boolean => !['idle', 'chore'].includes(roleOf(run))

export const hasTests = (step: Step): boolean => runsIn(step).some((run) => roleOf(run) === 'tests')

export const isSearch = (step: Step): step is Run => step.kind === 'run' && SEARCHES.has(nameOf(step))

const searchOptions = (run: Run): Options => new Options(argvOf(run).slice(1), { valued: 'e f m A B C regexp' })

/** It passes its input on, and its own exit code says nothing of what that held. */
export function isFilter(step: Step): boolean {
  if (step.kind !== 'run') return false
  const [name, args] = [nameOf(step), argvOf(step).slice(1)]
  if (/grep$|^rg$/.test(name)) return searchOptions(step).has('v invert-match') && !searchOptions(step).has('q quiet c')
  if (name === 'jq') return !new Options(args).has('e exit-status')
  if (name === 'sort') return !new Options(args).has('c C check')
  if (name === 'sed') return !args.some((word) => /[qQ] ?[1-9]/.test(word))
  if (name.endsWith('awk')) return !args.some((word) => /\bexit\b ?[^\s;}]/.test(word))
  return FILTERS.has(name)
}

function patternOf(search: Run): string {
  if (nameOf(search) === 'select-string') return argvOf(search).find((word, at) => at > 0 && word[0] !== '-') ?? ''
  const options = searchOptions(search)
  return options.values('e regexp').join('|') || (options.operands[0] ?? '')
}

export const namesTrouble = (search: Run): boolean => FAILURE.test(patternOf(search)) || /warn/i.test(patternOf(search))

/** It succeeds only on the report of a failure. A bare `grep fail` may as well be there to shorten the output. */
export function seeksFailure(search: Run): boolean {
  const [pattern, options] = [patternOf(search), searchOptions(search)]
  if (options.has('v invert-match')) return false
  if (/^[^|]*\b[1-9]\d* fail[^|]*$/i.test(pattern.slice(0, 200))) return true
  const isSilent = options.has('q quiet silent Q') || search.writes.includes('/dev/null')
  const isPointed = isSilent || /[1-9]|not ok/.test(pattern)
  return isPointed && FAILURE.test(pattern) && !SUCCESS.test(pattern)
}

/** The files that hold a step's output afterwards. */
export const logsOf = (step: Step): string[] =>
  runsIn(step)
    .flatMap((run) => [...run.writes, ...(/^(tee|tee-object|out-file)$/.test(nameOf(run)) ? argvOf(run).slice(1) : [])])
    .filter((file) => !/^(-|\/dev\/|\$null$)/.test(file))

/** The stage whose exit code a pipe should have: the last that does more than pass text on. */
export function decidingStage(stages: Step[]): number {
  const before = (end: number): number =>
    stages.findLastIndex((stage, at) => at === 0 || (at < end && !isFilter(stage)))
  let index = before(stages.length)
  // In `npm test | grep -i fail | head`, the search only shortens the output.
  for (let stage = stages[index]; index > 0 && index < stages.length - 1; stage = stages[index]) {
    if (!stage || !isSearch(stage) || !(namesTrouble(stage) || stages.slice(0, index).some(hasTests))) break
    index = before(index)
  }
  return index
}
