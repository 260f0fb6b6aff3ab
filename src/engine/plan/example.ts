// The example in a refusal of a plan.
import type { MilestoneSpec } from '../events.ts'

/** A valid two-milestone plan, made from what was usable in a refused one so that it reads as its correction. */
export function correctedExample(usable: readonly MilestoneSpec[] = []): string {
  const milestones = ['m1', 'm2'].map((id, index) => {
    const { deliverable = '', files = [] } = usable[index] ?? {}
    return {
      id,
      deliverable: deliverable.slice(0, 80) || 'What this milestone delivers',
      files: files.length > 0 ? files.slice(0, 3) : [`src/${id}/**`],
      ...(index === 0 ? { check: 'npm test' } : { blocked_by: ['m1'] }),
    }
  })
  return JSON.stringify({ action: 'plan', milestones })
}
