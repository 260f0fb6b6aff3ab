// Runs a command once for each content, for as long as nobody acts. It is kept in memory only.
import type { CheckRun } from '../../engine/events.ts'
import type { RunResult } from '../../engine/milestones/checks.ts'
import type { State } from '../../engine/state.ts'

type Trial = Pick<CheckRun, 'command' | 'content'>

export class CheckMemory {
  private readonly runs = new Map<string, { result: Promise<RunResult | undefined>; activityCount: number }>()

  async once({ activityCount }: State, { command, content }: Trial, run: () => Promise<RunResult>): Promise<RunResult> {
    const key = `${content} ${command}`
    const known = this.runs.get(key)
    const earlier = known && (await known.result)
    // The hash does not cover ignored files or the machine, so a result stands only until someone acts.
    if (earlier && earlier.run.outcome !== 'interrupted' && known?.activityCount === activityCount)
      return { ...earlier, run: { ...earlier.run, reused: true } }
    const result = run()
    this.runs.set(key, { result: result.catch(() => undefined), activityCount })
    return result
  }

  forget({ command, content }: Trial): void {
    this.runs.delete(`${content} ${command}`)
  }
}
