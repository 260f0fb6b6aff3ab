import { expect, test } from 'vitest'
import { readSettings } from '../../../../src/engine/budget/read-settings.ts'
import { running, World } from '../world.ts'

const campaign = () =>
  running(['api', 'Web', 'm.1', '3', '登录'], {
    territories: ['Core', 'API'].map((name) => ({ name, boundary: ['x'] })),
  })
const read = (text: string) => readSettings(campaign().state, text)
const figures = (text: string) => Object.fromEntries(read(text).map(({ name, amount }) => [name, amount]))

test.each([
  ['2000', 2000],
  ['2,000', 2000],
  ['12,345,678', 12_345_678],
  ['2_000', 2000],
  ['2.000.000', 2e6],
  ['120.000.000', 12e7],
  ['2.0', 2],
  ['2.0000', 2],
  ['2000.000', 2000],
  ['300k', 3e5],
  ['1.1K', 1100],
  ['1,500k', 15e5],
  ['1,500.25k', 1_500_250],
  ['2m', 2e6],
  ['4.1M', 41e5],
  ['1.250m', 125e4],
  ['.5m', 5e5],
  ['5千', 5000],
  ['200万', 2e6],
  ['200 万', 2e6],
  ['2百万', 2e6],
  ['3千万', 3e7],
  ['1.5亿', 15e7],
  ['２ｍ', 2e6],
  ['２，０００', 2000],
  ['１．５Ｍ', 15e5],
  ['none', undefined],
  ['ＮＯＮＥ', undefined],
])('warn=%s means %s', (figure, amount) => {
  expect(read(`warn=${figure}`)).toEqual([{ kind: 'limit', name: 'warn', amount }])
})

test.each(['0.2', '.2', '0.200', '20%', '20 %', '２０％'])('reserve=%s is a fifth', (figure) => {
  expect(figures(`reserve=${figure}`)).toEqual({ reserve: 0.2 })
})

test.each([
  'warn=2m parallel=2',
  'warn=2m, parallel=2',
  'warn=2m,parallel=2',
  'warn=2,000,000,parallel=2',
  'warn 2m parallel 2',
  'warn: 2m; parallel: 2.',
  'warn=2m. parallel=2',
  'parallel=2 warn=2m.',
  '  WARN = 2M\nParallel = 2  ',
  'ｗａｒｎ＝２ｍ，　ｐａｒａｌｌｅｌ＝２',
  'warn：200万、parallel：2。',
  'warn=2m parallel=2 warn=2000k',
])('%j sets both limits', (text) => expect(figures(text)).toEqual({ warn: 2e6, parallel: 2 }))

test.each(['', '  ', ','])('%j sets nothing', (text) => expect(read(text)).toEqual([]))

test.each([
  ['api', 'api'],
  ['web', 'Web'],
  ['ＷＥＢ', 'Web'],
  ['M.1', 'm.1'],
  ['3', '3'],
  ['登录', '登录'],
  ['core', 'Core'],
  ['API', 'API'],
  ['Api', 'api'],
])('%s names the quota of %s', (written, name) => {
  expect(read(`${written}=300k`)).toEqual([{ kind: 'quota', name, amount: 3e5 }])
})

test('"none" lifts a quota, and the limit on tokens', () => {
  expect(figures('api=none tokens=none')).toStrictEqual({ api: undefined, tokens: undefined })
})

test.each([
  ['warn=2.000', 'warn: "2.000" could mean 2 or 2000; write it without the point.'],
  ['warn=２５０．５００', 'warn: "250.500" could mean 250.5 or 250500'],
  ['warn=1,5m', 'warn: "1,5m" is not a figure such as 2000, 2,000, 1.5k, 2m or 200万.'],
  ['warn=0,500m', '"0,500m" is not a figure'],
  ['warn=20,00', '"20,00" is not a figure'],
  ['warn=2,0000', '"2,0000" is not a figure'],
  ['warn=2000,000', '"2000,000" is not a figure'],
  ['warn=2.000,5', '"2.000,5" is not a figure'],
  ['warn=2mb', '"2mb" is not a figure'],
  ['warn=2万5', '"2万5" is not a figure'],
  ['warn=~2m', '"~2m" is not a figure'],
  ['warn=lots', '"lots" is not a figure'],
  ['warn=2 000', '"000" is not a limit, a milestone or a territory.'],
  ['warn=2.5', 'warn: 2.5 is not a whole number.'],
  ['warn=0', 'warn: Too small: expected number to be >=1.'],
  ['api=-5', 'api: Too small'],
  ['parallel=65', 'parallel: Too big: expected number to be <=64.'],
  ['reserve=20', 'reserve: Too big'],
  ['reserve=95%', 'reserve: Too big'],
  ['tokens=200%', 'tokens: "200%" is a share, which only reserve takes.'],
  ['api=50%', 'api: "50%" is a share'],
  ['spawns=none', 'spawns cannot be lifted; give it a figure.'],
  ['warn=2m parallel', 'parallel has no figure.'],
  ['token=2m', '"token" is not a limit, a milestone or a territory.'],
  ['web=1k WEB=2k', 'Web is given two different figures.'],
  ['spawns=9 warn=1k warn=none', 'warn is given two different figures.'],
])('%s is refused with its cause', (text, cause) => expect(() => read(text)).toThrow(cause))

test('a refusal gives its code and an example, also before there is a plan', () => {
  expect(() => readSettings(new World().state, 'api=1k')).toThrow(
    /^\[BAD_INPUT\] "api" is not .* For example: spawns=40/,
  )
})
