// Events as lines of the ledger. An event that is not named here is listed by its type and its common fields.
import { listed, oneLine } from '../../../base/text.ts'
import { milestoneIn } from '../../decisions/queue.ts'
import type { CheckRun, Event, EventOf, FileChange } from '../../events.ts'
import type { Entry, Topic } from './types.ts'

/** An entry before the chronicle has given it its place. */
export type Unplaced = Omit<Entry, 'seq' | 'index' | 'at'>

const TEXT_CHARACTERS = 400

const BOOKKEEPING = new Set([
  'tokens-used',
  'notice-posted',
  'notices-delivered',
  'report-sent',
  'milestone-prepared',
  'member-stopped',
  'helper-stopped',
  'seat-passed',
  'grant-used',
  'roles-loaded',
  'presets-chosen',
  'patches-begun',
  'move-begun',
  'move-ended',
  'swap-begun',
  'swap-ended',
  'saved-measured',
])

const TOPICS: [RegExp, Topic][] = [
  [/^(decision|budget|token|campaign|objective|driver)-/, 'decisions'],
  [/^(file|files|shared|edits|granted)-/, 'files'],
  [/^(review|checks|verification|repair|candidate|winner)-/, 'proof'],
]

const TONES: Record<string, Entry['tone']> = {
  'milestone-accepted': 'good',
  'campaign-paused': 'warn',
  'milestone-paused': 'warn',
  'backoff-started': 'warn',
  'step-inconclusive': 'warn',
  'parking-started': 'warn',
  'checks-disturbed': 'warn',
  'milestone-failed': 'warn',
  'lines-overruled': 'bad',
}

/** Only fields that are known to be fit to show: others hold hashes, process ids and private folders. */
function plain(event: Event): Unplaced {
  const field = (name: string): string | undefined => {
    const value: unknown = Reflect.get(event, name)
    return typeof value === 'string' ? value : undefined
  }
  const said = field('text') ?? field('summary')
  return {
    what: event.type,
    basis: said === undefined ? 'observed' : 'claim',
    topic: said === undefined ? (TOPICS.find(([types]) => types.test(event.type))?.[1] ?? 'work') : 'messages',
    tone: TONES[event.type],
    milestone: field('milestone'),
    role: field('role'),
    subject: field('path'),
    text: said ?? field('reason') ?? field('objective') ?? field('why'),
  }
}

function toneOf({ outcome, excused }: CheckRun, name: string): Entry['tone'] {
  // A red baseline is what the work is there to change.
  if (name === 'baseline') return undefined
  return outcome === 'passed' || excused ? 'good' : 'bad'
}

function callName({ outcome, path }: EventOf<'tool-used'>): string {
  if (outcome === 'failed') return 'tool-failed'
  return path === undefined ? 'ran' : 'wrote'
}

function answerName({ approved, via }: EventOf<'decision-answered'>): string {
  if (via === 'auto') return 'auto-approved'
  return approved ? 'approved' : 'rejected'
}

const checked = (base: Unplaced, runs: readonly CheckRun[], name: string): Unplaced[] =>
  runs.map((run) => ({
    ...base,
    what: `${name}-${run.outcome}`,
    basis: 'measured',
    topic: 'proof',
    tone: toneOf(run, name),
    subject: run.command,
    code: run.exitCode ? `exit ${run.exitCode}` : undefined,
  }))

const pathsOf = (changes: readonly FileChange[]): string => listed(changes.map(({ path }) => path))

const NOTE = { basis: 'claim', topic: 'messages' } as const

