// One test's browser, looking at the real web profile.
import axe from 'axe-core'
import type { BrowserContextOptions, Locator, Page } from 'playwright-core'
import { expect, onTestFinished } from 'vitest'
import { findChromium, launchChromium, openPage, panelOf } from '../../harness/browser.ts'

export const WITH_BROWSER = { skip: !findChromium(), timeout: 180_000 }

export async function windowOn(url: string, session: string, options: BrowserContextOptions = {}) {
  const browser = await launchChromium()
  onTestFinished(() => browser.close())
  const page = await openPage(browser, url, session, options)
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.message))
  const panel = panelOf(page)
  return {
    page,
    panel,
    errors,
    press: (name: string | RegExp) => panel.getByRole('button', { name, exact: true }).click(),
    tab: (name: string) => panel.getByRole('tab', { name }).click(),
  }
}

export const shows = (place: Locator, text: string | RegExp) => place.filter({ hasText: text }).first().waitFor()

/** Axe finds nothing in the panel or our cards, and nothing in them is wider than its place. */
export async function expectSound(page: Page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source)
  const { violations } = await page.evaluate(() =>
    (window as any).axe.run('.dtw-root', { resultTypes: ['violations'] }),
  )
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([])
  const spilling = await page
    .locator('.dtw-panel, .dtw-body, .dtw-grounds, .dtw-card')
    .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className))
  expect(spilling).toEqual([])
}

/**
 * Waits for the open panel. Until the host has listed its sessions, as just after a reload, no campaign is known, and
 * the region of the same name is the folded button, which is narrower and is then replaced.
 */
export const openPanelBox = async (page: Page) => (await page.locator('.dtw-panel').boundingBox())!

/** The panel follows the pointer, the window and the composer a moment later, so its place is polled. */
export async function expectPlace(page: Page, wanted: { x?: number; width?: number; coversComposer?: boolean }) {
  const place = async () => {
    const [a, b] = [await openPanelBox(page), (await page.locator('[data-composer-card]').boundingBox())!]
    const coversComposer = a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    return { ...a, coversComposer }
  }
  await expect.poll(place, { timeout: 30_000 }).toMatchObject(wanted)
}
