// Some hosts add to a child's task that it must send its result to its parent. A member answers to the engine instead.
import { Refusal } from '../base/refusal.ts'
import { isRecord } from '../base/validation.ts'
import { MEMBER_PREFIX } from '../engine/budget/spawns.ts'
import type { Context, Message, ToolCall } from './types.ts'

const TOOL = 'send_message'

/** Our brief is one block, and the first. */
function withoutGuidance(sent: Message): Message {
  if (sent.source.kind !== 'user') return sent
  const content = sent.content.filter(
    (block, at) => at === 0 || block.type !== 'text' || !block.text.includes(`${TOOL}(`),
  )
  return content.length === sent.content.length ? sent : { ...sent, content }
}

/** A member may still write to its own helpers. */
function isToLead({ name, agent, arguments: input }: ToolCall): boolean {
  if (name !== TOOL || !agent?.id.startsWith(MEMBER_PREFIX) || !isRecord(input)) return false
  return Object.values(input).includes(agent.session.header.parentSession)
}

/** Returns the way to open it again. */
export function closeParentChannel(ctx: Context): () => void {
  const stopSteps = ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next()
    if (decision.kind === 'reject' || !agent.id.startsWith(MEMBER_PREFIX)) return decision
    return { ...decision, messages: decision.messages.map(withoutGuidance) }
  })
  const stopCalls = ctx.on('tools/pre-execute', (call, next) => {
    if (!isToLead(call)) return next()
    const nextStep = 'Use the teamwork tool, as your brief says.'
    return { kind: 'deny', reason: new Refusal('NOT_ALLOWED', 'The lead would not get this.', nextStep).message }
  })
  return () => [stopSteps, stopCalls].forEach((stop) => stop())
}
