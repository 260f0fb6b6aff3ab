import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { teamwork } from '../../harness/model.ts'
import { DOUBLES, fix, FIXED, PROJECT_FILES, put, testFile } from '../host/project.ts'
import { milestone, planning, stage, submit } from '../host/stage.ts'
import { expectPlace, expectSound, openPanelBox, shows, windowOn, WITH_BROWSER } from './window.ts'

const LIVE = /api\/teamwork\/live/

test('decisions, movement and a lost host, in Chinese and in the dark', WITH_BROWSER, async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [fix(), milestone('a')], boundary: [] }),
      async *'worker fix'() {
        yield [put('src/math.js', FIXED), put('test/math.test.js', testFile(DOUBLES)), submit()]
        await new Promise(() => undefined)
      },
      async *'worker a'() {
        yield teamwork('request', { file: 'README.md', reason: 'It names the old flag' })
        yield 'Waiting.'
        await new Promise(() => undefined)
      },
    },
    PROJECT_FILES,
  )
  const { host, chat } = await s.approveInWeb()
  const { page, panel, errors, press } = await windowOn(host.url, chat.id, { locale: 'zh-CN', colorScheme: 'dark' })

  const [tests, scope] = [
    panel.getByRole('group', { name: 'fix 削弱了测试' }),
    panel.getByRole('group', { name: 'a 申请权限' }),
  ]
  await shows(tests.locator('[data-sign="-"]'), 'assert.equal(add(2, 3), 5)')
  await shows(scope, /README.md.*It names the old flag/)
  expect(await panel.evaluate((each) => getComputedStyle(each).backgroundColor)).toBe('rgb(35, 35, 36)')
  await expectSound(page)
  await scope.getByRole('button', { name: '仅允许一次' }).click()
  await scope.waitFor({ state: 'detached' })
  await tests.getByRole('textbox').fill('Keep that test')
  await press('拒绝')
  await tests.waitFor({ state: 'detached' })
  expect(s.events('decision-answered').slice(1)).toMatchObject([
    { approved: true, once: true },
    { approved: false, why: 'Keep that test' },
  ])

  const moving = () => panel.evaluate((each) => each.getAnimations({ subtree: true }).length)
  expect(await moving()).toBeGreaterThan(11)
  await page.emulateMedia({ reducedMotion: 'reduce' })
  await expect.poll(moving).toBe(0)

  // By keyboard alone: across the tabs, into a robot and out again.
  await panel.getByRole('tab', { name: '团队' }).focus()
  const focused = () => page.evaluate(() => document.activeElement?.textContent?.trim())
  for (const [key, text] of [
    ['ArrowLeft', '记录'],
    ['ArrowRight', '团队'],
    ['Tab', '哨兵'],
    ['Enter', '返回'],
    ['Escape', '团队'],
  ]) {
    await page.keyboard.press(key!)
    await expect.poll(focused).toBe(text)
  }

  const before = await openPanelBox(page)
  await page.mouse.move(before.x + 60, before.y + 22)
  await page.mouse.down()
  await page.mouse.move(before.x - 240, 700, { steps: 3 })
  await page.mouse.up()
  await expectPlace(page, { x: before.x - 300, coversComposer: false })
  await panel.getByRole('button', { name: '用方向键移动面板' }).press('ArrowLeft')
  await page.reload()
  await expectPlace(page, { x: before.x - 324 })

  let polls = 0
  page.on('request', (request) => void (polls += Number(LIVE.test(request.url()))))
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
      document.dispatchEvent(new Event('visibilitychange'))
    }, value)
  await setHidden(true)
  await chat.command('/teamwork-pause')
  const whenHidden = polls
  await setTimeout(1_200)
  expect(polls).toBe(whenHidden)
  await setHidden(false)
  await shows(panel, '你已暂停任务')

  await page.route(LIVE, (route) => route.fulfill({ body: '<html>a proxy’s error page</html>' }))
  await shows(panel.getByRole('alert'), '连接已断开')
  await expectSound(page)
  await page.unroute(LIVE)
  await panel.getByRole('alert').waitFor({ state: 'detached' })
  host.running.child.kill('SIGKILL')
  await shows(panel.getByRole('alert'), '连接已断开')
  await press('继续')
  await shows(panel, /NOT_SENT.*\/teamwork-resume/)
  expect(errors).toEqual([])
})

test("a panel that cannot start leaves the host's UI whole", WITH_BROWSER, async () => {
  const host = await (await stage({})).web()
  const { page, panel } = await windowOn(host.url, (await host.chat()).id)
  await page.evaluate(() => localStorage.setItem('dsh-teamwork.panel', '{"spot":"left","choices":7'))
  await page.reload()
  await panel.getByRole('button', { name: 'Open the Teamwork panel' }).waitFor()

  const warnings: string[] = []
  page.on('console', (message) => warnings.push(message.text()))
  await page.addInitScript(() => {
    const { append } = Element.prototype
    Element.prototype.append = function (...nodes: any[]) {
      if (nodes[0]?.textContent?.includes('.dtw-root')) throw new Error('no styles today')
      append.apply(this, nodes)
    }
  })
  await page.reload()
  await page.locator('[data-composer-card] textarea').waitFor()
  await until(() => warnings.some((text) => text.includes('the panel could not start')))
  expect(await panel.count()).toBe(0)
})
