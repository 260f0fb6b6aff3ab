// Carries out one task that the scheduler has listed. Each ends by recording its result, unless it is aborted first.
import { setTimeout } from 'node:timers/promises'
import { backOffMs } from '../../engine/campaign/pausing.ts'
import type { Task } from '../../engine/scheduler.ts'
import { gateOf } from '../../engine/state.ts'
import { budgetText } from '../../engine/views/limits.ts'
import { applyWinner } from './candidate-copies.ts'
import { recheck, runBaseline, runMilestoneCommand } from './checks.ts'
import type { TaskContext } from './context.ts'
import { runMember } from './run-member.ts'
import { prepareMilestone, shelveEdits } from './shelve.ts'
import { worksiteOf } from './worksite.ts'

/** The driver sends the report itself. */
export async function performTask(context: TaskContext, task: Exclude<Task, { kind: 'report' }>): Promise<void> {
  switch (task.kind) {
    case 'run-member':
      return runMember(context, task.member)
    case 'dismiss':
      return context.host.members.stop(context.lead.id, [task.member])
    case 'baseline':
      return runBaseline(context, task.commands)
    case 'check':
      return worksiteOf(gateOf(context.state(), task.ticket.milestone)).runChecks(context, task.ticket)
    case 'recheck':
      return recheck(context, task.ticket)
    case 'command':
      return runMilestoneCommand(context, task.ticket)
    case 'apply':
      return applyWinner(context, task.ticket)
    case 'prepare':
      return prepareMilestone(context, task.milestone)
    case 'shelve':
      return shelveEdits(context, task.milestone)
    case 'backoff':
      return backOff(context, task.count)
    case 'warn':
      return warnOfSpending(context, task.warn)
    case 'alert':
      return alertLead(context)
    default:
      return task satisfies never
  }
}

async function backOff({ signal, record }: TaskContext, count: number): Promise<void> {
  await setTimeout(backOffMs(count), undefined, { signal })
  record(() => [{ type: 'backoff-ended' }])
}

function alertLead({ host, lead, state, record }: TaskContext): void {
  const notices = state().notices.get(lead.id) ?? []
  record(() => [{ type: 'notices-delivered', inboxes: [lead.id], agent: lead.id }])
  host.alert(lead, notices.join('\n\n'))
}

function warnOfSpending({ host, lead, state, record }: TaskContext, warn: number): void {
  record(() => [{ type: 'token-warning-sent', warn }])
  const news = 'Tell the owner that Teamwork has passed its token warning line and is carrying on.'
  host.tell(lead, `${news} ${budgetText(state())}`)
}
