// What the lead's plan and an orchestrator's draft have in common.
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { requireOpen } from '../../engine/campaign/ending.ts'
import type { Plan } from '../../engine/events.ts'
import { plannedChecks } from '../../engine/milestones/assurance.ts'
import type { Playbook } from '../../engine/plan/playbook.ts'
import { readPlan } from '../../engine/plan/read.ts'
import { becomeDriver } from '../../runtime/lifecycle.ts'
import { loadPlaybook } from '../../runtime/playbook/load.ts'
import { locateInWorkspace } from '../../workspace/paths.ts'
import type { ActionCall } from './define.ts'

/** Before approval no work runs, so a lead that is back after a restart needs no `resume`. */
export async function requireDriving({ campaign, agent }: ActionCall): Promise<void> {
  requireOpen(campaign.current())
  if (campaign.haltReason) throw campaign.haltReason
  await becomeDriver(campaign, agent)
}

export function checkedPlan(
  input: Record<string, unknown>,
  { campaign }: ActionCall,
): { plan: Plan; playbook: Playbook } {
  const playbook = loadPlaybook(campaign.root, campaign.hostContext.ceiling)
  const plan = readPlan(input, campaign.current(), (path) => locateInWorkspace(campaign.root, path), playbook)
  // A check must be stored as it will run, so a secret in it cannot be masked.
  const commands = [...plannedChecks(plan), ...plan.milestones.flatMap(({ command }) => command ?? [])]
  if (commands.every((command) => redact(command) === command))
    return { plan: { ...plan, objective: plan.objective && redact(plan.objective) }, playbook }
  const nextStep = 'Have the check read it from a file, and send the plan again.'
  throw new Refusal('BAD_PLAN', 'A check holds a secret, and plans are stored as they are.', nextStep)
}
