import { installLive } from './live.ts'
import { installCommands } from './src/actions/owner/slash.ts'
import { installTool } from './src/actions/tool/install.ts'
import { installAccounting } from './src/hooks/accounting.ts'
import { installCharter } from './src/hooks/charter.ts'
import { installFallback } from './src/hooks/fallback.ts'
import { installLeadRetries } from './src/hooks/lead-retries.ts'
import { installLoopGuard } from './src/hooks/loops.ts'
import { installPostExecute } from './src/hooks/post-execute.ts'
import { installPreExecute, type TrackedCalls } from './src/hooks/pre-execute.ts'
import { installPreStep } from './src/hooks/pre-step.ts'
import { installTurnStopping } from './src/hooks/turn-stopping.ts'
import { Host } from './src/host/host.ts'
import type { Context } from './src/host/types.ts'
import { Campaigns } from './src/runtime/campaigns.ts'
import { readSkill, SKILLS } from './src/runtime/playbook/load.ts'

export const name = 'teamwork'

export function apply(ctx: Context, config?: unknown): void {
  const host = new Host(ctx)
  const campaigns = new Campaigns(host, config)
  const tracked: TrackedCalls = new WeakMap()
  installAccounting(campaigns)
  installCharter(campaigns)
  const tailorTool = installTool(campaigns)
  installPreStep(campaigns, tailorTool)
  installLoopGuard(campaigns, tracked)
  installFallback(campaigns)
  installLeadRetries(campaigns)
  installPreExecute(campaigns, tracked)
  installPostExecute(campaigns, tracked)
  installTurnStopping(campaigns)
  installCommands(campaigns, tailorTool)
  installLive(ctx, campaigns)
  host.onUnload(() => campaigns.close())
  host.afterBoot(() => {
    for (const skill of SKILLS) host.registerSkill(readSkill(skill))
    const obstacle = campaigns.hostContext.obstacle()
    if (obstacle) host.warn(obstacle)
  })
}
