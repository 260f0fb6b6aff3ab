import { isDeepStrictEqual } from 'node:util'
import { seeded, type Random } from '../../harness/random.ts'
import { Refusal } from '../../src/base/refusal.ts'
import { changeBudget } from '../../src/engine/budget/change.ts'
import { admitHelper, childrenRunning, spawnsUsed } from '../../src/engine/budget/spawns.ts'
import { cancelCampaign } from '../../src/engine/campaign/ending.ts'
import { fallBack } from '../../src/engine/campaign/fallback.ts'
import { mustWait, pause, stopPressed, unpause } from '../../src/engine/campaign/pausing.ts'
import { answerDecision } from '../../src/engine/decisions/answer.ts'
import type { Event } from '../../src/engine/events.ts'
import { judgeWrite } from '../../src/engine/files/judge-write.ts'
import { requestFile, requestRight } from '../../src/engine/files/requests.ts'
import { checksOf } from '../../src/engine/milestones/assurance.ts'
import { authoredBy, submitWork } from '../../src/engine/milestones/authors.ts'
import { concludeChecks } from '../../src/engine/milestones/checks.ts'
import { concludeCommand } from '../../src/engine/milestones/command.ts'
import { failMilestone, handBackMilestone, reassign, takeOverMilestone } from '../../src/engine/milestones/reassign.ts'
import { giveVerdict } from '../../src/engine/milestones/review.ts'
import { finishShelving } from '../../src/engine/milestones/shelf.ts'
import { isSettled } from '../../src/engine/milestones/status.ts'
import { chooseWinner } from '../../src/engine/milestones/tournament.ts'
import { undo } from '../../src/engine/milestones/undo.ts'
import { endMove } from '../../src/engine/patches/moves.ts'
import { proposePlan } from '../../src/engine/plan/propose.ts'
import { peersOf, unsettledPeers } from '../../src/engine/runs/peers.ts'
import { concludeRecheck } from '../../src/engine/runs/recheck.ts'
import { next, type Task } from '../../src/engine/scheduler.ts'
import { gateOf, milestonesOf, type State } from '../../src/engine/state.ts'
import { OWNER, type Actor } from '../../src/engine/team/actors.ts'
import { adviceOf, askAdvice, giveAdvice } from '../../src/engine/team/advisers.ts'
import { escalate, escalatedMilestones } from '../../src/engine/team/escalation.ts'
import { waitingNotices } from '../../src/engine/team/inbox.ts'
import { leadGoesOn, stopLoop } from '../../src/engine/team/loops.ts'
import { memberPauses, memberStops, replaceMember } from '../../src/engine/team/members.ts'
import { sendMessage } from '../../src/engine/team/messages.ts'
import { effectOf, roleOf, wordsOf } from '../../src/engine/team/roles.ts'
import { statusText } from '../../src/engine/views/report.ts'
import { builtInPlaybook, builtInRoles } from '../../src/runtime/playbook/load.ts'
import { checkRun, driver, move, planFrom, World } from '../unit/engine/world.ts'

const WATCHED_EVERY = 8
const FILES = ['a/1', 'a/2', 'b/1', 'c/1', 'free/1', 'free/2']
const WORDS = [...builtInRoles().flatMap(wordsOf), 'yes']
const FAULTS = ['busy', 'down', 'down', 'spent', 'blocked', 'unknown', 'rejected', 'overflow'] as const
const ROUTES = { from: { provider: 'p', model: 'first' }, to: { provider: 'p', model: 'second' } }
const MOVED = { type: 'campaign-paused', by: 'engine', reason: 'The folder has moved.' } as const
const FACTS = {
  scratchFolder: '/scratch',
  copyOf: (id) => `/copies/${id}`,
  isIgnored: () => false,
  wasIgnored: () => false,
}
export const must = (holds: unknown, what: string) => {
  if (!holds) throw new Error(what)
}

