import { messageOf, Refusal } from '../base/refusal.ts'
import type { Context, Services } from './types.ts'

type Method<Name extends keyof Services> = keyof Services[Name] & string

/**
 * What a campaign cannot be enforced without; of an inner list, any one will do. None is a declared injection, as a
 * missing one stops DSH booting.
 */
const NEEDED: { [Name in keyof Services]?: readonly (Method<Name> | Method<Name>[])[] } = {
  agents: ['get', 'list'],
  commands: ['register'],
  dshHomePath: [],
  sandboxPolicy: ['resolve'],
  sessionPersistence: [],
  shell: ['resolve', ['start', 'execute']],
  subagents: ['getProvider', ['startContinuable', 'startActivation'], ['followup', 'sendMessage']],
  systemPrompt: ['context', 'variable'],
  tools: ['register', 'guard', 'get'],
}

export const SUBAGENT_PROVIDER = 'spawn'

function lacks(ctx: Context, name: keyof Services): string[] {
  const service: object | undefined = ctx.get(name)
  if (!service) return [name]
  const methods: readonly (string | string[])[] = NEEDED[name] ?? []
  const has = (method: string): boolean => typeof Reflect.get(service, method) === 'function'
  return methods
    .map((choices) => [choices].flat())
    .filter((choices) => !choices.some(has))
    .map((choices) => choices.map((method) => `${name}.${method}`).join(' or '))
}

function unsupported(missing: string[]): Refusal {
  return new Refusal(
    'HOST_UNSUPPORTED',
    `This DSH lacks what a campaign needs: ${missing.join(', ')}.`,
    'Enable the plugins that provide these in this profile, or use DSH 0.1.0-rc.8.',
  )
}

export function supportProblem(ctx: Context): Refusal | undefined {
  const missing = (Object.keys(NEEDED) as (keyof Services)[]).flatMap((name) => lacks(ctx, name))
  if (lacks(ctx, 'subagents').length === 0 && !need(ctx, 'subagents').getProvider(SUBAGENT_PROVIDER)) {
    missing.push(`the subagent provider "${SUBAGENT_PROVIDER}"`)
  }
  return missing.length > 0 ? unsupported(missing) : undefined
}

export function need<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const service = ctx.get(name)
  if (!service) throw unsupported([name])
  return service
}

export const warn = (ctx: Context, problem: unknown): void => ctx.logger.warn(`dsh-teamwork: ${messageOf(problem)}`)

/** Registers with a service whenever it is there and whole. */
export function whenAvailable<Name extends keyof Services>(
  ctx: Context,
  name: Name,
  use: (service: Services[Name]) => void,
): void {
  ctx.inject([name], (injected) => {
    try {
      if (lacks(ctx, name).length === 0) use(injected[name])
    } catch (error) {
      // As when another plugin has taken one of our names. A throw here would stop DSH booting.
      warn(ctx, error)
    }
  })
}
