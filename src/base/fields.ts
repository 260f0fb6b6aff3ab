// The kinds of field that plans, actions and the owner's verbs share.
import { z } from 'zod'

export const prose = z.string().trim().min(1).max(20_000)
export const shortName = z.string().trim().min(1).max(64)
export const modelName = z.string().regex(/^[\w][\w.:/@+-]{0,127}$/, 'must be a model id, such as deepseek-v4-pro')

/** Safe as the name of a file. */
export const identifier = z.string().refine((text) => /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(text), {
  error: 'must be up to 64 letters, digits, "_", "." or "-", such as "m1"',
})