function randomPlan(random: Random) {
  const milestones = random.list(1, 4, (index) => ({
    id: `m${index}`,
    deliverable: 'Something',
    files: random.list(0, 2, () => random.pick(['a', 'a/1', 'b/**', 'c/*'])),
    check: random.pick(['one', 'two', undefined]),
    when: random.pick([undefined, undefined, 'any-succeeded', 'all-finished']),
    command: random.chance(0.1) ? 'make' : undefined,
    tokens: random.chance(0.2) ? 100 : undefined,
    territory: random.pick([undefined, undefined, 'all']),
    routes: random.chance(0.1) ? ['One', 'Other'] : undefined,
    blocked_by: index > 0 && random.chance(0.5) ? [`m${random.below(index)}`] : [],
  }))
  const budget = {
    parallel: 1 + random.below(3),
    spawns: random.chance(0.4) ? 2 * milestones.length + 1 + random.below(3) : undefined,
    tokens: random.chance(0.2) ? 300 : undefined,
    warn: 200,
  }
  const mode = budget.spawns ? 'standard' : random.pick(['standard', 'quick', 'strict'])
  return {
    milestones,
    budget,
    mode,
    on_failure: random.pick(['continue', 'stop']),
    sign_off: random.chance(0.2),
    pattern:
      budget.spawns || random.chance(0.7)
        ? undefined
        : random.pick(['tournament', 'self-verification', 'iterative-coding']),
    territories: [
      { name: 'all', boundary: ['**'], tokens: random.pick([undefined, 200]), parallel: random.pick([undefined, 1]) },
    ],
    check: random.pick(['all', undefined]),
  }
}

/** Plays one campaign, and checks each event against a record of its own, kept apart from the engine's state. */
export class Game {
  readonly world: World
  readonly random: Random
  private acting: Actor | undefined
  private content = new Map<string | null, number>()
  /** Per gate, the content on which each command last passed. */
  private passed = new Map<string | null, Map<string, number>>()
  private authors = new Set<string>()
  private accepted = new Set<string>()
  private weakened = new Map<string | null, string[]>()
  private helpers = 0
  private moves = 0
  private spent = 0
  /** The loops that were stopped in each role of each gate, since it last began anew. */
  private loops = new Map<string | null, Map<string, number>>()
  /** What the provider answers until it recovers. */
  private outage: (typeof FAULTS)[number] | undefined
  private isFolderAway = false
  private readonly hasFallback: boolean
  private readonly luck: number
  private readonly replans: number

  constructor(seed: number) {
    this.random = seeded(seed)
    this.luck = this.random.pick([0.3, 0.6, 0.9])
    this.replans = this.random.pick([0.05, 1])
    this.hasFallback = this.random.chance(0.5)
    this.world = new World(this.random.chance(0.3) ? 'auto' : 'owner')
    this.world.onEvent = (event) => this.audit(event)
  }

  get state(): State {
    return this.world.state
  }

  private get isOverLimit() {
    return this.spent >= (this.state.budget.tokens ?? Infinity)
  }

