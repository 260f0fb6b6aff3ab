// Events to state. The result depends on the events alone, and each concept's own fold.ts applies its share of them.
import { BUDGET_HANDLERS } from './budget/fold.ts'
import { SCOPING_BUDGET } from './budget/spawns.ts'
import { CAMPAIGN_HANDLERS, closeGates } from './campaign/fold.ts'
import { DECISION_HANDLERS } from './decisions/fold.ts'
import type { Event, EventOf } from './events.ts'
import { FILE_HANDLERS } from './files/fold.ts'
import { MILESTONE_HANDLERS } from './milestones/fold.ts'
import { freshGate } from './milestones/transitions.ts'
import { PATCH_HANDLERS } from './patches/fold.ts'
import { RUN_HANDLERS } from './runs/fold.ts'
import type { Draft, Handlers, State } from './state.ts'
import { TEAM_HANDLERS } from './team/fold.ts'

const REPAIRS = 2

const HANDLERS: Handlers = {
  ...CAMPAIGN_HANDLERS,
  ...DECISION_HANDLERS,
  ...MILESTONE_HANDLERS,
  ...RUN_HANDLERS,
  ...FILE_HANDLERS,
  ...PATCH_HANDLERS,
  ...TEAM_HANDLERS,
  ...BUDGET_HANDLERS,
}

/** The state after one more event. It is updated in place, since a copy would make every write cost as much as the campaign is large. */
export function fold(state: State | undefined, event: Event): State {
  if (event.type === 'campaign-opened') {
    if (state) throw new Error('a campaign is opened twice')
    return opened(event)
  }
  if (!state) throw new Error('the first event does not open a campaign')
  const draft = state as Draft
  apply(draft, event.type, event)
  // After every event, as a result that was under way at the end, or an undo, can still come.
  if (draft.ended) closeGates(draft, draft.ended.ending)
  return draft
}

function apply<Type extends keyof Handlers>(draft: Draft, type: Type, event: EventOf<Type>): void {
  HANDLERS[type](draft, event)
}

function opened(event: EventOf<'campaign-opened'>): Draft {
  const { campaign, lead, objective, request, foldCase, saved, projectRoles, relayed, followsLimit } = event
  return {
    id: campaign,
    lead,
    objective,
    request,
    foldCase,
    saved,
    projectRoles,
    relayed,
    followsLimit,
    ownerWords: [],
    presets: {},
    roles: new Map(),
    advice: new Map(),
    sendBacks: 0,
    blackboard: new Map(),
    pitfalls: new Map(),
    acceptedRuns: new Map(),
    roundCount: 0,
    faultyChecks: new Map(),
    failedOn: new Map(),
    flaky: new Map(),
    waived: new Set(),
    waivedRuns: new Map(),
    testRulings: new Map(),
    activityCount: 0,
    backoff: { count: 0, waiting: false },
    takeovers: [],
    isOnFallback: false,
    loops: new Map(),
    verifierTokens: 0,
    mail: [],
    unread: new Map(),
    revisions: 0,
    budget: SCOPING_BUDGET,
    milestones: new Map(),
    declared: new Map(),
    leases: new Map(),
    tracksPatches: event.patches === true,
    patches: { milestones: new Map(), lead: new Map(), outside: new Map(), unclear: new Map() },
    editCount: 0,
    versions: new Map(),
    moves: new Map(),
    swaps: new Map(),
    swapCount: 0,
    tidied: new Map(),
    putBack: [],
    missingWork: new Map(),
    replacedByGrants: new Set(),
    checkpoints: new Map(),
    removed: new Map(),
    removedAfterDrop: new Set(),
    grants: new Map(),
    breaches: new Map(),
    notices: new Map(),
    alerts: { posted: 0, delivered: 0 },
    written: new Set(),
    leadWrites: new Set(),
    byproducts: new Set(),
    final: { ...freshGate(), kind: 'final', id: null, repairsLeft: REPAIRS },
    members: new Map(),
    helpers: new Map(),
    runningMembers: new Set(),
    runningHelpers: new Set(),
    decisions: new Map(),
    decisionCount: 0,
    steps: 0,
    illegalMoves: [],
    tokens: { fresh: 0, cached: 0 },
    refusals: 0,
    overruled: 0,
    unreported: false,
  }
}
