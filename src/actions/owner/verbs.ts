// Reads what the owner typed after "reassign" or "fail".
import { OWNER } from '../../engine/team/actors.ts'
import type { Permissions } from '../../engine/events.ts'
import { modelName } from '../../engine/plan/schema.ts'
import { failMilestone, reassign } from '../../engine/milestones/reassign.ts'
import { Refusal } from '../../base/refusal.ts'
import { oneLine } from '../../base/text.ts'
import type { Rule } from '../../runtime/campaign.ts'
import { redact } from '../../base/redact.ts'

export interface Order {
  rule: Rule
  question: string
  done: string
}

function milestoneAndRest(input: string, example: string): [string, string | undefined] {
  const [, id, rest] = /^(\S+)(?:\s+(.+))?$/s.exec(input) ?? []
  if (id !== undefined) return [id, rest]
  throw new Refusal('BAD_INPUT', 'Name a milestone.', `For example: ${example}. /teamwork-status lists them.`)
}

export function readReassignment(input: string, ceiling?: Permissions): Order {
  const [id, model] = milestoneAndRest(input, '/teamwork-reassign api')
  const { models } = ceiling?.roles ?? {}
  if (!modelName.optional().safeParse(model).success) {
    const example = `For example: /teamwork-reassign ${oneLine(id, 64)} deepseek-v4-pro`
    throw new Refusal('BAD_INPUT', "A model is named by one word, its id at the lead's provider.", example)
  }
  if (model !== undefined && models && !models.includes(model)) {
    const nextStep = `Leave the model out${models.map((each) => `, or name ${each}`).join('')}.`
    throw new Refusal('PERMISSION_DENIED', `This DSH's operator does not allow ${model}.`, nextStep)
  }
  const worker = `a fresh worker${model ? ` on ${model}` : ''}`
  return {
    rule: (state) => reassign(state, OWNER, id, model),
    question: `Hand ${id} to ${worker}?`,
    done: `The next work on ${id} goes to ${worker}. The edits stay, and no attempt is spent.`,
  }
}

export function readFailing(input: string): Order {
  const [id, why] = milestoneAndRest(input, '/teamwork-fail api We no longer need it')
  return {
    rule: (state) => failMilestone(state, OWNER, id, why && redact(oneLine(why, 2_000))),
    question: `Give ${id} up?`,
    done: `${id} is given up. Its edits are shelved, and what waits for it is skipped.`,
  }
}