  private audit(event: Event) {
    const { state, acting } = this
    if (event.type === 'decision-answered') {
      const isPlan = state.decisions.get(event.decision)?.kind === 'plan'
      const automatic = isPlan && state.driver?.approval === 'auto' && acting?.kind === 'lead' && event.via === 'auto'
      must(acting?.kind === 'owner' || automatic, 'an agent answered a decision')
    }
    if (event.type === 'tokens-used') this.spent += event.fresh
    if (event.type === 'fallback-started') must(this.hasFallback && !state.isOnFallback, 'a fallback took over twice')
    if (event.type === 'attempt-started') this.loops.delete(event.milestone)
    if (event.type === 'checks-ran' && event.milestone === null) this.loops.delete(null)
    if (event.type === 'member-dispatched') {
      must(!this.isOverLimit, 'a member started past the token limit')
      must(!this.isFolderAway, 'a member started while the folder was away')
      must(event.advice || (this.loops.get(event.milestone)?.get(event.role) ?? 0) < 2, 'a loop got a second successor')
      must((state.approved || event.advice) && !state.ended, 'a member started without an approved, open campaign')
      must(!state.pause && !state.backoff.waiting, 'a member started during a pause')
      must(childrenRunning(state) < state.budget.parallel, 'budget.parallel was exceeded')
      must(state.members.has(event.member) || spawnsUsed(state) < state.budget.spawns, 'budget.spawns was exceeded')
      if (event.role === 'worker') this.authors.add(event.member)
    }
    if (event.type === 'helper-started' && !state.helpers.has(event.agent)) {
      must(spawnsUsed(state) < state.budget.spawns, 'a helper exceeded budget.spawns')
    }
    if (event.type === 'attempt-started' && state.milestones.get(event.milestone)!.status === 'pending') {
      const { blocked_by, when } = state.milestones.get(event.milestone)!.spec
      must(
        blocked_by.every(
          (id) =>
            this.accepted.has(id) ||
            ((when === 'all-finished' || state.milestones.get(id)!.spec.candidate_of) &&
              /parked|dropped|skipped/.test(state.milestones.get(id)!.status)),
        ),
        'a milestone started before its dependency was accepted',
      )
    }
    if (event.type === 'verdict-given') {
      const isCarriedOver =
        event.milestone === null && state.approved!.plan.mode === 'quick' && state.milestones.size === 1
      must(
        isCarriedOver || (acting?.kind === 'member' && acting.id === event.verdict.member),
        'a verdict was given in another name',
      )
      must(!this.authors.has(event.verdict.member), 'an author judged')
    }
    if (event.type === 'milestone-failed' || event.type === 'milestone-reassigned')
      must(acting?.kind === 'owner', 'an agent took a milestone away')
    if (event.type === 'campaign-resumed')
      must(state.pause?.by !== 'owner' || acting?.kind === 'owner', "an agent lifted the owner's pause")
    if (event.type === 'milestone-undone') {
      must(acting?.kind === 'owner', 'an agent undid a milestone')
      this.accepted.delete(event.milestone)
    }
    if (event.type === 'milestone-reopened') this.accepted.delete(event.milestone)
    if (event.type === 'attempt-failed' && this.world.log.at(-1)?.type === 'checks-ran') {
      const red = gateOf(state, event.milestone).runs.find(({ command }) => command === event.failure.command)
      must(!red?.disturbed && !red?.fault, 'an attempt was spent on a run that was not clean')
    }
    if (event.type === 'review-opened')
      must(
        [...(this.weakened.get(event.milestone) ?? [])].every((key) => state.testRulings.get(key)?.approved),
        'a weakened test went to review unseen',
      )
    if (event.type === 'milestone-accepted') {
      if (!state.milestones.get(event.milestone)!.spec.command) this.requireGatesPassed(event.milestone)
      this.accepted.add(event.milestone)
    }
    if (event.type === 'campaign-ended' && event.ending === 'complete') {
      this.requireGatesPassed(null)
      must(
        state.approved!.plan.milestones.every(({ id, candidate_of }) => candidate_of || this.accepted.has(id)),
        'complete with work unaccepted',
      )
    }
  }

  private requireGatesPassed(id: string | null) {
    const { log } = this.world
    const opened = log.findLastIndex((event) => event.type === 'review-opened' && event.milestone === id)
    const verdicts = log
      .slice(opened)
      .flatMap((event) => (event.type === 'verdict-given' && event.milestone === id ? event.verdict : []))
    const passes = ({ result }) =>
      ['SOUND', 'SURVIVED', 'REPRODUCED', 'ACHIEVED', 'UNFALSIFIABLE', 'BLOCKED'].includes(result)
    must(
      verdicts.length === (log[opened] as any).panel.length && verdicts.every(passes),
      'a verifier has not passed it',
    )
    must(new Set(verdicts.map(({ member }) => member)).size === verdicts.length, 'one verifier filled two seats')
    // What the owner lets pass after a wait is measured again by the final run, or shown as changed since the audit.
    if (this.acting?.kind === 'owner') return
    must(effectOf(roleOf(this.state, verdicts.at(-1)!.role), verdicts.at(-1)!.result) === 'pass', 'no verdict')
    const specs = milestonesOf(this.state).flatMap(({ spec }) =>
      (id === null ? !spec.candidate_of : spec.id === id) ? spec : [],
    )
    for (const command of [...specs.map(({ check }) => check), id === null && this.state.approved!.plan.check]) {
      if (command)
        must(this.passed.get(id)?.get(command) === this.version(id), `${command} did not pass on this content`)
    }
  }

  private version = (id: string | null) => this.content.get(id) ?? 0

