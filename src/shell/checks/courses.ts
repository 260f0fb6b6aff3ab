// Every course that a check can take, as each of its commands passes or fails.
import { decidingStage, isFilter, isSearch, judges, logsOf, nameOf, seeksFailure } from './roles.ts'
import { argvOf, ASSIGN, type Chain, type Pipe, type Run, type Step } from './steps.ts'

const MAX_WORK = 20_000
const TOO_MANY = Symbol('too many courses')

export interface Course {
  /** The commands that could have gone either way, in order. */
  readonly ran: readonly { run: Run; passed: boolean }[]
  /** The last exit code was 0. */
  readonly ok: boolean
}

interface State extends Course {
  readonly hasExited: boolean
  /** `set -e` */
  readonly stops: boolean
  /** A failure is on record that only an `exit` overrides. */
  readonly isFailed: boolean
  /** The variables that hold an exit code, and whether it was 0. */
  readonly saved: ReadonlyMap<string, boolean>
}

/** Undefined if there are too many. */
export function coursesOf(outline: Step): Course[] | undefined {
  const start: State = { ran: [], ok: true, hasExited: false, stops: false, isFailed: false, saved: new Map() }
  try {
    const ends = new Walk(logsOf(outline)).through(outline, start, false)
    return ends.map(({ ran, ok, hasExited, isFailed }) => ({ ran, ok: ok && (hasExited || !isFailed) }))
  } catch (thrown) {
    if (thrown !== TOO_MANY) throw thrown
    return undefined
  }
}

const either = (state: State): State[] => [true, false].map((ok) => ({ ...state, ok }))

/** Whether a word stands for 0, where that is known. */
function isZero(word: string, { ok, saved }: State): boolean | undefined {
  if (/^\d+$/.test(word)) return Number(word) === 0
  const name = word.replace(/^\$\{?|\}$/g, '')
  return name === '?' && word !== '?' ? ok : saved.get(name)
}

/** `test $? -ne 0` and its like. A failure may have any code, so `$? -eq 2` can go either way after one. */
function compared([left = '', operator = '', right = '', ...more]: string[], state: State): boolean[] | undefined {
  const [a, b] = [isZero(left, state), isZero(right, state)]
  const isEqual = /^(-eq|==?)$/.test(operator)
  const isUnequal = /^(-ne|!=)$/.test(operator) || (/^(-gt|>)$/.test(operator) && b === true)
  if (a === undefined || b === undefined || more.some((word) => word !== ']') || isEqual === isUnequal) return undefined
  return !a && !b ? [true, false] : [(a === b) === isEqual]
}

class Walk {
  private readonly logs: Set<string>
  private work = 0

  constructor(logs: string[]) {
    this.logs = new Set(logs)
  }

  /** `isAsked` marks a place where `set -e` lets a failure pass, such as a condition. */
  through(step: Step, state: State, isAsked: boolean): State[] {
    if (state.hasExited) return [state]
    if ((this.work += 1 + state.ran.length / 8) > MAX_WORK) throw TOO_MANY
    const ends = this.endsOf(step, state, isAsked)
    const canStop = !isAsked && ['run', 'pipe', 'scope'].includes(step.kind)
    return canStop ? ends.map((end) => (end.stops && !end.ok ? { ...end, hasExited: true } : end)) : ends
  }

  private inTurn(steps: Step[], state: State, isAsked: boolean): State[] {
    if (steps.length === 0) return [{ ...state, ok: true }]
    return steps.reduce((states, step) => states.flatMap((each) => this.through(step, each, isAsked)), [state])
  }

