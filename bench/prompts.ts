// What the plugin adds to each role's first request, in the real host, with the blackboard full.
import { rmSync } from 'node:fs'
import { AUTO_APPROVAL, boot, installPlugin, newPlace, scratchFolder } from '../harness/dsh.ts'
import { startModel, teamwork, textOf, write, type ModelRequest, type Part, type Seat } from '../harness/model.ts'
import { closingCallFor, seatFor } from '../src/engine/team/roles.ts'
import { builtInRoles } from '../src/runtime/playbook/load.ts'
import type { Figure } from './figures.ts'

const TARGET_BYTES = 6_000
const VERIFIERS = ['critic', 'challenger', 'empirical-challenger', 'auditor']
const PLAN = {
  // The pattern and the level with the longest notes for members.
  pattern: 'document-review',
  integrity: 'benchmark',
  vet: true,
  budget: { spawns: 40 },
  milestones: [
    { id: 'a', deliverable: 'A', acceptance: 'A', files: ['a'], check: 'test -f a', verified_by: VERIFIERS },
    { id: 'b', deliverable: 'B', acceptance: 'B', files: ['test/b'], owner_role: 'test-writer' },
  ],
}

async function* play({ role: name, milestone }: Seat): Part {
  const role = builtInRoles().find((each) => each.name === name)
  if (!role) {
    yield teamwork('init', { objective: 'O' })
    const notes = Array.from({ length: 50 }, (_, index) => [`note-${index}`, 'word '.repeat(index + 1)])
    yield teamwork('blackboard-post', { update: Object.fromEntries(notes) })
    yield teamwork('dispatch', { advisers: ['explorer', 'spec-miner', 'orchestrator'].map((each) => ({ role: each })) })
    yield teamwork('plan', PLAN)
    yield teamwork('approve')
    return
  }
  if (role.kind === 'author') yield write(milestone === 'a' ? 'a' : 'test/b', 'x\n')
  yield { name: 'teamwork', input: JSON.parse(closingCallFor(role, seatFor(role, milestone === '-'))) as object }
}

/** The first message without the plan or diff that it quotes, the charter, and the tool's schema. */
function addedTo({ brief, body }: ModelRequest): number {
  const message = brief.replace(/^(The plan|The change, as measured|Milestones):\n```\n[^]*?\n```/gm, '')
  const [charter = ''] = /Teamwork campaign\. Objective[^]*/.exec(body.messages.map(textOf).at(-1) ?? '') ?? []
  const tool = JSON.stringify(body.tools?.find((each) => each.function.name === 'teamwork'))
  return Buffer.byteLength(message + charter + tool)
}

export async function promptFigures(): Promise<Figure[]> {
  const folder = scratchFolder()
  const model = await startModel(play)
  try {
    await installPlugin(folder, ['headless'])
    const launch = { modelUrl: model.url, patch: [AUTO_APPROVAL] }
    const { code, stderr } = await boot(newPlace(folder), 'headless', ['O'], launch).exited
    if (code !== 0) throw new Error(`The campaign did not complete: ${stderr}`)
    return builtInRoles().map(({ name }) => {
      const first = model.requests.find(({ role }) => role === name)
      if (!first) throw new Error(`No ${name} was started.`)
      return {
        name: `Added to the first request of the ${name}`,
        value: addedTo(first),
        unit: 'bytes',
        target: TARGET_BYTES,
      }
    })
  } finally {
    model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
