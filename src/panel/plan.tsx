import { useState, type ReactElement } from 'react'
import type { PlanNode, Proof } from '../engine/live/types.ts'
import { percent } from './format.ts'
import { GRAPH_WIDTH, layOut } from './graph-layout.ts'
import { Badge, Icon, iconOf } from './icon.tsx'
import { useScene } from './scene.ts'

function Graph(): ReactElement {
  const { t, named, live, show } = useScene()
  const { nodes, criticalPath } = live.plan
  const [pointed, setPointed] = useState<string>()
  const { height, nodeHeight, places } = layOut(nodes)
  const edges = nodes.flatMap(({ id, after }) =>
    after.flatMap((dependency) => {
      const [from, to] = [places.get(dependency), places.get(id)]
      if (!from || !to) return []
      const start = from.y + nodeHeight
      const middle = (start + to.y) / 2
      const isCritical = criticalPath[criticalPath.indexOf(id) - 1] === dependency
      const kind = pointed === id || pointed === dependency ? 'pointed' : isCritical ? 'critical' : 'plain'
      return [
        {
          key: `${dependency} ${id}`,
          kind,
          d: `M${from.x} ${start}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`,
        },
      ]
    }),
  )
  return (
    <div className="dtw-graph" style={{ height }} role="group" aria-label={t('plan.graph')}>
      <svg viewBox={`0 0 ${GRAPH_WIDTH} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {edges.map(({ key, kind, d }) => (
          <path key={key} className="dtw-edge" data-kind={kind} d={d} />
        ))}
      </svg>
      {nodes.map(({ id, status, attempts, deliverable }) => {
        const { x = 0, y = 0, width = 0 } = places.get(id) ?? {}
        const isCritical = criticalPath.includes(id)
        return (
          <button
            key={id}
            className="dtw-node"
            data-state={iconOf(status)}
            data-critical={isCritical}
            data-attempts={attempts > 1 ? attempts : undefined}
            style={{
              top: y,
              height: nodeHeight,
              left: percent(x - width / 2, GRAPH_WIDTH),
              width: percent(width, GRAPH_WIDTH),
            }}
            aria-label={[
              id,
              named('status', status),
              attempts > 1 && t('attempt', { n: attempts }),
              isCritical && t('plan.critical'),
            ]
              .filter(Boolean)
              .join(', ')}
            title={`${id}: ${deliverable}`}
            onClick={() => show({ milestone: id })}
            onPointerEnter={() => setPointed(id)}
            onPointerLeave={() => setPointed(undefined)}
            onFocus={() => setPointed(id)}
            onBlur={() => setPointed(undefined)}
          >
            <Icon name={iconOf(status)} />
            <span className="dtw-cut">{id}</span>
          </button>
        )
      })}
    </div>
  )
}

function Row({ proof, node }: { proof: Proof; node?: PlanNode }): ReactElement {
  const { t, named, show } = useScene()
  const notes = [
    !!node?.attempts && t('attempt', { n: node.attempts }),
    node?.candidateOf && `${t('candidate')} ${node.candidateOf}`,
    node?.paused && t('activity.paused'),
    node && !node.check && !node.command && t('unchecked'),
    proof.runs.length > 0 &&
      named('event', `check-${proof.runs.find(({ outcome }) => outcome !== 'passed')?.outcome ?? 'passed'}`),
    ...proof.verdicts.map(({ role, result, current }) => current && `${named('role', role)}: ${result}`),
  ].filter(Boolean)
  return (
    <li>
      <button className="dtw-row" onClick={() => show({ milestone: node?.id ?? null })}>
        <Badge name={iconOf(proof.status)} />
        <span className="dtw-cut">
          <b>{node?.id ?? t('final')}</b> {node?.deliverable}
        </span>
        <span className="dtw-state" data-state={iconOf(proof.status)}>
          {named('status', proof.status)}
        </span>
        {notes.length > 0 && <span className="dtw-row-notes dtw-cut">{notes.join(' · ')}</span>}
      </button>
    </li>
  )
}

export function Plan(): ReactElement {
  const { t, live } = useScene()
  const { nodes, criticalPath, final } = live.plan
  if (nodes.length === 0) return <p className="dtw-empty">{t('plan.none')}</p>
  return (
    <div className="dtw-page">
      {criticalPath.length > 0 && (
        <p className="dtw-critical dtw-cut" title={criticalPath.join(' → ')}>
          <b>{t('plan.critical')}</b> {criticalPath.join(' → ')}
        </p>
      )}
      <Graph />
      <ul className="dtw-rows">
        {nodes.map((node) => (
          <Row key={node.id} proof={node} node={node} />
        ))}
        {final && <Row proof={final} />}
      </ul>
    </div>
  )
}
