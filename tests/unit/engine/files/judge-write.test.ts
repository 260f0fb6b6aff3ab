import { describe, expect, test } from 'vitest'
import { Refusal } from '../../../../src/base/refusal.ts'
import { cancelCampaign } from '../../../../src/engine/campaign/ending.ts'
import { judgeWrite, type WriteFacts, type WriteTarget } from '../../../../src/engine/files/judge-write.ts'
import { requestRight } from '../../../../src/engine/files/requests.ts'
import type { AgentActor } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'
import { advised, adviser, busy, inTerritory, leased, released, research } from './givens.ts'
import { takenOver, testWriting, tournament } from './givens.ts'

const FACTS: WriteFacts = {
  scratchFolder: '/tmp/scratch',
  copyOf: (candidate) => `/tmp/c/${candidate}`,
  isIgnored: (path) => path === '' || /dist\/|\.env|\.git\/|node_modules/.test(path),
  wasIgnored: (path) => !path.includes('new'),
}

function targetOf(path: string): WriteTarget {
  if (path.startsWith('.teamwork')) return { zone: 'state', path }
  if (/^.tmp/.test(path)) return { zone: 'scratch', path }
  return path.startsWith('/') ? { zone: 'outside', path } : { zone: 'workspace', path, key: path }
}

function actorIn(world: World, who: string): AgentActor {
  if (who === 'adviser') return adviser(world)
  return who === 'lead' || who === 'bystander' ? world.actor(who) : world.onDuty(who)
}

/** `who` is the lead, a bystander, the adviser, or the milestone whose member is on duty. */
const writes =
  (who: string, path: string, facts = {}) =>
  (world: World) =>
    judgeWrite(world.state, actorIn(world, who), targetOf(path), { ...FACTS, ...facts })

describe('who may write what', () => {
  const [yes, lease, share] = [{}, { lease: 'a' }, { share: 'a' }]
  const [HELD, ROLE, FENCE, STATE] = ['LEASE_HELD', 'READ_ONLY_ROLE', 'OUTSIDE_BOUNDARY', 'STATE_PROTECTED']

  test.each([
    // The file, then the worker of `a`, a verifier, the lead and a bystander.
    ['.teamwork/events.jsonl', STATE, STATE, STATE, STATE],
    ['a/x', yes, ROLE, HELD, HELD],
    ['b/x', HELD, ROLE, HELD, HELD],
    ['later/x', HELD, ROLE, HELD, HELD],
    ['done/x', lease, ROLE, HELD, yes],
    ['free/x', lease, ROLE, yes, yes],
    ['beyond/x', FENCE, ROLE, yes, yes],
    ['b/yarn.lock', share, ROLE, yes, yes],
    ['dist/x', yes, yes, yes, yes],
    ['b/dist/x', HELD, ROLE, HELD, HELD],
    ['.env', FENCE, ROLE, yes, yes],
    ['.env.new', yes, yes, yes, yes],
    ['free/.git/HEAD', FENCE, ROLE, yes, yes],
    ['/tmp/x', yes, yes, yes, yes],
    ['/home/dist/x', FENCE, ROLE, yes, yes],
  ])('%s', (path, ...expected) => {
    const world = busy()
    const rulings = ['a', 'judged', 'lead', 'bystander'].map((who) => writes(who, path)(world))
    expect(rulings.map((ruling) => (ruling instanceof Refusal ? ruling.code : ruling))).toEqual(expected)
  })
})

const permits = (given: () => World, who: string, path: string, permit = {}) => ({
  given,
  when: writes(who, path),
  then: { returns: permit },
})
const refuses = (given: () => World, who: string, path: string, text: string | RegExp) => ({
  given,
  when: writes(who, path),
  then: { refuses: text },
})
const granted =
  (path: string, terms = {}) =>
  () =>
    busy(terms)
      .do((world) => requestRight(world.state, world.onDuty('a'), { domain: 'write', subject: path }, undefined))
      .answer('scope', true)
const handedOver = (world: World, path: string) => world.record([{ type: 'file-handed-over', milestone: 'a', path }])
const prepared = (world: World) =>
  world.record([{ type: 'milestone-prepared', milestone: 'a', origins: [], conflicts: [] }])
