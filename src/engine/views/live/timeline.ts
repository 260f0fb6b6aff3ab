// What the state leaves out: when things happened, and who did them last. Its size does not grow with the events.
import type { CheckRun, Event } from '../../events.ts'
import { entriesOf } from './ledger.ts'
import type { Entry, Span, Topic } from './types.ts'

/** Kept for each topic, so that a night of tool calls cannot push out the one refusal. */
export const ENTRIES_PER_TOPIC = 120
const MAX_SPANS = 800

interface Doings {
  /** The lead that started it. */
  parent: string
  tokens: { fresh: number; cached: number }
  lastAction?: Entry
  /** The latest refused write or command. */
  refusal?: Entry
}

export class Chronicle {
  seq = 0
  eventCount = 0
  from = 0
  to = 0
  omittedSpans = 0
  readonly spans: Span[] = []
  /** By member or root session; a helper's count as its principal's. */
  readonly agents = new Map<string, Doings>()
  /** When each gate was last sent to its checks. */
  readonly checkingSince = new Map<string | null, number>()
  /** The latest file that each milestone was handed, and who had let go of it. */
  readonly handovers = new Map<string, { path: string; from?: string }>()
  private lastRelease: { milestone: string; path: string } | undefined
  private lead = ''
  private readonly principals = new Map<string, string>()
  private readonly advisers = new Map<number, string>()
  private readonly shifts = new Map<string, Span>()
  private readonly topics = new Map<Topic, Entry[]>()
  private readonly mask: (text: string) => string

  constructor(mask: (text: string) => string) {
    this.mask = mask
  }

  add(line: { seq: number; at: string; events: Event[] }): void {
    // A clock that was set back must not give a span a negative length.
    const at = Math.max(Date.parse(line.at) || 0, this.to)
    let index = 0
    for (const event of line.events) {
      const entries = entriesOf(event, this.mask).map((draft) => ({ ...draft, seq: line.seq, index: index++, at }))
      for (const entry of entries) this.file(entry)
      this.followShifts(event, at)
      this.followAgents(event, entries[0])
      this.followChecks(event, at)
      this.followFiles(event)
    }
    this.eventCount += line.events.length
    this.from ||= at
    this.seq = line.seq
    this.to = at
  }

  /** Oldest first. */
  entriesAfter(seq: number): Entry[] {
    return [...this.topics.values()]
      .flatMap((entries) => entries.filter((entry) => entry.seq > seq))
      .toSorted((a, b) => a.seq - b.seq || a.index - b.index)
  }

  private file(entry: Entry): void {
    const entries = this.topics.get(entry.topic) ?? []
    this.topics.set(entry.topic, entries)
    if (entries.push(entry) > ENTRIES_PER_TOPIC) entries.shift()
  }

  private doingsOf(agent: string): Doings {
    const id = this.principals.get(agent) ?? agent
    const doings = this.agents.get(id) ?? { parent: this.lead, tokens: { fresh: 0, cached: 0 } }
    this.agents.set(id, doings)
    return doings
  }

  private followShifts(event: Event, at: number): void {
    switch (event.type) {
      case 'driver-elected':
        // The host before this one died, and nothing is known after its last line.
        return this.endShifts(this.to)
      case 'driver-released':
      case 'campaign-ended':
        return this.endShifts(at)
      case 'member-stopped':
        return this.endShift(event.member, at)
      case 'member-dispatched': {
        const { member, role, milestone } = event
        this.endShift(member, at)
        this.shifts.set(member, this.addSpan({ member, role, milestone, from: at }))
      }
    }
  }

  private followAgents(event: Event, entry: Entry | undefined): void {
    switch (event.type) {
      case 'driver-elected':
        this.lead = event.lead
        break
      case 'member-dispatched':
        this.doingsOf(event.member).lastAction ??= entry
        break
      case 'advice-asked':
        this.advisers.set(event.advice, event.role)
        break
      case 'advice-concluded':
        if (entry) entry.role = this.advisers.get(event.advice)
        this.advisers.delete(event.advice)
        break
      case 'helper-started':
        this.principals.set(event.agent, event.principal)
        break
      case 'tokens-used': {
        const { tokens } = this.doingsOf(event.agent)
        tokens.fresh += event.fresh
        tokens.cached += event.cached
        break
      }
      case 'tool-used': {
        const doings = this.doingsOf(event.agent)
        doings.lastAction = entry
        if (event.outcome === 'refused' && event.tool !== 'teamwork') doings.refusal = entry
        break
      }
      case 'work-submitted':
        this.doingsOf(event.member).lastAction = entry
        break
      case 'verdict-given':
        this.doingsOf(event.verdict.member).lastAction = entry
    }
  }

  private followChecks(event: Event, at: number): void {
    switch (event.type) {
      case 'driver-elected':
      case 'campaign-resumed':
        return this.restartChecks(at)
      case 'milestone-resumed':
      case 'work-submitted':
      case 'step-inconclusive':
        return void this.checkingSince.set(event.milestone, at)
      case 'verification-started':
        return void this.checkingSince.set(null, at)
      case 'checks-ran':
        this.checkingSince.delete(event.milestone)
        return this.addRuns(event.milestone, event.runs, at)
      case 'milestone-rechecked':
        return this.addRuns(event.milestone, event.runs, at)
      case 'baseline-ran':
        // A red baseline is what the work is there to change, and no failure.
        return this.addRuns(null, event.runs, at, false)
      case 'command-ran':
        return this.addRuns(event.milestone, [event.run], at)
    }
  }

  private followFiles(event: Event): void {
    if (event.type === 'file-released') this.lastRelease = event
    if (event.type !== 'file-handed-over') return
    const from = this.lastRelease?.path === event.path ? this.lastRelease.milestone : undefined
    this.handovers.set(event.milestone, { path: event.path, from })
  }

  private restartChecks(at: number): void {
    for (const gate of this.checkingSince.keys()) this.checkingSince.set(gate, at)
  }

  private addRuns(
    milestone: string | null,
    runs: readonly CheckRun[],
    at: number,
    failed = runs.some(({ outcome }) => outcome !== 'passed'),
  ): void {
    const ran = runs.filter(({ reused }) => !reused)
    const from = Math.max(this.from, at - ran.reduce((sum, { durationMs }) => sum + durationMs, 0))
    if (ran.length > 0) this.addSpan({ milestone, role: null, from, to: at, failed })
  }

  private addSpan(span: Span): Span {
    if (this.spans.push(span) > MAX_SPANS) {
      this.spans.splice(
        Math.max(
          0,
          this.spans.findIndex(({ to }) => to !== undefined),
        ),
        1,
      )
      this.omittedSpans++
    }
    return span
  }

  private endShift(member: string, at: number): void {
    const span = this.shifts.get(member)
    if (span) span.to = at
    this.shifts.delete(member)
  }

  private endShifts(at: number): void {
    for (const member of this.shifts.keys()) this.endShift(member, at)
  }
}
