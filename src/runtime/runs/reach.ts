// What the campaign's checks are seen to run: their programs, scripts and paths.
import { posix } from 'node:path'
import type { FileChange } from '../../engine/events.ts'
import { splitGlob } from '../../engine/files/globs.ts'
import { plannedChecks } from '../../engine/milestones/assurance.ts'
import type { CheckReach } from '../../engine/proof/discovery.ts'
import { isRunnableTest, isTestMaterial } from '../../engine/proof/test-files.ts'
import { milestonesOf } from '../../engine/state.ts'
import { analyze } from '../../shell/analyze.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { TaskContext } from '../tasks/context.ts'

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/
const TAKES_VERBS = /^(go|cargo|mvnw?|gradlew?|make|just|deno|dotnet)$/

export function reachOf({ tree, state, host }: TaskContext, changes: readonly FileChange[]): CheckReach {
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
