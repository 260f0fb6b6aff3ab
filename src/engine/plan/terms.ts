// The one table of a plan's terms: what a revision keeps of each, and which change to it only the owner can approve.
// A field of the plan that the table lacks does not compile.
import { quotaOf, reserveOf, withQuota } from '../budget/tokens.ts'
import { waitingDecisions } from '../decisions/queue.ts'
import type { Budget, MilestoneSpec, Permissions, Plan, Presets, Territory } from '../events.ts'
import { contains, overlaps, pathSetOf } from '../files/path-set.ts'
import { rulesOf } from '../files/permissions.ts'
import { isSettled } from '../milestones/status.ts'
import { plannedVerifiers } from '../milestones/verifiers.ts'
import { milestonesOf, type Milestone, type State } from '../state.ts'
import { CRITIC } from '../team/roles.ts'
import { defaultParallel } from './limits.ts'
import { rolesHash } from './playbook.ts'
import {
  DEFAULT_PATTERN,
  integrityOf,
  isVetted,
  patternOf,
  presetOf,
  roundsOf,
  TIERS,
  withoutIntegrityBans,
} from './presets.ts'
import { isFaulty, isGenerated } from './spec.ts'

/** What a plan says, before any default. */
export type Terms = Partial<Omit<Plan, 'budget'>> & Pick<Plan, 'milestones'> & { readonly budget: Partial<Budget> }

interface Term<Name extends keyof Plan> {
  /** Its value in a revision that says `asked`. Undefined leaves it to the defaults. */
  revised(asked: Terms, approved: Plan, atInit: Presets): Terms[Name]
  /** Whether agents could do more, spend more or prove less under `next`. Where that cannot be told, they could. */
  loosens(approved: Plan, next: Plan, state: State): boolean
}

const changes = (asked: Terms, approved: Plan, preset: 'tier' | 'pattern'): boolean =>
  asked[preset] !== undefined && asked[preset] !== approved[preset]

const fallsIn = <Level>(order: readonly Level[], before: Level, after: Level): boolean =>
  order.indexOf(after) < order.indexOf(before)

const rises = (before: number | undefined, after: number | undefined): boolean =>
  (after ?? Infinity) > (before ?? Infinity)

const losesAny = (before: readonly string[] = [], after: readonly string[] = []): boolean =>
  before.some((each) => !after.includes(each))

function widens(before: readonly string[], after: readonly string[], { foldCase }: State): boolean {
  const allowed = pathSetOf(before, foldCase)
  return after.some((glob) => !contains(allowed, glob, foldCase))
}

/** A value that only came with the approved pattern goes with it. */
function keptUnlessFromPattern<Name extends 'verified_by' | 'rounds' | 'integrity'>(name: Name): Term<Name>['revised'] {
  return (asked, approved) => {
    const cameWithPattern = String(approved[name]) === String(presetOf(approved)[name])
    return asked[name] ?? (cameWithPattern && changes(asked, approved, 'pattern') ? undefined : approved[name])
  }
}

/** Research empties these lists, which says nothing about a plan that is no longer research. */
function keptOutsideResearch<Name extends 'boundary' | 'shared'>(name: Name): Term<Name> {
  return {
    revised: (asked, approved) => asked[name] ?? (approved.pattern === 'research' ? undefined : approved[name]),
    loosens: (approved, next, state) => widens(approved[name], next[name], state),
  }
}