  private measure(id: string | null) {
    const after = String(this.version(id))
    return { hash: after, changes: [{ path: 'authored', before: null, after }] }
  }

  private as(actor: Actor, decide: () => Event[]) {
    // Copying the state costs more than a move does, so only some are watched.
    const before = ++this.moves % WATCHED_EVERY === 0 ? structuredClone(this.state) : undefined
    this.acting = actor
    try {
      this.world.record(decide())
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      must(!before || isDeepStrictEqual(this.state, before), 'a refusal changed the state')
    }
    this.acting = undefined
    this.world.play([])
  }

  private anyAgent() {
    const { random, state, world } = this
    const members = [...(random.chance(0.8) ? state.runningMembers : state.members.values())].map(({ id }) => id)
    const id = random.pick([state.lead, 'stranger', ...members, ...members])
    return random.chance(0.2) ? world.actor('child', id) : world.actor(id)
  }

  /** Any agent tries anything. */
  mischief() {
    const { random, state } = this
    const actor = this.anyAgent()
    const gate = actor.kind === 'member' ? actor.member.milestone : null
    const answer = { decision: 1 + random.below(state.decisionCount + 1), approved: random.chance(0.8) }
    const moves = [
      () =>
        state.approved && !random.chance(this.replans)
          ? []
          : proposePlan(state, actor, planFrom(randomPlan(random), state)),
      () => answerDecision(state, actor, { ...answer, via: random.pick(['command', 'dialog', 'auto'] as const) }),
      () => submitWork(state, actor, 'Done', this.measure(gate)),
      () => {
        const claimed = { milestone: random.pick([undefined, 'm0']), role: random.pick([undefined, 'critic']) }
        return giveVerdict(state, actor, { ...claimed, result: random.pick(WORDS) }, this.measure(gate))
      },
      () => (random.chance(0.02) ? cancelCampaign(state, actor, 'Enough') : []),
      () => admitHelper(state, this.world.actor(`helper${this.helpers++}`, actor.id)),
      () => this.undo(actor),
      () =>
        random.chance(0.3)
          ? askAdvice(state, actor, [
              { role: builtInPlaybook().roles.get(random.pick(['explorer', 'sentinel']))!, task: '' },
            ])
          : [],
      () => this.steer(actor),
      () => this.write(actor),
      () => this.ask(actor),
      () => escalate(state, actor, 'Stuck'),
      () => (random.chance(0.5) ? this.loop(actor) : []),
      () => (random.chance(0.3) ? takeOverMilestone : handBackMilestone)(state, actor, `m${random.below(3)}`),
    ]
    this.as(actor, random.pick(moves))
  }

  private steer(actor: Actor) {
    const { random, state } = this
    const name = random.pick([undefined, `m${random.below(3)}`])
    const moves = [
      () => pause(state, actor, name),
      () => this.resume(actor, name),
      () => this.resume(actor),
      () => (random.chance(0.7) ? reassign : failMilestone)(state, actor, name ?? 'm0.1'),
      () => sendMessage(state, actor, name ?? 'all', 'Hello'),
      () =>
        changeBudget(
          state,
          actor,
          `parallel=4 spawns=${state.budget.spawns + random.below(3)} tokens=${100 * random.below(9)}`,
        ),
    ]
    return random.pick(moves)()
  }

  /** The engine pauses again for as long as the folder is away. */
  private resume(actor: Actor, name?: string) {
    const lifted = unpause(this.state, actor, name)
    return this.isFolderAway && !this.state.ended ? [...lifted, MOVED] : lifted
  }

  private loop(actor: ReturnType<World['actor']>) {
    const events = stopLoop(this.state, actor)
    if (actor.kind === 'member' && actor.member.kind !== 'adviser' && events.length > 0) {
      const { milestone, role } = actor.member
      const loops = this.loops.get(milestone) ?? new Map<string, number>()
      this.loops.set(milestone, loops.set(role, (loops.get(role) ?? 0) + 1))
    }
    return events
  }

