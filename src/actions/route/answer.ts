// Answers the live route: a session's campaign, an archived one, or a check's output.
import { z } from 'zod'
import { IDLE } from '../../engine/views/live/projection.ts'
import { Refusal } from '../../base/refusal.ts'
import { clipped } from '../../base/text.ts'
import { refused, type Answerer, type Reply } from '../../host/route.ts'
import type { Campaign } from '../../runtime/campaign.ts'
import { archiveSource, Feed } from './feed.ts'
import { archivedFolder, historyOf, historyStamp } from '../../store/archives.ts'

const EVIDENCE_CHARACTERS = 24_000

const querySchema = z.object({
  session: z.string().default(''),
  since: z.coerce.number().int().nonnegative().default(0),
  campaign: z.string().optional(),
  evidence: z.hex().min(1).max(64).optional(),
})

const USAGE = 'Give session=<id>, and if you like since=<cursor>, campaign=<name in history> or evidence=<hash>.'

const unchanged = (etag: string, known: string | undefined): Reply | undefined =>
  known?.split(',').some((tag) => tag.trim().replace(/^W\//, '') === etag) ? { status: 304, etag } : undefined

const masked = (value: object, { mask }: Feed): string =>
  JSON.stringify(value, (_key, each: unknown) => (typeof each === 'string' ? mask(each) : each))

export function liveAnswerer(campaignOf: (session: string) => Campaign | undefined): Answerer {
  const feeds = new WeakMap<Campaign, Feed>()
  // One archive for each folder: the one being looked at.
  const archives = new WeakMap<Campaign, { name: string; feed: Promise<Feed> }>()

  function feedOf(campaign: Campaign): Feed {
    const feed = feeds.get(campaign) ?? new Feed(campaign)
    feeds.set(campaign, feed)
    campaign.refresh()
    return feed
  }

  function archiveOf(campaign: Campaign, name: string): Promise<Feed> | undefined {
    const kept = archives.get(campaign)
    if (kept?.name === name) return kept.feed
    const folder = archivedFolder(campaign.folder, name)
    if (!folder) return undefined
    const feed = archiveSource(folder).then((source) => new Feed(source))
    archives.set(campaign, { name, feed })
    // A failed reading is not kept, so that the next poll tries again.
    feed.catch(() => archives.delete(campaign))
    return feed
  }

  return async (parameters, known) => {
    const { data: query, error } = querySchema.safeParse(Object.fromEntries(parameters))
    if (!query) return refused(400, new Refusal('BAD_INPUT', `"${error.issues[0]?.path.join()}" is not valid.`, USAGE))
    const campaign = campaignOf(query.session)
    if (!campaign) return unchanged('"idle"', known) ?? { status: 200, etag: '"idle"', body: JSON.stringify(IDLE) }

    const feed = query.campaign === undefined ? feedOf(campaign) : await archiveOf(campaign, query.campaign)
    if (!feed) return refused(404, new Refusal('NO_CAMPAIGN', 'No archived campaign has that name.', USAGE))
    if (query.evidence !== undefined) {
      const output = feed.source.folder.readEvidence(query.evidence)
      if (output === undefined)
        return refused(404, new Refusal('BAD_INPUT', 'No output is kept under that hash.', 'Take one from plan.nodes.'))
      return { status: 200, body: JSON.stringify({ output: clipped(feed.mask(output), EVIDENCE_CHARACTERS) }) }
    }

    // While there is a campaign, the history cannot grow without its journal changing.
    const stamp = feed.source.journal.state ? '' : historyStamp(campaign.folder)
    await feed.catchUp()
    const etag = `"${feed.version}${stamp ?? ''}"`
    const same = unchanged(etag, known)
    if (same) return same
    const live = feed.view(query.since)
    const whole = {
      ...live,
      campaign: live.campaign && { ...live.campaign, archived: query.campaign },
      history: historyOf(campaign.folder),
      now: Date.now(),
    }
    return { status: 200, etag, body: masked(whole, feed) }
  }
}
