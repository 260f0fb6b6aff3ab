// Lays the milestones out from the top down, each below all that it waits for.
import type { Spec } from '../../engine/views/live/types.ts'

export const GRAPH_WIDTH = 358
const GAP = 8

export interface Graph {
  height: number
  nodeHeight: number
  /** The middle of each node's top edge, and its width. */
  places: Map<string, { x: number; y: number; width: number }>
}

export function layOut(specs: Pick<Spec, 'id' | 'after'>[]): Graph {
  const isLarge = specs.length > 12
  const [perRow, nodeHeight, rowGap] = isLarge ? [5, 24, 20] : [3, 30, 26]
  const after = new Map(specs.map((spec) => [spec.id, spec.after]))
  const depths = new Map<string, number>()
  const depthOf = (id: string): number => {
    const depth =
      depths.get(id) ?? 1 + Math.max(-1, ...(after.get(id) ?? []).filter((each) => after.has(each)).map(depthOf))
    depths.set(id, depth)
    return depth
  }
  const layers: string[][] = []
  for (const { id } of specs) (layers[depthOf(id)] ??= []).push(id)

  const places: Graph['places'] = new Map()
  // Under its dependencies, so that few edges cross.
  const pull = (id: string): number => {
    const above = (after.get(id) ?? []).flatMap((each) => places.get(each)?.x ?? [])
    return above.reduce((sum, x) => sum + x, 0) / (above.length || 1)
  }
  let y = 0
  for (const layer of layers) {
    const ordered = layer.toSorted((a, b) => pull(a) - pull(b))
    const size = Math.ceil(ordered.length / Math.ceil(ordered.length / perRow))
    for (let first = 0; first < ordered.length; first += size) {
      const row = ordered.slice(first, first + size)
      const pitch = Math.min((GRAPH_WIDTH + GAP) / row.length, isLarge ? 92 : 140)
      for (const [index, id] of row.entries())
        places.set(id, { x: GRAPH_WIDTH / 2 + (index - (row.length - 1) / 2) * pitch, y, width: pitch - GAP })
      y += nodeHeight + (first + size < ordered.length ? GAP : rowGap)
    }
  }
  return { height: Math.max(0, y - rowGap), nodeHeight, places }
}
