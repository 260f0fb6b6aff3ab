import { randomUUID } from 'node:crypto'
import { isRecord } from '../base/validation.ts'
import type { Agent, Message, TextBlock } from './types.ts'

const OWN_KINDS_FROM_FORMAT = 3

/** The host never upgrades an earlier session that holds a kind which it does not know. Later formats drop `plugin`. */
export function sourceFor({ session }: Agent, name = 'teamwork'): Message['source'] {
  const { version = OWN_KINDS_FROM_FORMAT } = session.header
  return version < OWN_KINDS_FROM_FORMAT ? { kind: 'plugin', plugin: name } : { kind: name }
}

export const blocks = (text: string): TextBlock[] => [{ type: 'text', text }]

export function message(recipient: Agent, text: string, source = sourceFor(recipient)): Message {
  return { id: randomUUID(), role: 'user', content: blocks(text), source }
}

export const isFromUser = ({ source }: Message): boolean => source.kind === 'user'

/** An agent that is shutting down refuses messages on newer hosts, where older ones drop them. */
export function deliver(agent: Agent, how: 'steer' | 'inject' | 'followup', sent: Message): void {
  try {
    agent[how](sent)
  } catch (error) {
    if (!isRecord(error) || (error.code !== 'AGENT_CLOSED' && error.code !== 'AGENT_INPUT_CLOSED')) throw error
  }
}
