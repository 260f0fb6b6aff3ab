// Looks a change over for what its checks cannot show: weakened tests, planted programs and placeholders.
import { pathKey } from '../../base/paths.ts'
import { redactOutput } from '../../base/redact.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { FileChange, Measurement, Version, Weakening } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { names } from '../../engine/files/path-set.ts'
import { stubsIn } from '../../engine/proof/stubs.ts'
import type { TextChange } from '../../engine/proof/text-change.ts'
import { findWeakenings, weakeningOf } from '../../engine/proof/weakening.ts'
import type { Gate } from '../../engine/state.ts'
import { textOf } from '../../workspace/diff.ts'
import { plantedProgram } from '../../workspace/installed.ts'
import type { Tree } from '../../workspace/tree.ts'
import { reachOf } from '../runs/reach.ts'
import type { TaskContext } from './context.ts'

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
