// Does what a button asks of the host, and keeps the result to show.
import { useEffect, useState } from 'react'
import { runCommand, type ClientContext, type CommandResult } from './host.ts'
import type { Words } from './i18n/words.ts'

const SUCCESS_SHOWN_MS = 8_000
const SLOW_MS = 1_500

export interface Notice {
  kind: CommandResult['kind'] | 'pending'
  text: string
}

interface Errands {
  notice: Notice | undefined
  dismiss(): void
  run(line: string): Promise<boolean>
  navigate(going: Promise<void>): void
}

const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export function useNotice(ctx: ClientContext, session: string, isBlank: boolean, { t }: Words): Errands {
  const [notice, setNotice] = useState<Notice>()
  useEffect(() => {
    const timer = notice?.kind === 'success' ? setTimeout(() => setNotice(undefined), SUCCESS_SHOWN_MS) : undefined
    return () => clearTimeout(timer)
  }, [notice])
  // The host shows no command's result in a chat that has had no turn yet.
  useEffect(() => {
    if (!isBlank) return undefined
    const stop = ctx.on('command/executed', (from, command, { kind, text = '' }) => {
      const startsTurn = command === 'teamwork' && kind === 'success'
      if (from === session && command.startsWith('teamwork')) setNotice(startsTurn ? undefined : { kind, text })
    })
    return () => void stop()
  }, [ctx, session, isBlank])

  return {
    notice,
    dismiss: () => setNotice(undefined),
    async run(line) {
      setNotice({ kind: 'pending', text: t('sending') })
      // The host may be asking for a confirmation, in a dialog that only the main chat shows.
      const slow = setTimeout(() => setNotice({ kind: 'pending', text: t('sending.slow') }), SLOW_MS)
      const result = await runCommand(ctx, session, line).catch((error: unknown): CommandResult => ({
        kind: 'error',
        text: t('unsent', { cause: causeOf(error), line }),
      }))
      clearTimeout(slow)
      setNotice({ kind: result?.kind ?? 'success', text: result?.text ?? t('sent') })
      return result?.kind !== 'error'
    },
    navigate: (going) =>
      void going.catch((error: unknown) =>
        setNotice({ kind: 'error', text: t('unopened', { cause: causeOf(error) }) }),
      ),
  }
}
