// Where a gate's work is: in the workspace, or in a tournament candidate's copy. All that the runtime does differently
// for a candidate is behind `Worksite`.
import { paragraphs, quoted, type Part } from '../../base/text.ts'
import type { Measurement } from '../../engine/events.ts'
import type { Ticket } from '../../engine/milestones/attempts.ts'
import { trackOf } from '../../engine/milestones/track.ts'
import type { Gate, Member, Milestone, State } from '../../engine/state.ts'
import { copyCaveats } from '../../engine/views/copy-caveats.ts'
import { besideThePlan, ownersEditsIn } from '../../engine/views/patches.ts'
import { leftOutText } from '../../workspace/scratch.ts'
import type { Scan, Tree } from '../../workspace/tree.ts'
import { recordOf } from '../copies/record.ts'
import { retireCopies } from '../copies/retire.ts'
import { measurementOf, withoutPeers } from '../measure.ts'
import { candidateScan, changesInCopy, checkCandidate, ensureCopy } from './candidate-copies.ts'
import { runChecks, runFinalChecks } from './checks.ts'
import type { TaskContext } from './context.ts'
import { prepareMilestone } from './shelve.ts'

export interface Worksite {
  /** Makes it ready for a member to work or judge in. */
  prepare(context: TaskContext): Promise<void>
  /** The gate's change as of the last sweep. `strays` have changed there too, and do not count. */
  measure(tree: Tree, state: State, summary?: string): Promise<{ measured: Measurement; strays: string[] }>
  /** The project with this gate's change, and without other milestones' unaccepted edits. */
  scanForReview(tree: Tree, state: State, now: Scan): Scan
  runChecks(context: TaskContext, ticket: Ticket): Promise<void>
  /** What a member must be told about it. */
  directions(context: TaskContext, member: Member): Part
}

export function worksiteOf(gate: Gate): Worksite {
  return gate.kind === 'milestone' && !trackOf(gate).delivers ? inCopy(gate) : inWorkspace(gate)
}

function inWorkspace(gate: Gate): Worksite {
  return {
    async prepare(context) {
      if (gate.kind === 'final' || gate.prepared) return
      await prepareMilestone(context, gate.id)
      await retireCopies(context.tree, context.state(), gate)
    },
    measure: async (tree, state, summary) => ({ measured: measurementOf(tree, state, gate, summary), strays: [] }),
    scanForReview: (tree, state, now) => withoutPeers(tree, state, now, gate),
    runChecks: gate.kind === 'final' ? runFinalChecks : runChecks,
    directions({ state }, { kind }) {
      if (gate.kind === 'final') return undefined
      return kind === 'verifier' ? besideThePlan(state(), gate) : ownersEditsIn(state(), gate)
    },
  }
}

function inCopy(candidate: Milestone): Worksite {
  return {
    prepare: (context) => ensureCopy(context, candidate),
    measure: async (tree, state) =>
      candidate.prepared ? changesInCopy(tree, state, candidate) : { measured: { hash: '', changes: [] }, strays: [] },
    scanForReview: (tree, state, now) => candidateScan(tree, state, now, candidate),
    runChecks: (context, ticket) => checkCandidate(context, ticket, candidate),
    directions: (context, member) => candidateBrief(context, candidate, member),
  }
}

function candidateBrief({ tree, scratch }: TaskContext, candidate: Milestone, { kind }: Member): string {
  const { folder: copy, leftOut } = recordOf(tree, candidate)
  const rules =
    kind === 'author'
      ? `You are one of several candidates, with one attempt. Your copy of the project: ${copy}\nRead and write there, by absolute path, and give it as the workdir of each command. Only your files count. Of those that survive, the smallest change wins, or the highest "score: <number>" if the check prints one.`
      : `This is one of several candidates, and a failure puts it out. The workspace does not hold its change; read it in ${copy}`
  return paragraphs(
    quoted('Approach', candidate.spec.route),
    rules,
    leftOutText(leftOut),
    copyCaveats(tree.snapshot.files.keys()),
    scratch.caveat,
  )
}
