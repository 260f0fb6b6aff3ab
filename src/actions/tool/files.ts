// Actions on files and rights: claim, release, can-write, request and restore.
import { z } from 'zod'
import { prose } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed } from '../../base/text.ts'
import { answersFor, claimsOn } from '../../engine/files/claims.ts'
import type { WriteTarget } from '../../engine/files/judge-write.ts'
import {
  ceilingRefusal,
  describeNeed,
  isAskable,
  judgeNeed,
  MAX_COMMAND_CHARACTERS,
  type Asked,
} from '../../engine/files/permissions.ts'
import { requestFile, requestRight } from '../../engine/files/requests.ts'
import { authoredBy } from '../../engine/milestones/authors.ts'
import { namedMilestone } from '../../engine/milestones/naming.ts'
import { handBackMilestone, takeOverMilestone } from '../../engine/milestones/reassign.ts'
import { trackOf } from '../../engine/milestones/track.ts'
import { disownFile } from '../../engine/patches/authorship.ts'
import { patchOf } from '../../engine/patches/patches.ts'
import { milestoneOf } from '../../engine/state.ts'
import { offDuty, writerOf, type AgentActor } from '../../engine/team/actors.ts'
import type { Driver } from '../../runtime/driver.ts'
import { commandNeeds, resolveFrom } from '../../runtime/guard/call-effects.ts'
import { takeLeasesAndGrants } from '../../runtime/guard/judge-call.ts'
import { restoreFiles } from '../../runtime/guard/restore.ts'
import { judgeTarget, rulingOn, targetOf } from '../../runtime/guard/targets.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { action, EVERYONE, VERIFIERS, type ActionCall } from './define.ts'

const file = z.string().min(1).max(1_000)
const subject = z.string().trim().min(1).max(500).optional()
const WAIT = 'Work on the rest meanwhile, or end your turn: waiting is free, and you are woken with the answer.'

const targetFor = ({ campaign }: ActionCall, written: string): WriteTarget =>
  targetOf(campaign, resolveFrom(campaign.root, written))

/** The caller and the driver, for an action that needs the plan to be running. */
function running({ campaign, agent }: ActionCall): { actor: AgentActor; driver: Driver } {
  const { driver, haltReason } = campaign
  if (haltReason) throw haltReason
  if (!driver || !campaign.current().approved || campaign.current().ended) {
    throw new Refusal(
      'GATE_CLOSED',
      'No approved plan is running, so no file is leased.',
      'See the campaign: {"action":"status"}.',
    )
  }
  const actor = campaign.actorOf(agent)
  if (actor.kind === 'member' && actor.member.duty !== 'on') throw offDuty()
  return { actor, driver }
}

function oneFile(call: ActionCall, written: string | undefined, name: string): WriteTarget {
  if (
    written !== undefined &&
    !/[*?]/.test(written) &&
    !lstatIfPresent(resolveFrom(call.campaign.root, written))?.isDirectory()
  )
    return targetFor(call, written)
  throw new Refusal(
    'BAD_INPUT',
    `${name} takes one file, not a folder or a pattern.`,
    `For example: {"action":"${name}","file":"src/a.js"}`,
  )
}

export const canWrite = action({
  name: 'can-write',
  isReadOnly: true,
  summary: 'Ask whether you may write a file. Changes nothing.',
  callers: EVERYONE,
  listedFor: ['lead', 'helper'],
  input: z.object({ file }),
  example: '{"action":"can-write","file":"src/a.js"}',
  run(input, call) {
    if (!call.campaign.state && !call.campaign.journal.damage) return 'Yes: there is no campaign, so no file is leased.'
    const target = targetFor(call, input.file)
    const ruling = call.campaign.haltReason ?? rulingOn(call.campaign, call.campaign.actorOf(call.agent), target)
    if (ruling instanceof Refusal) return `No. ${ruling.message}`
    return `Yes, you may write ${target.path}.${ruling.lease ? ' Writing it leases it to your milestone.' : ''}`
  },
})

