// What a click on a robot opens: one member, or a role that nobody is playing just now.
import { useState, type FormEvent, type ReactElement } from 'react'
import { slashCommand } from '../../engine/owner-verbs.ts'
import type { LiveMember, RoleKind } from '../../engine/views/live/types.ts'
import { amount } from '../format.ts'
import { Badge } from '../icon.tsx'
import { EntryLine } from '../ledger.tsx'
import { Codes, CommandButton, Fact, Field } from '../parts.tsx'
import { useScene } from '../scene.ts'
import { isLive, restingMood } from './layout.ts'
import { Robot, type Mood } from './robot.tsx'

function Portrait({
  role,
  kind,
  mood,
  duty,
}: {
  role: string
  kind?: RoleKind
  mood: Mood
  duty?: string
}): ReactElement {
  const { t, named } = useScene()
  return (
    <div className="dtw-sheet-head">
      <Robot role={role} kind={kind} mood={mood} />
      <div>
        <h3>
          {named('role', role)}{' '}
          <span className="dtw-state" data-state={mood}>
            {t(`activity.${mood}`)}
          </span>
        </h3>
        <p className="dtw-muted">{named('duty', role, duty ?? '')}</p>
      </div>
    </div>
  )
}

export function MemberList({ members }: { members: LiveMember[] }): ReactElement | null {
  const { t, named, show } = useScene()
  if (members.length === 0) return null
  return (
    <>
      <h4>{t('role.members')}</h4>
      <ul className="dtw-rows">
        {members.toReversed().map(({ id, role, milestone, activity }) => (
          <li key={id}>
            <button className="dtw-row" onClick={() => show({ member: id })}>
              <Badge name={activity} />
              <span className="dtw-cut">
                <b>{named('role', role)}</b> {milestone}
              </span>
              <span className="dtw-state" data-state={activity}>
                {t(`activity.${activity}`)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  )
}

export function RoleSheet({ role }: { role: string }): ReactElement {
  const { t, live } = useScene()
  const members = live.members.filter((member) => member.role === role)
  const [first, second] = members
  if (first && !second) return <MemberSheet id={first.id} />
  const mood = members.findLast(isLive)?.activity ?? restingMood(role, members)
  return (
    <>
      <Portrait role={role} kind={first?.kind} mood={mood} duty={first?.duty} />
      {!first && <p className="dtw-muted">{t('role.unused')}</p>}
      <MemberList members={members} />
    </>
  )
}

function Letter({ to }: { to: string }): ReactElement {
  const { t, run } = useScene()
  const [text, setText] = useState('')
  const send = async (event: FormEvent): Promise<void> => {
    event.preventDefault()
    setText('')
    if (!(await run(slashCommand('say', to, text.trim())))) setText(text)
  }
  return (
    <form className="dtw-actions" onSubmit={send}>
      <Field name={t('message')} value={text} change={setText} />
      <button className="dtw-button" disabled={text.trim() === ''}>
        {t('send')}
      </button>
    </form>
  )
}

export function MemberSheet({ id }: { id: string }): ReactElement | null {
  const { t, live, show, openTranscript } = useScene()
  const member = live.members.find((each) => each.id === id)
  if (!member) return null
  const { role, kind, activity, duty, tokens, helpers, lastAction } = member
  const node = live.plan.nodes.find((each) => each.id === member.milestone)
  const files = node && (kind === 'author' ? [...node.files, ...node.leased] : node.changed)
  const isReachable = isLive(member) && !live.campaign?.archived
  const noFiles = t(kind === 'adviser' ? 'files.adviser' : node ? 'files.none' : 'files.whole')
  return (
    <>
      <Portrait role={role} kind={kind} mood={activity} duty={duty} />
      <dl className="dtw-facts">
        <Fact name={t('milestone')}>
          {node && (
            <>
              <button className="dtw-link" onClick={() => show({ milestone: node.id })}>
                {node.id}
              </button>{' '}
              {node.deliverable}
            </>
          )}
        </Fact>
        <Fact name={t('files')}>{files?.length ? <Codes items={files} /> : noFiles}</Fact>
        <Fact name={t('tokens')}>
          {t('tokens.split', { fresh: amount(tokens.fresh), cached: amount(tokens.cached) })}
        </Fact>
        <Fact name={t('helpers')}>{helpers}</Fact>
      </dl>
      {lastAction && (
        <>
          <h4>{t('last-action')}</h4>
          <EntryLine entry={lastAction} />
        </>
      )}
      <div className="dtw-actions">
        <button className="dtw-button dtw-primary" onClick={() => openTranscript(member.parent, id)}>
          {t('transcript')}
        </button>
        {node && isReachable && (
          <CommandButton line={slashCommand(node.paused ? 'resume' : 'pause', node.id)}>
            <span className="dtw-cut">{t(node.paused ? 'member.resume' : 'member.pause', { id: node.id })}</span>
          </CommandButton>
        )}
      </div>
      {isReachable && <Letter to={id} />}
    </>
  )
}
