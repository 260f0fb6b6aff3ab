// The blackboard, the pitfalls, and what a tournament or a study came to.
import { z } from 'zod'
import { didYouMean } from '../../base/did-you-mean.ts'
import { prose, shortName } from '../../base/fields.ts'
import { redact } from '../../base/redact.ts'
import { Refusal } from '../../base/refusal.ts'
import { lines, listed, paragraphs } from '../../base/text.ts'
import { isRecord } from '../../base/validation.ts'
import { candidatesOf } from '../../engine/milestones/tournament.ts'
import { deliveriesOf } from '../../engine/milestones/track.ts'
import { postEntries, recordPitfall, visibleTo } from '../../engine/team/blackboard.ts'
import { blackboardText, findingsText, pitfallLine, tournamentText } from '../../engine/views/notes.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import { keptFolderOf } from '../../runtime/copies/retire.ts'
import { action, ADVISERS, EVERYONE, MEMBERS, ofCampaign, ROOTS, view } from './define.ts'

const MAX_AT_ONCE = 50
const SHOWN_PITFALLS = 50
const entryKey = z.string().trim().min(1).max(200)
const round = z.int().min(1).max(1_000)
const filter = z.strictObject({ category: shortName, prefix: entryKey, round }).partial().optional()
const writers = ['lead', 'helper', ...MEMBERS] as const

const blackboard = view({
  name: 'blackboard',
  aliases: { category: 'filter.category', prefix: 'filter.prefix' },
  summary: 'Read the notes of other agents.',
  callers: EVERYONE,
  input: z.object({ key: entryKey.optional(), filter }),
  example: '{"action":"blackboard","filter":{"category":"finding"}}',
  show: ofCampaign(({ key, filter: { category, prefix = '' } = {} }, { state, member }) => {
    const all = visibleTo(member?.kind, state.blackboard)
    const entries = all.filter(
      (each) =>
        each.key === (key ?? each.key) && each.key.startsWith(prefix) && each.category === (category ?? each.category),
    )
    if (entries.length > 0) return blackboardText(entries)
    const keys = all.map((each) => each.key)
    return all.length === 0
      ? 'The blackboard is empty.'
      : `No entry matches${didYouMean(key ?? '', keys)}. The keys are ${listed(keys, 30)}.`
  }),
})

const post = action({
  name: 'blackboard-post',
  summary: 'Leave notes for agents who start later.',
  callers: writers,
  listedFor: ['lead', 'author', ...ADVISERS],
  input: z.object({
    update: z.record(entryKey, z.unknown()).describe('Keys and their text'),
    category: shortName.optional(),
    milestone: shortName.optional(),
  }),
  example: '{"action":"blackboard-post","update":{"dates":"parseDate returns UTC"}}',
  run({ update, category, milestone }, { campaign, agent }): string {
    const given = Object.entries(update)
    const textOf = (value: unknown): string | undefined =>
      prose.safeParse(typeof value === 'string' ? value : JSON.stringify(value)).data
    if (given.length === 0 || given.length > MAX_AT_ONCE || given.some(([, value]) => textOf(value) === undefined)) {
      const cause = `update: give 1 to ${MAX_AT_ONCE} keys, each with up to ${prose.maxLength} characters.`
      throw new Refusal('BAD_INPUT', cause, `For example: ${post.example}`)
    }
    const notes = given.map(([key, note]) => {
      // A note may bring its own category and milestone.
      const own = ownFields.safeParse(isRecord(note) && 'value' in note ? note : undefined).data
      const value = redact(textOf(own ? own.value : note) ?? '')
      return { key: redact(key), value, category: own?.category ?? category, milestone: own?.milestone ?? milestone }
    })
    campaign.commit((state) => {
      requireNoOtherDriver(state)
      return postEntries(state, campaign.actorOf(agent, state), notes)
    })
    return `Posted: ${listed(notes.map(({ key }) => key))}.`
  },
})
const ownFields = z.strictObject({
  value: z.unknown(),
  category: shortName.optional(),
  milestone: shortName.optional(),
})

const pitfalls = view({
  name: 'pitfalls',
  aliases: { round: 'filter.round' },
  summary: 'Read what was tried and failed.',
  callers: EVERYONE,
  listedFor: ['lead'],
  input: z.object({ filter }),
  example: '{"action":"pitfalls","filter":{"round":1}}',
  show: ofCampaign(({ filter: wanted }, { state, member }) => {
    const found = visibleTo(member?.kind, state.pitfalls).filter((each) => each.round === (wanted?.round ?? each.round))
    return lines(
      found.length === 0 && `No pitfall is recorded${wanted?.round ? ` for round ${wanted.round}` : ''}.`,
      found.length > SHOWN_PITFALLS && `The last ${SHOWN_PITFALLS} of ${found.length}:`,
      ...found.slice(-SHOWN_PITFALLS).map((each) => pitfallLine(each, 1_000)),
    )
  }),
})

const texts = z.union([prose, z.array(prose).max(20)]).optional()

const record = action({
  name: 'record-pitfall',
  summary: 'Record an approach that failed, so that nobody repeats it.',
  callers: writers,
  listedFor: ['lead'],
  input: z.object({
    entry: z.object({
      candidate: entryKey.describe('The approach'),
      reason: prose,
      round: round.optional(),
      verdict: shortName.optional(),
      highlights: texts,
      evidence: texts,
      milestone: shortName.optional(),
    }),
  }),
  example: '{"action":"record-pitfall","entry":{"candidate":"regex parser","reason":"It fails on quoted commas"}}',
  run({ entry }, { campaign, agent }) {
    const joined = (text: string | string[] | undefined): string | undefined => text && redact([text].flat().join('; '))
    const pitfall = {
      round: entry.round ?? 1,
      candidate: redact(entry.candidate),
      milestone: entry.milestone,
      verdict: redact(entry.verdict ?? 'FALSIFIED'),
      reason: redact(entry.reason),
      highlights: joined(entry.highlights),
      evidence: joined(entry.evidence),
    }
    campaign.commit((state) => {
      requireNoOtherDriver(state)
      return recordPitfall(state, campaign.actorOf(agent, state), pitfall)
    })
    return 'The pitfall is recorded.'
  },
})

const synthesis = view({
  name: 'synthesis',
  summary: "Show a tournament's winner and what the losers taught, or research's merged findings.",
  callers: [...ROOTS, 'author', ...ADVISERS],
  listedFor: ['lead'],
  input: z.object({}),
  example: '{"action":"synthesis"}',
  show: ofCampaign((_input, { state, root }) => {
    const prizes = deliveriesOf(state).filter((each) => candidatesOf(state, each).length > 0)
    const others = [...state.pitfalls.values()].filter(
      ({ candidate }) => !state.milestones.get(candidate)?.spec.candidate_of,
    )
    const text = paragraphs(
      ...prizes.map((prize) => tournamentText(state, prize, (id) => keptFolderOf(state, id, root))),
      findingsText(state),
      others.length > 0 &&
        lines('What failed:', ...others.slice(-SHOWN_PITFALLS).map((each) => pitfallLine(each, 400))),
    )
    return text || 'There is nothing to bring together: no tournament, findings or pitfalls.'
  }),
})

export const boardActions = [blackboard, post, pitfalls, record, synthesis]
