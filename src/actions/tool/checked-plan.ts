// What the lead's plan and an orchestrator's draft have in common.
import { redact, redactTestName } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { exactly } from '../../base/text.ts'
import { requireOpen } from '../../engine/campaign/ending.ts'
import type { Plan } from '../../engine/events.ts'
import { plannedChecks } from '../../engine/milestones/assurance.ts'
import type { Playbook } from '../../engine/plan/playbook.ts'
import { readPlan } from '../../engine/plan/read.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import { becomeDriver } from '../../runtime/lifecycle.ts'
import { loadPlaybook } from '../../runtime/playbook/load.ts'
import { traitsOf } from '../../shell/checks/traits.ts'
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
  if (commands.some((command) => redact(command) !== command)) {
    const nextStep = 'Have the check read it from a file, and send the plan again.'
    throw new Refusal('BAD_PLAN', 'A check holds a secret, and plans are stored as they are.', nextStep)
  }
  const masked = {
    objective: plan.objective && redact(plan.objective),
    known_failures: plan.known_failures?.map(redactTestName),
  }
  return { plan: { ...withChecksRead(campaign, plan), ...masked }, playbook }
}

/** Refuses a check whose failure is thrown away, and marks one that tests nothing. */
function withChecksRead(campaign: Campaign, plan: Plan): Plan {
  const state = campaign.current()
  const approved = new Set(plannedChecks(state.approved?.plan))
  const read = plannedChecks(plan).map((check) => ({ check, ...traitsOf(campaign.hostContext.host.shell, check) }))
  const added = read.filter(({ check }) => !approved.has(check))
  const problems = added.flatMap(({ check, masked, isVacuous }) => {
    if (masked) return `- ${exactly(check)}: ${masked.cause} This may be what is meant: ${exactly(masked.corrected)}\n`
    // A correction is approved without the owner, so it must still be a check.
    return isVacuous && state.faultyChecks.size > 0 ? `- ${exactly(check)}: It tests nothing.\n` : []
  })
  if (problems.length > 0) {
    const cause = `The plan was not saved, as these checks cannot fail:\n${problems.join('')}`
    throw new Refusal('BAD_PLAN', cause, 'Correct them, and send the whole plan again.')
  }
  const vacuous = new Set<string | undefined>(read.filter(({ isVacuous }) => isVacuous).map(({ check }) => check))
  return {
    ...plan,
    milestones: plan.milestones.map((spec) => (vacuous.has(spec.check) ? { ...spec, vacuous: true } : spec)),
  }
}
