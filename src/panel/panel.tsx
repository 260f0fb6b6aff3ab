// The open panel, from top to bottom.
import type { ReactElement, ReactNode } from 'react'
import { Decisions } from './decisions.tsx'
import { Badge, type IconName } from './icon.tsx'
import { Outcome } from './outcome.tsx'
import { Overview } from './overview.tsx'
import { Codes } from './parts.tsx'
import { useScene, type Sheet } from './scene.ts'
import { Tabs } from './tabs.tsx'

const LISTED_BREACHES = 8

export function Banner({
  icon,
  role,
  children,
}: {
  icon: IconName
  role?: 'alert'
  children: ReactNode
}): ReactElement {
  return (
    <div className="dtw-banner" data-state={icon} role={role}>
      <Badge name={icon} />
      <div>{children}</div>
    </div>
  )
}

export function Phase(): ReactElement | null {
  const { t, named, live, isLost } = useScene()
  const { phase, halt, campaign, decisions } = live
  if (isLost || phase === null) return null
  const state = halt
    ? 'paused'
    : phase === 'complete'
      ? 'done'
      : campaign?.ended
        ? 'stopped'
        : decisions.length > 0
          ? 'recovering'
          : 'working'
  return (
    <span className="dtw-phase" data-state={state}>
      {halt ? t(live.paused ? 'event.milestone-paused' : 'stopped') : named('phase', phase)}
    </span>
  )
}

function Banners(): ReactElement {
  const { t, named, live } = useScene()
  const { damage, halt, cautions, breaches, campaign, phase } = live
  return (
    <>
      {damage && (
        <Banner icon="failed" role="alert">
          <b>{t('damaged')}</b>
          <Outcome text={damage} shown={8} words={{ t, named }} />
        </Banner>
      )}
      {halt && !damage && (
        <Banner icon="paused">
          {named('halt', halt.by, '')} {halt.reason}
        </Banner>
      )}
      {campaign?.reason && phase !== 'complete' && <Banner icon="stopped">{campaign.reason}</Banner>}
      {cautions.map((caution) => (
        <Banner key={caution} icon="blocked">
          {caution}
        </Banner>
      ))}
      {breaches.length > 0 && (
        <Banner icon="refusal">
          {t('breach')} <Codes items={breaches.slice(0, LISTED_BREACHES).map(({ file }) => file)} />{' '}
          {breaches.length > LISTED_BREACHES && t('more', { n: breaches.length - LISTED_BREACHES })}
        </Banner>
      )}
    </>
  )
}

function History({ visit }: { visit(name: string): void }): ReactElement | null {
  const { t, named, live } = useScene()
  if (live.history.length === 0) return null
  return (
    <details className="dtw-history" open={!live.campaign}>
      <summary>{t('history')}</summary>
      <ul className="dtw-rows">
        {live.history.map(({ name, objective, phase }) => (
          <li key={name}>
            <button className="dtw-row" onClick={() => visit(name)}>
              <Badge name={phase === 'complete' ? 'done' : 'stopped'} />
              <span className="dtw-cut">{objective || name}</span>
              <span className="dtw-muted">
                {named('phase', phase)} · {name.slice(0, 10)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </details>
  )
}

export function Contents({ sheet, visit }: { sheet: Sheet | undefined; visit(name: string): void }): ReactElement {
  const { t, live } = useScene()
  return (
    <>
      {live.campaign && <Overview />}
      <div className="dtw-body">
        {!live.campaign && !live.damage && (
          <p className="dtw-welcome">
            <b>{t('idle')}</b>
            <span className="dtw-muted">
              {t('idle.hint')} <code>{t('idle.example')}</code>
            </span>
          </p>
        )}
        <Decisions />
        <Banners />
        <Tabs sheet={sheet} />
        <History visit={visit} />
      </div>
    </>
  )
}
