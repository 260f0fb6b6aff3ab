import { useEffect, useState, type ReactElement } from 'react'
import type { PlanNode, Proof } from '../../engine/views/live/types.ts'
import { percent } from '../format.ts'
import { GRAPH_WIDTH, layOut } from './layout.ts'
import { Badge, Icon, iconOf } from '../icon.tsx'
import { useScene } from '../scene.ts'

const [AT_FIRST, PER_FRAME] = [50, 25]

/** How many to draw so far: a few hundred at once would hold up the page. */
function useGrowing(total: number): number {
  const [count, setCount] = useState(AT_FIRST)
  useEffect(() => {
    const frame = count < total ? requestAnimationFrame(() => setCount(count + PER_FRAME)) : 0
    return () => cancelAnimationFrame(frame)
  }, [count, total])
  return count
}

function Graph({ drawn }: { drawn: number }): ReactElement {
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
          kind,
          d: `M${from.x} ${start}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}`,
        },
      ]
    }),
  )
  return (
    <div className="dtw-graph" style={{ height }} role="group" aria-label={t('plan.graph')}>
      <svg viewBox={`0 0 ${GRAPH_WIDTH} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {['plain', 'critical', 'pointed'].map((kind) => (
          <path
            key={kind}
            className="dtw-edge"
            data-kind={kind}
            d={edges.flatMap((edge) => (edge.kind === kind ? edge.d : [])).join('')}
          />
        ))}
      </svg>
      {nodes.slice(0, drawn).map(({ id, status, attempts, deliverable }) => {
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
    node?.winner && `${t('winner')} ${node.winner}`,
    node?.paused && t('activity.paused'),
    node && !node.checked && t('unchecked'),
    proof.runs.length > 0 &&
      named('event', `check-${proof.runs.find(({ outcome }) => outcome !== 'passed')?.outcome ?? 'passed'}`),
    ...proof.verdicts.map(({ role, result, current }) => current && `${named('role', role)}: ${result}`),
  ].filter(Boolean)
  return (
    <li>
      <button className="dtw-row" onClick={() => show({ milestone: node?.id ?? null })}>
        <Badge name={iconOf(proof.status)} />
        <span className="dtw-cut">
          <b>{node?.id ?? t('final')}</b> {node?.route ?? node?.deliverable}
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
  const drawn = useGrowing(live.plan.nodes.length)
  const { nodes, criticalPath, final } = live.plan
  if (nodes.length === 0) return <p className="dtw-empty">{t('plan.none')}</p>
  return (
    <div className="dtw-page">
      {criticalPath.length > 0 && (
        <p className="dtw-critical dtw-cut" title={criticalPath.join(' → ')}>
          <b>{t('plan.critical')}</b> {criticalPath.join(' → ')}
        </p>
      )}
      <Graph drawn={drawn} />
      <ul className="dtw-rows">
        {nodes.slice(0, drawn).map((node) => (
          <Row key={node.id} proof={node} node={node} />
        ))}
        {final && <Row proof={final} />}
      </ul>
    </div>
  )
}