  private endsOf(step: Step, state: State, isAsked: boolean): State[] {
    switch (step.kind) {
      case 'run':
        return this.run(step, state)
      case 'pipe':
        return this.pipe(step, state, isAsked)
      case 'chain':
        return this.chain(step, state, isAsked)
      case 'all':
        return this.inTurn(step.steps, state, isAsked).map((end) => ({
          ...end,
          ok: end.ok && end.ran.slice(state.ran.length).every(({ passed }) => passed),
        }))
      case 'not':
        return this.inTurn(step.steps, state, true).map((end) => (end.hasExited ? end : { ...end, ok: !end.ok }))
      case 'if':
        return this.inTurn(step.steps.slice(0, 1), state, true).flatMap((asked) =>
          // A branch still sees the exit code of the condition, or in PowerShell that of the last program.
          asked.hasExited ? asked : this.branch(step.steps[asked.ok ? 1 : 2], asked, state, isAsked),
        )
      case 'scope':
        return this.inTurn(step.steps, state, isAsked).map(({ ran, ok }) => ({ ...state, ran, ok }))
      case 'background':
        return this.inTurn(step.steps, state, true).map(({ ran }) => ({ ...state, ran, ok: true }))
      case 'kept':
        return this.inTurn(step.steps, state, isAsked).map((end) => ({ ...end, isFailed: end.isFailed || !end.ok }))
      case 'unknown':
        return this.inTurn(step.steps, state, isAsked).flatMap(either)
      default:
        return this.inTurn(step.steps, state, isAsked)
    }
  }

  private branch(step: Step | undefined, asked: State, before: State, isAsked: boolean): State[] {
    const wasProgram = asked.ran.length > before.ran.length
    return this.inTurn(step ? [step] : [], { ...asked, ok: wasProgram ? asked.ok : before.ok }, isAsked)
  }

  private chain({ steps, operators }: Chain, state: State, isAsked: boolean): State[] {
    const follow = (states: State[], step: Step, at: number): State[] =>
      states.flatMap((each) => {
        const isSkipped = at > 0 && each.ok !== (operators[at - 1] === '&&')
        return isSkipped ? each : this.through(step, each, isAsked || at < steps.length - 1)
      })
    return steps.reduce(follow, [state])
  }

  private pipe({ steps }: Pipe, state: State, isAsked: boolean): State[] {
    if (steps.length === 1) return this.inTurn(steps, state, isAsked)
    const stages = steps.slice(0, decidingStage(steps) + 1).filter((stage, at) => at === 0 || !isFilter(stage))
    const scopes = stages.map((stage): Step => ({ ...stage, kind: 'scope', steps: [stage] }))
    return this.inTurn(scopes, state, true)
  }

  private run(run: Run, state: State): State[] {
    const [name, [, ...args]] = [nameOf(run), argvOf(run)]
    if (name === 'exit') {
      const ok = isZero(args[0] ?? '$?', state)
      return (ok === undefined ? either(state) : [{ ...state, ok }]).map((end) => ({ ...end, hasExited: true }))
    }
    if (name === ASSIGN) {
      const [variable = '', value = ''] = args
      const [saved, ok] = [new Map(state.saved), isZero(value, state)]
      if (ok === undefined) saved.delete(variable)
      else saved.set(variable, ok)
      return [{ ...state, saved, ok: true }]
    }
    if (name === 'set') {
      const sign = args.findLast((word, at) => /^[-+][a-z]{0,5}e/.test(word) || args[at + 1] === 'errexit')?.[0]
      return [{ ...state, ok: true, stops: sign === undefined ? state.stops : sign === '-' }]
    }
    const known = this.outcomesOf(run, name, args, state)
    if (known) return known.map((ok) => ({ ...state, ok }))
    const hasExited = run.words[0]?.text === 'exec'
    return either(state).map((end) => ({ ...end, hasExited, ran: [...state.ran, { run, passed: end.ok }] }))
  }

  /** Undefined for a command whose outcome depends on the work. */
  private outcomesOf(run: Run, name: string, args: string[], state: State): boolean[] | undefined {
    if (!judges(run)) return [name !== 'false']
    if (name === 'test' || name === '[') return compared(args, state)
    if (isSearch(run) && seeksFailure(run) && state.ran.length > 0)
      return state.ran.some(({ passed }) => !passed) ? [true, false] : [false]
    const showsLog = (isFilter(run) || name === 'get-content') && args.some((word) => this.logs.has(word))
    return showsLog ? [true] : undefined
  }
}
