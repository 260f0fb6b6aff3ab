// Opens the web profile in a real Chromium.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

export const NO_CHROMIUM = 'Chromium was not found. Install it (apt-get install chromium), or set CHROMIUM to its path.'

export function findChromium(): string | undefined {
  const { CHROMIUM, PATH = '' } = process.env
  const onPath = PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)))
  return (CHROMIUM ? [CHROMIUM] : onPath).find((path) => existsSync(path))
}

export async function launchChromium(): Promise<Browser> {
  const executablePath = findChromium()
  if (!executablePath) throw new Error(NO_CHROMIUM)
  const { chromium } = await import('playwright-core')
  return chromium.launch({ executablePath, args: QUIET })
}

/** A new browser profile with this session open, past the notice that a new DSH home shows. */
export async function openPage(
  browser: Browser,
  url: string,
  sessionId: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1280, height: 720 }, ...options })
  context.setDefaultTimeout(30_000)
  await context.addInitScript((current) => {
    if (!localStorage.getItem('dsh.sessions.current')) localStorage.setItem('dsh.sessions.current', current)
  }, JSON.stringify({ sessionId }))
  const page = await context.newPage()
  const notice = page.getByRole('dialog').getByRole('button', { name: /^(Continue|继续)$/ })
  await page.addLocatorHandler(notice, () => notice.click())
  await page.goto(url)
  await page.locator('[data-composer-seat]').waitFor()
  return page
}

export const panelOf = (page: Page): Locator => page.getByRole('region', { name: 'Teamwork' })

export async function typeInChat(page: Page, line: string): Promise<void> {
  const composer = page.locator('[data-composer-card] textarea')
  await composer.click()
  await composer.fill(line)
  await composer.press('Enter')
}
