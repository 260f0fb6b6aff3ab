// What every campaign in one host shares: the host itself, its identity as a driver, and the operator's config.
import type { Refusal } from '../base/refusal.ts'
import type { DriverIdentity, Permissions } from '../engine/events.ts'
import type { Host } from '../host/host.ts'
import type { Prices } from './prices.ts'

export interface HostContext {
  host: Host
  identity: DriverIdentity
  /** Why this host cannot run a campaign, if it cannot. */
  obstacle(): Refusal | undefined
  /** The operator's limits, which no plan or grant can lift. */
  ceiling: Permissions | undefined
  /** Otherwise no new campaign may begin. */
  enabled: boolean
  watchdogMinutes: number
  /** Without a provider, it is at that of the model which failed. */
  fallback: { provider?: string; model: string } | undefined
  prices: Prices | undefined
  driversChanged(): void
}
