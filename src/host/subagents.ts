// Starting, reviving and stopping a child, under whichever names this host has for them.
import { blocks, sourceFor } from './messages.ts'
import { SUBAGENT_PROVIDER } from './services.ts'
import type { Activation, Agent, Services } from './types.ts'

type Subagents = Services['subagents']

export interface Child {
  lead: Agent
  id: string
  workspace: string
  label: string
  text: string
  /** In place of the lead's model, from the same provider. */
  model?: string
  signal: AbortSignal
}

/** Children ignore the web model picker, so the lead's latest route is passed on. */
function routeFor({ lead, model }: Child): object | undefined {
  const route = lead.model?.current() ?? lead.session.requestHeader?.()?.config
  if (route) return { provider: route.provider, model: model ?? route.model }
  return model === undefined ? undefined : { model }
}

/** Only a host with activations hands one back. */
export async function startChild(subagents: Subagents, child: Child): Promise<Activation | undefined> {
  const { lead, id, label, text, signal } = child
  const spec = { provider: SUBAGENT_PROVIDER, label, childId: id, signal }
  const task = { parent: lead, prompt: blocks(text), agentOptions: routeFor(child) }
  if (!subagents.startActivation) {
    await subagents.startContinuable?.({ ...spec, request: task })
    return undefined
  }
  // The child would otherwise start wherever the lead has moved to.
  const request = { ...task, cwd: child.workspace }
  // Some hosts read the task from `request` and later ones from the spec itself. Nothing tells them apart.
  return subagents.startActivation({ ...request, ...spec, request, delivery: 'caller' })
}

export async function reviveChild(subagents: Subagents, { lead, id, text, signal }: Child): Promise<undefined> {
  if (subagents.followup) await subagents.followup(lead, id, blocks(text), { source: sourceFor(lead), signal })
  else await subagents.sendMessage?.(lead, id, blocks(text), { signal })
}

function descendantsOf(ids: string[], live: Agent[]): Agent[] {
  const children = live.filter(
    ({ session: { header } }) => header.origin === 'subagent' && ids.includes(header.parentSession ?? ''),
  )
  const childIds = children.map(({ id }) => id)
  return children.length === 0 ? [] : [...children, ...descendantsOf(childIds, live)]
}

/** Cancelling empties the inbox too. An interrupted child with a message waiting would never settle. */
async function halt(agent: Agent): Promise<void> {
  agent.cancel({ kind: 'parent' })
  await agent.whenIdle()
}

/** Stops children with their own descendants, and waits until they are quiet. */
export async function stopChildren(
  subagents: Subagents,
  lead: Agent,
  children: Map<string, Activation | undefined>,
  live: Agent[],
): Promise<void> {
  const ids = [...children.keys()]
  if (subagents.drainContinuableChildren) return subagents.drainContinuableChildren(lead, ids)
  // The latest hosts cannot release a child by id, and give no activation for one that was revived.
  const stopped = subagents.drainChildren
    ? [subagents.drainChildren(lead, ids)]
    : [...children].flatMap(([id, held]) => held?.dispose() ?? live.filter((agent) => agent.id === id).map(halt))
  // Descendants outlive a released child on these hosts.
  await Promise.all([...stopped, ...descendantsOf(ids, live).map(halt)])
}
