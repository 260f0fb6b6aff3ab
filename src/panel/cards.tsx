// Our tool calls and slash commands as they appear in the chat.
import type { ReactElement, ReactNode } from 'react'
import { readToolBlock, type CommandResult, type ToolBlock, type Translate } from './host.ts'
import { Badge } from './icon.tsx'
import { Outcome } from './outcome.tsx'
import { wordsOf } from './i18n/words.ts'

const LISTED_MILESTONES = 8
const GIST = ['objective', 'summary', 'role', 'milestone', 'file', 'to', 'text', 'reason', 'phase']

interface CardProps {
  t: Translate
  title: string
  gist: string
  result: CommandResult | undefined
  /** How many lines of the result show before it is unfolded. */
  lines: number
  children?: ReactNode
}

function Card({ t, title, gist, result, lines, children }: CardProps): ReactElement {
  const words = wordsOf(t)
  const state = result ? (result.kind === 'error' ? 'refusal' : 'done') : 'waiting'
  return (
    <div className="dtw-root dtw-card" data-state={state} lang={words.t('lang')}>
      <div className="dtw-card-head">
        <Badge name={state} />
        <b>{title}</b>
        <span className="dtw-clamp dtw-muted" title={gist}>
          {gist}
        </span>
        {state !== 'done' && <span className="dtw-state">{words.t(result ? 'card.refused' : 'card.running')}</span>}
      </div>
      {children}
      {result?.text && <Outcome text={result.text} shown={lines} words={words} />}
    </div>
  )
}

// Arguments are whatever a model sent, in any shape.
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')
const recordsOf = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.map((each) => ({ ...each })) : []

export function ToolCard({ t, block }: { t: Translate; block?: ToolBlock }): ReactElement {
  const { input, result } = readToolBlock(block)
  const milestones = recordsOf(input.milestones)
  const rows = [
    ...milestones.slice(0, LISTED_MILESTONES).map(({ id, deliverable, check }) => [id, deliverable, check]),
    ...recordsOf(input.verdicts).map((verdict) => [verdict.result, verdict.reason]),
  ].map((row) => row.map(textOf))
  const gist = GIST.map((field) => textOf(input[field])).filter(Boolean)
  const title = ['Teamwork', textOf(input.action).slice(0, 40)].filter(Boolean).join(' · ')
  return (
    <Card t={t} title={title} gist={gist.join(' · ')} result={result} lines={result?.kind === 'error' ? 8 : 2}>
      {rows.length > 0 && (
        <ul className="dtw-card-list">
          {rows.map(([name, text, command], index) => (
            <li key={index}>
              <b>{name}</b> {text} {command && <code>{command}</code>}
            </li>
          ))}
          {milestones.length > LISTED_MILESTONES && (
            <li className="dtw-muted">{t('more', { n: milestones.length - LISTED_MILESTONES })}</li>
          )}
        </ul>
      )}
    </Card>
  )
}

interface CommandNode {
  name: string | null
  args: string | null
  outcome: CommandResult | null
}

export function CommandCard({ t, node }: { t: Translate; node: CommandNode }): ReactElement {
  return (
    <Card t={t} title={`/${node.name}`} gist={node.args?.trim() ?? ''} result={node.outcome ?? undefined} lines={24} />
  )
}
