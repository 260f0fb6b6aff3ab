// Collects each agent's calls, and has them judged before its next request, which keeps the work off the path of a write.
import type { State } from '../engine/state.ts'
import type { AgentActor } from '../engine/team/actors.ts'
import { loopsIn, postOf, writesSince } from '../engine/team/loops.ts'
import { Progress, type Ruling } from '../engine/team/progress.ts'
import { deedsOf, type FinishedCall } from '../host/deeds.ts'
import type { Host } from '../host/host.ts'
import type { Agent } from '../host/types.ts'

interface Track {
  progress: Progress
  /** The host makes a new agent object for each shift. */
  agent: WeakRef<Agent>
  post: string
  /** The state's count when it was last judged. */
  editCount: number
}

/** One campaign's. It outlives the driver, since a lead can loop on the refusals of a campaign that has stopped. */
export class LoopGuard {
  private readonly host: Host
  private readonly calls = new WeakMap<Agent, FinishedCall[]>()
  private readonly tracks = new Map<string, Track>()
  /** The records of members that were stopped, by post, until their successors come. */
  private readonly vacated = new Map<string, Progress>()
  private readonly visitors = new Map<string, Progress>()
  private campaign: string | undefined

  constructor(host: Host) {
    this.host = host
  }

  note(agent: Agent, finished: FinishedCall): void {
    // Any other call of an agent that takes no part is none of our business.
    if (finished.call.name === 'teamwork' && !this.calls.has(agent)) this.calls.set(agent, [])
    this.calls.get(agent)?.push(finished)
  }

  /** Judges the calls that it has made since its last request. */
  judge(state: State, actor: AgentActor, agent: Agent): Ruling {
    const finished = this.calls.get(agent) ?? []
    this.calls.set(agent, [])
    const hasHelper = [...state.runningHelpers].some((id) => state.helpers.get(id) === agent.id)
    const deeds = deedsOf(finished, finished.length > 0 && (hasHelper || this.host.hasRunningJob(agent.id)))
    if (this.campaign !== state.id) this.turnTo(state.id, finished.length > 0 ? agent.id : undefined)
    const written = writesSince(state, actor, this.tracks.get(agent.id)?.editCount ?? state.editCount)
    const { progress, post } = this.trackOf(state, actor, agent)
    const ruling = progress.judge(deeds, written)
    if (ruling === 'stop' && actor.kind === 'member') this.vacated.set(post, progress)
    return ruling
  }

  /** Judges an agent that takes no part, by the calls of our tool that it was refused. */
  judgeVisitor(agent: Agent): Ruling {
    const refused =
      this.calls.get(agent)?.filter(({ call, result }) => call.name === 'teamwork' && result.isError) ?? []
    this.calls.delete(agent)
    if (refused.length === 0) return 'go-on'
    const progress = this.visitors.get(agent.id) ?? new Progress()
    this.visitors.set(agent.id, progress)
    return progress.judge(deedsOf(refused, false))
  }

  isLooping(id: string): boolean {
    return this.tracks.get(id)?.progress.isLooping ?? false
  }

  forgive(id: string): void {
    this.tracks.get(id)?.progress.forgive()
  }

  forget(id: string): void {
    this.tracks.delete(id)
    this.visitors.delete(id)
  }

  /** A lead that has just opened the campaign itself keeps its record, since opening and cancelling can be the loop. */
  private turnTo(campaign: string, opener: string | undefined): void {
    for (const id of this.tracks.keys()) if (id !== opener) this.tracks.delete(id)
    this.vacated.clear()
    this.campaign = campaign
  }

  private trackOf(state: State, actor: AgentActor, agent: Agent): Track {
    const post = postOf(state, actor)
    const earlier = this.tracks.get(agent.id)
    const progress = earlier?.post === post ? earlier.progress : this.newProgress(state, post)
    if (earlier && earlier.agent.deref() !== agent) progress.forgive()
    const track = { progress, agent: new WeakRef(agent), post, editCount: state.editCount }
    this.tracks.set(agent.id, track)
    return track
  }

  private newProgress(state: State, post: string): Progress {
    if (loopsIn(state, post) === 0) return new Progress()
    const progress = this.vacated.get(post) ?? new Progress()
    this.vacated.delete(post)
    progress.handOver()
    return progress
  }
}

const guards = new WeakMap<object, LoopGuard>()

export function loopGuardOf(campaign: { readonly hostContext: { host: Host } }): LoopGuard {
  const guard = guards.get(campaign) ?? new LoopGuard(campaign.hostContext.host)
  guards.set(campaign, guard)
  return guard
}
