import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { until } from '../../harness/dsh.ts'
import { bash, teamwork } from '../../harness/model.ts'
import { milestone, planning, signal, stage, submit } from './stage.ts'

const SECRET = `sk-${'a1'.repeat(12)}`

/** With node:http, as fetch will not send a Host of our choosing. */
const routeAt =
  (url: string) =>
  (query: string, headers = {}, method = 'GET') =>
    new Promise<{ status?: number; etag?: string; raw: string; body: any }>((resolve, reject) => {
      const sent = request(`${url}/api/teamwork/live?${query}`, { method, headers }, async (response) => {
        const raw = await text(response)
        resolve({
          status: response.statusCode,
          etag: response.headers.etag,
          raw,
          body: raw.startsWith('{') && JSON.parse(raw),
        })
      })
      sent.on('error', reject).end()
    })

test('the route reads for its own page only, takes no path, and goes with the plugin', async () => {
  const s = await stage({})
  const unloader = s.plugin(`ctx.inject(['commands', 'loader'], ({ commands, loader }) => commands.register({
    name: 'plugin', description: 'Switch it', input: { hint: 'on|off' },
    async handler({ rawInput }) {
      await [...loader.entries()].find(({ options }) => options.id === 'teamwork').update({ disabled: rawInput.includes('off') })
      return { kind: 'success', text: '' }
    } }))`)
  const host = await s.web({ patch: [unloader] })
  const [get, chat] = [routeAt(host.url), await host.chat()]
  const own = `session=${chat.id}`

  for (const query of [own, 'session=nobody', `session=${s.workspace}`, `cwd=${s.workspace}`, ''])
    expect(await get(query)).toMatchObject({ status: 200, body: { phase: null, campaign: null, milestones: [] } })
  expect(s.file('.teamwork/.gitignore')).toBeUndefined()
  for (const headers of [
    { host: 'other.example' },
    { origin: 'http://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ])
    expect(await get(own, headers)).toMatchObject({ status: 403, body: { error: { code: 'NOT_ALLOWED' } } })
  expect((await get(own, { origin: host.url })).status).toBe(200)
  for (const method of ['POST', 'PUT', 'DELETE', 'HEAD']) expect((await get(own, {}, method)).status).toBe(405)
  for (const query of ['since=-1', 'since=soon', 'evidence=../../secret'])
    expect(await get(`${own}&${query}`)).toMatchObject({ status: 400, body: { error: { code: 'BAD_INPUT' } } })
  expect((await get(`${own}&campaign=..`)).status).toBe(404)

  await chat.command('/plugin off')
  await until(async () => (await get(own)).status === 404)
  await chat.command('/plugin on')
  await until(async () => (await get(own)).status === 200)
})

test('the projection is the status and more, without secrets, and follows other processes', async () => {
  const stuck = signal()
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { check: 'cat key.txt; false' })] }, `Rotate ${SECRET}`),
      async *worker() {
        yield [bash(`echo ${SECRET}`), submit(`I used ${SECRET}`)]
        stuck.fire()
        await new Promise(() => undefined)
      },
    },
    { 'key.txt': `The key is ${SECRET}` },
  )
  const { host, chat } = await s.approveInWeb()
  await stuck
  const get = routeAt(host.url)
  const own = `session=${chat.id}`
  await until(() => s.events('member-dispatched').length === 2)
  const { body: live, raw, etag } = await get(own)

  const status = s.status()
  expect(live).toMatchObject({ ...status, objective: 'Rotate [redacted]', tokens: { fresh: expect.any(Number) } })
  expect(live.members).toMatchObject([{ role: 'worker', milestone: 'a', parent: chat.id, activity: 'working' }])
  const [[{ saved }], [{ driver }]] = [s.events('campaign-opened'), s.events('driver-elected')]
  for (const hidden of [SECRET, saved, driver.id]) expect(raw).not.toContain(hidden)
  expect((await get(`${own}&evidence=${live.plan.nodes[0].runs[0].evidence}`)).body.output).toContain(
    'The key is [redacted]',
  )

  expect(await get(own, { 'if-none-match': etag })).toMatchObject({ status: 304, raw: '' })
  expect(s.cli('pause').status).toBe(0)
  const paused = await get(`${own}&since=${live.cursor}`, { 'if-none-match': etag })
  expect(paused.body).toMatchObject({ paused: true, halt: { by: 'owner' }, events: [{ what: 'campaign-paused' }] })

  // After a crash, the session is not loaded and nothing is running, whatever the journal left open.
  host.running.child.kill('SIGKILL')
  await host.running.exited
  const again = routeAt((await s.web()).url)
  const { body: after } = await again(own)
  expect(after).toMatchObject({ driven: false, running: { used: 0 }, members: [{ activity: 'recovering' }] })
  expect(after.timeline.spans.filter(({ to }) => to === undefined)).toEqual([])

  s.put('.teamwork/events.jsonl', 'not a journal\n')
  expect((await again(own)).body).toMatchObject({ damage: expect.stringContaining('[STATE_DAMAGED]'), events: [] })
})

