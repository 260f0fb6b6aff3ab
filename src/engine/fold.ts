import { SCOPING_BUDGET } from './budget/spawns.ts'
import type { Event, EventOf } from './events.ts'
import { PLAYBOOK_HANDLERS, withdrawPlans } from './team/fold-advice.ts'
import {
  abandon,
  addMilestone,
  dismissMembers,
  freshGate,
  moveTo,
  releaseLeases,
  reviseOne,
  unaccept,
} from './milestones/transitions.ts'
import { answered } from './decisions/fold.ts'
import { FILE_HANDLERS } from './files/fold.ts'
import { forwardMail, liftPause, STEERING_HANDLERS } from './team/fold.ts'
import { kindOfFile, pathKey } from './files/globs.ts'
import { isCandidate, gateOf, known, memberOf, milestoneOf, type Member, type State } from './state.ts'

const REPAIRS = 2

/**
 * The state after one more event. It updates `state` in place, since copying would make every write cost as much as
 * the campaign is large; the result depends on the events alone.
 */
export function fold(state: State | undefined, event: Event): State {
  if (event.type === 'campaign-opened') {
    if (state) throw new Error('a campaign is opened twice')
    return opened(event)
  }
  if (!state) throw new Error('the first event does not open a campaign')
  apply(state, event.type, event)
  return state
}

function opened({
  campaign,
  lead,
  objective,
  request,
  foldCase,
  saved,
  projectRoles,
  relayed,
}: EventOf<'campaign-opened'>): State {
  return {
    id: campaign,
    lead,
    objective,
    request,
    foldCase,
    saved,
    projectRoles,
    relayed,
    ownerWords: [],
    presets: {},
    roles: new Map(),
    advice: new Map(),
    sendBacks: 0,
    blackboard: new Map(),
    pitfalls: new Map(),
    waived: new Set(),
    waivedRuns: new Map(),
    testRulings: new Map(),
    stirrings: 0,
    backoff: { count: 0, waiting: false },
    verifierTokens: 0,
    mail: [],
    unread: new Map(),
    revisions: 0,
    budget: SCOPING_BUDGET,
    milestones: new Map(),
    declared: new Map(),
    leases: new Map(),
    checkpoints: new Map(),
    removed: new Map(),
    grants: new Map(),
    breaches: new Map(),
    notices: new Map(),
    written: new Set(),
    leadWrites: new Set(),
    byproducts: new Set(),
    final: { ...freshGate(), id: null, repairsLeft: REPAIRS },
    members: new Map(),
    helpers: new Map(),
    runningMembers: new Set(),
    runningHelpers: new Set(),
    decisions: new Map(),
    decisionCount: 0,
    steps: 0,
    tokens: { fresh: 0, cached: 0 },
    refusals: 0,
    overruled: 0,
    unreported: false,
  }
}

type Handlers = { [Type in Exclude<Event['type'], 'campaign-opened'>]: (state: State, event: EventOf<Type>) => void }

function apply<Type extends keyof Handlers>(state: State, type: Type, event: EventOf<Type>): void {
  handlers[type](state, event)
}

