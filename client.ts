import type { ClientContext } from './src/panel/host.ts'
import { install } from './src/panel/install.tsx'

/** A declared injection that is absent, or an error thrown from here, would replace the host's whole UI with an error. */
export function apply(ctx: ClientContext): void {
  const safely = (work: () => void): void => {
    try {
      work()
    } catch (error) {
      console.warn('dsh-teamwork: the panel could not start; its slash commands still work.', error)
    }
  }
  safely(() => ctx.inject(['slots', 'sessions', 'locale'], (scope) => safely(() => install(scope))))
}
