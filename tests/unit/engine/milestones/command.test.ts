import { ticketFor } from '../../../../src/engine/milestones/attempts.ts'
import { concludeCommand } from '../../../../src/engine/milestones/command.ts'
import { rules } from '../rules.ts'
import { change, runResult } from '../world.ts'
import { abort, command, commandEnds } from './givens.ts'

const withFiles = () => command({ files: ['gen/**'] })

rules('a command', {
  "that exits 0 is handed in as the engine's work": {
    given: withFiles,
    when: commandEnds('passed', ['gen/out']),
    then: {
      records: [
        'command-ran',
        { type: 'work-submitted', member: 'engine', summary: '', measured: change(['gen/out']) },
      ],
      state: { members: {}, milestones: { gen: { status: 'checking', commandRun: { outcome: 'passed' } } } },
    },
  },
  'that fails is parked at once': {
    given: command,
    when: commandEnds('failed'),
    then: {
      records: [
        'command-ran',
        { type: 'attempt-failed', failure: { cause: 'The command make failed.', detail: 'It broke.' } },
        { type: 'parking-started', reason: 'The command make failed.' },
      ],
    },
  },
  'that is interrupted runs again, and costs no attempt': {
    given: command,
    when: commandEnds('interrupted'),
    then: {
      records: ['command-ran', { type: 'step-inconclusive', reason: 'The command make interrupted.' }],
      state: { milestones: { gen: { status: 'working', attempts: 1 } } },
    },
  },
  'that ends after the campaign counts for nothing': {
    given: command,
    when(world) {
      const ticket = ticketFor(world.gate('gen'))
      return concludeCommand(abort(world).state, ticket, runResult('make', 'passed'), change([]))
    },
    then: { records: [] },
  },
})

rules('after its command, a milestone', {
  'with no files is accepted on the exit code, without a verifier': {
    given: () => command().do(commandEnds('passed')),
    when: (world) => world.check('gen'),
    then: { state: { members: {}, milestones: { gen: { status: 'accepted', verdicts: [] } } } },
  },
  'with no files is still held to its check': {
    given: () => command({ check: 'test gen' }).do(commandEnds('passed')),
    when: (world) => world.failCheck('gen'),
    then: { state: { milestones: { gen: { failures: [{ command: 'test gen' }] } } } },
  },
  'whose files changed is reviewed as usual': {
    given: () => withFiles().do(commandEnds('passed', ['gen/out'])),
    when: (world) => world.check('gen'),
    then: { statuses: { gen: 'review' }, state: { runningMembers: [{ role: 'critic' }] } },
  },
  'whose files were up to date is accepted, and not failed as empty': {
    given: () => withFiles().do(commandEnds('passed')),
    when: (world) => world.check('gen'),
    then: { statuses: { gen: 'accepted' } },
  },
})

rules('a command whose check fails', {
  'is not run again unasked': {
    given: () => command({ check: 'test gen' }).do(commandEnds('passed', ['gen/out'])),
    when: (world) => world.failCheck('gen'),
    then: { state: { milestones: { gen: { attempts: 1, leaving: { to: 'parked' } } } } },
  },
})
