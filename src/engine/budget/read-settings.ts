// Reads what the owner typed after "budget". A figure is taken as it was meant, or refused with the cause.
import { z } from 'zod'
import { Refusal } from '../../base/refusal.ts'
import { oneLine } from '../../base/text.ts'
import { describeIssues } from '../../base/validation.ts'
import { isSameName } from '../../base/words.ts'
import { milestoneCalled } from '../milestones/naming.ts'
import { budgetInput, tokenCount } from '../plan/schema.ts'
import type { State } from '../state.ts'

export type Limit = keyof typeof budgetInput.shape

/** With no amount, the limit or quota is lifted. */
export type BudgetSetting =
  | { kind: 'limit'; name: Limit; amount: number | undefined }
  | { kind: 'quota'; name: string; amount: number | undefined }

const EXAMPLE =
  'For example: spawns=40 parallel=2 tokens=2m cost=20 warn=1500k reserve=0.2, or <milestone>=300k for a quota; "none" lifts a token limit.'
const LIFTABLE: readonly Limit[] = ['tokens', 'cost', 'warn']
const SCALES: Record<string, number> = { '%': 0.01, k: 1e3, m: 1e6, 千: 1e3, 万: 1e4, 百万: 1e6, 千万: 1e7, 亿: 1e8 }
const FIGURE = /^(-?[\d.,_]+)(\D*)$/
const IN_THOUSANDS = /^[1-9]\d{0,2}(?:(?:[,_]\d{3})+(?:\.\d+)?|(?:\.\d{3}){2,})$/

const badInput = (cause: string): Refusal => new Refusal('BAD_INPUT', cause, EXAMPLE)

export function readSettings(state: State, text: string): BudgetSetting[] {
  const words = text
    .normalize('NFKC')
    .replace(/(?<=\d) (?=[%千万百亿])/g, '')
    // A comma or a full stop ends a pair, unless it stands inside a figure or a name.
    .split(/[\s=:;、。]+|(?<!\d),|,(?!\d)|\.(?=\s|$)/)
    .filter(Boolean)
  const settings: BudgetSetting[] = []
  for (let index = 0; index < words.length; index += 2) {
    const [name = '', figure] = words.slice(index, index + 2)
    const setting = settingOf(state, name, figure)
    const isSetTwice = settings.some((other) => other.name === setting.name && other.amount !== setting.amount)
    if (isSetTwice) throw badInput(`${setting.name} is given two different figures.`)
    settings.push(setting)
  }
  return settings
}

function settingOf(state: State, written: string, figure: string | undefined): BudgetSetting {
  const limit = budgetInput.keyof().options.find((name) => isSameName(name, written))
  if (limit) {
    const amount = amountOf(limit, figure, budgetInput.shape[limit], LIFTABLE.includes(limit))
    return { kind: 'limit', name: limit, amount }
  }
  const territories = [...(state.approved?.territories.keys() ?? [])]
  const name =
    territories.find((each) => each === written) ??
    milestoneCalled(state, written)?.id ??
    territories.find((each) => isSameName(each, written))
  if (name === undefined)
    throw badInput(`${JSON.stringify(oneLine(written, 40))} is not a limit, a milestone or a territory.`)
  return { kind: 'quota', name, amount: amountOf(name, figure, tokenCount, true) }
}

function amountOf(name: string, text: string | undefined, schema: z.ZodType, isLiftable: boolean): number | undefined {
  if (text === undefined) throw badInput(`${name} has no figure.`)
  if (isSameName(text, 'none')) {
    if (isLiftable) return undefined
    throw badInput(`${name} cannot be lifted; give it a figure.`)
  }
  const amount = figureIn(name, name === 'cost' ? text.replace(/^\p{Sc}|[\p{Sc}元]$/u, '') : text)
  const [problem] = describeIssues(z.object({ [name]: schema }), { [name]: amount })
  if (problem === undefined) return amount
  const isFraction = name !== 'reserve' && name !== 'cost' && !Number.isInteger(amount)
  throw badInput(isFraction ? `${name}: ${text} is not a whole number.` : `${problem}.`)
}

function figureIn(name: string, text: string): number {
  const [, digits = '', suffix = ''] = FIGURE.exec(text.toLowerCase()) ?? []
  const shown = JSON.stringify(oneLine(text, 40))
  // Many countries write two thousand so.
  if (suffix === '' && /^[1-9]\d{0,2}\.\d{3}$/.test(digits)) {
    const [small, large] = [Number(digits), digits.replace('.', '')]
    throw badInput(`${name}: ${shown} could mean ${small} or ${large}; write it without the point.`)
  }
  if (suffix === '%' && name !== 'reserve') throw badInput(`${name}: ${shown} is a share, which only reserve takes.`)
  const scale = suffix === '' ? 1 : SCALES[suffix]
  const plain = IN_THOUSANDS.test(digits) ? digits.replace(/[,_]|\.(?=.*\.)|(?<=\..*)\./g, '') : digits
  const amount = Number(plain) * Number(scale)
  if (digits === '' || Number.isNaN(amount))
    throw badInput(`${name}: ${shown} is not a figure such as 2000, 2,000, 1.5k, 2m or 200万.`)
  return Number(amount.toPrecision(15))
}
