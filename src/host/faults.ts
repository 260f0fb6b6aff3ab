// What the host's codes for a failed model request mean for a campaign.
import { isRecord } from '../base/validation.ts'
import type { ProviderFault } from '../engine/campaign/pausing.ts'

const CODES: [ProviderFault, RegExp][] = [
  ['busy', /^RATE_LIMIT$/],
  ['down', /^(SERVER|TRANSPORT|STREAM_CLOSED|(\w+_)?TIMEOUT|HTTP_408|INSUFFICIENT_SYSTEM_RESOURCE)$/],
  ['down', /^(EMPTY|MALFORMED|INVALID)_RESPONSE$/],
  ['spent', /^(QUOTA|ACCOUNT_QUOTA|HTTP_402)$/],
  ['blocked', /^(AUTH|\w+_CREDENTIAL|ACCOUNT_\w+|CLIENT_UPGRADE_REQUIRED)$/],
  ['rejected', /^(INVALID_REQUEST|CONTENT_FILTER)$/],
  ['overflow', /^(CONTEXT_WINDOW_EXCEEDED|IMAGE_OFFLOAD_REQUIRED)$/],
]
const TOO_LARGE = 413

/** Undefined where the provider is not the cause: only its errors carry a failure. */
export function faultOf(failure: unknown): ProviderFault | undefined {
  if (!isRecord(failure) || failure.code === 'ABORTED') return undefined
  if (failure.status === TOO_LARGE) return 'overflow'
  return CODES.find(([, codes]) => codes.test(String(failure.code)))?.[0] ?? 'unknown'
}