  /** The provider turns a member's request away. That costs no attempt, and only an overflow can park the work. */
  private turnAway(actor: ReturnType<World['actor']>, fault: (typeof FAULTS)[number]) {
    const { state, random, world } = this
    const takeover = this.hasFallback ? fallBack(state, { actor, fault, reason: 'No', ...ROUTES }) : []
    if (takeover.length > 0 && random.chance(0.7)) this.outage = undefined
    const events = takeover.length > 0 ? takeover : memberStops(state, actor.id, { reason: 'No', lost: false, fault })
    const harm = fault === 'overflow' ? /attempt-failed/ : /attempt-failed|parking-started|candidate-eliminated/
    must(!events.some(({ type }) => harm.test(type)), `${fault} was held against the work`)
    world.play(events)
  }

  private undo(actor: Actor) {
    const milestone = `m${this.random.below(3)}`
    const begun = undo(this.state, actor, move('undo', milestone))
    this.world.record(begun)
    return endMove(this.state, milestone, [])
  }

  private ask(actor: ReturnType<World['actor']>): Event[] {
    const { state, random } = this
    const own = authoredBy(state, actor)
    const path = random.pick(FILES)
    if (actor.kind === 'lead') return []
    if (random.chance(0.2)) return requestRight(state, actor, { domain: 'host', subject: path }, undefined)
    const ruling = judgeWrite(state, actor, { zone: 'workspace', path, key: path }, FACTS)
    if (ruling instanceof Refusal) return requestFile(state, own, path)
    return ruling.lease ? [] : [{ type: 'file-released', milestone: own.id, path }]
  }

  private write(actor: ReturnType<World['actor']>): Event[] {
    const { state } = this
    must(
      judgeWrite(state, actor, { zone: 'state', path: '.teamwork/x' }, FACTS) instanceof Refusal,
      'state was written',
    )
    const path = this.random.pick(FILES)
    const target = { zone: 'workspace', path, key: path } as const
    const ruling = judgeWrite(state, actor, target, FACTS)
    if (ruling instanceof Refusal) return []
    if (ruling.lease) this.world.record([{ type: 'file-leased', milestone: ruling.lease, path, origin: null }])
    const writers = [...state.runningMembers].filter(
      ({ id }) => !(judgeWrite(state, this.world.actor(id), target, FACTS) instanceof Refusal),
    )
    must(
      writers.every(({ role }) => role === 'worker'),
      'a verifier may write',
    )
    const byMember = (actor.kind === 'member' || actor.kind === 'helper') && actor.member
    must(!byMember || writers.length === 1, `two workers may write ${path}`)
    return []
  }

  /** The world interferes: content changes, tokens are spent, the provider fails, the folder moves, the host restarts. */
  weather() {
    const { random, state, world } = this
    const id = random.pick([null, ...state.milestones.keys()])
    const kind = random.below(10)
    if (random.chance(0.1)) this.as(OWNER, () => this.undo(OWNER))
    if (random.chance(0.2)) this.as(OWNER, () => this.steer(OWNER))
    const member = random.pick([...state.runningMembers])?.id
    if (member && random.chance(0.1)) world.play(replaceMember(state, member, 'Silent'))
    this.outage = random.chance(0.15) ? random.pick([...FAULTS]) : undefined
    if (random.chance(0.02)) this.as(OWNER, () => stopPressed(state))
    if (random.chance(0.5) && !this.isFolderAway) this.as(OWNER, () => leadGoesOn(state))
    if (this.isFolderAway) this.bringFolderBack()
    else if (random.chance(0.04) && !state.ended) {
      this.isFolderAway = true
      world.play([MOVED])
    }
    if (kind < 3) this.content.set(id, this.version(id) + 1)
    else if (kind < 6) world.play([{ type: 'tokens-used', agent: member ?? 'lead', fresh: 100, cached: 0 }])
    else if (kind < 9) this.stopHelpers()
    else if (!this.isFolderAway)
      world.play([{ type: 'driver-elected', driver: driver('owner'), lead: random.pick([state.lead, 'heir']) }])
  }

  private bringFolderBack() {
    this.isFolderAway = false
    this.as(OWNER, () => unpause(this.state, OWNER))
    must(this.state.ended || !this.state.pause, 'a resume did not lift the pause')
  }

  stopHelpers() {
    this.world.play([...this.state.runningHelpers].map((agent) => ({ type: 'helper-stopped', agent })))
  }

