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
  /** How many had been stopped in its post when it last made a request. */
  loops: number
}

/** One campaign's. It outlives the driver, since a lead can loop on the refusals of a campaign that has stopped. */
export class LoopGuard {
  private readonly host: Host
  private readonly calls = new WeakMap<Agent, FinishedCall[]>()
  private readonly tracks = new Map<string, Track>()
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
    return this.progressOf(state, actor, agent).judge(deeds)
  }

  isLooping(state: State, actor: AgentActor): boolean {
    return this.tracks.get(keyOf(state, actor))?.progress.isLooping ?? false
  }

  forgive(state: State, actor: AgentActor): void {
    this.tracks.get(keyOf(state, actor))?.progress.forgive()
  }

  forget(state: State, actor: AgentActor): void {
    this.tracks.delete(keyOf(state, actor))
  }

  private progressOf(state: State, actor: AgentActor, agent: Agent): Progress {
    if (this.campaign !== state.id) this.tracks.clear()
    this.campaign = state.id
    const key = keyOf(state, actor)
    const loops = loopsIn(state, postOf(state, actor))
    const earlier = this.tracks.get(key)
    if (earlier?.agent.deref() === agent) return earlier.progress
    const progress = earlier?.progress ?? new Progress()
    // A helper that was stopped stays so, even if it is woken again.
    const isSuccessor = loops > (earlier?.loops ?? 0) && !(earlier && actor.kind === 'helper')
    if (isSuccessor) progress.handOver()
    else progress.forgive()
    this.tracks.set(key, { progress, agent: new WeakRef(agent), loops })
    return progress
  }
}

/** Helpers work side by side, so each has a record of its own. */
const keyOf = (state: State, actor: AgentActor): string => (actor.kind === 'helper' ? actor.id : postOf(state, actor))

const guards = new WeakMap<object, LoopGuard>()

export function loopGuardOf(campaign: { readonly hostContext: { host: Host } }): LoopGuard {
  const guard = guards.get(campaign) ?? new LoopGuard(campaign.hostContext.host)
  guards.set(campaign, guard)
  return guard
}
