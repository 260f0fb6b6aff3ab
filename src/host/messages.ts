import { randomUUID } from 'node:crypto'
import { isRecord } from '../base/validation.ts'
import type { Agent, Message, TextBlock } from './types.ts'

// Our own kind: newer hosts refuse 'plugin'.
export const SOURCE = { kind: 'teamwork' }

export const blocks = (text: string): TextBlock[] => [{ type: 'text', text }]

export function message(text: string, source: Message['source'] = SOURCE): Message {
  return { id: randomUUID(), role: 'user', content: blocks(text), source }
}

/** An agent that is shutting down refuses messages on newer hosts, where older ones drop them. */
export function deliver(agent: Agent, how: 'steer' | 'inject' | 'followup', sent: Message): void {
  try {
    agent[how](sent)
  } catch (error) {
    if (!isRecord(error) || (error.code !== 'AGENT_CLOSED' && error.code !== 'AGENT_INPUT_CLOSED')) throw error
  }
}
