// The messages that start and revive members.
import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { FileChange } from '../engine/events.ts'
import { answersFor } from '../engine/leases.ts'
import { pathKey } from '../engine/patterns.ts'
import { judgeNeed } from '../engine/permissions.ts'
import { ROLES, type Role } from '../engine/roles.ts'
import { gateOf, isAbandoned, isActive, isAuditedByCritic, milestonesOf } from '../engine/state.ts'
import type { Gate, Member, Milestone, State } from '../engine/state.ts'
import { UNCHECKED } from '../engine/text/decisions.ts'
import { clipped, fenced, lines, listed, oneLine, paragraphs } from '../engine/text/format.ts'
import { breachLines, runLine } from '../engine/text/status.ts'
import { unifiedDiff } from '../workspace/diff.ts'
import { recentScan, unacceptedChanges } from './measure.ts'
import type { TaskContext } from './task.ts'

const INLINE_DIFF_CHARACTERS = 24_000
const packageRoot = dirname(createRequire(import.meta.url).resolve('dsh-teamwork/package.json'))

const rolePrompt = (role: Role): string => readFileSync(join(packageRoot, 'agents', `${role}.md`), 'utf8').trim()

/** Text by users and other agents goes in a block, so that it cannot pose as part of the brief. */
const quoted = (title: string, text: string | undefined): string | false =>
  text !== undefined && text !== '' && `${title}:\n${fenced(text)}`

export async function briefFor(context: TaskContext, member: Member): Promise<string> {
  const state = context.state()
  const gate = gateOf(state, member.milestone)
  const isWorker = member.role === 'worker' && gate.id !== null
  if (member.shifts > 1) {
    // The host forgets what a session has read when it settles, and refuses to edit an unread file.
    const reread = isWorker ? 'Read each file again before you edit it. ' : ''
    const closing = `${reread}Carry on, and finish with the teamwork tool: ${ROLES[member.role].closingCall}`
    return paragraphs(gate.interruption && `You were cut off. ${gate.interruption}`, isWorker && rework(gate), closing)
  }
  return paragraphs(
    `Teamwork role: ${member.role}; milestone: ${member.milestone ?? '-'}`,
    rolePrompt(member.role),
    gate.id === null ? campaignBrief(state) : milestoneBrief(state, gate),
    gate.id !== null && baselineNote(state, gate),
    !isWorker &&
      gate.id !== null &&
      isAuditedByCritic(state) &&
      quoted("Yours is also the final audit. Fail the work unless it meets all of the owner's request", state.request),
    isWorker ? workerBrief(state, gate) : await reviewBrief(context, gate, member),
    `Scratch folder: ${context.scratchFolder}`,
  )
}

function milestoneBrief(state: State, { spec }: Milestone): string {
  return paragraphs(
    quoted("The campaign's objective, of which this milestone is one part", clipped(state.objective, 4_000)),
    quoted('Deliverable', spec.deliverable),
    quoted('Acceptance', spec.acceptance),
    `Files: ${listed(spec.files, 100) || 'none; the text of the submission is the deliverable'}`,
    quoted('Check', spec.check) || `There is no check command, so this work is ${UNCHECKED}.`,
  )
}

function baselineNote({ baseline }: State, { spec }: Milestone): string | undefined {
  const run = spec.check === undefined ? undefined : baseline?.get(spec.check)
  if (run?.outcome === 'passed')
    return 'The check passed before any work, so a pass alone does not show that this is done.'
  return run && `Before any work: ${runLine(run)}`
}

function workerBrief(state: State, milestone: Milestone): string {
  const dependencies = milestone.spec.blocked_by
    .filter((id) => state.milestones.get(id)?.status === 'accepted')
    .map((id) => {
      const { summary = '', spec } = state.milestones.get(id) ?? {}
      return quoted(
        `Accepted before you: ${id}. Its worker said`,
        spec?.files.length ? clipped(summary, 1_500) : summary,
      )
    })
  const inherited = [...state.members.values()].some(
    ({ id, milestone: of }) => of === milestone.id && id !== milestone.worker,
  )
  return paragraphs(
    ...dependencies,
    inherited &&
      lines(
        'Another worker began this milestone. Read its edits in your files before you go on.',
        milestone.interruption,
      ),
    rework(milestone),
  )
}

