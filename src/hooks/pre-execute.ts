// Before a tool call: refuses it or lets it through. Every write passes here, so it must stay fast.
import { asRefusal } from '../base/refusal.ts'
import { suspectOf } from '../engine/files/blame.ts'
import { memberBehind } from '../engine/team/actors.ts'
import { isCodeMode, kindOfCall, type CallKind } from '../host/tool-calls.ts'
import type { Agent, ToolCall, ToolResult } from '../host/types.ts'
import { aroundAdviser } from '../runtime/authorship/advisers.ts'
import { onlyRunsTests } from '../runtime/authorship/test-runs.ts'
import type { Campaign } from '../runtime/campaign.ts'
import type { Campaigns } from '../runtime/campaigns.ts'
import type { Driver } from '../runtime/driver.ts'
import { CallReader, type CallEffects } from '../runtime/guard/call-effects.ts'
import { isTraffic, waitsForChecks } from '../runtime/guard/held-calls.ts'
import { judgeCall } from '../runtime/guard/judge-call.ts'
import { admitCall, type TrackedCall } from '../runtime/guard/record-call.ts'
import { questionRefusal, toolRefusal, toolsHiddenFrom } from '../runtime/guard/tool-rights.ts'

/** A verdict also rests on the disk, so it is reused only where no prompt can have come between the two hooks. */
const VERDICT_MS = 2

export type TrackedCalls = WeakMap<ToolCall, TrackedCall>

/**
 * `tools/pre-execute` refuses early, so that the user is never asked to permit a call that cannot run. `tools.guard`
 * has the last word: another plugin can skip a listener, and the campaign may have moved during a prompt.
 * `tools/execute` wraps the calls that could not be read in advance in a sweep, and sees what a candidate's calls delete.
 */
export function installPreExecute(campaigns: Campaigns, tracked: TrackedCalls): void {
  const { host } = campaigns.hostContext
  const reader = new CallReader(host)

  host.hideTools((agent) => toolsHiddenFrom(campaigns.at(agent.session)?.state, agent))
  campaigns.whileDriving(() => host.closeParentChannel())

  const judge = (
    call: ToolCall,
    agent: Agent,
    callKind: CallKind,
    own: Campaign | undefined,
  ): TrackedCall | undefined => {
    const concerned = campaigns.concerning(own)
    const [first] = concerned
    if (!first) return undefined
    let judged: TrackedCall = { campaign: first, agent, callKind }
    const earlier = tracked.get(call)
    const head = first.journal.headId
    const now = performance.now()
    const stands = earlier?.basis?.head === head && now - earlier.basis.at < VERDICT_MS && first.driver !== undefined
    if (stands && concerned.length === 1 && !first.journal.damage) return earlier
    try {
      const refusal = toolRefusal(own, agent, call, callKind)
      if (refusal) throw refusal
      const effects = earlier?.effects ?? reader.effectsOf(agent, callKind)
      const all = concerned.map((campaign): TrackedCall => ({
        campaign,
        agent,
        callKind,
        effects,
        verdict: judgeCall(campaign, agent, effects),
        basis: { head, at: now },
      }))
      judged = all.find(({ verdict }) => verdict?.refusal) ?? all[0] ?? judged
    } catch (error) {
      // A command that cannot be read is a matter only for the campaign in the agent's own folder.
      if (first === own) judged.verdict = { writes: [], grants: [], refusal: asRefusal(error) }
    }
    tracked.set(call, judged)
    return judged
  }

  // Here no timeout of the host's is running yet, and nothing has been judged by files that are swapped.
  campaigns.whileDriving(() =>
    host.on(
      'tools/pre-execute',
      (call, next) => {
        const { agent } = call
        const campaign = agent && campaigns.at(agent.session)
        const traffic = campaign?.driver?.traffic
        if (!agent || !campaign || !traffic?.isClosed || !waitsForChecks(campaign, agent, call)) return next()
        return traffic.untilOpen(agent.id, call.signal).then(next)
      },
      { prepend: true },
    ),
  )

  host.on('tools/pre-execute', (call, next) => {
    const { agent } = call
    const callKind = kindOfCall(call)
    if (!agent || !callKind) return next()
    const campaign = campaigns.forCall(agent)
    const decide = (): ReturnType<typeof next> | { kind: 'deny'; reason: string } => {
      const refusal = judge(call, agent, callKind, campaign)?.verdict?.refusal
      return refusal ? { kind: 'deny', reason: refusal.message } : next()
    }
    // The owner may have just switched branch, and then this call must not land on the other one.
    const sweeper = campaign?.driver?.sweeper
    return sweeper?.hasGitNews ? sweeper.sweep('touched').then(decide) : decide()
  })

  host.use('tools', (tools) =>
    tools.guard((call) => {
      const { agent } = call
      const callKind = kindOfCall(call)
      if (!agent) return undefined
      if (!callKind) return questionRefusal(campaigns.at(agent.session), agent, call)?.message
      const judged = judge(call, agent, callKind, campaigns.forCall(agent))
      if (judged?.verdict?.refusal) return judged.verdict.refusal.message
      try {
        if (judged?.verdict) admitCall(judged, judged.verdict, call.name)
      } catch (error) {
        return asRefusal(error).message
      }
      if (callKind.kind === 'shell' || callKind.kind === 'code') {
        reader.noteRun(agent, callKind, judged?.effects)
        host.codeStarted(call)
      }
      return undefined
    }),
  )

  campaigns.whileDriving(() =>
    host.on('tools/execute', (call, next) => {
      const { campaign, agent, callKind } = tracked.get(call) ?? {}
      const copies = campaign?.driver?.copies
      const candidate = agent && campaign?.state && copies?.candidateOf(campaign.actorOf(agent))
      if (!copies || !candidate) return next()
      return copies.around(candidate, callKind?.kind === 'write' || callKind?.kind === 'read', next)
    }),
  )

  campaigns.whileDriving(() =>
    host.on('tools/execute', (call, next) => {
      const entry = tracked.get(call)
      const { campaign, agent, effects } = entry ?? {}
      if (!entry || !agent || !effects || !campaign?.driver) return next()
      if (!campaign.state || campaign !== campaigns.at(agent.session)) return next()
      if (!effects.opaque && effects.writes.length === 0) return next()
      return runTracked(entry, effects, campaign.driver, call, next)
    }),
  )
}

/** A call that writes, or may. */
async function runTracked(
  entry: TrackedCall,
  effects: CallEffects,
  { sweeper, sharedFiles, traffic, tree }: Driver,
  call: ToolCall,
  next: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const { campaign, agent, callKind } = entry
  const background = callKind?.kind === 'shell' && callKind.background
  if (!background) await sharedFiles.awaitTurn(agent.id)
  if (isTraffic(entry, call)) entry.leaveTraffic = await traffic.enter(agent.id, call.signal, isCodeMode(call))
  // What comes into a new folder is not named file by file.
  const isUnnamed = effects.opaque || background || effects.writes.some(({ folder }) => folder)
  if (!isUnnamed) return next()
  const actor = campaign.actorOf(agent)
  const commands = effects.needs.flatMap(({ words }) => (words ? [words] : []))
  const opaque = { suspect: suspectOf(actor, call.name), background, onlyTests: onlyRunsTests(commands, tree.root) }
  if (campaign.current().approved) return sweeper.around(opaque, next)
  return memberBehind(actor) ? aroundAdviser(campaign, tree, opaque, next) : next()
}
