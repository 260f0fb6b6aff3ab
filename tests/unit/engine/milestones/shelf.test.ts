import { finishShelving, leasesToRenew } from '../../../../src/engine/milestones/shelf.ts'
import { rules } from '../rules.ts'
import { milestone, running, type World } from '../world.ts'
import { abort, after, inReview, leaving, shelved, startParking, working } from './givens.ts'

const finishes = ({ state }: World) => finishShelving(state, shelved('a'))
const renews = (world: World) => leasesToRenew(world.state, world.milestone('a'))
const replanned = (...milestones: object[]) => working().approve({ milestones })

/** `a` is retried with an edit to this file on its shelf. `b` runs, and `c` waits for it. */
const retriedWith = (path: string) => () =>
  startParking(running(['a', 'b', after('c', 'b')], { shared: ['notes.md'] }), 'a')
    .shelve('a', { shelf: [{ path, before: 'v0', after: 'v1' }] })
    .answer('parked', true)

rules('once its edits are on the shelf', {
  'the owner is asked about a parked milestone': {
    given: leaving,
    when: finishes,
    then: {
      decisions: [{ kind: 'parked', milestone: 'a', reason: 'It is stuck.', replan: undefined }],
      state: { milestones: { a: { status: 'parked', leaving: undefined, shelved: { folder: '/shelf' } } } },
    },
  },
  'the question says if it needs a new plan': {
    given: () => inReview({ verified_by: ['challenger'] }).judge('a', 'FALSIFIED'),
    when: finishes,
    then: { decisions: [{ kind: 'parked', replan: true }] },
  },
  'one that a new plan changed starts afresh, unasked': {
    given: () => replanned(milestone('a', { deliverable: 'Another' })),
    when: finishes,
    then: { decisions: [], state: { milestones: { a: { status: 'pending', spec: { deliverable: 'Another' } } } } },
  },
  'one that a new plan removed is gone': {
    given: () => replanned(milestone('b')),
    when: finishes,
    then: { decisions: [], statuses: { a: undefined } },
  },
  'nobody is asked if the campaign has ended meanwhile': {
    given: () => abort(leaving()),
    when: finishes,
    then: { decisions: [], statuses: { a: 'parked' } },
  },
})

rules('a retried milestone', {
  'leases a free file again, from what that first held': {
    given: retriedWith('free.js'),
    when: renews,
    then: { records: [{ type: 'file-leased', milestone: 'a', path: 'free.js', origin: 'v0' }] },
  },
  'leases the file of a milestone that has not started': {
    given: retriedWith('c/x'),
    when: renews,
    then: { records: ['file-leased'] },
  },
  'edits a shared file without a lease': {
    given: retriedWith('notes.md'),
    when: renews,
    then: { records: ['shared-file-edited'] },
  },
  'needs no lease on its own file': { given: retriedWith('a/x'), when: renews, then: { records: [] } },
  'gets none on the file of a running milestone': { given: retriedWith('b/x'), when: renews, then: { records: [] } },
  'gets none after the end': { given: () => abort(retriedWith('free.js')()), when: renews, then: { records: [] } },
  'is the only kind that has any to renew': { given: working, when: renews, then: { records: [] } },
})