const DETAILED: { [Type in Event['type']]?: (event: EventOf<Type>, base: Unplaced) => Unplaced[] } = {
  'tool-used'(event, base) {
    const subject = event.path ?? event.command ?? event.tool
    if (event.outcome !== 'refused') return [{ ...base, what: callName(event), topic: 'tools', subject }]
    return [{ ...base, what: 'refused', topic: 'refusals', tone: 'bad', code: event.refusal, subject }]
  },
  'work-submitted': ({ measured }, base) => [
    { ...base, topic: 'work' },
    {
      ...base,
      what: 'change-measured',
      basis: 'measured',
      topic: 'proof',
      text: undefined,
      subject: pathsOf(measured.changes),
    },
  ],
  'checks-ran': ({ runs }, base) => checked(base, runs, 'check'),
  'milestone-rechecked': ({ runs }, base) => checked(base, runs, 'check'),
  'milestone-reopened': ({ failure }, base) => [{ ...base, tone: 'warn', text: failure.cause }],
  'baseline-ran': ({ runs }, base) => checked(base, runs, 'baseline'),
  'command-ran': ({ run }, base) => checked(base, [run], 'command'),
  'verdict-given': ({ verdict: { role, result, reason } }, base) => [
    { ...base, basis: 'claim', topic: 'proof', role, code: result, text: reason },
  ],
  'attempt-failed': ({ failure }, base) => [{ ...base, tone: 'warn', text: failure.cause }],
  'breach-found': ({ changes, holder, ambiguous }, base) => [
    {
      ...base,
      what: ambiguous ? 'change-unattributed' : base.what,
      basis: 'measured',
      topic: ambiguous ? 'files' : 'refusals',
      tone: ambiguous ? undefined : 'bad',
      milestone: holder ?? undefined,
      subject: pathsOf(changes),
    },
  ],
  'files-changed'({ by, changes }, base) {
    // An agent's own changes are in the ledger as its calls.
    if (by.kind !== 'outside' && by.kind !== 'unclear') return []
    const what = by.kind === 'outside' ? 'outside-edit' : 'change-unattributed'
    return [{ ...base, what, basis: 'measured', subject: pathsOf(changes) }]
  },
  'changes-put-back': ({ suspect: { role, milestone }, changes }, base) => [
    {
      ...base,
      basis: 'measured',
      topic: 'files',
      tone: 'warn',
      role,
      milestone: milestone ?? undefined,
      subject: pathsOf(changes),
    },
  ],
  'files-restored': ({ changes }, base) => [{ ...base, subject: pathsOf(changes) }],
  'granted-write': ({ change }, base) => [{ ...base, subject: change.path }],
  'message-sent': ({ from, to }, base) => [{ ...base, subject: `${from} → ${to}` }],
  'owner-spoke': (_event, base) => [{ ...base, basis: 'observed' }],
  'advice-asked': ({ task }, base) => [{ ...base, text: task }],
  'advice-concluded': ({ outcome }, base) => [{ ...base, what: `advice-${outcome}` }],
  'entries-posted': ({ entries }, base) =>
    entries.map(({ key, value, milestone }) => ({
      ...base,
      ...NOTE,
      milestone: milestone ?? undefined,
      subject: key,
      text: value,
    })),
  'pitfall-recorded': ({ pitfall: { milestone, candidate, verdict, reason } }, base) => [
    { ...base, ...NOTE, milestone, code: verdict, subject: candidate, text: reason },
  ],
  'winner-chosen': ({ winner }, base) => [{ ...base, subject: winner }],
  'decision-queued': ({ decision }, base) => [
    {
      ...base,
      tone: 'warn',
      code: `#${decision.id}`,
      milestone: milestoneIn(decision),
    },
  ],
  'decision-answered': (answer, base) => [{ ...base, what: answerName(answer), code: `#${answer.decision}` }],
  'campaign-ended': ({ ending }, base) => [
    { ...base, what: `ended-${ending}`, tone: ending === 'complete' ? 'good' : 'warn' },
  ],
}

function detailed<Type extends Event['type']>(type: Type, event: EventOf<Type>, base: Unplaced): Unplaced[] {
  return DETAILED[type]?.(event, base) ?? [base]
}

/** `mask` comes before the cut, which could leave half of a secret that no longer looks like one. */
export function entriesOf(event: Event, mask: (text: string) => string): Unplaced[] {
  if (BOOKKEEPING.has(event.type)) return []
  const short = (text?: string): string | undefined =>
    text ? oneLine(text.length > TEXT_CHARACTERS ? mask(text) : text, TEXT_CHARACTERS) : undefined
  return detailed(event.type, event, plain(event)).map((entry) => ({
    ...entry,
    subject: short(entry.subject),
    text: short(entry.text),
  }))
}
