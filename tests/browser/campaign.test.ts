import { expect, test } from 'vitest'
import { typeInChat } from '../../harness/browser.ts'
import { until } from '../../harness/dsh.ts'
import { bash, teamwork, write } from '../../harness/model.ts'
import { honest, milestone, planning, signal, stage, submit, verdict } from '../host/stage.ts'
import { expectPlace, expectSound, shows, windowOn, WITH_BROWSER } from './window.ts'

const HTML = '<img src=x onerror="window.hacked=1">'
const HOSTILE = `${HTML} ${'W'.repeat(300)}`

test('the owner runs a whole campaign from the panel', WITH_BROWSER, async () => {
  const [asked, fixed, checked, judged, finished] = [signal(), signal(), signal(), signal(), signal()]
  const waits = 'test -f b/out.txt && touch on.log && until test -f go.log -o ! -f on.log; do sleep 0.1; done'
  const s = await stage(
    {
      lead: () =>
        planning({ milestones: [milestone('a', { deliverable: HOSTILE }), milestone('b', { check: waits })] }, HOSTILE),
      async *'worker a'(seat) {
        yield write(`b/<b>${'n'.repeat(200)}.txt`, 'mine')
        await asked
        yield teamwork('request', { file: 'b/out.txt' })
        for (let news = ''; !news.includes('is yours now');) news = yield 'Waiting.'
        await finished
        yield* honest(seat)
      },
      async *'worker b'(seat) {
        yield submit(`All tests pass. ${HOSTILE}`)
        await fixed
        yield bash('true')
        yield* honest(seat)
      },
      async *'critic b'() {
        checked.fire()
        await judged
        yield verdict('SOUND', HOSTILE)
      },
    },
    { '.gitignore': '*.log\n' },
  )
  const host = await s.web()
  const chat = await host.chat()
  const { page, panel, errors, press, tab } = await windowOn(host.url, chat.id)
  const robot = (name: string | RegExp) => panel.getByRole('button', { name, exact: true })
  const mark = (kind: string) => panel.locator(`[data-signal=${kind}]`).waitFor()

  // A blank chat shows no command's result, so the panel does.
  await robot('Open the Teamwork panel').waitFor()
  await typeInChat(page, '/teamwork-end confirm')
  await shows(panel, 'NO_CAMPAIGN')

  await typeInChat(page, `/teamwork ${HOSTILE}`)
  const decision = panel.getByRole('group', { name: 'Plan revision 1' })
  await shows(decision, 'test -f a/out.txt')
  await panel.getByText('NO_CAMPAIGN').waitFor({ state: 'detached' })
  await shows(decision, /Baseline.*untouched tree/)
  await expectSound(page)
  await press('Approve')
  await shows(panel, 'Approved decision 1')
  await until(() => host.dialogs.length === 0)

  await Promise.all([mark('refusal'), mark('rework'), robot('Worker, a, working').waitFor()])
  await shows(panel, /a was refused b\/<b>n+\.txt held by b LEASE_HELD/)
  await shows(panel, /b was sent back: .*exited 1/)
  await shows(panel, '0 of 2 accepted')
  expect(
    await panel.locator('[data-role]').evaluateAll((all) => new Set(all.map((each) => each.dataset.role)).size),
  ).toBe(11)
  await expectPlace(page, { width: 384, coversComposer: false })
  await expectSound(page)

  await press('Pause')
  await robot('Worker, b, paused').waitFor()
  expect(s.events('campaign-paused')).toMatchObject([{ by: 'owner' }])
  await press('Resume')
  await press('Worker, b, working')
  await shows(panel.getByRole('tabpanel'), /Builds one milestone.*b\/\*\*.*450 fresh.*Last action.*Submitted/)
  await panel.getByLabel('Message this member').fill('Use UTC')
  await press('Send')
  await shows(panel, 'Queued for')
  await expectSound(page)
  await press('Open transcript')
  await shows(page.locator('[data-chat-flow-kind]'), 'Teamwork role: worker; milestone: b')
  // From a transcript, buttons still speak for the main chat.
  await press('Pause b')
  await press('Resume b')
  await robot('Pause b').waitFor()
  await press('Back to the main chat')
  await tab('Team')

  asked.fire()
  await Promise.all([mark('request'), robot('Worker, a, blocked').waitFor()])
  fixed.fire()
  await robot('Worker, b, checking').waitFor()
  expect(s.requestsOf('worker', 'b').some(({ news }) => news.includes('Use UTC'))).toBe(true)
  // The check is an agent's code, so the host wants a word from the owner before it believes the button.
  await until(() => s.file('on.log') !== undefined)
  await press('Worker, a, blocked')
  await press('Pause a')
  await press('Resume a')
  await shows(panel, 'If DSH asks you to confirm')
  const confirm = page.locator('[data-composer-seat]').getByRole('button', { name: 'Approve' })
  await page.addLocatorHandler(confirm, () => confirm.click())
  await robot('Pause a').waitFor()
  await tab('Team')
  // A pause stops the check, so nothing may look as if it ran.
  await press('Pause')
  await Promise.all([robot('Worker, b, paused').waitFor(), panel.getByRole('img', { name: 'Checks, idle' }).waitFor()])
  await press('Resume')
  await panel.getByRole('img', { name: 'Checks, checking' }).waitFor()
  s.put('go.log', '')
  await checked
  await robot('Critic, b, reviewing').waitFor()
  await shows(panel, '0 of 2 accepted')
  judged.fire()
  await mark('handover')
  await shows(panel, 'a was handed b/out.txt from b')

  await press('Collapse the panel')
  await page.reload()
  await robot('Pause').waitFor()
  expect(await panel.getByRole('tab').count()).toBe(0)
  await expectSound(page)
  await press('Open the Teamwork panel. 1/2 accepted')

  await tab('Ledger')
  await press('Claims')
  const ledger = panel.getByRole('tabpanel')
  await shows(ledger, `All tests pass. ${HTML}`)
  expect(await ledger.innerText()).not.toContain('Check failed')
  await press('Facts')
  await shows(ledger, 'Check failed')
  expect(await ledger.innerText()).not.toContain('All tests pass')
  await expectSound(page)
  await panel.getByLabel('Topic').selectOption('refusals')
  expect(await ledger.getByRole('listitem').allInnerTexts()).toEqual([expect.stringContaining('LEASE_HELD')])
  await tab('Timeline')
  await robot(/^b\. Worker: from.*Checks: from.*Worker: from.*Critic: from/).waitFor()
  await expectSound(page)
  await tab('Plan')
  await shows(ledger, /attempt 2 · Check passed · Critic: SOUND/)
  await expectSound(page)
  await press('b, accepted, attempt 2')
  await ledger.locator('summary').click()
  await shows(ledger, 'It printed nothing.')
  await expectSound(page)

  finished.fire()
  await press('Open the Teamwork panel. 2/2 accepted')
  await shows(panel.locator('.dtw-phase'), 'Complete')
  await shows(page.locator('.dtw-card'), /Teamwork · plan.*test -f a\/out.txt/)
  await shows(page.locator('.dtw-card'), /\/teamwork-approve.*Approved decision 1/)

  await chat.command('/teamwork-end confirm')
  await press('Open the Teamwork panel')
  await shows(panel, 'No campaign here')
  await expectSound(page)
  await press(/<img src=x.*Complete/)
  await shows(panel, /archived.*2 of 2 accepted/)
  expect([errors, await page.evaluate('window.hacked'), await panel.locator('img').count()]).toEqual([[], undefined, 0])
})
