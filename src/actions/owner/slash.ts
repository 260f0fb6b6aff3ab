// The slash commands: /teamwork, the status, and one for each of the owner's verbs.
import { asRefusal, Refusal } from '../../base/refusal.ts'
import { paragraphs } from '../../base/text.ts'
import { OWNER_VERBS, slashCommand, VERB_NAMES } from '../../engine/owner-verbs.ts'
import type { Agent } from '../../host/types.ts'
import { Campaign } from '../../runtime/campaign.ts'
import { Campaigns } from '../../runtime/campaigns.ts'
import { becomeDriver, end } from '../../runtime/lifecycle.ts'
import { statusOf } from '../tool/views.ts'
import { begin } from './begin.ts'
import type { Desk } from './desk.ts'
import { VERBS } from './verbs.ts'

interface Invocation {
  campaign: Campaign
  agent: Agent
  input: string
  signal: AbortSignal
}

interface Command {
  name: string
  description: string
  /** Without a hint the web UI sends a command typed with arguments to the model; with one, it wants two Enters. */
  hint?: string
  run(invocation: Invocation): string | Promise<string>
}

export const COMMANDS: readonly Command[] = [
  {
    name: 'teamwork',
    description: 'Hand a big job to a team of agents',
    hint: '<objective>',
    run: ({ campaign, agent, input }) => begin(campaign, agent, input),
  },
  {
    name: 'teamwork-status',
    description: 'Show the campaign and what waits for you',
    run: ({ campaign }) => statusOf(campaign),
  },
  ...VERB_NAMES.map((verb): Command => ({
    name: `teamwork-${verb}`,
    description: OWNER_VERBS[verb].summary,
    hint: OWNER_VERBS[verb].hint,
    run: (invocation) => VERBS[verb](chatDesk(invocation), invocation.input),
  })),
]

export function installCommands(campaigns: Campaigns, tailorTool: (agent: Agent) => void): void {
  const { host } = campaigns.hostContext
  host.use('commands', (commands) => {
    for (const { name, description, hint, run } of COMMANDS) {
      commands.register({
        name,
        description,
        ...(hint !== undefined && { input: { hint } }),
        async handler({ agent, rawInput, signal }) {
          try {
            if (!host.isRoot(agent))
              throw new Refusal('NOT_ALLOWED', "This is a subagent's session.", 'Run the command in the main chat.')
            const { campaign } = campaigns.require(agent)
            const caughtUp = campaign.catchUp({ mayBeGone: name === 'teamwork-resume' })
            // Ending a campaign is the way out of any loss.
            await (name === 'teamwork-end' ? caughtUp.catch((error: unknown) => host.warn(error)) : caughtUp)
            // An order is for the files as they are now, and a resume must not be undone by older news.
            await campaign.driver?.sweeper.sweep('touched').catch((error: unknown) => host.warn(error))
            return { kind: 'success', text: await run({ campaign, agent, input: rawInput.trim(), signal }) }
          } catch (error) {
            return { kind: 'error', text: asRefusal(error).message }
          } finally {
            tailorTool(agent)
          }
        },
      })
    }
  })
}

function chatDesk(invocation: Invocation): Desk {
  const { campaign, agent } = invocation
  const { damage } = campaign.journal
  return {
    ceiling: campaign.hostContext.ceiling,
    damage: damage?.code === 'STATE_DAMAGED' ? damage : undefined,
    get isDriven() {
      return campaign.health.driven
    },
    howToStart: 'Carry on with /teamwork-resume.',
    current: () => campaign.current(),
    commit(rule) {
      campaign.current()
      return campaign.commit(rule)
    },
    workspace: () => campaign.workspace(),
    spell: slashCommand,
    confirm: (question, detail) => confirmIfInDoubt(invocation, question, detail),
    start: () => becomeDriver(campaign, agent),
    archive: () => end(campaign),
  }
}

/** A command carries no sender, and an agent's shell can send one. While such a shell runs, only the dialog counts. */
async function confirmIfInDoubt(
  { campaign, agent, signal }: Invocation,
  question: string,
  detail: string,
): Promise<void> {
  const { host } = campaign.hostContext
  if (!host.isRunningAgentCode()) return
  const why = "An agent's command is running and could have sent this. Approve only if you typed it."
  if ((await host.askOwner(agent, question, paragraphs(question, detail), signal, why)).kind === 'yes') return
  const nextStep = 'Run it again and confirm in the dialog, or wait until no command, job or check is running.'
  throw new Refusal('UNCONFIRMED', "This came while an agent's command was running, and was not confirmed.", nextStep)
}
