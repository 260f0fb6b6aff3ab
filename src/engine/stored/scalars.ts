// What the stored shapes are made of.
import { z } from 'zod'

export const text = z.string()
export const count = z.number()
export const texts = z.array(text)
