import type { MilestoneSpec } from './events.ts'

/** Dependency cycles, each as a path that ends where it began. No milestone is named in two of them. */
export function cyclesOf(specs: MilestoneSpec[]): string[][] {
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
