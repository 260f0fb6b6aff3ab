import { useState, type ReactElement } from 'react'
import type { Entry, Topic } from '../engine/views/live/types.ts'
import { clock } from './format.ts'
import { BasisTag } from './parts.tsx'
import { useScene } from './scene.ts'
import type { Words } from './i18n/words.ts'

const PAGE = 50
const TOPICS: (Topic | 'all')[] = ['all', 'decisions', 'work', 'proof', 'refusals', 'files', 'messages', 'tools']
const BASES = ['all', 'facts', 'claims'] as const

const nameOf = ({ what }: Entry, named: Words['named']): string =>
  named(
    'event',
    what,
    what.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase()),
  )

const whoseOf = ({ role, milestone }: Entry, named: Words['named']): string =>
  [role && named('role', role), milestone].filter(Boolean).join(' · ')

export function EntryLine({ entry, brief }: { entry: Entry; brief?: boolean }): ReactElement {
  const { named } = useScene()
  const { at, basis, tone, code, subject, text } = entry
  return (
    <div className="dtw-entry" data-tone={tone} data-basis={basis}>
      <time>{clock(at)}</time>
      <span className={brief ? 'dtw-cut' : undefined}>
        <b>{nameOf(entry, named)}</b> {code && <span className="dtw-code">{code}</span>}{' '}
        <span className="dtw-muted">{whoseOf(entry, named)}</span> {brief && subject && <code>{subject}</code>}
      </span>
      <BasisTag basis={basis} named={named} />
      {!brief && (subject || text) && (
        <span className="dtw-entry-more">
          {subject && <code>{subject}</code>} {text && (basis === 'claim' ? <q>{text}</q> : text)}
        </span>
      )}
    </div>
  )
}

export function Ledger(): ReactElement {
  const { t, named, live } = useScene()
  const [basis, setBasis] = useState<(typeof BASES)[number]>('all')
  const [topic, setTopic] = useState('all')
  const [search, setSearch] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const wanted = search.trim().toLowerCase()
  const textOf = (entry: Entry): string =>
    [nameOf(entry, named), whoseOf(entry, named), entry.code, entry.subject, entry.text].join(' ').toLowerCase()
  const entries = live.events
    .filter((entry) => basis === 'all' || (entry.basis === 'claim') === (basis === 'claims'))
    .filter((entry) => (topic === 'all' || entry.topic === topic) && (wanted === '' || textOf(entry).includes(wanted)))
    .toReversed()
  return (
    <div className="dtw-page">
      <div className="dtw-filters">
        <div className="dtw-segments" role="group" aria-label={t('ledger.basis')}>
          {BASES.map((each) => (
            <button key={each} aria-pressed={each === basis} onClick={() => setBasis(each)}>
              {t(`ledger.${each}`)}
            </button>
          ))}
        </div>
        <select aria-label={t('ledger.topic')} value={topic} onChange={({ target }) => setTopic(target.value)}>
          {TOPICS.map((each) => (
            <option key={each} value={each}>
              {t(`topic.${each}`)}
            </option>
          ))}
        </select>
        <input
          type="search"
          aria-label={t('ledger.search')}
          placeholder={t('ledger.search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </div>
      <ol className="dtw-ledger">
        {entries.slice(0, limit).map((entry) => (
          <li key={`${entry.seq}.${entry.index}`}>
            <EntryLine entry={entry} />
          </li>
        ))}
      </ol>
      {entries.length === 0 && <p className="dtw-empty">{t('ledger.none')}</p>}
      {entries.length > limit ? (
        <button className="dtw-button" onClick={() => setLimit(limit + PAGE)}>
          {t('ledger.older')}
        </button>
      ) : (
        <p className="dtw-note">{t('ledger.rest', { n: live.eventCount.toLocaleString('en') })}</p>
      )}
    </div>
  )
}
