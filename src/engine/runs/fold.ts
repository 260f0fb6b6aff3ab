// The part of the fold that keeps what the runs of checks have shown, and which files are swapped for one.
import { pathKey } from '../../base/paths.ts'
import type { CheckRun } from '../events.ts'
import { kindOfFile } from '../files/changes.ts'
import { moveGate } from '../milestones/transitions.ts'
import { startsNothing } from '../results/commands.ts'
import { gateOf, milestoneOf, type Draft, type GateDraft, type Handlers } from '../state.ts'

export const RUN_HANDLERS = {
  'baseline-ran'(draft, { runs, byproducts }) {
    draft.baseline ??= new Map()
    for (const run of runs) draft.baseline.set(run.command, run)
    noteRuns(draft, runs)
    noteByproducts(draft, byproducts)
  },
  'checks-ran'(draft, { milestone, runs, others = [], byproducts, cited, standing, discriminates, planned = [] }) {
    const gate = gateOf(draft, milestone)
    for (const run of others) noteFlake(draft, run)
    noteRound(draft, gate, runs)
    noteByproducts(draft, byproducts)
    gate.plannedChanges = planned
    if (gate.kind === 'final') return
    gate.cited = cited
    gate.rank = standing
    gate.discriminates = discriminates
  },
  'checks-disturbed'(draft, look) {
    const milestone = milestoneOf(draft, look.milestone)
    moveGate(draft, milestone, 'working')
    milestone.looks.push(look)
  },
  'checks-deferred'(draft, { milestone, entangled = [] }) {
    const gate = gateOf(draft, milestone)
    gate.entangled = entangled
    gate.isDeferred = true
    gate.round = ++draft.roundCount
  },
  'milestone-rechecked'(draft, { milestone, runs }) {
    noteRound(draft, milestoneOf(draft, milestone), runs)
  },
  'swap-begun'(draft, { swap, changes }) {
    draft.swaps.set(swap, changes)
    draft.swapCount = swap
  },
  'swap-ended'(draft, { swap }) {
    draft.swaps.delete(swap)
  },
} satisfies Partial<Handlers>

export function noteByproducts(draft: Draft, paths: readonly string[]): void {
  for (const path of paths) draft.byproducts.add(kindOfFile(pathKey(path, draft.foldCase)))
}

function noteRound(draft: Draft, gate: GateDraft, runs: readonly CheckRun[]): void {
  gate.runs = runs
  gate.round = ++draft.roundCount
  gate.isDeferred = false
  noteRuns(draft, runs)
}

function noteRuns(draft: Draft, runs: readonly CheckRun[]): void {
  for (const run of runs) {
    noteFlake(draft, run)
    if (!startsNothing(run.command))
      for (const id of run.beside ?? []) draft.milestones.get(id)?.builtBy.add(run.command)
    if (run.fault) draft.faultyChecks.set(run.command, run.fault)
    else if (run.outcome === 'passed' || run.tests) draft.faultyChecks.delete(run.command)
  }
}

function noteFlake(draft: Draft, { command, content, outcome, failing = [], disturbed, fault }: CheckRun): void {
  const key = `${content} ${command}`
  const failed = draft.failedOn.get(key)
  if (outcome === 'passed' && failed) draft.flaky.set(command, failed)
  // Another's build or command, or a program that has since been installed, explains the difference.
  if (outcome === 'failed' && !disturbed && !fault) draft.failedOn.set(key, failing)
}
