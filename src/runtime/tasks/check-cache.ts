import type { CheckResults } from '../../engine/milestones/checks.ts'
import type { CheckRun } from '../../engine/events.ts'
import type { State } from '../../engine/state.ts'

type Result = CheckResults['runs'][number]
type Trial = Pick<CheckRun, 'command' | 'content'>

/** Runs a command once for each content. */
export class CheckMemory {
  private readonly runs = new Map<string, { result: Promise<Result | undefined>; stirrings: number }>()

  async once({ stirrings }: State, { command, content }: Trial, run: () => Promise<Result>): Promise<Result> {
    const key = `${content} ${command}`
    const known = this.runs.get(key)
    const earlier = known && (await known.result)
    // The hash does not cover ignored files or the machine, so a result stands only until someone acts.
    if (earlier && earlier.run.outcome !== 'interrupted' && known?.stirrings === stirrings)
      return { ...earlier, run: { ...earlier.run, reused: true } }
    const result = run()
    this.runs.set(key, { result: result.catch(() => undefined), stirrings })
    return result
  }

  forget({ command, content }: Trial): void {
    this.runs.delete(`${content} ${command}`)
  }
}