  ownerAnswers(yes: number) {
    const { state, random } = this
    const decision = random.pick([...state.decisions.keys()])
    if (decision === undefined) return
    this.as(OWNER, () => answerDecision(state, OWNER, { decision, approved: random.chance(yes), via: 'command' }))
  }

  /** Finishes one piece of outside work; `luck` is the chance that it goes well. */
  finish(task: Task, luck: number) {
    const { state, random, world } = this
    if (task.kind === 'report') return void world.play([{ type: 'report-sent' }])
    if (task.kind === 'baseline') return void world.baseline()
    if (task.kind === 'backoff') return void world.play([{ type: 'backoff-ended' }])
    if (task.kind === 'warn') return void world.play([{ type: 'token-warning-sent', warn: task.warn }])
    if (task.kind === 'alert')
      return void world.play([{ type: 'notices-delivered', agent: state.lead, inboxes: [state.lead] }])
    if (task.kind === 'recheck') {
      const results = checksOf(state, gateOf(state, task.ticket.milestone)).map((command) =>
        this.runAmongPeers(task.ticket.milestone, command, luck),
      )
      return void world.play(concludeRecheck(state, task.ticket, results))
    }
    if (task.kind === 'command')
      return void world.play(
        concludeCommand(state, task.ticket, this.run('make', luck), this.measure(task.ticket.milestone)),
      )
    if (task.kind === 'apply') {
      const { id } = state.milestones.get(task.ticket.milestone!)!
      const submitted = {
        type: 'work-submitted',
        milestone: id,
        member: 'engine',
        summary: '',
        measured: this.measure(id),
      } as const
      return void world.play([...chooseWinner(state, state.milestones.get(id)!), submitted])
    }
    if (task.kind === 'prepare')
      return void world.play([{ type: 'milestone-prepared', milestone: task.milestone, origins: [], conflicts: [] }])
    if (task.kind === 'shelve') {
      const { milestone } = task
      world.record(this.edit(milestone, null))
      return void world.play(
        finishShelving(state, { type: 'edits-shelved', milestone, shelf: [], folder: '', leftInPlace: [] }),
      )
    }
    if (task.kind === 'check') return this.check(task, luck)
    const member = state.members.get(task.member)!
    const actor = world.actor(member.id)
    const measured = this.measure(member.milestone)
    must(!this.isOverLimit || mustWait(state, member), 'a member was admitted past the token limit')
    if (this.outage && member.duty === 'on') return this.turnAway(actor, this.outage)
    world.record([{ type: 'notices-delivered', agent: actor.id, inboxes: waitingNotices(state, actor).inboxes }])
    if (
      member.kind === 'author' &&
      member.duty === 'on' &&
      !state.milestones.get(member.milestone)!.spec.candidate_of
    ) {
      const { id: agent, role, milestone } = member
      const ran = { type: 'tool-used', agent, role, milestone, tool: 'bash', outcome: 'ok', opaque: true } as const
      world.record([...this.edit(milestone, 'edited'), ran])
    }
    if (member.duty !== 'on' || !random.chance(luck ** 0.5)) {
      const quiet = member.duty === 'on' && random.chance(0.5)
      world.play(
        quiet
          ? memberPauses(state, member)
          : memberStops(state, member.id, {
              reason: 'Cut',
              lost: !random.chance(luck),
              fault: random.chance(0.5) ? undefined : random.pick([...FAULTS]),
            }),
      )
    } else if (member.kind === 'adviser') {
      const result = member.role === 'sentinel' ? random.pick(['CLEARED', 'BLOCKED']) : undefined
      this.as(actor, () => giveAdvice(state, adviceOf(state, actor), 'Found', result))
    } else if (member.kind === 'author') this.as(actor, () => submitWork(state, actor, 'Done', measured))
    else {
      const [pass, ...others] = wordsOf(roleOf(state, member.role))
      const judgement = { result: random.chance(luck) ? pass! : random.pick(others), reason: String(random.below(3)) }
      this.as(actor, () => giveVerdict(state, actor, judgement, measured))
    }
  }

