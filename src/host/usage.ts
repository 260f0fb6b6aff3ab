// What each model request used, as the host measured it.
import type { Context, Session } from './types.ts'

/** The host's input count leaves out cache reads and writes, and its output count includes reasoning. */
export interface Usage {
  model: string | undefined
  input: number
  cacheRead: number
  cacheWrite: number
  output: number
  /** It was the request that summarised a session, which the agent itself never answered. */
  isCompaction: boolean
}

export function onUsage(ctx: Context, listener: (session: Session, usage: Usage) => void): void {
  ctx.on('session/event', (session, { type, data }) => {
    const isCompaction = type === 'compaction/summary'
    if (!data?.usage || !(isCompaction || type === 'assistant/message')) return
    const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = data.usage
    listener(session, {
      model: data.model ?? data.message?.source?.model ?? session.requestHeader?.()?.config.model,
      input: inputTokens || 0,
      cacheRead: cacheReadTokens || 0,
      cacheWrite: cacheWriteTokens || 0,
      output: outputTokens || 0,
      isCompaction,
    })
  })
}
