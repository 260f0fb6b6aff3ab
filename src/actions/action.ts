import type { z } from 'zod'
import { describeIssues } from '../engine/input.ts'
import { Refusal } from '../engine/refusal.ts'
import type { Role } from '../engine/roles.ts'
import type { Agent } from '../host/types.ts'
import type { Campaign } from '../runtime/campaign.ts'

/** Who is calling, as far as the choice of actions goes. `visitor` is a root session that leads no open campaign. */
export type Audience = 'visitor' | 'lead' | 'helper' | Role

export interface ActionCall {
  campaign: Campaign
  agent: Agent
  audience: Audience
  /** Those open to this caller. */
  actions: Action[]
  signal: AbortSignal
  endTurn(): void
}

export interface Action {
  name: string
  summary: string
  callers: readonly Audience[]
  /** A caller that learns of it only from a message that names it, which keeps its tool schema small. */
  unlistedFor?: Audience
  input: z.ZodObject
  /** A call that works, as JSON. */
  example: string
  run(input: Record<string, unknown>, call: ActionCall): string | Promise<string>
}

type Declaration<Input extends z.ZodObject> = Omit<Action, 'input' | 'run'> & {
  input: Input
  run(input: z.infer<Input>, call: ActionCall): string | Promise<string>
}

/** An action whose handler sees only valid input. */
export function action<Input extends z.ZodObject>(declared: Declaration<Input>): Action {
  return {
    ...declared,
    run(input, call) {
      const parsed = declared.input.safeParse(input)
      if (parsed.success) return declared.run(parsed.data, call)
      const problems = describeIssues(declared.input, input).join('; ')
      throw new Refusal('BAD_INPUT', `${problems}.`, `For example: ${declared.example}`)
    },
  }
}