const handlers: Handlers = {
  ...FILE_HANDLERS,
  ...STEERING_HANDLERS,
  ...PLAYBOOK_HANDLERS,
  'objective-restated'(state, { objective }) {
    state.objective = objective
  },
  'driver-elected'(state, { driver, lead }) {
    forgetRunning(state)
    // The host lets only the session that started a member revive it.
    if (lead !== state.lead) {
      for (const member of state.members.values()) member.revivable = false
      for (const milestone of state.milestones.values()) milestone.takenOver = false
    }
    if (lead !== state.lead) forwardMail(state, lead)
    Object.assign(state, { driver, lead })
    if (state.pausedBy !== 'owner' && state.pausedBy !== 'lead') liftPause(state)
  },
  'driver-released'(state) {
    forgetRunning(state)
    state.driver = undefined
  },
  'member-waiting'(state, { member }) {
    memberOf(state, member).duty = 'done'
  },
  'lines-overruled'(state) {
    state.overruled++
  },
  'decision-queued'(state, { decision }) {
    if (decision.kind === 'plan') {
      withdrawPlans(state)
      Object.assign(state, { revisions: decision.revision, rejection: undefined, sendBacks: 0 })
    } else state.unreported = true
    state.decisions.set(decision.id, decision)
    state.decisionCount = decision.id
  },
  'decision-answered': answered,
  'attempt-started'(state, event) {
    const milestone = milestoneOf(state, event.milestone)
    moveTo(state, milestone, 'working')
    milestone.attempts++
    Object.assign(milestone, { attemptStep: milestone.step, repeats: 0, interruption: undefined })
  },
  'milestone-prepared'(state, { milestone, origins, conflicts }) {
    const leased = milestoneOf(state, milestone).origins
    Object.assign(milestoneOf(state, milestone), {
      prepared: true,
      origins: new Map([...leased, ...origins, ...(milestoneOf(state, milestone).firstOrigins ?? [])]),
      firstOrigins: undefined,
      conflicts,
    })
  },
  'member-dispatched'(state, { member: id, role, milestone, advice }) {
    const gate = gateOf(state, milestone)
    const kind = advice !== undefined ? 'adviser' : gate.id === null || gate.status === 'review' ? 'verifier' : 'author'
    const fresh: Member = { id, role, kind, milestone, advice, duty: 'on', shifts: 0, nudges: 0, revivable: true }
    const member = state.members.get(id) ?? fresh
    Object.assign(member, { duty: 'on', shifts: member.shifts + 1, nudges: 0 })
    state.members.set(id, member)
    state.runningMembers.add(member)
    if (advice !== undefined) {
      const asked = known(state.advice, advice, 'advice')
      Object.assign(asked, { member: id, tries: asked.tries + 1 })
    } else if (kind === 'author' && gate.id !== null) gate.worker = id
    else gate.verifier = id
  },
  'member-nudged'(state, { member }) {
    memberOf(state, member).nudges++
  },
  'member-stopped'(state, { member: id, lost }) {
    const member = memberOf(state, id)
    state.runningMembers.delete(member)
    member.duty = 'done'
    if (lost) member.revivable = false
  },
  'helper-started'(state, { agent, principal }) {
    state.helpers.set(agent, principal)
    state.runningHelpers.add(agent)
  },
  'helper-stopped'(state, { agent }) {
    state.runningHelpers.delete(agent)
  },
  'work-submitted'(state, { milestone: id, summary, measured }) {
    const milestone = milestoneOf(state, id)
    moveTo(state, milestone, 'checking')
    Object.assign(milestone, { summary, measured, repeats: 0, interruption: undefined })
  },
  'checks-ran'(state, { milestone, runs, byproducts, cited, standing }) {
    Object.assign(gateOf(state, milestone), { runs }, milestone !== null && { cited, standing })
    noteByproducts(state, byproducts)
  },
  'command-ran'(state, { milestone, run }) {
    milestoneOf(state, milestone).commandRun = run
  },
  'baseline-ran'(state, { runs, byproducts }) {
    state.baseline = new Map([...(state.baseline ?? []), ...runs.map((run) => [run.command, run] as const)])
    noteByproducts(state, byproducts)
  },
  'seat-passed'(state, { milestone }) {
    const gate = gateOf(state, milestone)
    moveTo(state, gate, 'review')
    gate.panel = gate.panel.slice(1)
  },
  'milestone-skipped'(state, { milestone }) {
    moveTo(state, milestoneOf(state, milestone), 'skipped')
  },
  'milestone-undone'(state, { milestone }) {
    unaccept(state, milestoneOf(state, milestone))
  },
  'review-opened'(state, { milestone, measured, panel }) {
    const gate = gateOf(state, milestone)
    moveTo(state, gate, 'review')
    Object.assign(gate, { measured, panel })
  },
  'verdict-given'(state, { milestone, verdict }) {
    gateOf(state, milestone).verdicts.push(verdict)
    memberOf(state, verdict.member).duty = 'done'
  },
  'milestone-accepted'(state, event) {
    const milestone = milestoneOf(state, event.milestone)
    moveTo(state, milestone, 'accepted')
    if (isCandidate(milestone)) return
    for (const { path, after } of milestone.measured?.changes ?? []) state.checkpoints.set(path, after)
    for (const run of milestone.runs) if (state.waived.has(run.command)) state.waivedRuns.set(run.command, run)
    milestone.entangled = [...milestone.sharedEdits].flatMap(([key, alone]) => (alone ? [] : key))
    releaseLeases(state, milestone)
    state.unreported = true
  },
  'attempt-failed'(state, { milestone, failure }) {
    const gate = gateOf(state, milestone)
    gate.failures.push(failure)
    if (gate.id !== null) gate.strikes.push(failure)
    else {
      gate.unrepaired = failure
      moveTo(state, gate, 'working')
    }
  },
  'step-inconclusive'(state, { milestone, reason, recheck }) {
    const gate = gateOf(state, milestone)
    const { verifier } = gate
    moveTo(state, gate, recheck ? 'checking' : gate.status)
    Object.assign(gate, { repeats: gate.repeats + 1, interruption: reason })
    if (recheck) gate.measured = recheck
    // A verifier that was cut off goes on in its session; one that ignored every nudge is replaced.
    else if (verifier !== undefined && memberOf(state, verifier).nudges === 0) gate.verifier = verifier
  },
  'parking-started'(state, { milestone, reason, replan }) {
    const gate = gateOf(state, milestone)
    // Only an active milestone is shelved, and a quota can stop one that is yet to start.
    moveTo(state, gate, gate.id === null ? 'parked' : gate.status === 'pending' ? 'working' : gate.status)
    if (gate.id !== null) gate.leaving = { to: 'parked', reason, replan }
  },
  'edits-shelved'(state, event) {
    const milestone = milestoneOf(state, event.milestone)
    const destination = milestone.leaving?.to
    releaseLeases(state, milestone)
    moveTo(state, milestone, 'parked')
    Object.assign(milestone, { shelved: event, leaving: undefined, prepared: false, origins: new Map() })
    if (destination === 'replanned') reviseOne(state, milestone)
    if (destination === 'dropped') abandon(state, milestone, 'dropped')
  },
  'verification-started'(state) {
    moveTo(state, state.final, 'checking')
    Object.assign(state.final, { repeats: 0, measured: undefined })
  },
  'repair-added'(state, { spec }) {
    addMilestone(state, spec).isRepair = true
    moveTo(state, state.final, 'pending')
    Object.assign(state.final, { repairsLeft: state.final.repairsLeft - 1, unrepaired: undefined })
  },
  'campaign-ended'(state, event) {
    dismissMembers(state, (member) => member.duty === 'on')
    state.decisions.clear()
    state.leases.clear()
    state.ended = event
    state.unreported = event.by === 'engine'
  },
  'report-sent'(state) {
    state.unreported = false
  },
}

function noteByproducts(state: State, paths: string[]): void {
  for (const path of paths) state.byproducts.add(kindOfFile(pathKey(path, state.foldCase)))
}

function forgetRunning(state: State): void {
  for (const member of state.runningMembers) member.duty = 'done'
  state.runningMembers.clear()
  state.runningHelpers.clear()
}
