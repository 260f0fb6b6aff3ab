// A gate's change as its checks meet it: what to take out for each run, and what the runs say of its tests.
import { pathKey } from '../../base/paths.ts'
import { redactOutput } from '../../base/redact.ts'
import { eachPaced } from '../../base/yielding.ts'
import type { FileChange, Version, Weakening } from '../../engine/events.ts'
import { isByproduct } from '../../engine/files/changes.ts'
import { covers, pathSetOf } from '../../engine/files/path-set.ts'
import { checksOf } from '../../engine/milestones/assurance.ts'
import { isRed } from '../../engine/milestones/checks.ts'
import { trackOf } from '../../engine/milestones/track.ts'
import type { CheckReach } from '../../engine/proof/discovery.ts'
import type { TextChange } from '../../engine/proof/text-change.ts'
import { asApproved, withoutCode, type Replacement } from '../../engine/proof/variants.ts'
import { findWeakenings, type TestRuns } from '../../engine/proof/weakening.ts'
import type { Round, RunResult } from '../../engine/runs/reading.ts'
import { milestonesOf, type Gate, type State } from '../../engine/state.ts'
import { modeOf } from '../../workspace/content.ts'
import { textOf } from '../../workspace/diff.ts'
import type { Tree } from '../../workspace/tree.ts'
import type { TaskContext } from '../tasks/context.ts'
import { reachOf } from './reach.ts'
import { reportOf } from './run-check.ts'

export async function textsOf({ content }: Tree, changes: readonly FileChange[]): Promise<TextChange[]> {
  const text = (version: Version): string | null =>
    version === null ? null : (textOf(content, version)?.replace(/^\uFEFF/, '') ?? `binary or large content ${version}`)
  const texts: TextChange[] = []
  await eachPaced(changes, ({ path, before, after }) => texts.push({ path, before: text(before), after: text(after) }))
  return texts
}

export class Change {
  readonly files: readonly FileChange[]
  readonly reach: CheckReach
  private readonly context: TaskContext
  private readonly gate: Gate
  private readonly texts: TextChange[]
  private readonly isPlanned: (path: string) => boolean
  private variants: Record<'asApproved' | 'withoutCode', FileChange[]> | undefined

  static async of(context: TaskContext, gate: Gate, changes: readonly FileChange[]): Promise<Change> {
    const { tree, state } = context
    const files = changes.filter(({ path }) => !isByproduct(state(), path) || tree.snapshot.files.has(path))
    return new Change(context, gate, files, await textsOf(tree, files))
  }

  private constructor(context: TaskContext, gate: Gate, files: FileChange[], texts: TextChange[]) {
    const { foldCase } = context.state()
    const planned = pathSetOf(allowedIn(context.state(), gate), foldCase)
    this.context = context
    this.gate = gate
    this.files = files
    this.texts = texts
    this.reach = reachOf(context, files)
    this.isPlanned = (path) => covers(planned, pathKey(path, foldCase))
  }

  /** From the true content to the tests as approved. */
  get asApproved(): FileChange[] {
    return this.variantsOf().asApproved
  }

  /** From the true content to the new tests with the old code. */
  get withoutCode(): FileChange[] {
    return this.variantsOf().withoutCode
  }

  get hasVariants(): boolean {
    return this.asApproved.length + this.withoutCode.length > 0
  }

  /** Whether a test of each check's last good run is missing, even with the tests as approved. */
  mayHaveLostTests(round: Round): boolean {
    const { context, reach, isPlanned } = this
    const { acceptedRuns, baseline } = context.state()
    if (this.files.length === 0) return false
    return round.results.some((result) => {
      const { command } = result.run
      const earlier = reportOf(context, acceptedRuns.get(command) ?? baseline?.get(command))
      const now = (approvedRunOf(round, command) ?? result).report
      // Such a check may show its runner's output only when it fails.
      if (!now && /[>|]/.test(command)) return false
      return earlier && findWeakenings([], reach, () => false, { baseline: earlier, now, isPlanned }).some(isUnplanned)
    })
  }

  /** Without a round, only what the source shows. */
  weakenings(round?: Round): Weakening[] {
    const { texts, reach, isPlanned } = this
    const versions = new Map(this.files.map(({ path, after }) => [path, after]))
    const isExecutable = (path: string): boolean => /^(link|[1357]\d\d):/.test(versions.get(path) ?? '')
    const runs = round?.results.length ? round.results.map((result) => this.runsOf(round, result)) : [{ isPlanned }]
    return runs
      .flatMap((each) => findWeakenings(texts, reach, isExecutable, each))
      .map((finding) => ({ ...finding, lines: finding.lines.map(redactOutput) }))
  }

  private runsOf(round: Round, { run: { command }, report: now }: RunResult): TestRuns {
    const approved = approvedRunOf(round, command)
    // A check that had nothing to run before the change has no approved tests to fail.
    const failed =
      approved !== undefined && !approved.hadNothingToRun && isRed(this.context.state(), this.gate, approved.run)
    return {
      asApproved: approved && { failed, report: approved.report, excerpt: approved.failure.detail },
      baseline: round.before.get(command),
      now,
      isPlanned: this.isPlanned,
    }
  }

  private variantsOf(): NonNullable<typeof this.variants> {
    const { gate, texts, reach } = this
    const hasCheck = checksOf(this.context.state(), gate).length > 0
    // A candidate's tests are measured again if it wins.
    const measuresNewTests = hasCheck && gate.kind === 'milestone' && trackOf(gate).delivers
    return (this.variants ??= {
      asApproved: hasCheck ? this.changesFor(asApproved(texts, reach, this.isPlanned)) : [],
      withoutCode: measuresNewTests ? this.changesFor(withoutCode(texts, reach)) : [],
    })
  }

  private changesFor(replacements: Replacement[]): FileChange[] {
    const byPath = new Map(replacements.map(({ path, text }) => [path, text]))
    return this.files.flatMap(({ path, before, after }, index) => {
      const text = byPath.get(path)
      if (text === undefined) return []
      if (text === this.texts[index]?.before) return { path, before: after, after: before }
      const mode = modeOf(after ?? before ?? '')
      return {
        path,
        before: after,
        after: text === null ? null : this.context.tree.content.add(Buffer.from(text), mode),
      }
    })
  }
}

/** At the final gate, also what the owner has allowed along the way. */
function allowedIn(state: State, gate: Gate): readonly string[] {
  if (gate.kind === 'milestone') return gate.spec.changes_tests ?? []
  const ruled = [...state.testRulings.values()].filter(({ approved }) => approved).map(({ path }) => path)
  return [...ruled, ...milestonesOf(state).flatMap(({ spec }) => spec.changes_tests ?? [])]
}

export const isUnplanned = ({ planned }: Weakening): boolean => !planned

const approvedRunOf = ({ variants }: Round, command: string): RunResult | undefined =>
  variants.find(({ run }) => run.variant === 'as-approved' && run.command === command)
