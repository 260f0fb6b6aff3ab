import { randomUUID } from 'node:crypto'
import type { Message, TextBlock } from './types.ts'

// Our own kind: newer hosts refuse 'plugin'.
export const SOURCE = { kind: 'teamwork' }

export const blocks = (text: string): TextBlock[] => [{ type: 'text', text }]

export function message(text: string, source: Message['source'] = SOURCE): Message {
  return { id: randomUUID(), role: 'user', content: blocks(text), source }
}