export const claim = action({
  name: 'claim',
  summary: 'Lease a free file ahead of time. Writing it does so too.',
  forLead: { summary: 'Take a milestone over and write it yourself.', example: '{"action":"claim","milestone":"api"}' },
  callers: ['lead', 'author'],
  input: z.object({ file: file.optional(), milestone: z.string().optional() }),
  example: '{"action":"claim","file":"src/a.js"}',
  async run(input, call) {
    const { campaign, agent } = call
    const { actor } = running(call)
    const isLead = actor.kind === 'lead'
    if (isLead && input.milestone !== undefined)
      return takeOver(call, actor, namedMilestone(campaign.current(), input.milestone).id)
    const target = oneFile(call, input.file, 'claim')
    const [holder] = isLead && target.zone === 'workspace' ? claimsOn(campaign.current(), target.key).open : []
    if (holder) return takeOver(call, actor, holder.id)
    const { lease } = judgeTarget(campaign, actor, target)
    takeLeasesAndGrants(campaign, agent, { writes: [{ target, permit: { lease } }], grants: [] })
    return `You may write ${target.path}${lease ? '; it is leased to your milestone' : ''}.`
  },
})

/** Answers only once the worker has stopped, so that the two never write at the same time. */
async function takeOver({ campaign, signal }: ActionCall, lead: AgentActor, id: string): Promise<string> {
  campaign.commit((state) => takeOverMilestone(state, lead, id))
  const isReady = (): boolean => {
    const state = campaign.current()
    return milestoneOf(state, id).prepared && ![...state.runningMembers].some(({ milestone }) => milestone === id)
  }
  while (campaign.driver && !campaign.haltReason && !isReady()) await campaign.changed(signal)
  return `You are now the author of ${id}, and its worker is stopped. Hand it in with {"action":"submit","milestone":"${id}","summary":"…"}.`
}

export const release = action({
  name: 'release',
  summary: 'Give up a file that you have not changed, or an unplanned change that is not yours.',
  forLead: { summary: 'Hand a milestone back to its worker.', example: '{"action":"release","milestone":"api"}' },
  callers: ['lead', 'author'],
  input: z.object({ file: file.optional(), milestone: z.string().optional() }),
  example: '{"action":"release","file":"src/a.js"}',
  async run(input, call) {
    const { campaign } = call
    const { actor, driver } = running(call)
    if (actor.kind === 'lead' && input.file === undefined) {
      const id = input.milestone ?? authoredBy(campaign.current(), actor).id
      campaign.commit((state) => handBackMilestone(state, actor, id))
      return `${id} is back with a worker. End your turn; you are woken with the report.`
    }
    const target = oneFile(call, input.file, 'release')
    const state = campaign.current()
    const own = authoredBy(state, actor, input.milestone)
    await driver.sweeper.sweep()
    if (campaign.commit((latest) => disownFile(latest, own, target.path)).length > 0)
      return `${target.path} stays as it is, and is no longer part of your change.`
    if (target.zone !== 'workspace' || !(answersFor(state, own, target.key) || own.requests.has(target.key))) {
      throw new Refusal('NOT_ALLOWED', `${target.path} is not held by ${own.id}.`, 'Nothing needs releasing.')
    }
    // Another milestone could then build on an edit that may yet be shelved.
    if (patchOf(state, own.id).has(target.path)) {
      throw new Refusal(
        'UNRELEASED_EDITS',
        `You have changed ${target.path}.`,
        'Undo the change first, or submit: it is released on acceptance.',
      )
    }
    campaign.commit(() => [{ type: 'file-released', milestone: own.id, path: target.path }])
    return `${target.path} is released.`
  },
})

const requestInput = z.object({
  file: file.optional().describe('A file to write'),
  read: file.optional(),
  command: z.string().trim().min(1).max(MAX_COMMAND_CHARACTERS).optional(),
  host: subject,
  variable: subject,
  reason: prose.optional(),
})

/** Of the programs that a command runs, the one that stands in its way. */
function blockedIn(text: string, { campaign, agent }: ActionCall): Asked[] {
  const { ceiling } = campaign.hostContext
  const state = campaign.current()
  const writer = writerOf(campaign.actorOf(agent))
  const needs = commandNeeds(campaign.root, text)
  const blocked =
    needs.find((need) => ceilingRefusal(ceiling, need)) ??
    needs.find((need) => judgeNeed(state, writer, need, ceiling) instanceof Refusal)
  return blocked ? [blocked] : needs.slice(0, 1)
}

