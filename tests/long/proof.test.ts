import { describe, expect, test } from 'vitest'
import { seeded, seeds } from '../../harness/random.ts'
import { asApproved, withoutCode } from '../../src/engine/proof/variants.ts'
import { changeOf, found, REACH } from '../unit/engine/proof/changes.ts'
import { LANGUAGES } from '../unit/engine/proof/languages.ts'
import { JS } from '../unit/engine/proof/samples.ts'

describe.each(Object.entries(LANGUAGES))('%s tests', (_name, { path, moved, file, test: one }) => {
  const suite = (values: number[]) => file(values.map((value) => one(`N${value}`, value)).join(''))

  test('may be added to, reordered, split and moved, but never lost', () => {
    for (const seed of seeds(100)) {
      const random = seeded(seed)
      const old = random.list(1, 6, (index) => index + 1)
      const kept = [...old.filter(() => random.chance(0.9)), ...random.list(0, 2, (index) => 10 + index)].toSorted(
        () => random.below(3) - 1,
      )
      const cut = random.below(kept.length + 1)
      const [stays, goes] = [kept.slice(0, cut), kept.slice(cut)]
      const ending = random.pick(['\n', '\r\n'])
      const losses = found([
        [path, suite(old), cut === 0 ? null : suite(stays).replaceAll('\n', ending)],
        [moved, null, suite(goes)],
      ])
      expect(losses.length > 0, `seed ${seed}`).toBe(old.some((value) => !kept.includes(value)))
    }
  })
})

test.each([
  ['many like tests', JS.text.repeat(400)],
  ['one long table', `it.each([${'[1, 2],'.repeat(20_000)}])('a', (a) => {\n  expect(a).toBe(1)\n})\n`],
  ['deep brackets', `const a = ${'['.repeat(20_000)}`],
])('a file of %s is still compared', (_what, text) => {
  expect(found([['a.test.js', text, `// Sums\n${text}`]])).toEqual([])
})

const PIECES = [
  '{',
  '}',
  '(',
  ')',
  '[',
  '\n',
  '\n  ',
  '"',
  "'",
  ';',
  ',',
  '#',
  '#if ',
  'do ',
  'end ',
  'return ',
  'skip ',
  'test_a',
  'it ',
  ': ',
  '= ',
  '\\\n',
  'add_test(',
  '\t',
  '<<EOF',
  '/*',
]
const PATHS =
  'a_test.cc a_test.rb a_test.lua a_test.go t/a.t ATest.php a.feature test.sh src/a.rs Makefile CMakeLists.txt pom.xml Cargo.toml'

test.each(PATHS.split(' '))('any text in %s is read, and loses nothing to other line endings', (path) => {
  for (const seed of seeds(100)) {
    const random = seeded(seed)
    const [text = '', other = ''] = [1, 2].map(() => random.list(0, 40, () => random.pick(PIECES)).join(''))
    expect(found([[path, text, text.replaceAll('\n', '\r\n')]]), `seed ${seed}`).toEqual([])
    const changes = [changeOf([path, text, other])]
    const replaced = [...asApproved(changes, REACH, () => false), ...withoutCode(changes, REACH)]
    expect(
      replaced.filter((each) => each.path !== path || each.text === other),
      `seed ${seed}`,
    ).toEqual([])
  }
})
