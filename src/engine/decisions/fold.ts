// The part of the fold that applies the owner's answers.
import { withQuota } from '../budget/spawns.ts'
import type { EventOf } from '../events.ts'
import { abandon, adoptPlan, moveTo } from '../milestones/transitions.ts'
import { pathKey } from '../files/globs.ts'
import { decisionOf, gateOf, milestoneOf, type State } from '../state.ts'

export function answered(
  state: State,
  { decision: id, approved, via, why, once = false, waive }: EventOf<'decision-answered'>,
): void {
  const decision = decisionOf(state, id)
  state.decisions.delete(id)
  state.stirrings++
  if (why !== undefined) state.ownerWords.push(why)
  switch (decision.kind) {
    case 'plan':
      if (approved) return adoptPlan(state, decision, via === 'auto')
      state.rejection = { revision: decision.revision, why }
      state.unreported = true
      return
    case 'parked': {
      const milestone = milestoneOf(state, decision.milestone)
      const waiver = milestone.strikes.at(-1)?.waiver
      if (waive && waiver !== undefined) state.waived.add(waiver)
      for (const run of milestone.runs) if (waive && run.command === waiver) state.waivedRuns.set(waiver, run)
      milestone.strikes = []
      return approved ? moveTo(state, milestone, 'pending') : abandon(state, milestone, 'dropped')
    }
    case 'tests':
      for (const finding of decision.findings) state.testRulings.set(finding.key, { ...finding, approved })
      for (const { path, trespass } of decision.findings)
        if (trespass && approved) state.breaches.delete(pathKey(path, state.foldCase))
      // Every gate that was held for these same lines looks again.
      for (const other of [decision, ...state.decisions.values()]) {
        const settled = other.kind === 'tests' && other.findings.every(({ key }) => state.testRulings.has(key))
        if (settled) moveTo(state, gateOf(state, other.milestone), 'checking')
      }
      return
    // What follows from these two is in the events recorded with the answer.
    case 'verdict':
    case 'sign-off':
      return
    case 'scope':
      if (approved) state.grants.set(id, { holder: decision.milestone, need: decision.need, once })
      return
    case 'budget':
      if (approved) state.budget = decision.budget
      return
    case 'quota':
      if (!approved) return
      state.budget = withQuota(state.budget, decision.territory ?? decision.milestone, decision.tokens)
      for (const other of state.decisions.values())
        if (other.kind === 'quota' && decision.territory !== undefined && other.territory === decision.territory)
          state.decisions.delete(other.id)
      return
    case 'final':
      if (!approved) return
      if (state.final.unrepaired) state.final.repairsLeft = 1
      return moveTo(state, state.final, state.final.unrepaired ? 'working' : 'pending')
  }
}
