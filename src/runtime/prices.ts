// What a request cost, by the operator's prices. None are shipped, as they would go out of date.
import { z } from 'zod'
import type { Frozen } from '../base/frozen.ts'
import type { Usage } from '../host/usage.ts'

const TOKENS_PER_PRICE = 1_000_000
const ANY_MODEL = '*'

const price = z.number().min(0)
const modelPrices = z.strictObject({ input: price, cached: price, output: price, cache_write: price.optional() })

export const pricesSchema = z.strictObject({
  currency: z
    .string()
    .regex(/^[\p{L}\p{Sc}]{1,8}$/u, 'expected a code or a sign, such as USD or ¥')
    .describe('What the prices are in, such as `USD`'),
  models: z
    .record(z.string(), modelPrices)
    .describe("Each model's `input`, `cached` and `output` price for a million tokens. `*` stands for any other"),
})

export type Prices = Frozen<z.infer<typeof pricesSchema>>

function ratesOf(prices: Prices | undefined, model = ANY_MODEL): Prices['models'][string] | undefined {
  const name = [model, ANY_MODEL].find((each) => prices && Object.hasOwn(prices.models, each))
  return name === undefined ? undefined : prices?.models[name]
}

export function unpricedFallbackWarning(prices: Prices | undefined, model: string): string | undefined {
  if (!prices || ratesOf(prices, model)) return undefined
  return `The fallback model ${model} has no price, so a cost limit stops counting when it takes over. Add it to prices.models.`
}

/** Undefined for a model that has no price. */
export function costOf(
  prices: Prices | undefined,
  { model, input, cacheRead, cacheWrite, output }: Usage,
): number | undefined {
  const rates = ratesOf(prices, model)
  if (!rates) return undefined
  const written = cacheWrite * (rates.cache_write ?? rates.input)
  return (input * rates.input + cacheRead * rates.cached + written + output * rates.output) / TOKENS_PER_PRICE
}
