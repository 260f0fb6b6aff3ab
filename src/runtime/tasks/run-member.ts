// One shift of one member, from its brief until its session settles.
import { redact } from '../../base/redact.ts'
import { mustWait } from '../../engine/campaign/pausing.ts'
import { gateOf, memberOf, milestoneOf, type Member } from '../../engine/state.ts'
import { memberStops } from '../../engine/team/members.ts'
import { roleOf } from '../../engine/team/roles.ts'
import { outwaitShutdown, type TaskContext } from './context.ts'
import { briefFor } from './member-prompt.ts'
import { worksiteOf } from './worksite.ts'

export async function runMember(context: TaskContext, id: string): Promise<void> {
  const { host, lead, signal, state } = context
  const member = memberOf(state(), id)
  const { role, milestone } = member
  const revive = member.shifts > 1
  if (member.kind !== 'adviser') {
    await context.scratch.ready(lead)
    context.scratch.openFor(id)
    await worksiteOf(gateOf(state(), milestone)).prepare(context)
  }
  const model = modelFor(context, member)
  const text = await briefFor(context, memberOf(state(), id))

  const isOnDuty = (): boolean => memberOf(state(), id).duty === 'on'
  const label = milestone === null ? role : `${role} ${milestone}`
  const workspace = context.tree.root
  host.folders.assign(id, workspace)
  const ending = isOnDuty()
    ? await host.members.run({ lead, id, workspace, label, text, revive, model, signal })
    : { reason: 'It was dismissed before it began.', lost: !revive }
  if (isOnDuty() && !mustWait(state(), memberOf(state(), id))) {
    if (!ending.fault) host.requireUnarchived(lead)
    await outwaitShutdown(context)
  }
  context.record((latest) => memberStops(latest, id, { ...ending, reason: redact(ending.reason) }))
}

/** The command line cannot see the operator's ceiling, so a model that it named is held to that here. */
function modelFor({ state, ceiling }: TaskContext, member: Member): string | undefined {
  const chosen = member.kind === 'author' ? milestoneOf(state(), member.milestone).model : undefined
  const isAllowed = chosen !== undefined && (ceiling?.roles?.models?.includes(chosen) ?? true)
  return isAllowed ? chosen : roleOf(state(), member.role).model
}
