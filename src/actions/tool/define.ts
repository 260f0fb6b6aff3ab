// What an action of the teamwork tool is. One made with `action` or `view` sees only valid input.
import type { z } from 'zod'
import { Refusal } from '../../base/refusal.ts'
import { describeIssues } from '../../base/validation.ts'
import type { Permissions } from '../../engine/events.ts'
import type { Member, State } from '../../engine/state.ts'
import { closingCall, type Seat } from '../../engine/team/roles.ts'
import type { Health } from '../../engine/views/progress.ts'
import { NO_CAMPAIGN_TEXT } from '../../engine/views/report.ts'
import type { Agent } from '../../host/types.ts'
import type { Campaign } from '../../runtime/campaign.ts'

/** Who is calling, as far as the choice of actions goes. `visitor` is a root session that leads no open campaign. */
export type Audience = 'visitor' | 'lead' | 'helper' | Seat

export const ROOTS = ['visitor', 'lead'] as const
export const VERIFIERS = ['verifier', 'final-auditor'] as const
export const ADVISERS = ['adviser', 'planner', 'vetter'] as const
export const MEMBERS = ['author', ...VERIFIERS, ...ADVISERS] as const
export const EVERYONE = [...ROOTS, 'helper', ...MEMBERS] as const

const CALLERS: Record<Audience, string> = {
  visitor: 'any chat',
  lead: 'the lead',
  helper: 'a helper',
  author: 'an author',
  verifier: 'a verifier',
  'final-auditor': 'the success-auditor',
  adviser: 'an adviser',
  planner: 'an orchestrator',
  vetter: 'the sentinel',
}

export function callersText(callers: readonly Audience[]): string {
  const names = [...new Set(callers)].map((caller) => CALLERS[caller])
  return names.length === EVERYONE.length
    ? 'anyone'
    : new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names)
}

export interface ActionCall {
  campaign: Campaign
  agent: Agent
  audience: Audience
  /** The caller, or the member that it helps. */
  member?: Member
  /** Those open to this caller. */
  actions: Action[]
  signal: AbortSignal
  endTurn(): void
}

/** All that a view needs, which the command line can give too. */
export interface Scene {
  root: string
  state: State | undefined
  /** The command line must read the spare to answer, so only a view that shows it asks. */
  health(): Health
  member?: Member
  ceiling?: Permissions
}

type Text = string | Promise<string>

export interface View {
  /** It may leave out fields of its action's. */
  input: z.ZodObject
  show(input: Record<string, unknown>, scene: Scene): Text
}

export interface Action {
  name: string
  summary: string
  /** Where it does something else for the lead than for a member. */
  forLead?: { summary: string; example: string }
  callers: readonly Audience[]
  /** The callers whose tool schema holds it, which every request pays for. `help` tells the others. Default: all but visitors. */
  listedFor?: readonly Audience[]
  input: z.ZodObject
  /** All the fields that it takes, where `input` shows only the usual ones. */
  accepts?: z.ZodObject
  /** Other names for its fields, most of them a neighbouring action's. A dot leads into an object. */
  aliases?: Record<string, string>
  /** A call that works, as JSON. */
  example: string
  run(input: Record<string, unknown>, call: ActionCall): Text
  /** A chat that calls only such actions has left the campaign alone. One with a `view` need not say so. */
  isReadOnly?: boolean
  /** Present if it, or a part of it, changes nothing and needs no host. */
  view?: View
}

type Declaration<Input extends z.ZodObject> = Omit<Action, 'input' | 'run' | 'view'> & { input: Input }

function validated<Input extends z.ZodObject>(schema: Input, example: string, input: unknown): z.infer<Input> {
  const parsed = schema.safeParse(input)
  if (parsed.success) return parsed.data
  throw new Refusal('BAD_INPUT', `${describeIssues(schema, input).join('; ')}.`, `For example: ${example}`)
}

/** A verifier is given its own words, and all of them, so that copying the example cannot turn its verdict round. */
export function exampleFor(
  { name, example, forLead }: Pick<Action, 'name' | 'example' | 'forLead'>,
  { campaign, member, audience }: ActionCall,
): string {
  if (member && (name === 'verify' || name === 'final')) return closingCall(campaign.current(), member)
  return (audience === 'lead' ? forLead?.example : undefined) ?? example
}

/** An action whose handler sees only valid input. */
export function action<Input extends z.ZodObject>(
  declared: Declaration<Input> & { run(input: z.infer<Input>, call: ActionCall): Text },
): Action {
  return {
    ...declared,
    run: (input, call) => declared.run(validated(declared.input, exampleFor(declared, call), input), call),
  }
}

/** The action as it is described to this caller. */
export const asSeenBy = (audience: Audience, described: Action): Action =>
  audience === 'lead' || audience === 'visitor' ? { ...described, ...described.forLead } : described

export function sceneOf({ campaign, member }: ActionCall): Scene {
  const { root, state, health, journal, hostContext } = campaign
  if (journal.damage) throw journal.damage
  return { root, state, health: () => health, member, ceiling: hostContext.ceiling }
}

export function view<Input extends z.ZodObject>(
  declared: Declaration<Input> & { show(input: z.infer<Input>, scene: Scene): Text },
): Action {
  const show: View['show'] = (input, scene) => declared.show(validated(declared.input, declared.example, input), scene)
  return { ...declared, view: { input: declared.input, show }, run: (input, call) => show(input, sceneOf(call)) }
}

/** A view of a campaign answers without one too. */
export function ofCampaign<Input>(
  show: (input: Input, scene: Scene & { state: State }) => Text,
): (input: Input, scene: Scene) => Text {
  return (input, { state, ...rest }) => (state ? show(input, { ...rest, state }) : NO_CAMPAIGN_TEXT)
}
