// What a campaign adds to the host's heap: while it runs, over a long run, and once it is complete.
import { until } from '../harness/dsh.ts'
import { bash, teamwork } from '../harness/model.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { LARGE, onCampaign, RUNNING, SMALL, type Prepared } from './campaigns.ts'
import type { Figure } from './figures.ts'
import { finishing, writesIn } from './host.ts'
import { command, inSession } from './session.ts'

const [WARM_UP, LONG_RUN] = [5_000, 100_000]
const MB = 1e6

/** Megabytes more than before the campaign was opened. */
function heapOver(campaign: Prepared, writes: number): Promise<Record<'running' | 'later' | 'complete', number>> {
  return inSession(campaign.place, async ({ web, puppet, heap, soak }) => {
    const before = await heap()
    const chat = await web.chat()
    await command(chat, '/teamwork-resume')
    // An opaque command makes the plugin read, and remember, the whole tree.
    await puppet('worker').run([bash('sh /dev/null'), ...writesIn(`src/${RUNNING}`, 1)])
    await soak(WARM_UP)
    const running = await heap()
    await soak(writes)
    const later = await heap()

    await chat.say('Finish')
    await puppet('chat').send(finishing(campaign))
    const journal = new Journal(campaign.journalPath)
    await until(() => (journal.refresh(), journal.state?.approved?.revision === 2))
    await puppet('worker').send(teamwork('submit'))
    await puppet('critic').send(teamwork('verify', { verdicts: [{ result: 'SOUND' }] }))
    await puppet('success-auditor').send(teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] }))
    await puppet('chat').send('It is done.')
    await until(() => (journal.refresh(), journal.state?.ended && !journal.state.driver))
    const complete = await heap()
    return { running: (running - before) / MB, later: (later - before) / MB, complete: (complete - before) / MB }
  })
}

export async function memoryFigures(seed: number): Promise<Figure[]> {
  // The host keeps its sessions and the code that it has loaded, whatever the campaign's size.
  const control = await onCampaign(SMALL, seed, (campaign) => heapOver(campaign, 0))
  const { running, later, complete } = await onCampaign(LARGE, seed, (campaign) => heapOver(campaign, LONG_RUN))
  return [
    { name: "Heap added by the large campaign, the host's share included", value: running, unit: 'MB', target: 50 },
    { name: '  growth over 100,000 more writes', value: later - running, unit: 'MB', target: 1 },
    { name: '  once it is complete', value: complete, unit: 'MB' },
    { name: '  that, less the same for the small campaign', value: complete - control.complete, unit: 'MB', target: 3 },
  ]
}
