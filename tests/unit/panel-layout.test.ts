import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { seeded, seeds } from '../../harness/random.ts'
import { ART, artOf } from '../../src/panel/team/art.ts'
import { GRAPH_WIDTH, layOut } from '../../src/panel/plan/layout.ts'
import { BUTTON, PANEL, place } from '../../src/panel/window/placement.ts'
import { rowsOf } from '../../src/panel/team/layout.ts'
import { DICTIONARIES } from '../../src/panel/i18n/words.ts'

test('wherever it is put, the panel stays in the window and off the composer', () => {
  const composer = { left: 390, right: 1166, top: 594, isDialog: false }
  for (const seed of seeds(300)) {
    const random = seeded(seed)
    const spot = { right: random.below(3_000) - 500, top: random.below(2_000) - 500 }
    const { right, top, width, maxHeight } = place(spot, random.pick([PANEL, BUTTON]), {
      width: 1280,
      height: 720,
      composer,
    })
    const isBeside = 1280 - right <= composer.left || 1280 - right - width >= composer.right
    expect(Math.min(right, top, 1280 - right - width)).toBeGreaterThan(0)
    expect(top + maxHeight).toBeLessThan(isBeside ? 720 : composer.top)
  }
  expect(place(undefined, PANEL, { width: 320, height: 600 }).width).toBe(304)
})

test('in any plan, each milestone is below what it waits for and overlaps no other', () => {
  for (const seed of seeds(40)) {
    const random = seeded(seed)
    const specs = Array.from({ length: 1 + random.below(60) }, (_, index) => ({
      id: `m${index}`,
      after: index === 0 ? [] : random.list(0, 2, () => `m${random.below(index)}`),
    })).toReversed()
    const { places } = layOut(specs)
    for (const { id, after } of specs) {
      const { x, y, width } = places.get(id)!
      expect(after.filter((each) => places.get(each)!.y >= y)).toEqual([])
      expect([...places.values()].filter((other) => other.y === y && Math.abs(other.x - x) < width)).toHaveLength(1)
      expect(Math.abs(x - GRAPH_WIDTH / 2) + width / 2).toBeLessThanOrEqual(GRAPH_WIDTH / 2 + 0.01)
    }
  }
})

test("every live member has a seat, and a project's own role is drawn as its kind", () => {
  const workers = Array.from({ length: 9 }, (_, index) => ({
    id: `w${index}`,
    role: 'worker',
    kind: 'author',
    activity: index === 0 ? 'done' : 'working',
  }))
  const members: any[] = [...workers, { id: 'own', role: 'constructor', kind: 'verifier', activity: 'reviewing' }]
  const seats = rowsOf(members).flatMap((row): any[] => row.seats)
  expect(seats.flatMap(({ member }) => member?.id ?? [])).toEqual(members.slice(1).map(({ id }) => id))
  expect(new Set(seats.flatMap(({ role }) => role ?? []))).toEqual(new Set([...Object.keys(ART), 'constructor']))
  expect(artOf('constructor', 'verifier')).toBe(ART.critic)
})

test('both languages fill the same blanks', () => {
  const blanks = (words: Record<string, string>) =>
    Object.entries(words).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.toSorted()])
  expect(blanks(DICTIONARIES.zh)).toEqual(blanks(DICTIONARIES.en))
})

test('every built-in role has a robot of its own', () => {
  expect(
    Object.keys(ART)
      .map((role) => `${role}.md`)
      .toSorted(),
  ).toEqual(readdirSync('agents').toSorted())
})
