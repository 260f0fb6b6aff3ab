// Whether an agent is getting anywhere. Each request is judged by what its calls did and told, against the earlier ones.
import { digest } from '../../base/digest.ts'

/** One tool call and its answer. */
export interface Deed {
  /** A `probe` is made for its answer, so a new one that gets an old answer has told nothing. */
  kind: 'probe' | 'act' | 'failure'
  /** The tool and the arguments that decide what it does. */
  call: string
  answer: string
  /** How long it was ready to wait, if it sleeps or asks after a job. */
  waitSeconds?: number
  besideJob?: boolean
}

export type Ruling = 'go-on' | 'nudge' | 'stop'

/** What a request costs that brings nothing new. A wait that is too short to be free is a `poll`. */
const COST = { repeat: 10, oldAnswer: 7, poll: 1, free: 0 }
/** Ten repeats bring the nudge and eighteen the stop. Whoever follows one that was stopped gets fewer. */
const ALLOWANCE = { first: { nudge: 100, stop: 180 }, successor: { nudge: 40, stop: 80 } }
const LONG_WAIT_SECONDS = 5
const REMEMBERED = 4_000

const NUMBER = String.raw`\d{1,12}(?:[.,]\d{1,12})?`
/** What differs between two runs of one thing. Every repetition is bounded, so any text is read in linear time. */
const INCIDENTAL = new RegExp(
  [
    String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]{6,16}\b|\b(?:bash|pwsh|subagent)-\d{1,9}`,
    String.raw`\d{4}-\d\d-\d\d|\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?|\d{1,2}:\d\d\.\d{1,9}|\b\d{10,19}(?:\.\d{1,9})?`,
    String.raw`(?:duration|elapsed|time|took|pid)\w{0,8}["':= ]{1,4}${NUMBER}(?: ?[mµun]?s\b)?`,
    String.raw`\bseed["':= ]{1,4}\d{1,20}|\(node:\d{1,9}\)|[/\\](?:tmp|temp|t)[/\\][\w.-]{1,80}(?:[/\\]pytest-\d{1,9})?`,
    String.raw`(?:\d{1,4}m ?)?${NUMBER} ?(?:[mµun]?s|secs?|(?:milli)?seconds?|min(?:ute)?s?)\b`,
  ].join('|'),
  'gi',
)
const REFUSAL_CODE = /^(?:Error: )?(\[[A-Z_]{1,40}\]) /

export const withoutFigures = (text: string): string => text.replace(/\d[\d.,]*[kKmM]?/g, '#')

/** A refusal is the same one whatever it quotes. */
const gistOfFailure = (answer: string): string => REFUSAL_CODE.exec(answer)?.[1] ?? withoutFigures(answer)

function costOfWaiting({ waitSeconds, besideJob }: Deed): number | undefined {
  if (waitSeconds === undefined) return undefined
  const isLong = waitSeconds >= LONG_WAIT_SECONDS
  if (isLong && besideJob) return COST.free
  return isLong || besideJob ? COST.poll : undefined
}

/** The record of one agent, or of those that follow each other in one post. */
export class Progress {
  /** What has been seen, oldest first, each with the stint in which it last was. */
  private readonly seen = new Map<string, number>()
  private stint = 0
  private spent = 0
  private allowance = ALLOWANCE.first
  private wasNudged = false
  private hasJustWaited = false

  get isLooping(): boolean {
    return this.wasNudged
  }

  /** Its session was revived or compacted, so it may do everything once more, though that is not news. */
  forgive(): void {
    this.stint++
  }

  /** Another agent takes the place of one that was stopped. */
  handOver(): void {
    this.forgive()
    this.spent = 0
    this.wasNudged = false
    this.allowance = ALLOWANCE.successor
  }

  /** Takes the calls of one request, and the content that they were measured to leave in files. */
  judge(deeds: readonly Deed[], written: readonly string[] = []): Ruling {
    const hasWritten = written.map((content) => this.meet(content, COST.free)).includes('news')
    const costs = deeds.map((deed) => this.costOf(deed))
    // The look that follows a wait belongs to it.
    const endsWait = this.hasJustWaited && deeds.every(({ kind }) => kind === 'probe')
    this.hasJustWaited = deeds.some((deed) => costOfWaiting(deed) === COST.free)
    if (hasWritten || costs.includes('news')) {
      this.spent = 0
      this.wasNudged = false
      return 'go-on'
    }
    if (!endsWait) this.spent += costs.reduce<number>((most, cost) => Math.max(most, Number(cost)), 0)
    if (this.spent >= this.allowance.stop) return 'stop'
    if (this.wasNudged || this.spent < this.allowance.nudge) return 'go-on'
    this.wasNudged = true
    return 'nudge'
  }

  private costOf(deed: Deed): number | 'news' {
    const answer = deed.answer.replace(INCIDENTAL, '#')
    if (deed.kind === 'failure') return this.meet(gistOfFailure(answer), COST.repeat)
    const waiting = costOfWaiting(deed)
    const done = this.meet(`${deed.call}\n${answer}`, waiting ?? COST.repeat)
    if (deed.kind === 'act') return done
    const told = this.meet(answer, waiting ?? COST.oldAnswer)
    return done === COST.repeat ? done : told
  }

  private meet(text: string, costIfKnown: number): number | 'news' {
    const key = digest(text)
    const stint = this.seen.get(key)
    this.seen.delete(key)
    this.seen.set(key, this.stint)
    if (this.seen.size > REMEMBERED) this.seen.delete(this.seen.keys().next().value ?? key)
    if (stint === undefined) return 'news'
    return stint === this.stint ? costIfKnown : COST.free
  }
}