const ended = () => busy().do(({ state, lead }) => cancelCampaign(state, lead, 'Enough'))
const DENIED = { permissions: { files: { deny_write: ['free/db', 'b/db'] } } }

rules('the guards', {
  'keep the state from the start': refuses(() => new World(), 'lead', '.teamwork/x', /holds campaign state.*"help"/),
  'arm no lease before approval': permits(() => new World().propose({ milestones: [milestone('a')] }), 'lead', 'a/x'),
  'let go at the end': permits(ended, 'lead', 'done/x'),
  'let an adviser write nothing at any time': refuses(
    () => advised(new World()),
    'adviser',
    '/tmp/x',
    /READ_ONLY_ROLE.*may not change \/tmp\/x. Say what should change.*"submit"/,
  ),
  'send a verifier to its verdict or a copy': refuses(
    busy,
    'judged',
    'a/x',
    /your verdict.*\/tmp\/scratch.*"isolation"/,
  ),
  'keep a verifier from the workspace as a whole': refuses(busy, 'judged', '', 'READ_ONLY_ROLE'),
  'stop a worker that has submitted': {
    given: busy,
    when: (world) => {
      const worker = world.onDuty('a')
      return judgeWrite(world.submit('a').state, worker, targetOf('a/x'), FACTS)
    },
    then: { refuses: 'OFF_DUTY' },
  },
})

rules('a worker', {
  'is told whose a file is, and how to ask': refuses(
    busy,
    'a',
    'b/x',
    'b/x belongs to milestone b. Ask for it: {"action":"request","file":"b/x"}',
  ),
  'is told how to get past the boundary': refuses(
    busy,
    'a',
    'beyond/x',
    /is outside the plan's boundary. Temporary files go in \/tmp\/scratch.*"file":"beyond\/x"/,
  ),
  'is kept in its territory': refuses(inTerritory, 'a', 'free/x', 'outside territory core'),
  'is kept from the source in research': refuses(research, 'a', 'src/x', 'read-only, since this campaign is research'),
  'is kept in the workspace': refuses(busy, 'a', '/home/x', 'is outside the workspace'),
  'is kept from git': refuses(busy, 'a', '.git/HEAD', "part of the owner's git repository"),
  'is kept from secrets': refuses(busy, 'a', '.env', 'could not be restored'),
  'leases a file only once': permits(() => leased(busy(), 'a', 'free/x'), 'a', 'free/x'),
  "cannot write another's lease": refuses(() => leased(busy(), 'b', 'free/x'), 'a', 'free/x', 'milestone b'),
  'records the origin of a file that it was handed': permits(() => handedOver(busy(), 'b/dist/x'), 'a', 'b/dist/x', {
    lease: 'a',
  }),
  'may write a planned file that it was handed, outside its territory': permits(
    () => handedOver(inTerritory(), 'b/x'),
    'a',
    'b/x',
    { lease: 'a' },
  ),
  'may take back one that it released, outside the boundary': permits(
    () => released(running(['a'], { boundary: [] }), 'a', 'a/x'),
    'a',
    'a/x',
    { lease: 'a' },
  ),
  'may not lease accepted work outside its territory': refuses(
    () => inTerritory().accept('b'),
    'a',
    'b/x',
    'territory',
  ),
  'leases a file that another running milestone declares too': permits(
    () => running([milestone('a', { files: ['lib.v2'] }), milestone('b', { files: ['**/*.ts'] })]),
    'a',
    'lib.v2/x.ts',
    { lease: 'a' },
  ),
  'needs no lease where the other has yet to start': permits(
    () => running(['a', milestone('b', { files: ['a/x'] })]),
    'a',
    'a/x',
  ),
})

rules("the owner's limits and grants", {
  'a grant opens the boundary': permits(granted('beyond/x'), 'a', 'beyond/x', { lease: 'a', grant: 2 }),
  'and the workspace': permits(granted('/home/x'), 'a', '/home/x', { grant: 2 }),
  'a lease lasts no longer than the grant behind it': refuses(
    () => leased(busy(), 'a', 'beyond/x'),
    'a',
    'beyond/x',
    'boundary',
  ),
  'deny_write binds a worker': refuses(() => busy(DENIED), 'a', 'free/db', 'PERMISSION_DENIED'),
  'and the lead': refuses(() => busy(DENIED), 'lead', 'free/db', 'PERMISSION_DENIED'),
  'but no other chat': permits(() => busy(DENIED), 'bystander', 'free/db'),
  'a grant lifts it': permits(granted('free/db', DENIED), 'a', 'free/db', { lease: 'a', grant: 2 }),
  "but not another's claim": refuses(granted('b/db', DENIED), 'a', 'b/db', 'LEASE_HELD'),
})

