import { clipped } from '../engine/text/format.ts'
import { answersIn } from '../host/answers.ts'
import type { Agent } from '../host/types.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import { latestWords, OPENING } from '../runtime/owner-words.ts'
import { redact } from '../store/redact.ts'

const MAX = { sayings: 500, characters: 20_000 }

/** Keeps what the owner types to the lead, or answers in its dialog, beside the request that it refines. */
export function installOwnerWords(campaigns: Campaigns): void {
  const { host } = campaigns.setting
  const keep = (agent: Agent, parts: { text?: string }[]): void => {
    const said = parts
      .map(({ text }) => text ?? '')
      .join('\n')
      .trim()
    if (said === '' || said.startsWith(OPENING)) return
    const campaign = campaigns.at(agent.session)
    const state = campaign?.state
    if (!campaign?.driver || state?.lead !== agent.id || state.ended || campaign.journal.damage)
      return void latestWords.set(agent, clipped(said, MAX.characters))
    if (state.ownerWords.length < MAX.sayings)
      campaign.note(() => [{ type: 'owner-spoke', text: redact(clipped(said, MAX.characters)) }])
  }
  host.on('agent/pre-step', ({ agent, messages }, next) => {
    for (const { source, content } of messages) if (source.kind === 'user' && host.isRoot(agent)) keep(agent, content)
    return next()
  })
  campaigns.whileDriving(() =>
    host.on('tools/result', (call, result) => {
      if (call.agent)
        keep(
          call.agent,
          answersIn(call, result).map((text) => ({ text })),
        )
    }),
  )
}
