// Collects each agent's calls, and has them judged before its next request, which keeps the work off the path of a write.
import type { State } from '../engine/state.ts'
import type { AgentActor } from '../engine/team/actors.ts'
import { loopsIn, postOf } from '../engine/team/loops.ts'
import { Progress, type Ruling } from '../engine/team/progress.ts'
import { deedsOf, type FinishedCall } from '../host/deeds.ts'
import type { Host } from '../host/host.ts'
import type { Agent } from '../host/types.ts'

interface Track {
  progress: Progress
  /** The host makes a new agent object for each shift. */
  agent: WeakRef<Agent>
  post: string
}

/** One campaign's. It outlives the driver, since a lead can loop on the refusals of a campaign that has stopped. */
export class LoopGuard {
  private readonly host: Host
  private readonly calls = new WeakMap<Agent, FinishedCall[]>()
  private readonly tracks = new Map<string, Track>()
  /** The records of members that were stopped, by post, until their successors come. */
  private readonly vacated = new Map<string, Progress>()
  private campaign: string | undefined

  constructor(host: Host) {
    this.host = host
  }

  note(agent: Agent, finished: FinishedCall): void {
    this.calls.get(agent)?.push(finished)
  }

  /** Judges the calls that it has made since its last request. */
  judge(state: State, actor: AgentActor, agent: Agent): Ruling {
    const finished = this.calls.get(agent) ?? []
    this.calls.set(agent, [])
    const hasHelper = [...state.runningHelpers].some((id) => state.helpers.get(id) === agent.id)
    const deeds = deedsOf(finished, finished.length > 0 && (hasHelper || this.host.hasRunningJob(agent.id)))
    const { progress, post } = this.trackOf(state, actor, agent)
    const ruling = progress.judge(deeds)
    if (ruling === 'stop' && actor.kind === 'member') this.vacated.set(post, progress)
    return ruling
  }

  isLooping(id: string): boolean {
    return this.tracks.get(id)?.progress.isLooping ?? false
  }

  forgive(id: string): void {
    this.tracks.get(id)?.progress.forgive()
  }

  forget(id: string): void {
    this.tracks.delete(id)
  }

  private trackOf(state: State, actor: AgentActor, agent: Agent): Track {
    if (this.campaign !== state.id) for (const records of [this.tracks, this.vacated]) records.clear()
    this.campaign = state.id
    const post = postOf(state, actor)
    const earlier = this.tracks.get(agent.id)
    const progress = earlier?.post === post ? earlier.progress : this.newProgress(state, post)
    if (earlier && earlier.agent.deref() !== agent) progress.forgive()
    const track = { progress, agent: new WeakRef(agent), post }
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
