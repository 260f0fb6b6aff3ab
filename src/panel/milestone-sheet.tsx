// One milestone, or the final audit, with all of its evidence.
import { useState, type ReactElement } from 'react'
import type { Proof } from '../engine/live/types.ts'
import { amount, duration } from './format.ts'
import { Badge, iconOf } from './icon.tsx'
import { MemberList } from './member-sheet.tsx'
import { BasisTag, Codes, Fact, SpecFacts } from './parts.tsx'
import { useScene } from './scene.ts'

function Run({ run }: { run: Proof['runs'][number] }): ReactElement {
  const { t, named, evidenceUrl } = useScene()
  const [output, setOutput] = useState<string>()
  const load = async (): Promise<void> => {
    const answer = await fetch(evidenceUrl(run.evidence))
      .then((response) => response.json() as Promise<{ output?: string }>)
      .catch(() => undefined)
    setOutput(answer?.output === undefined ? t('evidence.missing') : answer.output || t('evidence.empty'))
  }
  return (
    <details onToggle={load}>
      <summary>
        <BasisTag basis="measured" named={named} />{' '}
        <b className="dtw-state" data-state={iconOf(run.outcome)}>
          {named('outcome', run.outcome)}
        </b>{' '}
        <code>{run.command}</code>{' '}
        <span className="dtw-muted dtw-cut">
          {' '}
          {run.exitCode !== null && `exit ${run.exitCode} · `}
          {duration(run.durationMs)}
        </span>
      </summary>
      <pre tabIndex={0}>{output ?? '…'}</pre>
    </details>
  )
}

export function MilestoneSheet({ id }: { id: string | null }): ReactElement | null {
  const { t, named, live } = useScene()
  const node = live.plan.nodes.find((each) => each.id === id)
  const proof = id === null ? live.plan.final : node
  if (!proof) return null
  const { status, runs, verdicts, failures } = proof
  const unlisted = node ? node.changedCount - node.changed.length : 0
  return (
    <>
      <div className="dtw-sheet-head">
        <Badge name={iconOf(status)} />
        <div>
          <h3>{id ?? t('final')}</h3>
          <span className="dtw-state" data-state={iconOf(status)}>
            {named('status', status)}
            {!!node?.attempts && ` · ${t('attempt', { n: node.attempts })}`}
          </span>
        </div>
      </div>
      {node && (
        <>
          <p>{node.deliverable}</p>
          <dl className="dtw-facts">
            <SpecFacts spec={node} />
            <Fact name={t('changed')}>
              {node.changedCount > 0 && (
                <Codes items={unlisted > 0 ? [...node.changed, t('more', { n: unlisted })] : node.changed} />
              )}
            </Fact>
            <Fact name={t('tokens')}>{node.tokens > 0 && amount(node.tokens)}</Fact>
          </dl>
        </>
      )}
      <h4>{t('evidence')}</h4>
      {runs.length === 0 && <p className="dtw-muted">{t('evidence.none')}</p>}
      {runs.map((run) => (
        <Run key={run.command + run.evidence} run={run} />
      ))}
      {verdicts.map(({ role, result, reason, current }, index) => (
        <p key={index}>
          <BasisTag basis="claim" named={named} /> <b>{named('role', role)}</b>{' '}
          <span className="dtw-code">{result}</span>{' '}
          {!current && <span className="dtw-muted">{t('verdict.stale')}</span>} {reason && <q>{reason}</q>}
        </p>
      ))}
      {node?.claim && (
        <p>
          <BasisTag basis="claim" named={named} /> <b>{t('author.says')}</b> <q>{node.claim}</q>
        </p>
      )}
      {failures.length > 0 && <h4>{t('failures')}</h4>}
      {failures.map((cause, index) => (
        <p key={index}>
          <BasisTag basis="observed" named={named} /> {cause}
        </p>
      ))}
      <MemberList members={live.members.filter(({ milestone, kind }) => milestone === id && kind !== 'adviser')} />
    </>
  )
}
