import { describe, expect, test } from 'vitest'
import type { Refusal } from '../../../../src/base/refusal.ts'
import { readAnswer } from '../../../../src/engine/decisions/read-answer.ts'
import { milestone, running, World } from '../world.ts'
import { ask, asking, overBudget, parkedEmpty, proposed } from './givens.ts'

/** The answer, or the text of the refusal. */
function read({ state }: World, input: string, approved: boolean): any {
  try {
    return readAnswer(state, input, approved).answer
  } catch (error) {
    return (error as Refusal).message
  }
}
const reject = (world: World, input: string) => read(world, input, false)
const approve = (world: World, input: string) => read(world, input, true)

/** Decision 2 parks the first, and decision 3 the second. */
const bothParked = (first = 'api', second = '登录') => running([first, second, 'docs']).park(first).park(second)

describe('with two decisions waiting', () => {
  test.each([
    ['2', 2, undefined],
    [' 3 ', 3, undefined],
    ['03', 3, undefined],
    ['３', 3, undefined],
    ['#3', 3, undefined],
    ['＃３', 3, undefined],
    ['api', 2, undefined],
    ['API too slow', 2, 'too slow'],
    ['ＡＰＩ：太慢', 2, '太慢'],
    ['"api"', 2, undefined],
    ['@api', 2, undefined],
    ['2, no', 2, 'no'],
    ['２，不要！', 2, '不要！'],
    ['2不要', 2, '不要'],
    ['登录太慢', 3, '太慢'],
    ['2 api', 2, 'api'],
    ['2 docs', 2, 'docs'],
    ['2: 3 attempts are enough', 2, '3 attempts are enough'],
    ['2 4 attempts are enough', 2, '4 attempts are enough'],
    ['2: millions of rows', 2, 'millions of rows'],
    ['#2 万一失败', 2, '万一失败'],
    ['2, keep 3', 2, 'keep 3'],
    ['2 and never mind 3', 2, 'and never mind 3'],
    ['2 once', 2, 'once'],
    ['2 m1 3', 2, 'm1 3'],
    ['2 1st 3', 2, '1st 3'],
  ])('reject %j answers decision %i, for the reason %j', (input, decision, why) => {
    expect(reject(bothParked(), input)).toEqual({ decision, approved: false, via: 'command', why })
  })

  test.each([
    ['', 'Several decisions are waiting.'],
    ['too slow', 'Several decisions are waiting.'],
    ['1', 'No decision "1" is waiting.'],
    ['2.0', 'No decision "2.0" is waiting.'],
    ['0x2', 'No decision "0x2" is waiting.'],
    ['2,3', 'No decision "2,3" is waiting.'],
    ['#api', 'No decision "#api" is waiting.'],
    ['docs', 'No decision "docs" is waiting.'],
    ...['2 million is enough', '2万就够了', '2 k'].map((input) => [
      input,
      '"2" may be part of a figure. Put any reason after a colon.',
    ]),
    ...['2 3', '2, 3', '#2 #3', '2 19 3', '2 docs 3', '2、3', 'api 登录', '2 and 3', '2 or 3', '2和3', '2与3', '2或3']
      .concat([
        '2 and 3 are too slow',
        '2, 3 too slow',
        '2、3 太慢',
        '2 3 too slow',
        '2 #3 too slow',
        'api 登录 too slow',
      ])
      .concat(['2 & 3 too slow', '2;3 slow', '2跟3', '2及3', '2 3太慢'])
      .map((input) => [input, 'That names several decisions. Answer each by itself, with any reason after a colon.']),
  ])('reject %j answers neither, and shows both', (input, cause) => {
    expect(reject(bothParked(), input)).toMatch(
      `[NO_DECISION] ${cause} Name one of these by its number: 2 (api parked), 3 (登录 parked).`,
    )
  })
})