function needIn(input: z.infer<typeof requestInput>, call: ActionCall): Asked {
  const needs = (['file', 'read', 'command', 'host', 'variable'] as const).flatMap((field): Asked[] => {
    const given = input[field]
    if (given === undefined) return []
    if (field === 'command') return blockedIn(given, call)
    if (field === 'file' || field === 'read')
      return [{ domain: field === 'file' ? 'write' : field, subject: oneFile(call, given, 'request').path }]
    return [{ domain: field, subject: field === 'host' ? given.toLowerCase() : redact(given) }]
  })
  if (needs[0] && !needs[1]) return needs[0]
  throw new Refusal(
    'BAD_INPUT',
    'Ask for one file, read, command, host or variable.',
    `For example: ${request.example}`,
  )
}

export const request = action({
  name: 'request',
  summary: 'Ask for one thing that was refused.',
  callers: ['lead', 'author', 'helper'],
  input: requestInput,
  example: '{"action":"request","file":"src/b.js","reason":"The import there must change"}',
  run(input, call): string {
    const { campaign } = call
    const { actor } = running(call)
    const state = campaign.current()
    const writer = writerOf(actor)
    const need = needIn(input, call)
    const holder = writer.milestone
    const target = input.file === undefined ? undefined : targetFor(call, input.file)
    const { ceiling } = campaign.hostContext
    const ruling = target ? rulingOn(campaign, actor, target) : judgeNeed(state, writer, need, ceiling)
    if (!(ruling instanceof Refusal)) return `${describeNeed(need)} is allowed already. Go ahead.`

    if (target && holder && !trackOf(milestoneOf(state, holder)).delivers) throw ruling
    if (ruling.code === 'LEASE_HELD' && holder) {
      campaign.commit((latest) => requestFile(latest, milestoneOf(latest, holder), need.subject))
      campaign.driver?.advanceNow()
      const handedOver = ![...milestoneOf(campaign.current(), holder).requests.values()].includes(need.subject)
      return handedOver
        ? `Granted: ${need.subject} is leased to your milestone.`
        : `You are queued for ${need.subject}, and get it when its holder is done. ${WAIT}`
    }
    if (
      writer.kind === 'reader' ||
      !isAskable(need) ||
      !['OUTSIDE_BOUNDARY', 'PERMISSION_DENIED'].includes(ruling.code) ||
      ceilingRefusal(ceiling, need)
    )
      throw ruling
    // A command's words are not redacted, and stay out of the journal.
    const asked = { domain: need.domain, subject: need.subject }
    campaign.commit((latest) => requestRight(latest, actor, asked, input.reason && redact(input.reason)))
    return `The owner is asked. ${WAIT}`
  },
})

export const restore = action({
  name: 'restore',
  summary: 'Put a file or folder back as it was before a breach.',
  callers: ['lead', 'helper', 'author', ...VERIFIERS, 'visitor'],
  input: z.object({ file }),
  example: '{"action":"restore","file":"src/b.js"}',
  async run(input, call) {
    const { campaign } = call
    const { actor, driver } = running(call)
    await driver.sweeper.sweep()
    const written = input.file.replace(/\/$/, '')
    // A breach may have left a symlink there, which must not be followed.
    const path = campaign.current().breaches.has(written) ? written : targetFor(call, written).path
    const { restored, blocked, replacedIn, earlierIn } = await restoreFiles(campaign, driver, actor, path)
    const kept = replacedIn !== undefined && `What was replaced is kept in ${replacedIn}.`
    const earlier = earlierIn !== undefined && `The earlier content is in ${earlierIn}.`
    if (restored.length === 0) {
      throw new Refusal(
        'CONTENT_CHANGED',
        `${path} has been written again since the breach, or was too large to save.`,
        lines('Leave it as it is, and say so when you finish.', earlier),
      )
    }

    return lines(
      `Restored: ${listed(restored)}.`,
      kept,
      blocked.length > 0 && `Written again since, and left alone: ${listed(blocked)}.`,
      earlier,
    )
  },
})
