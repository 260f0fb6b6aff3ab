import { project } from '../../../../../src/engine/views/live/projection.ts'
import { rules } from '../../rules.ts'
import { paused, proposed } from '../../team/givens.ts'
import { running, type World } from '../../world.ts'
import { chronicleOf, complete, DRIVEN, halfway, UNDRIVEN } from '../givens.ts'

const shows = (given: () => World, matches: object, health = DRIVEN) => ({
  given,
  when: ({ state, log }: World) => project(state, health, chronicleOf(log), log.length),
  then: { matches },
})
const submitted = () => running(['a']).submit('a')

rules('the panel shows', {
  'a running campaign': shows(() => halfway({ budget: { tokens: 900 } }), {
    campaign: { id: 'c', ended: false },
    halt: undefined,
    progress: { accepted: 1, total: 3 },
    running: { used: 1, limit: 4 },
    checking: false,
    tokens: { limit: 900 },
    events: [],
    epoch: 'c.0',
  }),
  'the grounds for a decision': shows(proposed, { grounds: [{ id: 1 }], checking: false, halt: undefined }, UNDRIVEN),
  'the baseline as a check': shows(() => proposed().answer('plan', true), { checking: true }),
  'a running check as an open span': shows(submitted, {
    checking: true,
    timeline: { spans: [{ role: 'worker' }, { role: null, to: undefined }] },
  }),
  'who paused it': shows(() => paused(submitted()), { halt: { by: 'owner', reason: undefined }, checking: false }),
  'and why, if nobody chose to': shows(
    () => halfway().record([{ type: 'campaign-paused', by: 'engine', reason: 'Disk full' }]),
    {
      halt: { by: 'engine', reason: 'Disk full' },
    },
  ),
  'that nothing runs without a host': shows(
    () => running(['a']),
    { halt: { by: 'nobody' }, running: { used: 0 }, timeline: { to: 8000, spans: [{ to: 8000 }] } },
    UNDRIVEN,
  ),
  'how it ended': shows(
    complete,
    { campaign: { ended: true, reason: 'The final audit passed.' }, halt: undefined },
    UNDRIVEN,
  ),
})