const TERMS: { [Name in keyof Required<Plan>]: Term<Name> } = {
  milestones: {
    revised: (asked, approved) => asked.milestones.map((spec) => revisedMilestone(spec, asked, approved)),
    loosens: (_approved, next, state) => loosensMilestones(state, next) || changesMoreTests(state, next),
  },
  // The final audit is held to the owner's own request, however the lead restates it.
  objective: { revised: (asked) => asked.objective, loosens: () => false },
  check: {
    revised: (asked, approved) => asked.check ?? approved.check,
    loosens: (approved, next, state) =>
      approved.check !== undefined && next.check !== approved.check && !isFaulty(state, approved.check),
  },
  known_failures: {
    revised: (asked, approved) => asked.known_failures ?? approved.known_failures,
    loosens: (approved, next) => losesAny(next.known_failures, approved.known_failures),
  },
  check_timeout: {
    revised: (asked, approved) => asked.check_timeout ?? approved.check_timeout,
    loosens: (approved, next) => rises(approved.check_timeout, next.check_timeout),
  },
  boundary: keptOutsideResearch('boundary'),
  shared: keptOutsideResearch('shared'),
  territories: {
    revised: (asked, approved) => asked.territories ?? approved.territories,
    loosens: (approved, next, state) =>
      (approved.territories ?? []).some((each) => loosensTerritory(state, each, next)),
  },
  permissions: {
    revised: (asked, approved) => mergedPermissions(withoutIntegrityBans(approved), asked.permissions),
    loosens: (approved, next) => loosensPermissions(approved.permissions, next.permissions),
  },
  budget: { revised: revisedBudget, loosens: (approved, next) => loosensBudget(approved.budget, next.budget) },
  pattern: {
    revised: (asked, approved) => asked.pattern ?? approved.pattern,
    // Each of the others adds verifiers or a fence to the default.
    loosens: (approved, next) => patternOf(approved) !== DEFAULT_PATTERN && next.pattern !== approved.pattern,
  },
  tier: {
    revised: (asked, approved) => asked.tier ?? approved.tier,
    loosens: (approved, next) => fallsIn([undefined, 'L1', 'L2', 'L3'], approved.tier, next.tier),
  },
  mode: {
    revised(asked, approved, atInit) {
      const implied = approved.tier ? TIERS[approved.tier].mode : 'standard'
      const wasNamed = atInit.mode !== undefined || approved.mode !== implied
      return asked.mode ?? (wasNamed || !changes(asked, approved, 'tier') ? approved.mode : undefined)
    },
    loosens: (approved, next) => fallsIn(['quick', 'standard', 'strict'], approved.mode, next.mode),
  },
  integrity: {
    revised: keptUnlessFromPattern('integrity'),
    loosens: (approved, next) =>
      fallsIn(['development', 'demo', 'benchmark'], integrityOf(approved), integrityOf(next)),
  },
  verified_by: {
    revised: keptUnlessFromPattern('verified_by'),
    loosens: (approved, next) =>
      losesAny(approved.verified_by ?? [CRITIC], next.verified_by ?? [CRITIC]) ||
      next.milestones.some((spec) =>
        thinsLargeReview([{ ...next, verified_by: approved.verified_by }, spec], [next, spec]),
      ),
  },
  rounds: {
    revised: keptUnlessFromPattern('rounds'),
    loosens: (approved, next) => rises(roundsOf(approved), roundsOf(next)),
  },
  vet: {
    revised: (asked, approved) => asked.vet ?? approved.vet,
    loosens: (approved, next) => isVetted(approved) && !isVetted(next),
  },
  sign_off: {
    revised: (asked, approved) => asked.sign_off ?? approved.sign_off,
    loosens: (approved, next) => approved.sign_off && !next.sign_off,
  },
  on_failure: {
    revised: (asked, approved) => asked.on_failure ?? approved.on_failure,
    loosens: (approved, next) => approved.on_failure === 'stop' && next.on_failure !== 'stop',
  },
  // These two are read from the project's files for each plan. An agent can write those files.
  roles: {
    revised: (asked) => asked.roles,
    loosens: (approved, next) => rolesHash(approved.roles) !== rolesHash(next.roles),
  },
  mistakes: { revised: (asked) => asked.mistakes, loosens: () => false },
}

const NAMES = Object.keys(TERMS) as (keyof Plan)[]

/** The approved plan, with the limits as the owner has set them since. */
const inForce = ({ approved, budget }: State): Plan | undefined => approved && { ...approved.plan, budget }

/** What a plan says, with all that it does not mention as the approved one has it. */
export function withInherited(state: State, asked: Terms): Terms {
  const approved = inForce(state)
  if (!approved) return asked
  return {
    ...asked,
    ...Object.fromEntries(NAMES.map((name) => [name, TERMS[name].revised(asked, approved, state.presets)])),
  }
}

/** The fields in which a plan is looser than the approved one. */
export function loosenedTerms(state: State, next: Plan): string[] {
  const approved = inForce(state)
  return approved ? NAMES.filter((name) => TERMS[name].loosens(approved, next, state)) : []
}

/** A milestone keeps what it is held to. Its files, order and command are whatever the revision says. */
function revisedMilestone(spec: MilestoneSpec, asked: Terms, approved: Plan): MilestoneSpec {
  const earlier = approved.milestones.find(({ id }) => id === spec.id)
  if (!earlier) return spec
  const hasTerritory = (asked.territories ?? approved.territories)?.some(({ name }) => name === earlier.territory)
  return {
    ...spec,
    check: spec.check ?? earlier.check,
    changes_tests: spec.changes_tests ?? earlier.changes_tests,
    acceptance: spec.acceptance ?? earlier.acceptance,
    owner_role: spec.owner_role ?? earlier.owner_role,
    // A candidate's verifiers were the tournament's choice.
    verified_by: spec.verified_by ?? (isGenerated(earlier) ? undefined : earlier.verified_by),
    territory: spec.territory ?? (hasTerritory ? earlier.territory : undefined),
  }
}

function loosensMilestones(state: State, next: Plan): boolean {
  // One whose premise was falsified is meant to be planned anew.
  const falsified = waitingDecisions(state, 'parked').flatMap(({ milestone, replan }) => (replan ? milestone : []))
  const successorsOf = successorsIn(state, next)
  return milestonesOf(state).some((milestone) => {
    const successors = falsified.includes(milestone.id) ? [] : successorsOf(milestone)
    return successors.length > 0 && successors.every((spec) => holdsToLess(state, milestone.spec, spec, next))
  })
}

