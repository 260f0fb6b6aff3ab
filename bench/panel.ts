// The live route and the panel, in the real web profile and Chromium, on the large campaign.
import { cpSync, readFileSync, rmSync } from 'node:fs'
import { Agent, get } from 'node:http'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import type { Page } from 'playwright-core'
import { launchChromium, openPage, panelOf } from '../harness/browser.ts'
import { installPlugin, PROJECT, scratchFolder } from '../harness/dsh.ts'
import { startModel, write } from '../harness/model.ts'
import { seeded } from '../harness/random.ts'
import { startWeb } from '../harness/web.ts'
import { LARGE, onCampaign, RUNNING, type Prepared } from './campaigns.ts'
import { median, quantile, table, type Figure } from './figures.ts'
import { command, Puppet } from './session.ts'

const [POLLS, EVENTS_PER_VIEW] = [1_000, 8]

interface Answer {
  ms: number
  status?: number
  etag?: string
  bytes: number
}

/** The whole round trip, so an upper bound on the host's share. */
function poll(url: string, agent: Agent, etag?: string): Promise<Answer> {
  const started = performance.now()
  return new Promise((resolve, reject) => {
    get(url, { agent, headers: etag ? { 'if-none-match': etag } : {} }, (response) => {
      let bytes = 0
      response.on('data', (chunk: Buffer) => (bytes += chunk.length))
      response.on('end', () =>
        resolve({ ms: performance.now() - started, status: response.statusCode, etag: response.headers.etag, bytes }),
      )
    }).on('error', reject)
  })
}

async function routeFigures(url: string): Promise<Figure[]> {
  const agent = new Agent({ keepAlive: true })
  const polls = async (count: number, status: number, etag?: string): Promise<Answer[]> => {
    const answers: Answer[] = []
    while (answers.length < count) answers.push(await poll(url, agent, etag))
    if (answers.some((answer) => answer.status !== status)) throw new Error(`A poll was not answered with ${status}.`)
    return answers
  }
  try {
    const [first, ...whole] = await polls(21, 200)
    const unchanged = await polls(POLLS, 304, first?.etag)
    return [
      {
        name: 'Unchanged poll at 100,000 events, round trip, median',
        value: median(unchanged.map(({ ms }) => ms)),
        unit: 'ms',
        target: 1,
      },
      { name: 'Whole projection, median', value: median(whole.map(({ ms }) => ms)), unit: 'ms' },
      { name: '  its size', value: (first?.bytes ?? NaN) / 1000, unit: 'kB' },
      { name: '  the first time, reading the journal in slices', value: first?.ms ?? NaN, unit: 'ms' },
    ]
  } finally {
    agent.destroy()
  }
}

/** Resolves to the time of the first frame that has this text in the panel. */
const shownAt = (page: Page, text: string): Promise<number> =>
  panelOf(page).evaluate(
    (panel, wanted) =>
      new Promise<number>((resolve) => {
        const look = (): unknown =>
          panel.textContent.includes(wanted) ? resolve(Date.now()) : requestAnimationFrame(look)
        look()
      }),
    text,
  )

async function screenFigures(page: Page, worker: Puppet, seed: number): Promise<Figure[]> {
  const random = seeded(seed)
  await panelOf(page).locator('.dtw-seat[data-state=working]').click({ trial: true })
  // The host's own start-up is not the panel's doing.
  await setTimeout(2_000)
  const longTasks = await page.evaluateHandle(() => {
    const lengths: number[] = []
    new PerformanceObserver((list) => lengths.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    })
    return lengths
  })
  const delays: number[] = []
  for (const view of ['team', 'plan', 'timeline', 'ledger']) {
    await page.locator(`#dtw-tab-${view}`).dispatchEvent('click')
    for (let count = 0; count < EVENTS_PER_VIEW; count++) {
      await setTimeout(random.below(400))
      const file = `src/${RUNNING}/${view}${count}.ts`
      const shown = view === 'team' || view === 'ledger' ? shownAt(page, file) : undefined
      // From before the call is even made, so the delay is not understated.
      const sent = Date.now()
      await worker.run([write(file, 'export {}')])
      if (shown) delays.push((await shown) - sent)
    }
  }
  const lengths = await longTasks.jsonValue()
  return [
    { name: 'From a write to its line on screen, median', value: median(delays), unit: 'ms' },
    { name: '  slowest', value: quantile(delays, 1), unit: 'ms', target: 750 },
    {
      name: 'Main-thread tasks over 50 ms, animating and in all four views',
      value: lengths.length,
      unit: '',
      target: 0,
    },
    ...(lengths.length > 0 ? [{ name: '  longest', value: quantile(lengths, 1), unit: 'ms' }] : []),
  ]
}

async function measure({ place }: Prepared, installed: string, seed: number): Promise<Figure[]> {
  cpSync(installed, place.home, { recursive: true, verbatimSymlinks: true })
  const worker = new Puppet()
  const model = await startModel(async function* ({ role }) {
    if (role === 'worker') yield* worker.part()
  })
  const web = await startWeb(place, { modelUrl: model.url, timeoutMs: 200_000 })
  try {
    const chat = await web.chat()
    await command(chat, '/teamwork-status')
    const route = await routeFigures(`${web.url}/api/teamwork/live?session=${chat.id}`)
    await chat.say('Hello')
    await command(chat, '/teamwork-resume')
    await worker.asked()
    const browser = await launchChromium()
    try {
      return [...route, ...(await screenFigures(await openPage(browser, web.url, chat.id), worker, seed))]
    } finally {
      await browser.close()
    }
  } finally {
    model.close()
    await web.stop()
  }
}

export async function panelFigures(seed: number): Promise<Figure[]> {
  const folder = scratchFolder()
  try {
    // The host finds a client bundle only in an installed package.
    const installed = await installPlugin(folder, ['web'])
    const bundle = gzipSync(readFileSync(join(PROJECT, 'lib/client.js'))).length / 1000
    const figures = await onCampaign(LARGE, seed, (campaign) => measure(campaign, installed, seed))
    return [...figures, { name: 'Client bundle, gzipped', value: bundle, unit: 'kB', target: 50 }]
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

if (import.meta.main) console.log(table(await panelFigures(Date.now() % 100_000)))
