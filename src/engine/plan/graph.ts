// The shape of a plan's dependencies: its cycles and its longest chains.
import type { MilestoneSpec } from '../events.ts'

/** Dependency cycles, each as a path that ends where it began. No milestone is named in two of them. */
export function cyclesOf(specs: readonly Pick<MilestoneSpec, 'id' | 'blocked_by'>[]): string[][] {
  const dependencies = new Map<string, string[]>()
  for (const { id, blocked_by } of specs) dependencies.set(id, [...(dependencies.get(id) ?? []), ...blocked_by])
  const cycles: string[][] = []
  const visited = new Set<string>()
  const reported = new Set<string>()
  const trail: string[] = []
  const depthOf = new Map<string, number>()
  const visit = (id: string): void => {
    const depth = depthOf.get(id)
    if (depth !== undefined && !reported.has(id)) {
      const cycle = trail.slice(depth)
      if (!cycle.some((member) => reported.has(member))) cycles.push([...cycle, id])
      for (const member of cycle) reported.add(member)
    }
    if (visited.has(id)) return
    visited.add(id)
    depthOf.set(id, trail.push(id) - 1)
    for (const dependency of dependencies.get(id) ?? []) visit(dependency)
    trail.pop()
    depthOf.delete(id)
  }
  for (const id of dependencies.keys()) visit(id)
  return cycles
}

/** For each milestone, the longest chain that begins with it. */
export type Chains = Map<string, { length: number; next?: string }>

/** The specs must hold no cycle. */
export function chainsOf(specs: readonly MilestoneSpec[]): Chains {
  const dependents = new Map<string, string[]>(specs.map(({ id }) => [id, []]))
  for (const { id, blocked_by } of specs) for (const dependency of blocked_by) dependents.get(dependency)?.push(id)
  const chains: Chains = new Map()
  const lengthOf = (id: string): number => {
    let chain = chains.get(id)
    if (!chain) {
      const [next] = (dependents.get(id) ?? []).toSorted((a, b) => lengthOf(b) - lengthOf(a))
      chain = { length: 1 + (next === undefined ? 0 : lengthOf(next)), next }
      chains.set(id, chain)
    }
    return chain.length
  }
  for (const { id } of specs) lengthOf(id)
  return chains
}

export function criticalPath(specs: readonly MilestoneSpec[]): string[] {
  const chains = chainsOf(specs)
  const path: string[] = []
  const [first] = [...chains].toSorted(([, a], [, b]) => b.length - a.length)
  for (let id = first?.[0]; id !== undefined; id = chains.get(id)?.next) path.push(id)
  return path
}
