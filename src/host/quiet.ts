// The host wakes a parent whenever a child settles or reports. For members that would cost a lead request each time.
import { MEMBER_PREFIX } from '../engine/budget/spawns.ts'
import { deliver, message, sourceFor } from './messages.ts'
import type { Agent, Context, Message } from './types.ts'

const WAKE_ONLY = 'teamwork-wake'

const onlyWakes = ({ kind, plugin }: Message['source']): boolean => (plugin ?? kind) === WAKE_ONLY

function isNoise(recipient: Agent, { source }: Message): boolean {
  // `send_message` has taken the place of `report`, but it is also how a member talks to its own helpers.
  const isReport =
    source.kind === 'subagent-report' ||
    (source.kind === 'agent-message' && recipient.session.header.origin !== 'subagent')
  const aboutChild = isReport || source.kind === 'subagent-settled'
  return onlyWakes(source) || (aboutChild && source.senderSessionId?.startsWith(MEMBER_PREFIX) === true)
}

/** Even an empty turn leaves a gap in the chat. A wake that comes during maintenance lapses if the inbox is empty by then. */
function absorbWake(agent: Agent): void {
  try {
    if (agent.status === 'idle') void agent.runMaintenance?.(() => Promise.resolve())
  } catch {
    // Maintenance is under way already, which does the same.
  }
}

export function keepLeadsAsleep(ctx: Context): void {
  const hushed = new WeakSet<Agent>()
  ctx.on('agent/inbox/inserted', ({ agent, message: inserted }) => {
    if (!isNoise(agent, inserted)) return
    hushed.add(agent)
    agent.inbox.remove(inserted.id)
    if (!onlyWakes(inserted.source)) absorbWake(agent)
  })
  // Where a removed notice opens a turn all the same: with no messages it ends before any request.
  ctx.on(
    'agent/pre-step',
    async ({ agent, messages, step }, next) => {
      if (step > 1 || messages.length > 0 || !hushed.has(agent)) return next()
      void wakeIfStranded(agent)
      return { kind: 'enter', messages: [] }
    },
    { prepend: true },
  )
}

/** A message that arrives just as a turn ends is left in the inbox until something else wakes the agent. */
export async function wakeIfStranded(agent: Agent): Promise<void> {
  await agent.whenIdle()
  const { nextStep, nextTurn } = agent.inbox
  if (nextStep.length + nextTurn.length > 0) deliver(agent, 'steer', message(agent, '', sourceFor(agent, WAKE_ONLY)))
}
