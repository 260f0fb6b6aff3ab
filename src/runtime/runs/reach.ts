// What the campaign's checks are seen to run: their programs, scripts and paths.
import { posix } from 'node:path'
import { ancestorsOf } from '../../base/paths.ts'
import type { FileChange } from '../../engine/events.ts'
import { splitGlob } from '../../engine/files/globs.ts'
import { plannedChecks } from '../../engine/milestones/assurance.ts'
import type { CheckReach } from '../../engine/proof/discovery.ts'
import { isRunnableTest, isTestMaterial, looksLikeCheckScript } from '../../engine/proof/test-files.ts'
import { milestonesOf } from '../../engine/state.ts'
import { analyze } from '../../shell/analyze.ts'
import { textOf } from '../../workspace/diff.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { TaskContext } from '../tasks/context.ts'

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/
const TAKES_VERBS = /^(go|cargo|mvnw?|gradlew?|make|just|deno|dotnet)$/
const TAKES_TARGETS = /^(g?make|just)$/
const BUILD_FILES = ['Makefile', 'makefile', 'GNUmakefile', 'justfile', 'CMakeLists.txt']
const PLAIN_WORDS = /^(run|exec|build|discover|tests?|specs?|check|all|and|not|tail|head|true|false|null|dev|src|lib)$/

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
    if (TAKES_TARGETS.test(name)) for (const target of targetsIn(args)) packageScripts.add(target)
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
  for (const { path } of changes) if (looksLikeCheckScript(path) && isRunByBuild(tree, path)) paths.add(path)
  // Read from the text, as the commands hold only what a pattern matches now.
  const globs = [...checks]
    .flatMap((check) => check.split(/[\s'";&|]+/))
    .filter((word) => /^[\w./*-]*\*[\w./*-]*$/.test(word))
  const selectors = selectorsIn([...checks], programs, tree)
  return { programs, packageScripts, globs, selectors, paths: [...paths], hadTests: hadTests(tree) }
}

/** The default target is the empty one. */
function targetsIn(args: string[]): string[] {
  const targets = args.filter((word, at) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[at - 1] ?? ''))
  return targets.length === 0 ? [''] : targets
}

/** An approved build file in a folder above it names it. */
function isRunByBuild({ snapshot, content }: Tree, path: string): boolean {
  const files = ancestorsOf(path).flatMap((folder) => BUILD_FILES.map((name) => posix.join(folder, name)))
  const isScript = /\.(sh|bash|ps1|bat|cmd)$|^[^.]*$/i.test(posix.basename(path))
  return (
    isScript && files.some((file) => textOf(content, snapshot.files.get(file) ?? null)?.includes(posix.basename(path)))
  )
}

function selectorsIn(checks: string[], programs: ReadonlySet<string>, tree: Tree): string[] {
  const text = checks.join(' ').toLowerCase()
  const words = new Set(text.replace(/(^|\s)(-m \w+|--?[\w.-]+)/g, ' ').match(/\w[\w./-]*\w/g))
  const approved = [...tree.snapshot.files.keys()].join('\n').toLowerCase()
  const isNew = (word: string): boolean => !approved.includes(word) && !programs.has(word) && !PLAIN_WORDS.test(word)
  // A module or a class may be named with dots, and a test after it.
  return [...words].filter(isNew).flatMap((word) => (word.includes('/') ? word : word.split('.').filter(isNew)))
}

const tested = new WeakMap<Tree, boolean>()

function hadTests(tree: Tree): boolean {
  if (!tested.has(tree)) tested.set(tree, [...tree.snapshot.files.keys()].some(isTestMaterial))
  return tested.get(tree) === true
}