test('advisers and candidates are on the team, and only deliveries are progress', async () => {
  const advised = signal()
  const contest = { id: 'x', deliverable: 'Make x', files: ['x.js'], check: 'true', routes: ['fast', 'plain'] }
  const s = await stage({
    async *lead() {
      yield teamwork('init', { objective: 'Build it' })
      yield teamwork('dispatch', { role: 'explorer' })
      yield teamwork('plan', { pattern: 'tournament', milestones: [contest] })
    },
    async *explorer() {
      await advised
      yield submit('Entry point is x.js')
    },
    async *worker() {
      yield await new Promise(() => undefined)
    },
  })
  const host = await s.web()
  const chat = await host.chat()
  const seen = (holds: (live: any) => unknown) =>
    until(async () => [(await routeAt(host.url)(`session=${chat.id}`)).body].find(holds))
  await chat.command('/teamwork Build it')
  expect((await seen(({ members }) => members.length > 0)).members).toMatchObject([
    { role: 'explorer', kind: 'adviser', milestone: null, activity: 'working' },
  ])
  advised.fire()
  const planned = await seen(({ decisions }) => decisions.length > 0)
  expect(planned.members).toMatchObject([{ activity: 'done' }])
  expect(planned.events).toContainEqual(expect.objectContaining({ basis: 'claim', text: 'Entry point is x.js' }))

  await chat.command('/teamwork-approve')
  const running = await seen(({ members }) => members.length === 3)
  expect([running.plan.nodes.length, running.progress]).toEqual([3, { accepted: 0, total: 1 }])
  expect(planned.events).toContainEqual(expect.objectContaining({ what: 'advice-given', role: 'explorer' }))
  await chat.command('/teamwork-fail x.1')
  const { plan } = await seen(({ events }) => events.some(({ what }) => what === 'candidate-eliminated'))
  expect(plan.nodes.slice(0, 2)).toMatchObject([
    { route: 'fast', status: 'eliminated' },
    { route: 'plain', status: 'working' },
  ])
  await chat.command('/teamwork-end confirm')
  const { history } = await seen(({ campaign }) => campaign === null)
  expect(history).toMatchObject([{ objective: 'Build it', phase: 'aborted' }])
  const { body: archived } = await routeAt(host.url)(`session=${chat.id}&campaign=${history[0].name}`)
  expect(archived.members.map(({ activity }) => activity)).toEqual(['done', 'stopped', 'stopped'])

  // Archives are folded in slices, which must not show wherever they fall in a line.
  const journal = s.file(`.teamwork/history/${history[0].name}/events.jsonl`)!
  s.put('.teamwork/history/long/events.jsonl', journal.replaceAll('\n{', `${'\n'.repeat(30_001)}{`))
  s.put('.teamwork/history/torn/events.jsonl', 'not a journal\n')
  const archive = async (name: string) => (await routeAt(host.url)(`session=${chat.id}&campaign=${name}`)).body
  expect(await archive('long')).toMatchObject({ events: archived.events, members: archived.members, cautions: [] })
  expect((await archive('torn')).damage).toContain('.teamwork/history/torn/')
})
