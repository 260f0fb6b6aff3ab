import { expect } from 'vitest'
import { cancelCampaign } from '../../../../src/engine/campaign/ending.ts'
import type { Observed } from '../../../../src/engine/files/blame.ts'
import { reportBreaches, restorable } from '../../../../src/engine/files/breaches.ts'
import { rules } from '../rules.ts'
import type { World } from '../world.ts'
import { breached, busy, call, observed, overwritten, suspect } from './givens.ts'

const [a, b] = [call('worker', 'a'), call('worker', 'b')]
const reports =
  (...changes: Observed[]) =>
  ({ state }: World) =>
    reportBreaches(state, changes)
const told = (to: string, text: RegExp) => ({ type: 'notice-posted', to, text: expect.stringMatching(text) })

rules('a breach', {
  'is recorded, and told to the suspect and the holder': {
    given: busy,
    when: reports(observed('b/x', [a, a])),
    then: {
      records: [
        { type: 'breach-found', changes: [overwritten('b/x')], holder: 'b', ambiguous: false },
        told('worker a', /^\[BREACH\] b\/x changed without leave, in the files of milestone b\. The only suspect/),
        told('milestone b', /Put the earlier one back: {"action":"restore","file":"b\/x"}$/),
      ],
    },
  },
  'of several files is one report, with one call for their folder': {
    given: busy,
    when: reports(
      ...['b/lib/x/1', 'b/lib/x/2', 'b/lib/y', 'a/x'].map((path) => observed(path, [call('check', 'judged')])),
    ),
    then: { records: ['breach-found', told('milestone b', /"file":"b\/lib"/), 'breach-found', { to: 'milestone a' }] },
  },
  "of files that nobody holds may be the owner's edit, and goes to the lead": {
    given: busy,
    when: reports(observed('x', [a]), observed('y', [a])),
    then: {
      records: [
        { holder: null },
        told('worker a', /without leave\. .*owner's own edit.*only if your command wrote it.*"file":"\."/),
        told('lead', /owner's own edit.*only if it is not/),
      ],
    },
  },
  'that the holder may have made itself is put to both with care': {
    given: busy,
    when: reports(observed('b/x', [b, a], { authored: true })),
    then: {
      records: [
        'breach-found',
        told('worker a', /may have changed.*only if your command wrote it/),
        told('milestone b', /unless your own command made the change/),
      ],
    },
  },
  'by a check is told to the holder alone': {
    given: busy,
    when: reports(observed('b/x', [call('check', 'a')])),
    then: { records: ['breach-found', { to: 'milestone b' }] },
  },
  'that a permitted writer likely made alarms nobody': {
    given: busy,
    when: reports(observed('b/x', [a, b])),
    then: { records: [{ type: 'breach-found', ambiguous: true }] },
  },
  'is no permitted write': { given: busy, when: reports(observed('a/x', [a])), then: { records: [] } },
  'is not looked for after the end': {
    given: () => busy().do(({ state, lead }) => cancelCampaign(state, lead, 'Enough')),
    when: reports(observed('x', [a])),
    then: { records: [] },
  },
})

/** The worker of `a` is a suspect for all three, and `b/unclear` may be its holder's own write. */
function damaged() {
  const world = busy()
  const suspects = [suspect('lead'), { ...a.suspect, agent: world.member('a').id }]
  breached(world, overwritten('b/x'), { holder: 'b', suspects })
  breached(world, overwritten('b/unclear'), { holder: 'b', suspects, ambiguous: true })
  return breached(world, overwritten('free/x'), { suspects })
}

const restores = (who: string, path: string) => (world: World) =>
  restorable(world.state, world.state.milestones.has(who) ? world.onDuty(who) : world.actor(who), path).map(
    (each) => each.path,
  )

rules('restoring', {
  'is for the lead': { given: damaged, when: restores('lead', ''), then: { returns: ['b/x', 'free/x'] } },
  'for the suspect': { given: damaged, when: restores('a', 'b'), then: { returns: ['b/x'] } },
  'for the holder, in its own files': { given: damaged, when: restores('b', ''), then: { returns: ['b/x'] } },
  'and for nobody else': {
    given: damaged,
    when: restores('chat', 'b/x'),
    then: { refuses: '[NOT_ALLOWED] Only its holder, the suspect or the lead may restore b/x. They have been told.' },
  },
  'an unclear change takes its exact name': {
    given: damaged,
    when: restores('b', 'b/unclear'),
    then: { returns: ['b/unclear'] },
  },
  'and is not for a suspect': { given: damaged, when: restores('a', 'b/unclear'), then: { refuses: 'NOT_ALLOWED' } },
  'needs a breach': {
    given: busy,
    when: restores('lead', ''),
    then: { refuses: /NO_BREACH\] No unexplained change to the workspace is on record.*"status"/ },
  },
})
