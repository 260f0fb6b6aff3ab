// One milestone, or the final audit, with all of its evidence.
import { useState, type ReactElement } from 'react'
import { slashCommand } from '../../engine/owner-verbs.ts'
import type { PlanNode, Proof } from '../../engine/views/live/types.ts'
import { amount, duration } from '../format.ts'
import { Badge, iconOf } from '../icon.tsx'
import { BasisTag, Codes, CommandButton, Fact, Field, SpecFacts } from '../parts.tsx'
import { useScene } from '../scene.ts'
import { MemberList } from '../team/member-sheet.tsx'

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

const SETTLED = new Set(['proposed', 'accepted', 'dropped', 'eliminated', 'skipped'])

/** Giving a milestone up cannot be taken back, so it is asked twice. */
function Orders({ node: { id, command, status } }: { node: PlanNode }): ReactElement | null {
  const { t, live, isLost } = useScene()
  const [isAsking, setAsking] = useState(false)
  const [why, setWhy] = useState('')
  if (SETTLED.has(status) || live.campaign?.ended || live.campaign?.archived) return null
  return (
    <>
      <div className="dtw-actions">
        {command === undefined && status !== 'pending' && (
          <CommandButton line={slashCommand('reassign', id)} disabled={isLost}>
            {t('reassign')}
          </CommandButton>
        )}
        <button className="dtw-button" aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
          {t(isAsking ? 'fail.cancel' : 'fail')}
        </button>
      </div>
      {isAsking && (
        <div className="dtw-decision" role="group" aria-label={t('fail.confirm')}>
          <p>{t('fail.effect')}</p>
          <div className="dtw-actions">
            <CommandButton
              className="dtw-button dtw-primary"
              line={slashCommand('fail', id, why.trim())}
              disabled={isLost}
            >
              {t('fail.confirm')}
            </CommandButton>
            <Field name={t('fail.why')} value={why} change={setWhy} />
          </div>
        </div>
      )}
    </>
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
            <Fact name={t('winner')}>{node.winner}</Fact>
            <Fact name={t('changed')}>
              {node.changedCount > 0 && (
                <Codes items={unlisted > 0 ? [...node.changed, t('more', { n: unlisted })] : node.changed} />
              )}
            </Fact>
            <Fact name={t('tokens')}>{node.tokens > 0 && amount(node.tokens)}</Fact>
          </dl>
          <Orders key={node.id} node={node} />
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
