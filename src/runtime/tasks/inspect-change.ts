// Looks a change over once its checks have run: for weakened tests, planted programs and placeholders.
import { pathKey } from '../../base/paths.ts'
import { redactOutput } from '../../base/redact.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { Measurement, Weakening } from '../../engine/events.ts'
import { names } from '../../engine/files/path-set.ts'
import { stubsIn } from '../../engine/proof/stubs.ts'
import { weakeningOf } from '../../engine/proof/weakening.ts'
import type { Round } from '../../engine/runs/reading.ts'
import type { Gate } from '../../engine/state.ts'
import { plantedProgram } from '../../workspace/installed.ts'
import { textsOf, type Change } from '../runs/change.ts'
import type { TaskContext } from './context.ts'

const MAX_STUB_CHARACTERS = 20_000

export interface Findings {
  weakenings: Weakening[]
  stubs: string[]
}

/** `readings` of the change are from before and after the checks, as a check can put back the test that it ran without. */
export async function inspect(
  { tree, state }: TaskContext,
  gate: Gate,
  readings: Change[],
  round: Round | undefined,
  own: Measurement,
): Promise<Findings> {
  const programs = new Set(readings.flatMap(({ reach }) => [...reach.programs]))
  const fakes = [...programs]
    .flatMap((name) => plantedProgram(tree.root, name, tree.snapshotTime) ?? [])
    .map(({ path, lines }) =>
      weakeningOf({
        path,
        what: 'A program that a check runs is not the installed one',
        lines: lines.map(redactOutput),
      }),
    )
  const found = [...readings.flatMap((change) => change.weakenings(round)), ...fakes]

  const stubs: string[] = []
  const isNamed = (path: string): boolean =>
    gate.kind === 'milestone' && names(gate.paths, pathKey(path, state().foldCase))
  await eachPaced(gate.kind === 'final' ? [] : await textsOf(tree, own.changes), (change) => {
    if ((change.after?.length ?? 0) <= MAX_STUB_CHARACTERS) stubs.push(...stubsIn([change], isNamed))
  })
  return { weakenings: [...new Map(found.map((each) => [each.key, each])).values()], stubs }
}
