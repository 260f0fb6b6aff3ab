import { expect, test } from 'vitest'
import { readGlob } from '../../src/engine/files/globs.ts'
import { covers, overlaps, pathSetOf } from '../../src/engine/files/path-set.ts'
import { seeded, seeds } from '../../harness/random.ts'
import { locate } from '../unit/engine/world.ts'

const pathSet = (written: string) => pathSetOf((readGlob(written, locate) as any).globs, false)

test('matching agrees with a plain reading of the pattern, and no overlap is missed', () => {
  const names = ['a', 'b', 'ab', '[a]', '(b)', '+a']
  const paths = names.flatMap((x) => [x, ...names.flatMap((y) => [`${x}/${y}`, ...names.map((z) => `${x}/${y}/${z}`)])])
  const plainly = (pattern: string) => {
    if (!/[*?]/.test(pattern)) return (path: string) => path === pattern || path.startsWith(`${pattern}/`)
    const segments = pattern.replace(/\*\*$/, '**/*').split('/')
    const name = (segment: string) =>
      segment
        .replace(/[[\]()+]/g, '\\$&')
        .replaceAll('?', '[^/]')
        .replaceAll('*', '[^/]*')
    const regex = new RegExp(
      `^${segments.map((segment) => (segment === '**' ? '([^/]+/)*' : `${name(segment)}/`)).join('')}$`,
    )
    return (path: string) => regex.test(`${path}/`)
  }
  for (const seed of seeds(600)) {
    const random = seeded(seed)
    const make = () =>
      random.list(1, 3, () => random.pick([...names, '*', '**', 'a*', '*b', '?', '?a?', '*[a]'])).join('/')
    const [a, b] = [make(), make()]
    const covered = paths.filter((path) => covers(pathSet(a), path))
    expect(covered, a).toEqual(paths.filter(plainly(a)))
    if (covered.some(plainly(b))) expect(overlaps(pathSet(a), pathSet(b)), `${a} ${b}`).toBe(true)
  }
})
