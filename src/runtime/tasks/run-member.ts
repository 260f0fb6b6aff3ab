import { memberStops } from '../../engine/milestones/attempts.ts'
import { mustWait } from '../../engine/team/pausing.ts'
import { roleOf } from '../../engine/team/roles.ts'
import { isCandidate, gateOf, memberOf } from '../../engine/state.ts'
import { redact } from '../../base/redact.ts'
import { briefFor } from './member-prompt.ts'
import { ensureCopy, retireCopies } from './candidate-copies.ts'
import { prepareMilestone } from './shelve.ts'
import { outwaitShutdown, type TaskContext } from './context.ts'

/** One shift of one member, from its brief until its session settles. */
export async function serveDuty(context: TaskContext, id: string): Promise<void> {
  const { host, lead, signal, state } = context
  const { role, kind, milestone, shifts } = memberOf(state(), id)
  const gate = gateOf(state(), milestone)
  if (gate.id !== null && isCandidate(gate)) await ensureCopy(context, gate)
  else if (gate.id !== null && !gate.prepared) {
    await prepareMilestone(context, gate.id)
    await retireCopies(context.tree, state(), gate)
  }
  // The command line cannot see the operator's ceiling, so a model that it named is held to that here.
  const chosen = gate.id !== null && kind === 'author' ? gate.model : undefined
  const isAllowed = chosen !== undefined && (context.ceiling?.roles?.models?.includes(chosen) ?? true)
  const model = isAllowed ? chosen : roleOf(state(), role).model
  const text = await briefFor(context, memberOf(state(), id))

  const onDuty = (): boolean => memberOf(state(), id).duty === 'on'
  const label = milestone === null ? role : `${role} ${milestone}`
  const revive = shifts > 1
  const ending = onDuty()
    ? await host.members.run({ lead, id, label, text, revive, model, signal })
    : { reason: 'It was dismissed before it began.', lost: !revive }
  if (onDuty() && !mustWait(state(), memberOf(state(), id))) await outwaitShutdown(context)
  context.record((latest) => memberStops(latest, id, { ...ending, reason: redact(ending.reason) }))
}