function rework({ attempts, failures, conflicts, shelved }: Milestone): string {
  const failure = failures.at(-1)
  return paragraphs(
    failure && `This is attempt ${attempts}; the work so far was not accepted. ${failure.cause}`,
    quoted('Findings', failure?.detail),
    conflicts.length > 0 &&
      `These earlier edits were not put back: ${listed(conflicts, 30)}. They are in ${shelved?.folder}.`,
  )
}

function campaignBrief(state: State): string {
  const milestones = milestonesOf(state)
  const describe = ({ id, status, spec, summary }: Milestone): string =>
    lines(
      `${id} (${status}${spec.check === undefined ? `, ${UNCHECKED}` : ''}): ${oneLine(spec.deliverable, 300)}`,
      spec.acceptance !== undefined && `  acceptance: ${oneLine(spec.acceptance, 500)}`,
      spec.files.length === 0 && status === 'accepted' && `  delivered text: ${oneLine(summary ?? '')}`,
    )
  return paragraphs(
    quoted("The owner's original request", state.request),
    state.objective !== state.request && quoted('As the lead restated it', state.objective),
    quoted('Milestones', lines(...milestones.map(describe))),
    milestones.some(isAbandoned) &&
      'The owner gave up the dropped and skipped milestones. If all the rest is met, say PARTIALLY ACHIEVED.',
    state.removed.size > 0 &&
      quoted(
        'Taken out of the plan unfinished',
        lines(...[...state.removed].map(([id, what]) => `${id}: ${oneLine(what, 300)}`)),
      ),
    lines(...breachLines(state)),
    state.leadWrites.size > 0 && `Written by the lead, and reviewed by nobody: ${listed(state.leadWrites, 50)}`,
  )
}

async function reviewBrief(context: TaskContext, gate: Gate, member: Member): Promise<string> {
  const changes = gate.measured?.changes ?? []
  // Verifiers of the same content judge apart; only what an earlier attempt was failed for is passed on.
  const earlier = gate.verdicts.findLast(({ role, result }) => result !== ROLES[role].verdicts[0])
  const textOnly = gate.id !== null && gate.spec.files.length === 0
  return paragraphs(
    gate.runs.length > 0 && lines('The engine ran:', ...gate.runs.map(runLine)),
    quoted(`An earlier ${earlier?.role} said ${earlier?.result}`, earlier?.reason),
    gate.id !== null && (await besideThePlan(context, gate)),
    textOnly && quoted('Submitted text', gate.summary),
    changes.length > 0 ? await diffBrief(context, changes, member) : !textOnly && 'No file was changed.',
  )
}

async function besideThePlan({ tree, state }: TaskContext, milestone: Milestone): Promise<string> {
  const changes = unacceptedChanges(tree, state(), await recentScan(tree, state()))
  const active = milestonesOf(state()).filter(isActive)
  const unclaimed = changes
    .map(({ path }) => path)
    .filter((path) => !active.some((each) => answersFor(state(), each, pathKey(path, state().foldCase))))
  const changed = new Set(changes.map(({ path }) => path))
  const untouched = milestone.spec.files.filter((file) => /^[^*?{[]+\.\w+$/.test(file) && !changed.has(file))
  return lines(
    untouched.length > 0 && `Named in the plan, but not changed: ${listed(untouched, 30)}`,
    milestone.leases.size > 0 && `Leased beyond the plan: ${listed(milestone.leases, 50)}`,
    unclaimed.length > 0 &&
      `Also changed, in no running milestone's files (by a shell command, the lead or a person): ${listed(unclaimed, 30)}`,
  )
}

async function diffBrief(
  { tree, scratchFolder, state, ceiling }: TaskContext,
  changes: FileChange[],
  member: Member,
): Promise<string> {
  const isHidden = (subject: string): boolean =>
    judgeNeed(state(), undefined, { domain: 'read', subject }, ceiling) !== undefined
  const diff = await unifiedDiff(tree.content, changes, isHidden)
  if (diff.length <= INLINE_DIFF_CHARACTERS) return `The change, as measured:\n${fenced(diff)}`
  const file = join(scratchFolder, `${member.id}.diff`)
  writeFileSync(file, diff)
  const paths = changes.map(({ path }) => path)
  return paragraphs(
    `Changed files: ${listed(paths, 100)}`,
    `The change, cut short; all of it is in ${file}:\n${fenced(clipped(diff, INLINE_DIFF_CHARACTERS))}`,
  )
}
