// The owner changes limits while the campaign runs.
import { z } from 'zod'
import { requireKind, requireOpen, type Actor } from '../team/actors.ts'
import { spawnsFree, withQuota } from './spawns.ts'
import type { Event } from '../events.ts'
import { describeIssues } from '../../base/validation.ts'
import { budgetInput, tokenCount } from '../plan/schema.ts'
import { Refusal } from '../../base/refusal.ts'
import type { State } from '../state.ts'
import { oneLine } from '../../base/text.ts'

const EXAMPLE =
  'For example: spawns=40 parallel=2 tokens=2m warn=1500k reserve=0.2, or <milestone>=300k for a quota; "none" lifts a token limit.'
const SCALES: Record<string, number> = { '': 1, k: 1e3, m: 1e6 }
const LIFTABLE = new Set(['tokens', 'warn'])

function amountOf(text: string): number | string {
  const [, digits, scale = ''] = /^(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)([km]?)$/i.exec(text) ?? []
  return digits === undefined
    ? text
    : Number((Number(digits.replaceAll(',', '')) * (SCALES[scale.toLowerCase()] ?? 1)).toPrecision(15))
}

/** `settings` is pairs such as `spawns=40` or `tokens 2m`. One bad pair changes nothing. */
export function changeBudget(state: State, actor: Actor, settings: string): Event[] {
  requireKind(actor, ['owner'], 'change the budget')
  requireOpen(state)
  const words = settings.split(/[\s=:]+/).filter(Boolean)
  let { budget } = state
  for (let index = 0; index < words.length; index += 2) {
    const [written = '', text = ''] = words.slice(index)
    const name = written.toLowerCase()
    const isLimit = Object.hasOwn(budgetInput.shape, name)
    if (!isLimit && !state.milestones.has(written) && !state.approved?.territories.has(written))
      throw new Refusal(
        'BAD_INPUT',
        `${JSON.stringify(oneLine(written, 40))} is not a limit, a milestone or a territory.`,
        EXAMPLE,
      )
    const lifts = text.toLowerCase() === 'none' && (!isLimit || LIFTABLE.has(name))
    const [problem] = lifts
      ? []
      : describeIssues(isLimit ? budgetInput : z.object({ [name]: tokenCount }), { [name]: amountOf(text) })
    if (problem !== undefined) throw new Refusal('BAD_INPUT', `${problem}.`, EXAMPLE)
    const amount = lifts ? undefined : Number(amountOf(text))
    budget = isLimit ? { ...budget, [name]: amount } : withQuota(budget, written, amount)
  }
  const least = state.budget.spawns - spawnsFree(state)
  if (budget.spawns !== state.budget.spawns && budget.spawns < least) {
    throw new Refusal('BAD_INPUT', `${budget.spawns} spawns cannot finish the plan.`, `Give at least spawns=${least}.`)
  }
  if (words.length > 0 && !state.approved)
    throw new Refusal(
      'GATE_CLOSED',
      'The budget is part of the plan until that is approved.',
      'Approve the plan first, or reject it and name the limits that you want.',
    )
  return words.length === 0 ? [] : [{ type: 'budget-changed', budget }]
}
