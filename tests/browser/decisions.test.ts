import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { write } from '../../harness/model.ts'
import { audit, honest, milestone, planning, stage, submit, unseen, verdict } from '../host/stage.ts'
import { expectPlace, expectSound, shows, windowOn, WITH_BROWSER } from './window.ts'

test('every kind of decision can be judged and answered in the panel', WITH_BROWSER, async () => {
  let audits = 0
  const s = await stage(
    {
      lead: () =>
        planning({
          sign_off: true,
          budget: { parallel: 6 },
          milestones: [
            milestone('empty', { check: 'true' }),
            milestone('costly', { tokens: 900 }),
            milestone('unsure', { verified_by: ['auditor'] }),
            milestone('stray', { owner_role: 'test-writer', files: ['test', 'src'], check: 'true' }),
          ],
        }),
      async *'worker empty'() {
        for (;;) yield submit()
      },
      async *'worker costly'(seat) {
        for (const step of [1, 2, 3]) yield write(`costly/${step}`, 'x')
        yield* honest(seat)
      },
      async *'test-writer'() {
        yield unseen("fs.writeFileSync('src/x.js', 'changed')")
        yield submit()
      },
      async *'auditor unsure'() {
        yield verdict('BLOCKED', 'There is no database here')
      },
      async *'success-auditor'() {
        yield audit(++audits === 1 ? 'ACHIEVED' : 'NOT ACHIEVED', `So says audit ${audits}`)
      },
    },
    { 'src/x.js': 'old\n' },
  )
  const { host, chat } = await s.approveInWeb()
  const { page, panel, errors, press, tab } = await windowOn(host.url, chat.id)
  const decision = (name: string) => panel.getByRole('group', { name })
  const button = (title: string, name: string) => decision(title).getByRole('button', { name, exact: true })
  const answer = async (title: string, name: string) => {
    await button(title, name).click()
    await decision(title).waitFor({ state: 'detached' })
  }
  const [parked, quota, unsure, stray] = [
    'empty is parked',
    'costly has used its tokens',
    'unsure could not be judged',
    'stray changed files that it may not write',
  ] as const

  await shows(decision(parked), 'No file was changed')
  await shows(decision(unsure), 'There is no database here')
  await shows(decision(stray), 'src/x.js')
  await shows(decision(quota), /Tokens 1,350/)
  await panel.getByRole('img', { name: 'Checks, idle' }).waitFor()
  await expectSound(page)

  // Scrolled away, they are one click from the header.
  await button(parked, 'See the evidence').click()
  await shows(panel.getByRole('tabpanel'), /empty.*parked.*Failed attempts/)
  const edge = async (part: string) => (await panel.locator(part).boundingBox())!.y
  await expect.poll(async () => (await edge('.dtw-tabs')) - (await edge('.dtw-body'))).toBeLessThan(60)
  await press('Decisions waiting: 4')
  await expect.poll(() => panel.locator('.dtw-body').evaluate((body) => body.scrollTop)).toBe(0)

  // The second half of a double click answers nothing, and the focus stays in the panel.
  await button(quota, 'Reject').dispatchEvent('click', { detail: 2 })
  await answer(unsure, 'Approve')
  expect(await page.evaluate(() => document.activeElement?.className)).toBe('dtw-grounds')
  await answer(stray, 'Approve')
  // An approval sent while a check runs would have to be confirmed.
  await shows(panel.locator('.dtw-progress'), '2 of 4')
  await answer(parked, 'Waive and retry')
  await shows(panel.locator('.dtw-progress'), '3 of 4')
  await answer(quota, 'Reject')

  await tab('Plan')
  await press(/^costly, parked/)
  await press('Reassign')
  await until(() => s.events('milestone-reassigned').length === 1)
  await decision(quota).waitFor()
  await press('Give up…')
  await panel.getByLabel('Reason, if you like').fill('Too dear')
  await expectSound(page)
  await press('Give it up')

  await shows(decision('The final audit passed'), 'So says audit 1')
  await page.setViewportSize({ width: 320, height: 720 })
  await expectPlace(page, { width: 304 })
  await expectSound(page)
  await page.setViewportSize({ width: 1280, height: 720 })
  await chat.command(`/teamwork-budget spawns=${s.status().spawns.used}`)
  await decision('The final audit passed').getByRole('textbox').fill('Add docs')
  await answer('The final audit passed', 'Reject')
  await shows(decision('The budget has run out'), /Raise to Spawns \d+/)
  await answer('The budget has run out', 'Approve')
  await shows(
    decision('The final checks or audit did not pass'),
    /NOT ACHIEVED.*So says audit 2.*what you dropped \(costly\)/,
  )
  await answer('The final checks or audit did not pass', 'Reject')
  await panel.getByRole('button', { name: /^Open the Teamwork panel/ }).waitFor()
  expect(s.events('decision-answered')).toContainEqual(expect.objectContaining({ waive: true }))
  expect(s.requestsOf('worker', 'repair-1')[0]!.brief).toContain('Add docs')
  expect(s.events('milestone-failed')).toMatchObject([{ reason: 'The owner failed costly: Too dear' }])

  s.put('.teamwork/events.jsonl', 'not a journal\n')
  await shows(panel.getByRole('alert'), /records are damaged.*STATE_DAMAGED.*doctor/)
  expect(errors).toEqual([])
})
