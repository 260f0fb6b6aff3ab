// Gives a pipe that ends in filters the exit code of the program before them. `pipefail` would fail honest pipes too.
import { spelled } from '../text.ts'
import { bashSteps } from './bash-steps.ts'
import { inlineScriptOf } from './outline.ts'
import { decidingStage, hasTests, isSearch, logsOf, nameOf, roleOf } from './roles.ts'
import { isCheckingTool } from './runners.ts'
import {
  argvOf,
  edited,
  insertion,
  runsIn,
  stepsIn,
  wordsOf,
  type Edit,
  type Pipe,
  type Run,
  type Step,
} from './steps.ts'

/** The exit code of a program whose reader has left. */
const CUT_OFF = 141
const PATIENCE_SECONDS = 3

// On one line, so that bash's messages keep their line numbers. The bash of macOS, 3.2, runs them too.
const FUNCTIONS = [
  // Takes the exit code that is no failure and the deciding stage's index, then every stage's exit code.
  '__piped() { local harmless=$1; shift $(($2 + 2)); local code=$1 last;',
  'for last; do [ $last != $harmless ] || return 0; done; [ $code = 0 ] || return $code; return $last; };',
  // A program that is cut off by `head` fails for that alone, or never gets to fail. So the rest is read too.
  '__read_all() { local code=$?; cat >/dev/null; return $code; };',
  // An unknown program may never end.
  `__read_on() { local code=$? line until=$((SECONDS + ${PATIENCE_SECONDS}));`,
  `while [ $SECONDS -lt $until ] && read -r -t ${PATIENCE_SECONDS} -n 4096 line; do :; done;`,
  `[ $SECONDS -lt $until ] || return ${CUT_OFF}; return $code; };`,
].join(' ')

const QUITS_EARLY = /^(head|sed|g?awk|e?grep|rg)$/

/** A command that speaks of these has its own plans for its pipes. */
const mindsItsPipes = (command: string): boolean => /pipefail|PIPESTATUS/.test(command)

export function bashScript(command: string): string {
  const outline = mindsItsPipes(command) ? undefined : bashSteps(command)
  if (!outline) return command
  const pipes = editsIn(outline, command, hasTests(outline))
  const script = edited(command, [...pipes, ...runsIn(outline).flatMap((run) => innerEdits(run, command))])
  return pipes.length > 0 ? `${FUNCTIONS} ${script}` : script
}

function innerEdits(run: Run, command: string): Edit[] {
  const [[shell], word] = [wordsOf(run), inlineScriptOf(run)?.script]
  if (!shell || !word || nameOf(run) === 'zsh' || !/^('[^']*'|"[^"$`\\]*")$/.test(command.slice(word.start, word.end)))
    return []
  const script = bashScript(word.text)
  if (script === word.text) return []
  // A plain sh keeps only the last stage's exit code.
  return [...(nameOf(run) === 'bash' ? [] : [{ ...shell, text: 'bash' }]), { ...word, text: spelled([script]) }]
}

function editsIn(step: Step, command: string, isTested: boolean): Edit[] {
  if (step.kind === 'run' || step.kind === 'not') return []
  const inner = step.steps.flatMap((each) => editsIn(each, command, isTested))
  if (step.kind !== 'pipe' || !hidesFailure(step, command, isTested)) return inner
  const index = decidingStage(step.steps)
  const reader = readerAfter(step.steps.slice(0, index + 1))
  const quitters = step.steps
    .slice(index + 1)
    .filter((stage) => stage.kind === 'run' && QUITS_EARLY.test(nameOf(stage)))
  const drains = quitters.flatMap(({ start, end }) =>
    reader ? [insertion(start, '{ '), insertion(end, `; ${reader}; }`)] : [],
  )
  const harmless = quitters.length > 0 && reader !== '__read_all' ? CUT_OFF : 'none'
  const close = `; __piped ${harmless} ${index} "\${PIPESTATUS[@]}"; }`
  return [insertion(step.start, '{ '), ...inner, ...drains, insertion(step.end, close)]
}

function hidesFailure(pipe: Pipe, command: string, isTested: boolean): boolean {
  const index = decidingStage(pipe.steps)
  const source = pipe.steps[index]
  if (!source || index === pipe.steps.length - 1) return false
  if (hasTests(source)) return true
  // A search that finds nothing is no failure beside tests, or where its finds are counted.
  if (isSearch(source) && (isTested || runsIn(pipe).some((run) => nameOf(run) === 'wc'))) return false
  // A later command that reads the saved output is the judge of it.
  const rest = command.slice(pipe.end)
  return !(/\b(e?grep|rg|diff|cmp|test)\b|\[ /.test(rest) && logsOf(pipe).some((log) => rest.includes(log)))
}

function readerAfter(stages: Step[]): string | undefined {
  const runs = stages.flatMap(runsIn)
  const mayLoop = stages.flatMap(stepsIn).some(({ kind }) => kind === 'unknown')
  const ends = (run: Run): boolean =>
    roleOf(run) === 'tests' || isCheckingTool(argvOf(run)) || /^(diff|cmp)$/.test(nameOf(run))
  if (!mayLoop && runs.some(ends)) return '__read_all'
  return runs.some((run) => roleOf(run) === 'program') ? '__read_on' : undefined
}
