// One template's file, checked against the playbook's roles. A mistake is thrown with its line.
import { z } from 'zod'
import { didYouMean } from '../../base/did-you-mean.ts'
import { identifier, prose, shortName } from '../../base/fields.ts'
import { roleProblem } from '../../engine/plan/check-roles.ts'
import { cyclesOf } from '../../engine/plan/graph.ts'
import type { Playbook, Template } from '../../engine/plan/playbook.ts'
import { presetsInput } from '../../engine/plan/schema.ts'
import { listOf, readPage } from './front-matter.ts'

const step = z.strictObject({
  id: identifier,
  deliverable: prose,
  acceptance: prose.optional(),
  writes: listOf(z.string().min(1).max(500)),
  check: prose.optional(),
  per_folder: z.boolean().optional(),
  blocked_by: listOf(z.string()).optional(),
  owner_role: shortName.optional(),
  verified_by: listOf(shortName, 1).optional(),
})
const frontMatter = z.strictObject({
  description: z.string().trim().min(1).max(300),
  words: listOf(shortName).default([]),
  ...presetsInput.shape,
  milestones: z.array(step).min(1).max(50),
})

/** The playbook must hold its roles already. */
export function readTemplateFile(path: string, name: string, playbook: Playbook): Template {
  const { fields, body, mistake } = readPage(path, frontMatter)
  const ids = fields.milestones.map(({ id }) => id)
  const [cycle] = cyclesOf(fields.milestones.map(({ id, blocked_by = [] }) => ({ id, blocked_by })))
  for (const [index, { id, blocked_by = [], owner_role, verified_by = [] }] of fields.milestones.entries()) {
    const unknown = blocked_by.find((each) => !ids.includes(each))
    const problems = {
      id: ids.indexOf(id) < index ? [`id: "${id}" is used twice; rename one`] : [],
      blocked_by: [
        ...(unknown === undefined ? [] : [`blocked_by: no milestone is "${unknown}"${didYouMean(unknown, ids)}`]),
        ...(cycle?.[0] === id ? [`blocked_by: break the cycle ${cycle.join(' → ')}`] : []),
      ],
      owner_role: owner_role === undefined ? [] : roleProblem(playbook, 'owner_role', owner_role, 'author'),
      verified_by: verified_by.flatMap((role) => roleProblem(playbook, 'verified_by', role, 'verifier')),
    }
    for (const [field, [text]] of Object.entries(problems))
      if (text !== undefined) throw mistake({ path: ['milestones', index, field], text })
  }
  return { ...fields, name, guidance: body }
}
