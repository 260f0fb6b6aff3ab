// The host wakes a parent whenever a child settles or reports. For members that would cost a lead request each time.
import { MEMBER_PREFIX } from '../engine/scheduler.ts'
import { message } from './messages.ts'
import type { Agent, Context, Message } from './types.ts'

const WAKE_ONLY = { kind: 'teamwork-wake' }

function isNoise({ source }: Message): boolean {
  const aboutChild = source.kind === 'subagent-settled' || source.kind === 'subagent-report'
  return source.kind === WAKE_ONLY.kind || (aboutChild && source.senderSessionId?.startsWith(MEMBER_PREFIX) === true)
}

export function keepLeadsAsleep(ctx: Context): void {
  const hushed = new WeakSet<Agent>()
  ctx.on('agent/inbox/inserted', ({ agent, message: inserted }) => {
    if (!isNoise(inserted)) return
    hushed.add(agent)
    agent.inbox.remove(inserted.id)
  })
  // The removed notice still opens a turn. With no messages it ends before any request.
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
  if (agent.inbox.hasPending) agent.steer(message('', WAKE_ONLY))
}
