// Loads the built plugin in the real host, and watches the event loop from the approval on.
import { writeFileSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { isRecord } from '../src/base/validation.ts'
import type { Context } from '../src/host/types.ts'

export async function apply(ctx: Context, { output, plugin }: { output: string; plugin: string }): Promise<void> {
  const { apply: applyTeamwork } = (await import(plugin)) as typeof import('../index.ts')
  const delays = monitorEventLoopDelay({ resolution: 1 })
  applyTeamwork(ctx, { approval: 'auto' })
  ctx.on('tools/pre-execute', (call, next) => {
    if (isRecord(call.arguments) && call.arguments.action === 'approve') delays.enable()
    return next()
  })
  process.on('exit', () => writeFileSync(output, String(delays.count === 0 ? Infinity : delays.max / 1e6)))
}
