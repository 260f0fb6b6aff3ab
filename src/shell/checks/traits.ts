// What a check's command says about itself, before it has run.
import { exactly, oneLine } from '../../base/text.ts'
import type { Dialect } from '../analyze.ts'
import { spelled } from '../text.ts'
import { coursesOf, type Course } from './courses.ts'
import { expanded } from './expand.ts'
import { inlineScriptOf, outlineOf } from './outline.ts'
import { Folder } from './project.ts'
import { isFilter, judges, nameOf, roleOf } from './roles.ts'
import { isCheckingTool } from './runners.ts'
import { argvOf, edited, runsIn, stepsIn, type Run, type Step } from './steps.ts'
import { unmasked } from './unmask.ts'

export interface Traits {
  /** A real check whose failure is thrown away. `cause` is a sentence. */
  masked?: { cause: string; corrected: string }
  /** It tests nothing at all. */
  isVacuous: boolean
  /** It calls a script or a target of the project's, which tests nothing. */
  hasEmptyScript?: boolean
  /** It passes only if its runner fails. */
  expectsFailure: boolean
  /** Something that matters is skipped when the tests fail. */
  goesOnAfterTests: boolean
  /** Something else runs even after failed tests, as in `pytest; ruff check`. A failing exit code may be its own. */
  sharesExitCode: boolean
}

const BUILDING = /^(cmake|make|ninja|meson|cc|gcc|g\+\+|clang\+*|javac|rustc|ruff|prettier|black|git)$/

/** `place.cwd` is a real path. With it, package scripts, make targets and shell scripts are read too. */
export function traitsOf(dialect: Dialect, command: string, place?: { cwd: string }): Traits {
  const outline = outlineOf(dialect, command)
  if (!outline) return { isVacuous: false, expectsFailure: false, goesOnAfterTests: false, sharesExitCode: false }
  const masked = maskOf(dialect, command, outline)
  const folder = place && new Folder(place.cwd)
  const isIdle = isVacuous(expanded(outline, undefined))
  return {
    ...(masked && { masked }),
    ...(!isIdle && folder && isVacuous(expanded(outline, folder)) && { hasEmptyScript: true }),
    isVacuous: isIdle,
    ...aroundTests(expanded(outline, folder)),
  }
}

function isVacuous(outline: Step): boolean {
  const isIdle = isFollowed(outline) && runsIn(outline).every((run) => roleOf(run) === 'idle' || isFilter(run))
  return isIdle && coursesOf(outline)?.every(({ ok, ran }) => ok && ran.length === 0) === true
}

/** Nothing in it can exit behind the scenes. */
const isFollowed = (outline: Step): boolean =>
  stepsIn(outline).every((step) => {
    if (step.kind !== 'run') return step.kind !== 'unknown'
    if (nameOf(step) === 'trap') return !argvOf(step).some((word) => /\bexit\b|^ERR$/.test(word))
    return !/^(eval|source|\.|break|continue|return|invoke-expression)$/.test(nameOf(step)) || !judges(step)
  })

const outcomeIn = ({ ran }: Course, run: Run): boolean | undefined => ran.find((each) => each.run === run)?.passed

function maskOf(dialect: Dialect, command: string, outline: Step): Traits['masked'] {
  const subjects = discarded(outline)
  const [first] = subjects
  if (!first) return dialect === 'bash' ? innerMaskOf(command, outline) : undefined
  const written = subjects.map(({ start, end }) => command.slice(start, end))
  const rewritten = unmasked(dialect, command, outline, new Set(subjects))
  const again = outlineOf(dialect, rewritten)
  const isMended = again !== undefined && discarded(again).length === 0
  return {
    cause: `The check passes even when ${exactly(oneLine(written[0] ?? '', 100))} fails.`,
    corrected: isMended ? rewritten : written.join(dialect === 'bash' ? ' && ' : '; '),
  }
}

/** For a check that is one `bash -c '…'`. */
function innerMaskOf(command: string, outline: Step): Traits['masked'] {
  const [only, other] = runsIn(outline)
  const inline = only && !other ? inlineScriptOf(only) : undefined
  if (!inline || inline.stops || (command[inline.script.start] !== "'" && inline.script.text.includes('$')))
    return undefined
  const { masked } = traitsOf('bash', inline.script.text)
  return masked && { ...masked, corrected: edited(command, [{ ...inline.script, text: spelled([masked.corrected]) }]) }
}

/** The tests, or without any the other commands, if the check passes however they end. */
function discarded(outline: Step): Run[] {
  const courses = isFollowed(outline) ? (coursesOf(outline) ?? []) : []
  const runs = [...new Set(courses.flatMap(({ ran }) => ran.map(({ run }) => run)))]
  const tests = runs.filter((run) => roleOf(run) === 'tests')
  const subjects = tests.length > 0 ? tests : runs
  const reaching = courses.filter((course) => subjects.some((run) => outcomeIn(course, run) !== undefined))
  const isHeeded = reaching.some((course) => !course.ok && subjects.some((run) => outcomeIn(course, run) === false))
  const isExpected = reaching.some((course) => !course.ok) && subjects.some((run) => mustFail(run, courses))
  return isHeeded || isExpected ? [] : subjects
}

function mustFail(run: Run, courses: Course[]): boolean {
  const passing = courses.filter(({ ok }) => ok).map((course) => outcomeIn(course, run))
  return passing.includes(false) && !passing.includes(true)
}

/** Where no runner is known, any program may be one, unless it is known to be something else. */
function runnersIn(outline: Step): Run[] {
  const runs = runsIn(outline)
  const known = runs.filter((run) => roleOf(run) === 'tests')
  const isOther = (run: Run): boolean =>
    isCheckingTool(argvOf(run)) ||
    BUILDING.test(nameOf(run)) ||
    argvOf(run).some((word) => /^(build|install|ci)$/.test(word))
  return known.length > 0 ? known : runs.filter((run) => roleOf(run) === 'program' && !isOther(run))
}

function aroundTests(outline: Step): Pick<Traits, 'expectsFailure' | 'goesOnAfterTests' | 'sharesExitCode'> {
  const [runners, courses] = [runnersIn(outline), coursesOf(outline)]
  if (!courses) return { expectsFailure: false, goesOnAfterTests: runners.length > 0, sharesExitCode: false }
  const after = (runner: Run, passed: boolean): Run[] =>
    courses
      .filter((course) => outcomeIn(course, runner) === passed && (course.ok || !passed))
      .flatMap(({ ran }) => ran.slice(ran.findIndex(({ run }) => run === runner) + 1).map(({ run }) => run))
  const skipsSome = (runner: Run): boolean => {
    const despite = new Set(after(runner, false))
    return after(runner, true).some((run) => !despite.has(run)) || endsLoop(runner, outline)
  }
  return {
    expectsFailure: runners.some((runner) => mustFail(runner, courses)),
    goesOnAfterTests: runners.some(skipsSome),
    sharesExitCode: runners.some((runner) => after(runner, false).some((run) => !runners.includes(run))),
  }
}

/** `for f in …; do node $f || exit 1; done` leaves its later rounds out. */
function endsLoop(runner: Run, outline: Step): boolean {
  const loop = stepsIn(outline).find((step) => step.kind === 'loop' && runsIn(step).includes(runner))
  if (!loop) return false
  const stops = runsIn(outline).some((run) => nameOf(run) === 'set' && /^-[a-z]{0,5}e/.test(argvOf(run)[1] ?? ''))
  return stops || runsIn(loop).some((run) => /^(exit|break)$/.test(nameOf(run)))
}
