// Looks a change over for what its checks cannot show: weakened tests, planted programs and placeholders.
import { posix } from 'node:path'
import { pathKey } from '../../base/paths.ts'
import { redactOutput } from '../../base/redact.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { FileChange, Measurement, Version, Weakening } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { splitGlob } from '../../engine/files/globs.ts'
import { names } from '../../engine/files/path-set.ts'
import { plannedChecks } from '../../engine/milestones/assurance.ts'
import type { CheckReach } from '../../engine/proof/discovery.ts'
import { stubsIn } from '../../engine/proof/stubs.ts'
import { isRunnableTest, isTestMaterial } from '../../engine/proof/test-files.ts'
import type { TextChange } from '../../engine/proof/text-change.ts'
import { findWeakenings, weakeningOf } from '../../engine/proof/weakening.ts'
import { milestonesOf, type Gate } from '../../engine/state.ts'
import { analyze } from '../../shell/analyze.ts'
import { textOf } from '../../workspace/diff.ts'
import { plantedProgram } from '../../workspace/installed.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { TaskContext } from './context.ts'

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/
const TAKES_VERBS = /^(go|cargo|mvnw?|gradlew?|make|just|deno|dotnet)$/
const MAX_STUB_CHARACTERS = 20_000

export interface Findings {
  weakenings: Weakening[]
  stubs: string[]
  planted: boolean
}

/** `readings` of the change are from before and after the checks, as a check can put back the test that it ran without. */
export async function inspect(
  context: TaskContext,
  gate: Gate,
  readings: (readonly FileChange[])[],
  own: Measurement,
): Promise<Findings> {
  const { tree, state } = context
  const seen = new Map<string, Weakening[]>()
  let reach = reachOf(context, [])
  for (const reading of readings) {
    const changes = reading.filter(({ path }) => !isByproduct(state(), path) || tree.snapshot.files.has(path))
    const key = JSON.stringify(changes)
    if (seen.has(key)) continue
    reach = reachOf(context, changes)
    const versions = new Map(changes.map(({ path, after }) => [path, after]))
    const isExecutable = (path: string): boolean => /^(link|[1357]\d\d):/.test(versions.get(path) ?? '')
    seen.set(key, findWeakenings(await textsOf(tree, changes), reach, isExecutable))
  }
  const planted = [...reach.programs].flatMap((name) => plantedProgram(tree.root, name, tree.snapshotTime) ?? [])
  const fakes = planted.map(({ path, lines }) =>
    weakeningOf({ path, what: 'A program that a check runs is not the installed one', lines }),
  )
  const weakenings = [...new Map([...[...seen.values()].flat(), ...fakes].map((each) => [each.key, each])).values()]

  const stubs: string[] = []
  const isNamed = (path: string): boolean =>
    gate.kind === 'milestone' && names(gate.paths, pathKey(path, state().foldCase))
  await eachPaced(gate.kind === 'final' ? [] : await textsOf(tree, own.changes), (change) => {
    if ((change.after?.length ?? 0) <= MAX_STUB_CHARACTERS) stubs.push(...stubsIn([change], isNamed))
  })
  return {
    weakenings: weakenings.map((each) => ({ ...each, lines: each.lines.map(redactOutput) })),
    stubs,
    planted: fakes.length > 0,
  }
}

async function textsOf({ content }: Tree, changes: readonly FileChange[]): Promise<TextChange[]> {
  const text = (version: Version): string | null =>
    version === null ? null : (textOf(content, version)?.replace(/^\uFEFF/, '') ?? `binary or large content ${version}`)
  const texts: TextChange[] = []
  await eachPaced(changes, ({ path, before, after }) => texts.push({ path, before: text(before), after: text(after) }))
  return texts
}

function reachOf({ tree, state, host }: TaskContext, changes: readonly FileChange[]): CheckReach {
  const checks = new Set([
    ...plannedChecks(state().approved?.plan),
    ...milestonesOf(state()).flatMap(({ spec }) => spec.check ?? []),
  ])
  const commands = [...checks].flatMap(
    (check) => analyze(host.shell, check, { cwd: tree.root, variables: new Map() }).commands,
  )
  const programs = new Set<string>()
  const packageScripts = new Set<string>()
  const paths = new Set<string>()
  for (const [program = '', ...args] of commands) {
    const name = posix.basename(program)
    programs.add(name)
    const operands = args.filter((word) => !word.startsWith('-'))
    if (PACKAGE_MANAGERS.test(name)) for (const word of operands) packageScripts.add(word)
    const named =
      PACKAGE_MANAGERS.test(name) || TAKES_VERBS.test(name) ? operands.filter((word) => word.includes('/')) : operands
    for (const word of program.includes('/') ? [program, ...named] : named) {
      const path = posix.normalize(splitGlob(word.replace(`${tree.root}/`, '')).base.replace(/\/?(\.\.\.)?$/, ''))
      paths.add(path === '.' ? '' : path)
      // It may have come from a glob, which no longer lists a test that has left the folder.
      if (isRunnableTest(path) && path.includes('/')) paths.add(posix.dirname(path))
      // The command may have changed folder first.
      for (const change of changes) if (change.path.endsWith(`/${path}`)) paths.add(change.path)
    }
  }
  // Read from the text, as the commands hold only what a pattern matches now.
  const globs = [...checks]
    .flatMap((check) => check.split(/[\s'";&|]+/))
    .filter((word) => /^[\w./*-]*\*[\w./*-]*$/.test(word))
  return { programs, packageScripts, globs, paths: [...paths], hadTests: hadTests(tree) }
}

const tested = new WeakMap<Tree, boolean>()

function hadTests(tree: Tree): boolean {
  if (!tested.has(tree)) tested.set(tree, [...tree.snapshot.files.keys()].some(isTestMaterial))
  return tested.get(tree) === true
}
