// What waits for the owner, with enough to decide it.
import { useState, type ReactElement } from 'react'
import { slashCommand } from '../engine/owner-verbs.ts'
import type { Grounds, Limits, Live, Proposal } from '../engine/views/live/types.ts'
import type { Words } from './i18n/words.ts'
import { Badge, iconOf } from './icon.tsx'
import { BasisTag, Codes, CommandButton, Fact, Field, SpecFacts } from './parts.tsx'
import { useScene } from './scene.ts'

const limitsLine = ({ spawns, parallel, tokens, cost }: Partial<Limits>, t: Words['t']): string =>
  [
    spawns !== undefined && `${t('spawns')} ${spawns}`,
    parallel !== undefined && `${t('parallel')} ${parallel}`,
    `${t('tokens')} ${tokens?.toLocaleString('en') ?? t('unlimited')}`,
    cost !== undefined && `${t('cost')} ${cost.toFixed(2)}`,
  ]
    .filter(Boolean)
    .join(' · ')

function ProposedPlan({ proposal, terms }: { proposal: Proposal; terms?: string }): ReactElement {
  const { t, named } = useScene()
  const { milestones, checks, budget, boundary, knownFailures, changedTests, removed, check, roles } = proposal
  const baselineOf = (command: string | undefined): ReactElement | undefined => {
    const outcome = checks.find((each) => each.command === command)?.baseline
    if (outcome === undefined) return undefined
    return (
      <span className="dtw-state" data-state={iconOf(outcome)}>
        {named('baseline', outcome)}
      </span>
    )
  }
  return (
    <>
      <dl className="dtw-facts">
        <Fact name={t('budget')}>{limitsLine(budget, t)}</Fact>
        <Fact name={t('baseline')}>
          {checks.some(({ baseline }) => baseline === undefined) && t('baseline.unknown')}
        </Fact>
        <Fact name={t('plan.check')}>
          {check && (
            <>
              <code>{check}</code> {baselineOf(check)}
            </>
          )}
        </Fact>
        <Fact name={t('plan.boundary')}>{boundary.length > 0 && <Codes items={boundary} />}</Fact>
        <Fact name={t('plan.knownFailures')}>{knownFailures.length > 0 && <Codes items={knownFailures} />}</Fact>
        <Fact name={t('plan.changedTests')}>{changedTests.length > 0 && <Codes items={changedTests} />}</Fact>
        <Fact name={t('plan.roles')}>{roles.length > 0 && <p className="dtw-terms">{roles.join('\n')}</p>}</Fact>
        <Fact name={t('plan.removed')}>{removed.join(', ')}</Fact>
      </dl>
      {milestones.map((spec) => (
        <div key={spec.id} className="dtw-spec">
          <p className="dtw-clamp" title={spec.deliverable}>
            {' '}
            <b>{spec.id}</b> {spec.deliverable}
          </p>
          <dl className="dtw-facts">
            <SpecFacts spec={spec} afterCheck={baselineOf(spec.check)} />
          </dl>
        </div>
      ))}
      <details>
        <summary>{t('plan.whole')}</summary>
        <p className="dtw-terms">{terms}</p>
      </details>
    </>
  )
}

function Decision({ decision, grounds }: { decision: Live['decisions'][number]; grounds: Grounds }): ReactElement {
  const { t, named, isLost, show } = useScene()
  const [why, setWhy] = useState('')
  const { id, kind, milestone, text, detail } = decision
  const { proposal, findings, need, reason, claim, limits, option } = grounds
  const language = t('lang') === 'en' ? 'en' : 'zh'
  const title = grounds.title[language]
  // After "#" a number is never taken for a milestone, and after ":" a reason never for another decision.
  const reference = `#${id}`
  const deliveries = proposal?.milestones.filter(({ candidateOf }) => candidateOf === undefined)
  const effect = grounds.effect?.[language]
  return (
    <div className="dtw-decision" role="group" aria-label={title} data-decision={kind}>
      <h3>
        <Badge name="blocked" />
        <span className="dtw-clamp">{title}</span>
        <span className="dtw-muted">
          {deliveries && `${t('plan.size', { n: deliveries.length })} · `}#{id}
        </span>
      </h3>
      <div className="dtw-grounds" tabIndex={0}>
        {reason && <p>{reason}</p>}
        {proposal && <ProposedPlan proposal={proposal} terms={detail} />}
        {need && (
          <p>
            <b>{named('need', need.domain)}</b> <code>{need.subject}</code>
          </p>
        )}
        {claim && (
          <p>
            <BasisTag basis="claim" named={named} /> <q>{claim}</q>
          </p>
        )}
        {limits && (
          <p>
            <b>{t('limits.new')}</b> {limitsLine(limits, t)}
          </p>
        )}
        {findings?.map(({ path, what, lines }, index) => (
          <div key={index}>
            {what}: <code>{path}</code>
            {lines.length > 0 && (
              <div className="dtw-diff">
                {lines.map((line, row) => (
                  <div key={row} data-sign={line[0]}>
                    {line}
                  </div>
                ))}
              </div>
            )}
          </div>
        ))}
        {!proposal && !findings && detail && <p className="dtw-terms">{detail}</p>}
        {effect && (
          <p className="dtw-muted">
            {effect} {option === 'waive' && t('effect.waive')}{' '}
            {grounds.hasEvidence && (
              <button className="dtw-link" onClick={() => show({ milestone: milestone ?? null })}>
                {t('evidence.see')}
              </button>
            )}
          </p>
        )}
      </div>
      {`${text}${detail}`.includes('[redacted]') && <p className="dtw-note">{t('masked')}</p>}
      <div className="dtw-actions">
        <CommandButton className="dtw-button dtw-primary" line={slashCommand('approve', reference)} disabled={isLost}>
          {t('approve')}
        </CommandButton>
        {option && (
          <CommandButton line={slashCommand('approve', reference, option)} disabled={isLost}>
            {t(`approve.${option}`)}
          </CommandButton>
        )}
        <CommandButton
          line={slashCommand('reject', why.trim() === '' ? reference : `${reference}: ${why.trim()}`)}
          disabled={isLost}
        >
          {t('reject')}
        </CommandButton>
        <Field name={t('why')} value={why} change={setWhy} />
      </div>
    </div>
  )
}

export function Decisions(): ReactElement | null {
  const { t, live } = useScene()
  // An archive's numbers would name the present campaign's decisions.
  if (live.decisions.length === 0 || live.campaign?.archived) return null
  return (
    <div className="dtw-decisions" role="group" aria-label={t('decisions')}>
      {live.decisions.map((decision) => {
        const grounds = live.grounds.find(({ id }) => id === decision.id)
        return grounds && <Decision key={decision.id} decision={decision} grounds={grounds} />
      })}
    </div>
  )
}
