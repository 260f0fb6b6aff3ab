// Tells members that are working, or waiting for something that is, from those that have gone silent or round in circles.
import { digest } from '../base/digest.ts'
import type { Member } from '../engine/state.ts'
import { replaceMember } from '../engine/team/members.ts'
import { closingCall } from '../engine/team/roles.ts'
import type { LiveRecords } from './records.ts'
import type { Traffic } from './runs/traffic.ts'

/** This many calls in a row, of at most two different ones, are a loop. */
const LOOP_CALLS = 12
const TICKS_PER_PATIENCE = 10

interface Pulse {
  shift: number
  seen: number
  calls: string[]
  nudged: boolean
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
    const detach = host.onActivity((id, call) => this.note(id, call))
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
    if (pulse?.shift !== shifts)
      this.pulses.set(id, (pulse = { shift: shifts, seen: performance.now(), calls: [], nudged: false }))
    return pulse
  }

  private note(id: string, call: string | undefined): void {
    const { state, hostContext } = this.campaign
    const member = state?.members.get(state.helpers.get(id) ?? id)
    if (!member) return
    const pulse = this.pulseOf(member)
    pulse.seen = performance.now()
    if (call === undefined || id !== member.id) return
    // Asking after a running job again and again is waiting, not looping.
    pulse.calls = hostContext.host.hasRunningJob(id) ? [] : [...pulse.calls.slice(1 - LOOP_CALLS), digest(call)]
    if (pulse.calls.length < LOOP_CALLS) return
    if (isLoop(pulse)) queueMicrotask(() => this.tick())
    else pulse.nudged = false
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
    if (isLoop(pulse)) return { member, quietMs, condition: 'looping' }
    if (isBusy) return { member, quietMs, condition: 'busy' }
    return { member, quietMs, condition: quietMs >= this.patienceMs ? 'silent' : 'active' }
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
    if (condition !== 'silent' && condition !== 'looping') return
    const { campaign } = this
    const { host, watchdogMinutes } = campaign.hostContext
    const pulse = this.pulseOf(member)
    const what =
      condition === 'looping' ? 'repeated the same calls' : `showed no sign of life for ${watchdogMinutes} minutes`
    if (pulse.nudged)
      return void campaign.commit((state) =>
        replaceMember(state, member.id, `The ${member.role} ${what}, even after a nudge, and was replaced.`),
      )
    const agent = host.agent(member.id)
    if (agent)
      host.leaveNote(
        agent,
        `You ${what}. Try something else, or finish with ${closingCall(campaign.current(), member)}`,
      )
    pulse.nudged = true
    pulse.calls = []
    pulse.seen = performance.now()
  }
}

const isLoop = ({ calls }: Pulse): boolean => calls.length === LOOP_CALLS && new Set(calls).size <= 2
