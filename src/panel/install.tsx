import type { ReactElement } from 'react'
import { VERB_NAMES } from '../engine/owner-verbs.ts'
import { CommandCard, ToolCard } from './cards.tsx'
import { rootSession, shownSession, type ClientContext, type SessionList, type Translate } from './host.ts'
import { DICTIONARIES, wordsOf } from './i18n/words.ts'
import { Overlay } from './window/overlay.tsx'

import base from './styles/base.css'
import frame from './styles/frame.css'
import marks from './styles/marks.css'
import pages from './styles/pages.css'
import plan from './styles/plan.css'
import team from './styles/team.css'

const NAMESPACE = 'dsh-teamwork'

/** The host picks a command's card by its exact name. */
const CARDED_COMMANDS = ['teamwork', ...['status', ...VERB_NAMES].map((verb) => `teamwork-${verb}`)]

interface SlotProps {
  t: Translate
  useSessions<Value>(select: (list: SessionList) => Value): Value
}

export function install(ctx: ClientContext): void {
  ctx.effect(() => {
    const style = Object.assign(document.createElement('style'), {
      textContent: [base, marks, frame, team, pages, plan].join(''),
    })
    document.head.append(style)
    return () => style.remove()
  })
  ctx.effect(() => ctx.locale.register(NAMESPACE, DICTIONARIES))

  function Entry({ t, useSessions }: SlotProps): ReactElement {
    const session = useSessions(rootSession) ?? ''
    const shown = useSessions(shownSession) ?? ''
    const isBlank = useSessions(({ byId }) => byId[session]?.blank === true)
    return (
      <Overlay
        key={session}
        ctx={ctx}
        words={wordsOf(t)}
        session={session}
        isBlank={isBlank}
        isInTranscript={shown !== session}
      />
    )
  }

  const fill = (name: string, options: { id?: string; key?: string }, view: unknown): void =>
    ctx.slots.inject(name, () => ctx.slots.register({ name, locale: NAMESPACE, ...options }, view))
  fill('shell.overlay', { id: NAMESPACE }, Entry)
  fill('tool.call.toolview', { key: 'teamwork' }, ToolCard)
  for (const key of CARDED_COMMANDS) fill('conversation.chat.commandview', { key }, CommandCard)
}