/** A milestone itself, or else the new ones that take its unfinished work over: a new id sheds no term. */
function successorsIn(state: State, next: Plan): (milestone: Milestone) => MilestoneSpec[] {
  const added = next.milestones
    .filter(({ id }) => !state.milestones.has(id))
    .map((spec) => ({ spec, paths: pathSetOf(spec.files, state.foldCase) }))
  return (milestone) => {
    const same = next.milestones.find(({ id }) => id === milestone.id)
    if (same) return [same]
    if (isSettled(milestone) || isGenerated(milestone.spec)) return []
    return added
      .filter(({ spec, paths }) => spec.deliverable === milestone.spec.deliverable || overlaps(milestone.paths, paths))
      .map(({ spec }) => spec)
  }
}

function changesMoreTests(state: State, next: Plan): boolean {
  return next.milestones.some(({ id, changes_tests = [] }) =>
    widens(state.milestones.get(id)?.spec.changes_tests ?? [], changes_tests, state),
  )
}

function holdsToLess(state: State, earlier: MilestoneSpec, spec: MilestoneSpec, next: Plan): boolean {
  // Without a check, its command's exit code is all that is measured.
  const proof = earlier.check === undefined ? 'command' : 'check'
  const isCorrected = isFaulty(state, earlier.check) && spec.check !== undefined
  const isReplaced = (field: typeof proof | 'owner_role' | 'territory'): boolean =>
    earlier[field] !== undefined && spec[field] !== earlier[field]
  const losesVerifier =
    losesAny(plannedVerifiers(next, earlier), plannedVerifiers(next, spec)) ||
    thinsLargeReview([next, earlier], [next, spec])
  return (isReplaced(proof) && !isCorrected) || isReplaced('owner_role') || isReplaced('territory') || losesVerifier
}

/** Named verifiers replace those that a mode adds to a large change. That is a loss where nobody takes their place. */
function thinsLargeReview(earlier: [Plan, MilestoneSpec], later: [Plan, MilestoneSpec]): boolean {
  const [before, after] = [plannedVerifiers(...earlier, Infinity), plannedVerifiers(...later, Infinity)]
  return losesAny(before, after) && !losesAny(after, before)
}

function loosensTerritory(state: State, before: Territory, next: Plan): boolean {
  const after = next.territories?.find(({ name }) => name === before.name)
  if (!after) return true
  return (
    widens(before.boundary, after.boundary, state) ||
    losesAny(before.verified_by, after.verified_by) ||
    rises(before.parallel, after.parallel)
  )
}

/** A list that is given replaces that one list. */
function mergedPermissions(kept: Permissions | undefined, asked: Permissions | undefined): Permissions | undefined {
  if (!kept || !asked) return asked ?? kept
  return {
    files: {
      deny_read: asked.files?.deny_read ?? kept.files?.deny_read,
      deny_write: asked.files?.deny_write ?? kept.files?.deny_write,
    },
    commands: { ...kept.commands, ...asked.commands },
    network: { ...kept.network, ...asked.network },
    env: { ...kept.env, ...asked.env },
  }
}

function loosensPermissions(approved: Permissions | undefined, next: Permissions | undefined): boolean {
  const after = Object.values(rulesOf(next))
  return Object.values(rulesOf(approved)).some((before, domain) => {
    const { allow, deny } = after[domain] ?? {}
    const allowsMore = before?.allow !== undefined && (allow === undefined || losesAny(allow, before.allow))
    return allowsMore || losesAny(before?.deny, deny)
  })
}

function revisedBudget(asked: Terms, approved: Plan): Partial<Budget> {
  const wasChosen = approved.budget.parallel !== defaultParallel(approved)
  const presets = { pattern: asked.pattern ?? approved.pattern, tier: asked.tier ?? approved.tier }
  const { quotas = [], ...limits } = asked.budget
  const budget = {
    ...approved.budget,
    parallel: wasChosen ? approved.budget.parallel : defaultParallel(presets),
    grows: limits.spawns === undefined ? approved.budget.grows : undefined,
    tokensGrow: limits.tokens === undefined ? approved.budget.tokensGrow : undefined,
    ...limits,
  }
  return quotas.reduce((sum, { milestone, tokens }) => withQuota(sum, milestone, tokens), budget)
}

function loosensBudget(before: Budget, after: Budget): boolean {
  const isChosenHigher = rises(before.spawns, after.spawns) && !(before.grows && after.grows)
  return (
    isChosenHigher ||
    (rises(before.tokens, after.tokens) && !(before.tokensGrow && after.tokensGrow)) ||
    (['parallel', 'cost', 'warn'] as const).some((limit) => rises(before[limit], after[limit])) ||
    reserveOf(after) < reserveOf(before) ||
    (before.quotas ?? []).some(({ milestone, tokens }) => rises(tokens, quotaOf(after, milestone)))
  )
}