rules('a test-writer', {
  'writes tests': permits(testWriting, 'a', 'a/x.test.js'),
  'and build output': permits(testWriting, 'a', 'dist/x.js'),
  'and nothing else, even in its own folder': refuses(
    testWriting,
    'a',
    'a/x.js',
    /READ_ONLY_ROLE.*It writes only tests, /,
  ),
})

rules('a candidate', {
  'writes in its copy': permits(tournament, 'a.1', '/tmp/c/a.1/a/x'),
  'and build output': permits(tournament, 'a.1', 'dist/x'),
  'is sent there from the workspace': refuses(
    tournament,
    'a.1',
    'a/x',
    /OUTSIDE_BOUNDARY.*a.1 is a candidate.*Write \/tmp\/c\/a.1\/a\/x instead/,
  ),
  'and from elsewhere': refuses(tournament, 'a.1', '/home/x', 'Work in /tmp/c/a.1, and run commands there'),
  'leaves the installed packages alone': refuses(tournament, 'a.1', 'node_modules/x', 'own installed packages'),
  'at any depth': refuses(tournament, 'a.1', 'web/node_modules/x', 'own installed packages'),
  "cannot write a rival's copy": refuses(tournament, 'a.1', '/tmp/c/a.2/x', /milestone a.2. Only its author/),
  'has its copy kept from the lead, however it is spelled': refuses(
    tournament,
    'lead',
    '\\tmp\\c\\a.1\\x',
    'milestone a.1',
  ),
  'until it has been judged': permits(() => tournament().accept('a.1'), 'lead', '/tmp/c/a.1/x'),
  'is the only kind of milestone with a copy': permits(tournament, 'lead', '/tmp/c/b/x'),
})

const withoutHost = () => busy().record([{ type: 'driver-released' }])
const repaired = () => running(['a']).accept('a').check(null).judge(null, 'NOT ACHIEVED')

rules('the lead', {
  'is offered a milestone that is being written': refuses(busy, 'lead', 'a/x', '{"action":"claim","milestone":"a"}'),
  'or is yet to be': refuses(busy, 'lead', 'later/x', '"claim"'),
  'waits for one that is in review': refuses(busy, 'lead', 'judged/x', 'Wait until it is accepted'),
  'is sent to the owner for a parked one': refuses(() => busy().park('a'), 'lead', 'a/x', /parked.*\/teamwork-reject/),
  'and when no host runs the campaign': refuses(withoutHost, 'lead', 'a/x', '/teamwork-resume'),
  'changes accepted work by a new plan': refuses(
    busy,
    'lead',
    'done/x',
    'It is accepted; to change it, send a new plan',
  ),
  'is told of the milestone and not of its repair': refuses(
    () => repaired().accept('repair-1'),
    'lead',
    'a/x',
    'milestone a.',
  ),
  'may write what the owner dropped': permits(() => busy().park('b').answer('parked', false), 'lead', 'b/x'),
  'writes a milestone that it has taken over': permits(() => prepared(takenOver(busy(), 'a')), 'lead', 'a/x'),
  'once its starting point is measured': refuses(() => takenOver(busy(), 'a'), 'lead', 'a/x', 'Wait until'),
  'and until it has handed it in': refuses(
    () =>
      prepared(takenOver(busy(), 'a')).record([
        { type: 'work-submitted', milestone: 'a', member: 'lead', summary: '', measured: { hash: 'h', changes: [] } },
      ]),
    'lead',
    'a/x',
    'Wait until',
  ),
  'which lets no other chat in': refuses(() => prepared(takenOver(busy(), 'a')), 'bystander', 'a/x', 'LEASE_HELD'),
  'leaves the source alone in research': refuses(
    research,
    'lead',
    'src/x',
    /OUTSIDE_BOUNDARY.*research.*Tell the owner/,
  ),
  'but for build output': permits(research, 'lead', 'dist/x'),
})
