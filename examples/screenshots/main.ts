// Photographs the panel in the real host. With --all <folder>: every view, theme, language, width and plan size.
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import type { Page } from 'playwright-core'
import { launchChromium, openPage, panelOf, typeInChat } from '../../harness/browser.ts'
import { installPlugin, newPlace, PROJECT, scratchFolder } from '../../harness/dsh.ts'
import { startModel } from '../../harness/model.ts'
import { startWeb } from '../../harness/web.ts'
import { LARGE, scriptOf, SMALL, type Job } from './script.ts'

/** The pictures that the docs use, by the name that they have among all. */
const PUBLISHED = new Map([
  ['3-en-light-1280-window', 'panel'],
  ['3-en-light-1280-decision', 'panel-decision'],
  ['3-zh-dark-1920-team', 'panel-team-zh-dark'],
  ['50-en-light-1280-plan', 'panel-plan'],
  ['50-en-dark-1280-timeline', 'panel-timeline'],
  ['3-en-dark-1280-ledger', 'panel-ledger'],
])
const WINDOWS = ['en-US', 'zh-CN'].flatMap((locale) => [
  { locale, viewport: { width: 1280, height: 720 } },
  { locale, viewport: { width: 1920, height: 1080 } },
])

const { all } = parseArgs({ options: { all: { type: 'string' } } }).values
const target = all ?? join(PROJECT, 'docs/images')

async function shoot(page: Page, job: Job, view: string): Promise<void> {
  const language = (await panelOf(page).getAttribute('lang'))?.slice(0, 2)
  for (const colorScheme of ['dark', 'light'] as const) {
    const fullName = [job.milestones.length, language, colorScheme, page.viewportSize()?.width, view].join('-')
    const name = all ? fullName : PUBLISHED.get(fullName)
    if (!name) continue
    await page.emulateMedia({ colorScheme })
    await page.mouse.move(0, 0)
    await (view.endsWith('window') ? page : panelOf(page)).screenshot({
      path: join(target, `${name}.png`),
      animations: 'disabled',
    })
  }
}

async function photograph(job: Job, folder: string, home: string): Promise<void> {
  const { promise: letGo, resolve } = Promise.withResolvers<void>()
  const model = await startModel(scriptOf(job, letGo))
  const web = await startWeb(newPlace(folder, home), { modelUrl: model.url, timeoutMs: 600_000 })
  const browser = await launchChromium()
  try {
    const { id } = await web.chat()
    const pages: Page[] = []
    for (const options of all ? WINDOWS : WINDOWS.slice(0, 1).concat(WINDOWS.slice(-1)))
      pages.push(await openPage(browser, web.url, id, { ...options, deviceScaleFactor: 1.5 }))
    const inEach = async (view: string, prepare: (page: Page) => Promise<unknown>): Promise<void> => {
      for (const page of pages) {
        await prepare(page)
        await shoot(page, job, view)
      }
    }
    const [first] = pages as [Page]
    await inEach('idle', (page) => page.locator('.dtw-launcher').click())
    await typeInChat(first, `/teamwork ${job.objective}`)
    await inEach('decision', (page) => page.locator('.dtw-decision').waitFor())
    await inEach('decision-window', async () => undefined)
    await panelOf(first).getByRole('button', { name: 'Approve' }).click()
    await first.locator('[data-signal=refusal]').waitFor({ timeout: 120_000 })
    await first.locator('.dtw-seat[data-state=reviewing]', { hasText: job.held[1][0] }).waitFor({ timeout: 120_000 })
    await first.locator('.dtw-notice').waitFor({ state: 'detached' })
    // First, since the members that are held still stretch its scale.
    const openTab = (view: string): Promise<void> => inEach(view, (page) => page.locator(`#dtw-tab-${view}`).click())
    for (const view of ['timeline', 'team']) await openTab(view)
    await inEach('window', async () => undefined)

    await inEach('member', (page) => page.locator('.dtw-seat[data-state=working]').first().click())
    for (const view of ['ledger', 'plan']) await openTab(view)
    await inEach('milestone', (page) => page.locator('.dtw-node').first().click())
    if (job !== SMALL || !all) return
    resolve()
    await inEach('ended-window', (page) => page.locator('.dtw-launcher').waitFor())
  } finally {
    await browser.close()
    await web.stop()
    model.close()
  }
}

const folder = scratchFolder()
try {
  mkdirSync(target, { recursive: true })
  const home = await installPlugin(folder, ['web'])
  for (const job of [SMALL, LARGE]) await photograph(job, join(folder, String(job.milestones.length)), home)
  console.log(`The pictures are in ${target}`)
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}