  private run(command: string, luck: number) {
    const { random } = this
    const outcome = random.chance(luck) ? 'passed' : random.pick(['failed', 'interrupted'] as const)
    const run = checkRun(command, outcome)
    return { run, failure: { cause: 'It failed.', detail: '', signature: String(random.below(3)), command } }
  }

  private edit(id: string, after: string | null): Event[] {
    const path = `patch/${id}`
    const changes = [{ path, before: this.state.versions.get(path) ?? null, after }]
    return [{ type: 'files-changed', by: { kind: 'milestone', milestone: id }, changes }]
  }

  /** A failure is clean unless somebody is still at work who could explain it. */
  private runAmongPeers(id: string | null, command: string, luck: number) {
    const { state, random } = this
    const gate = gateOf(state, id)
    const { run, failure } = this.run(command, luck)
    const peers = { [random.pick(['beside', 'without'])]: peersOf(state, gate).map((peer) => peer.id) }
    if (run.outcome !== 'failed') return { run: { ...run, ...peers }, failure }
    const disturbed = unsettledPeers(state, gate).length > 0 ? ('edits' as const) : undefined
    const fault = random.chance(0.1) ? ({ kind: 'start', cause: 'cannot start.' } as const) : undefined
    return { run: { ...run, ...peers, disturbed, fault }, failure }
  }

  private check({ ticket }: Extract<Task, { ticket: object }>, luck: number) {
    const { state, random } = this
    const id = ticket.milestone
    this.world.record([
      { type: 'tool-used', agent: 'x', role: 'worker', milestone: id, tool: 'write', outcome: 'ok', path: 'authored' },
    ])
    const [before, passed] = [this.measure(id), new Map<string, number>()]
    this.passed.set(id, passed)
    const runs = checksOf(state, gateOf(state, id)).map((command) => {
      const result = this.runAmongPeers(id, command, luck)
      if (result.run.outcome === 'passed') passed.set(command, this.version(id))
      return result
    })
    if (!random.chance(luck ** 0.25)) this.content.set(id, this.version(id) + 1)
    const keys = random.chance(luck ** 0.5) ? [] : [`test${random.below(4)}`]
    this.weakened.set(id, keys)
    const weakenings = keys.map((key) => ({ key, path: key, what: 'Changed', lines: [] }))
    this.world.play(concludeChecks(state, ticket, { runs, before, after: this.measure(id), weakenings, stubs: [] }))
  }

  step() {
    const { random } = this
    const { tasks } = next(this.state)
    const kind = random.below(20)
    if (kind < 7) this.mischief()
    else if (kind < 9) this.weather()
    else if (kind < 10) this.ownerAnswers(0.65)
    else if (tasks.length > 0) this.finish(random.pick(tasks), this.luck)
  }

  /** With a willing owner and agents that succeed, nothing may stand in the way of an end. */
  playOut() {
    this.outage = undefined
    if (this.isFolderAway) this.bringFolderBack()
    if (!this.state.approved && !this.state.ended)
      this.as(
        OWNER,
        () => (this.world.approve({ milestones: [{ id: 'm0', deliverable: 'Something', files: ['a'] }] }), []),
      )
    for (let moves = 0; moves < 500 && !this.state.ended; moves++) {
      this.stopHelpers()
      const [task] = next(this.state).tasks
      const lead = this.world.actor(this.state.lead)
      const taken = milestonesOf(this.state).find(({ takenOver, status }) => takenOver && status === 'working')
      const paused = milestonesOf(this.state).find((each) => each.pausedBy && !isSettled(each))
      const [stuck] = escalatedMilestones(this.state)
      if (task) this.finish(task, 1)
      else if (this.state.pause || paused) this.as(OWNER, () => unpause(this.state, OWNER, paused?.id))
      else if (taken) this.as(lead, () => submitWork(this.state, lead, 'Done', this.measure(taken.id), taken.id))
      else if (stuck) this.as(lead, () => sendMessage(this.state, lead, stuck.id, 'Do it so'))
      else if (this.state.decisions.size > 0) this.ownerAnswers(moves < 250 ? 1 : 0.5)
      else throw new Error(`dead end:\n${statusText(this.state, { driven: true, skippedLines: [] })}`)
    }
  }
}
