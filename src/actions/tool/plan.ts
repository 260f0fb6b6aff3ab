// What the lead's plan and an orchestrator's draft have in common.
import { requireOpen } from '../../engine/team/actors.ts'
import type { Plan } from '../../engine/events.ts'
import { readPlan } from '../../engine/plan/read.ts'
import type { Playbook } from '../../engine/plan/playbook.ts'
import { Refusal } from '../../base/refusal.ts'
import { plannedChecks } from '../../engine/state.ts'
import { takeOver } from '../../runtime/lifecycle.ts'
import { loadPlaybook } from '../../runtime/playbook/load.ts'
import { redact } from '../../base/redact.ts'
import { locateInWorkspace } from '../../workspace/paths.ts'
import type { ActionCall } from './define.ts'

/** Before approval no work runs, so a lead that is back after a restart needs no `resume`. */
export async function requireDriving({ campaign, agent }: ActionCall): Promise<void> {
  requireOpen(campaign.current())
  if (campaign.standing) throw campaign.standing
  await takeOver(campaign, agent)
}

export function checkedPlan(
  input: Record<string, unknown>,
  { campaign }: ActionCall,
): { plan: Plan; playbook: Playbook } {
  const playbook = loadPlaybook(campaign.root, campaign.setting.ceiling)
  const plan = readPlan(input, campaign.current(), (path) => locateInWorkspace(campaign.root, path), playbook)
  // A check must be stored as it will run, so a secret in it cannot be masked.
  const commands = [...plannedChecks(plan), ...plan.milestones.flatMap(({ command }) => command ?? [])]
  if (commands.every((command) => redact(command) === command)) return { plan, playbook }
  const nextStep = 'Have the check read it from a file, and send the plan again.'
  throw new Refusal('BAD_PLAN', 'A check holds a secret, and plans are stored as they are.', nextStep)
}
