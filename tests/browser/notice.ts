import { findChromium, NO_CHROMIUM } from '../../harness/browser.ts'

/** Says last, where it is seen, what did not run. */
export default function notice() {
  if (findChromium()) return undefined
  if (process.env.REQUIRE_CHROMIUM) throw new Error(NO_CHROMIUM)
  return () => console.warn(`SKIPPED: the panel's browser tests, in tests/browser. ${NO_CHROMIUM}`)
}
