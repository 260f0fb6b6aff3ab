export interface Random {
  below(limit: number): number
  chance(probability: number): boolean
  pick<Item>(items: readonly Item[]): Item
  list<Item>(least: number, most: number, make: (index: number) => Item): Item[]
}

/** A small seeded generator, so that a failing case can be run again. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1
  const fraction = (): number => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  const below = (limit: number): number => Math.floor(fraction() * limit)
  return {
    below,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item,
    list: <Item>(least: number, most: number, make: (index: number) => Item): Item[] =>
      Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index)),
  }
}

/** The number of seeds to try; set SEEDS for a longer run. */
export const seeds = (usual: number): number[] =>
  Array.from({ length: Number(process.env.SEEDS ?? usual) }, (_, seed) => seed)
