// Tells members that are working, or waiting for something that is, from those that have gone silent.
import type { Member } from '../engine/state.ts'
import { replaceMember } from '../engine/team/members.ts'
import { closingCall } from '../engine/team/roles.ts'
import { loopGuardOf } from './loop-guard.ts'
import type { LiveRecords } from './records.ts'
import type { Traffic } from './runs/traffic.ts'

const TICKS_PER_PATIENCE = 10
/** After this many more steps, a nudge is no longer held against it. */
const STEPS_TO_RECOVER = 12

interface Pulse {
  shift: number
  seen: number
  /** Its count of steps when it was nudged. */
  nudgedAt?: number
}

export interface Finding {
  member: Member
  condition: 'active' | 'busy' | 'silent' | 'looping'
  quietMs: number
}

export class Watchdog {
  private readonly campaign: LiveRecords
  private readonly traffic: Traffic
  private readonly patienceMs: number
  private readonly pulses = new Map<string, Pulse>()
  readonly stop: () => void

  constructor(campaign: LiveRecords, traffic: Traffic) {
    const { host, watchdogMinutes } = campaign.hostContext
    this.campaign = campaign
    this.traffic = traffic
    this.patienceMs = watchdogMinutes * 60_000
    const timer = setInterval(() => this.tick(), this.patienceMs / TICKS_PER_PATIENCE).unref()
    const detach = host.onActivity((id) => this.note(id))
    this.stop = () => {
      clearInterval(timer)
      detach()
    }
  }

  findings(): Finding[] {
    return [...(this.campaign.state?.runningMembers ?? [])]
      .filter(({ duty }) => duty === 'on')
      .map((member) => this.examine(member))
  }

  private pulseOf({ id, shifts }: Member): Pulse {
    let pulse = this.pulses.get(id)
    if (pulse?.shift !== shifts) this.pulses.set(id, (pulse = { shift: shifts, seen: performance.now() }))
    return pulse
  }

  private note(id: string): void {
    const { state } = this.campaign
    const member = state?.members.get(state.helpers.get(id) ?? id)
    if (member) this.pulseOf(member).seen = performance.now()
  }

  private examine(member: Member): Finding {
    const { state, hostContext } = this.campaign
    const pulse = this.pulseOf(member)
    const team = [member.id, ...[...(state?.runningHelpers ?? [])].filter((id) => state?.helpers.get(id) === member.id)]
    const isWaiting = (id: string): boolean => hostContext.host.isRunningCommand(id) || this.traffic.holds(id)
    // One with no session yet is queued for the host.
    const isBusy = !hostContext.host.agent(member.id) || team.some(isWaiting)
    if (isBusy) pulse.seen = performance.now()
    const quietMs = performance.now() - pulse.seen
    if (isBusy) return { member, quietMs, condition: 'busy' }
    if (quietMs >= this.patienceMs) return { member, quietMs, condition: 'silent' }
    const isLooping = loopGuardOf(this.campaign).isLooping(member.id)
    return { member, quietMs, condition: isLooping ? 'looping' : 'active' }
  }

  private tick(): void {
    const { campaign } = this
    try {
      for (const finding of campaign.haltReason ? [] : this.findings()) this.treat(finding)
    } catch (error) {
      campaign.hostContext.host.warn(error)
    }
  }

  /** A nudge first; if the same thing happens once more, a successor. */
  private treat({ member, condition }: Finding): void {
    if (condition !== 'silent') return
    const { campaign } = this
    const { host, watchdogMinutes } = campaign.hostContext
    const pulse = this.pulseOf(member)
    const what = `showed no sign of life for ${watchdogMinutes} minutes`
    if (pulse.nudgedAt !== undefined && member.steps - pulse.nudgedAt < STEPS_TO_RECOVER)
      return void campaign.commit((state) =>
        replaceMember(state, member.id, `The ${member.role} ${what}, even after a nudge, and was replaced.`),
      )
    const agent = host.agent(member.id)
    if (agent)
      host.leaveNote(
        agent,
        `You ${what}. Try something else, or finish with ${closingCall(campaign.current(), member)}`,
      )
    pulse.nudgedAt = member.steps
    pulse.seen = performance.now()
  }
}