describe('a name with two readings is refused, and both are shown', () => {
  test.each([
    ['a number that is a milestone too', () => bothParked('3', '2'), '3', '#2 (3 parked), #3 (2 parked)'],
    [
      'a milestone with two decisions',
      () => asking().play([{ type: 'decision-queued', decision: { id: 3, kind: 'quota', milestone: 'a', tokens: 9 } }]),
      'A',
      '#2 (request of a), #3 (quota of a)',
    ],
  ])('%s', (_name, given, input, choices) => {
    expect(reject(given(), input)).toMatch(
      `[NO_DECISION] "${input}" could mean several decisions. Nothing has changed. ` +
        `Name one by its number after "#": ${choices}. In a terminal, quote it: "#2".`,
    )
  })

  test('a milestone that is named like an option, but only in an approval', () => {
    expect(approve(bothParked('waive'), 'waive')).toMatch(/both a milestone and an option.*#2 \(waive parked\)/)
    expect(reject(bothParked('waive'), 'waive').decision).toBe(2)
  })

  test('a number whose two readings agree is not refused', () => {
    expect(reject(bothParked('2', '3'), '3').decision).toBe(3)
  })
})

describe("the panel's forms are never ambiguous", () => {
  test.each(['3', '2', 'once', 'waive'])('beside a decision on the milestone %s', (other) => {
    const world = ask(ask(running(['a', other]), 'a'), other)
    expect(approve(world, '#2')).toEqual({ decision: 2, approved: true, via: 'command' })
    expect(approve(world, '#2 once')).toMatchObject({ decision: 2, once: true })
    expect(reject(world, `#2: ${other}`)).toMatchObject({ decision: 2, why: other })
  })

  test.each(['3', '#3', 'and 3', '2, 3', '登录', 'once', '- a list', ': "x"', '７，不要', 'Two\n  lines'])(
    'the reason %j is kept as typed',
    (why) => {
      expect(reject(bothParked(), `#2: ${why}`)).toEqual({ decision: 2, approved: false, via: 'command', why })
    },
  )
})

describe('with one decision waiting', () => {
  const ending = () => overBudget('parser')
  const plan = () => new World().propose({ milestones: [milestone('m1'), milestone('m2')] })

  test.each([
    ['', undefined],
    ['Too  expensive, I think', 'Too  expensive, I think'],
    ['I have had enough', 'I have had enough'],
    ['OKish but no', 'OKish but no'],
    ['iOS can wait', 'iOS can wait'],
    ['over 2 million is too much', 'over 2 million is too much'],
    ['太贵了，不要！', '太贵了，不要！'],
    ['...no', '...no'],
    ['No.', 'No.'],
    ['不要', '不要'],
    ['一点也不值', '一点也不值'],
    ['no more spending', 'no more spending'],
    ['?', '?'],
  ])('reject %j answers it', (input, why) => {
    expect(reject(ending(), input)).toEqual({ decision: 2, approved: false, via: 'command', why })
  })

  test.each(['7', '７', '7, no', '7，不要', '#7', '#x', '<7>', '-7', 'm2 no', '第7个不要', '模块7', '2nd'])(
    'reject %j looks like an id, and answers nothing',
    (input) => {
      expect(reject(ending(), input)).toMatch(/NO_DECISION\] No decision ".+" is waiting.*: 2 \(budget\)/)
      expect(reject(proposed(), input)).toMatch('1 (plan revision 1)')
    },
  )

  test.each(['decision 7', 'No. 7 is wrong', 'milestone #7', '七', '第七个不要', '三号，不要', '٧'])(
    'reject %j spells out an id, and answers nothing',
    (input) => expect(reject(ending(), input)).toMatch(/NO_DECISION.*: 2 \(budget\)/),
  )

  test.each([
    'auth',
    'Auth.',
    'pars is slow',
    'API too slow',
    'user_auth',
    'api-v',
    'pasrer is slow',
    '@docs',
    '请拆成3个里程碑',
  ])('reject %j may be an id, so it ends no campaign, and is a reason where a no can be taken back', (input) => {
    expect(reject(ending(), input)).toMatch('NO_DECISION')
    expect(reject(ask(running(['parser']), 'parser'), input).why).toBe(input)
  })

  test('a slip for any one milestone drops no other', () => {
    expect(reject(running(['docs', 'parser']).park('docs'), 'parsr')).toMatch('No decision "parsr"')
  })

  test('a milestone that has no decision does not stand for the one that waits', () => {
    expect(reject(asking(), 'B no')).toMatch('No decision "B" is waiting.')
  })

  test('the reason against a plan may begin with one of its milestones', () => {
    expect(reject(plan(), 'M2 is too big').why).toBe('M2 is too big')
    expect(reject(plan(), 'm3 is too big')).toMatch('No decision "m3"')
  })

  test('an approval needs no id, and other words are taken for a mistyped one', () => {
    expect(approve(ending(), ' ')).toEqual({ decision: 2, approved: true, via: 'command' })
    expect(approve(ending(), 'sure')).toMatch('No decision "sure" is waiting.')
  })
})

describe('an option counts only where it stands alone', () => {
  test.each([
    ['waive', { waive: true }],
    ['2 waive', { waive: true }],
    ['a, WAIVE.', { waive: true }],
    ['2 try again but do not waive', { why: 'try again but do not waive' }],
    ['2 waive nothing', { why: 'waive nothing' }],
    ['2 try once more', { why: 'try once more' }],
  ])('approve %j for a parked milestone', (input, more) => {
    expect(approve(parkedEmpty(), input)).toEqual({ decision: 2, approved: true, via: 'command', ...more })
  })

  test.each([
    ['once', { once: true }],
    ['２ ｏｎｃｅ', { once: true }],
    ['2 go ahead', { why: 'go ahead' }],
  ])('approve %j for a request', (input, more) => {
    expect(approve(asking(), input)).toEqual({ decision: 2, approved: true, via: 'command', ...more })
  })

  test.each(['2 just this once', '2 not once', '2 onec', '2 one time', '2 only this time', '2 仅一次', '2，仅限本次'])(
    'approve %j grants nothing',
    (input) => {
      expect(approve(asking(), input)).toMatch(
        /BAD_INPUT\] That may mean "once".*"\/teamwork-approve 2 once" for one call, or "\/teamwork-approve 2" for all/,
      )
    },
  )
})

test.each([
  ['nothing waits', () => running(['a']), 'No decision is waiting. Nothing needs an answer'],
  ['the campaign has ended', () => overBudget().answer('budget', false), 'CAMPAIGN_ENDED'],
])('there is nothing to answer when %s', (_name, given, refusal) => {
  expect(reject(given(), 'no')).toMatch(refusal)
})
