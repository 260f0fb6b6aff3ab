import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runCli } from '../../src/actions/cli/main.ts'
import type { Event } from '../../src/engine/events.ts'
import { inspectHost } from '../../src/host/inspect.ts'
import { StateFolder } from '../../src/store/folder.ts'
import { Journal } from '../../src/store/journal/journal.ts'
import { encodeLine } from '../../src/store/journal/line.ts'
import { startOf } from '../../src/store/liveness.ts'
import { pruneSaved } from '../../src/store/prune.ts'
import { lineOf, recorded, scratchHome, spend } from './records.ts'
import { folderWith } from './scratch.ts'

/** In this process, with no DSH on the path. */
async function run(root: string, ...args: string[]) {
  const printed: string[] = []
  const spies = (['log', 'error'] as const).map((name) =>
    vi.spyOn(console, name).mockImplementation((text) => printed.push(text)),
  )
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()))
  vi.stubEnv('PATH', '')
  return { code: await runCli([...args, '--cwd', root]), text: printed.join('\n') }
}

const doctor = async (root: string) => JSON.parse((await run(root, 'doctor', '--json')).text)

function spent() {
  const campaign = recorded()
  for (const fresh of [1, 20, 300]) campaign.driver.commit(() => spend(fresh))
  campaign.driver.close()
  return campaign
}

const without = (part: string) => (text: string) => text.replace(new RegExp(`.*${part}.*`), 'garbage')

test.each<[string, (text: string) => string | Buffer]>([
  ['an edited line', (text) => text.replace('"fresh":20,', '"fresh":21,')],
  ['an edited last line', (text) => text.replace('"fresh":300,', '"fresh":301,')],
  ['a removed line', (text) => text.replace(/.*"fresh":20,.*/, '')],
  ['a block of zero bytes', (text) => `${text.slice(0, 600)}${'\0'.repeat(900)}${text.slice(1_500)}`],
  ['no first line', without('campaign-opened')],
  ['its end cut off at a line', (text) => text.slice(0, text.lastIndexOf('\n\n'))],
  ['nothing in it', () => ''],
])('a journal with %s is restored whole from the spare copy, and the original is kept', async (_name, change) => {
  const { root, file, text, rewrite } = spent()
  const whole = text()
  rewrite(change)
  const found = text()
  const { ok, journal } = await doctor(root)
  expect({ ok, journal }).toMatchObject({ ok: true, journal: { status: 'repaired', lost: 0, dropped: 0 } })
  expect([text(), readFileSync(journal.original, 'utf8')]).toEqual([whole, found])
  expect(Journal.read(file).state!.tokens.fresh).toBe(321)
  expect((await doctor(root)).journal.status).toBe('whole')
})

test.each([
  [undefined, 0, undefined],
  [startOf(process.ppid), 1, 'host'],
])("the owner's word frees a campaign only from a driver with no recorded start (%s)", async (started, code, left) => {
  const { root, file, driver } = recorded()
  const identity = { id: 'host', pid: process.ppid, started, machine: hostname(), approval: 'owner' } as const
  driver.commit(() => [{ type: 'driver-elected', driver: identity, lead: 'lead' }])
  expect((await run(root, 'end', 'confirm')).text.includes('dsh-teamwork resume confirm')).toBe(code === 0)
  expect((await run(root, 'resume', 'confirm')).code).toBe(code)
  expect(Journal.read(file).state!.driver?.id).toBe(left)
})

test.each<[string, (text: string) => string | Buffer]>([
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['every line pretty-printed', (text) => text.replace(/.+/g, (line) => JSON.stringify(JSON.parse(line), null, 2))],
  ['lines run together', (text) => text.replaceAll('\n\n', ' ')],
  ['lines out of order', (text) => text.trim().split('\n\n').toReversed().join('\r\n')],
  ['a torn line', (text) => `${text}{"seq":`],
])('a journal with %s needs no spare copy', async (_name, change) => {
  const { root, saved, text, rewrite } = spent()
  const whole = text()
  rmSync(saved.path, { recursive: true })
  rewrite(change)
  expect((await doctor(root)).journal).toMatchObject({ status: 'repaired', restored: 0, lost: 0 })
  expect(text()).toBe(whole)
})

test('the refusal names the line and doctor, which without a spare keeps every other line and says what is lost', async () => {
  const { root, saved, file, text, rewrite } = spent()
  const line = lineOf(text(), '"fresh":20,')
  rmSync(saved.path, { recursive: true })
  rewrite((whole) => whole.replace('"fresh":20,', '"fresh":9000,'))
  expect(await run(root, 'status')).toEqual({
    code: 1,
    text: expect.stringMatching(`line ${line},.*dsh-teamwork doctor`),
  })
  expect(await run(root, 'doctor')).toEqual({ code: 0, text: expect.stringMatching(`line ${line}\\.\\s+Lost: 1 line`) })
  expect(Journal.read(file).state!.tokens.fresh).toBe(301)
})

test('an edited last line that no copy holds is reported as lost', async () => {
  const { root, saved, rewrite } = spent()
  rmSync(saved.path, { recursive: true })
  rewrite((text) => text.replace('"fresh":300,', '"fresh":301,'))
  expect((await doctor(root)).journal).toMatchObject({ status: 'repaired', lost: 1 })
})

test('the owner cannot write over the end of a journal that doctor can bring back', async () => {
  const { root, file, rewrite } = spent()
  rewrite((text) => text.slice(0, text.lastIndexOf('\n\n') + 1))
  expect(await run(root, 'budget', 'spawns=41')).toEqual({ code: 1, text: expect.stringContaining('doctor') })
  await doctor(root)
  expect((await run(root, 'budget', 'spawns=41')).code).toBe(0)
  expect(Journal.read(file).state).toMatchObject({ tokens: { fresh: 321 }, budget: { spawns: 41 } })
})

test('a folder in the place of a view, or a file in the place of a folder, is moved aside', async () => {
  const { root, home, saved, folder } = spent()
  const path = (name: string) => join(folder.path, name)
  mkdirSync(join(saved.spare.path, 'evidence'))
  writeFileSync(join(saved.spare.path, 'evidence/e.log'), 'output')
  rmSync(path('.gitignore'))
  for (const name of ['plan.json/mine', '.gitignore']) mkdirSync(path(name), { recursive: true })
  for (const file of [path('evidence'), path('.lock'), join(home, 'teamwork/snapshots')]) writeFileSync(file, '')
  expect(await doctor(root)).toMatchObject({ ok: true, journal: { status: 'whole' } })
  expect(JSON.parse(readFileSync(path('plan.json'), 'utf8')).approved).toBe(true)
  expect(folder.readEvidence('e')).toBe('output')
  const aside = readdirSync(folder.path).find((name) => name.startsWith('plan.json.damaged-'))!
  expect(readdirSync(path(aside))).toEqual(['mine'])
})

test('a repair counts no overruled line, and shows no campaign as complete whose acceptance is lost', async () => {
  const { root, saved, file, driver, rewrite } = recorded()
  const forger = Journal.read(file)
  for (let count = 0; count < 9; count++) forger.commit(() => spend(5_000))
  const ending: Event = { type: 'campaign-ended', ending: 'complete', reason: 'Done', by: 'engine' }
  for (const event of [{ type: 'milestone-accepted', milestone: 'm1' } as const, ...spend(7), ending])
    driver.commit(() => [event])
  for (const journal of [driver, forger]) journal.close()
  rmSync(saved.path, { recursive: true })
  rewrite(without('milestone-accepted'))
  expect((await doctor(root)).journal).toMatchObject({ lost: 1, dropped: 1 })
  const { tokens, ended } = Journal.read(file).state!
  expect([tokens.fresh, ended]).toEqual([7, undefined])
})

test("the spare copy is found without DSH_HOME, and holds the command line's own commits", async () => {
  const { root, file, rewrite } = spent()
  scratchHome()
  for (const limit of ['spawns=41', 'parallel=3']) expect((await run(root, 'budget', limit)).code).toBe(0)
  rewrite(without('budget-changed'))
  expect((await doctor(root)).journal).toMatchObject({ restored: 1, lost: 0 })
  expect(Journal.read(file).state!.budget).toMatchObject({ spawns: 41, parallel: 3 })
})

test('a deleted folder comes back with its views and evidence, but an archived campaign does not', async () => {
  const { root, path, saved, folder, text, rewrite } = spent()
  const whole = text()
  mkdirSync(join(saved.spare.path, 'evidence'))
  writeFileSync(join(saved.spare.path, 'evidence/e.log'), 'output')
  rmSync(folder.path, { recursive: true })
  expect((await doctor(root)).journal.status).toBe('repaired')
  expect([text(), folder.readEvidence('e'), existsSync(path('.teamwork/plan.json'))]).toEqual([whole, 'output', true])
  rewrite(() => 'garbage')
  expect((await run(root, 'end')).code).toBe(0)
  expect((await doctor(root)).journal).toEqual({ status: 'none' })
})

test("a copy of the workspace takes none of the original's later events", async () => {
  const { root, driver, saved } = recorded()
  const copy = folderWith()
  cpSync(root, copy.root, { recursive: true })
  driver.commit(() => spend(5))
  expect((await doctor(copy.root)).journal.status).toBe('whole')
  await run(copy.root, 'end')
  expect(saved.isArchived).toBe(false)
})

test.each(['replay', 'doctor'])('%s rebuilds every view that was deleted or corrupted', async (verb) => {
  const { root, folder } = spent()
  const views = () =>
    readdirSync(folder.path)
      .filter((name) => name !== 'events.jsonl')
      .map((name) => join(folder.path, name))
  const contents = () => views().map((view) => [view, readFileSync(view, 'utf8')])
  await run(root, verb)
  const before = contents()
  expect(before.length).toBeGreaterThanOrEqual(5)
  for (const spoil of [(view: string) => rmSync(view), (view: string) => writeFileSync(view, '\0{')]) {
    views().forEach(spoil)
    expect((await run(root, verb)).code).toBe(0)
    expect(contents()).toEqual(before)
  }
})

test.each<[string, (campaign: ReturnType<typeof recorded>) => void, string]>([
  ['in a newer format', ({ rewrite }) => rewrite((text) => text.replace('"format":1', '"format":2')), 'format 2'],
  [
    'with an event from a newer version',
    ({ file, driver }) => appendFileSync(file, encodeLine(driver.progress!.head, [{ type: 'novel' } as never]).text),
    'install the version',
  ],
  [
    'with no first line and no spare',
    ({ rewrite, saved }) => (rewrite(without('campaign-opened')), rmSync(saved.path, { recursive: true })),
    'dsh-teamwork end',
  ],
  [
    'that a running host drives',
    ({ driver, rewrite }) => {
      const identity = { id: 'host', pid: process.ppid, machine: hostname(), approval: 'owner' } as const
      driver.commit(() => [{ type: 'driver-elected', driver: identity, lead: 'lead' }])
      rewrite(without('decision-answered'))
    },
    'DRIVEN_ELSEWHERE',
  ],
  [
    "from an agent's shell",
    ({ rewrite }) => (rewrite(without('decision-answered')), vi.stubEnv('DSH_SESSION_ID', 's')),
    'The owner can',
  ],
])('a journal %s is reported and left alone', async (_name, prepare, said) => {
  const campaign = recorded()
  prepare(campaign)
  const before = campaign.text()
  expect(await run(campaign.root, 'doctor')).toEqual({ code: 1, text: expect.stringContaining(said) })
  expect([campaign.text(), readdirSync(campaign.folder.path)]).toEqual([before, ['.gitignore', 'events.jsonl']])
})

test('a host that cannot load is not said to lack services', async () => {
  const { root: home } = folderWith({
    'profiles/web/package.json': '{"dsh":{"profile":{"bundles":["dsh-teamwork"]}}}',
    'profiles/node_modules/@deepseek-ai/dsh/package.json': '{"version":"1","bin":{"dsh":"bin.cjs"}}',
    'profiles/node_modules/@deepseek-ai/dsh/bin.cjs': `
      require('fs').writeFileSync('findings.json', '{"missingServices":"all","sandbox":{}}')
      console.error('Error: plugin tree failed to load\\n  Error: failed to import loader entry x: no zstd')`,
  })
  expect((await inspectHost(home)).profiles).toEqual([
    { name: 'web', installed: true, bootProblem: 'Error: failed to import loader entry x: no zstd' },
  ])
})

test('with no campaign and no host, doctor says so and creates nothing', async () => {
  const [home, { root }] = [scratchHome(), folderWith()]
  expect(await run(root, 'doctor')).toEqual({ code: 0, text: expect.stringMatching(/no campaign[^]*no DSH was found/) })
  expect([readdirSync(root), readdirSync(home)]).toEqual([[], []])
})

test('saved content stays while the original of a copied workspace still holds the campaign', async () => {
  const { root, saved, driver } = recorded()
  driver.close()
  const copy = new StateFolder(folderWith().root)
  cpSync(root, copy.workspace, { recursive: true })
  saved.markDrivenIn(copy)
  copy.archive()
  for (const name of readdirSync(saved.spare.path)) utimesSync(join(saved.spare.path, name), 1, 1)
  expect(await pruneSaved()).toEqual([])
  rmSync(join(root, '.teamwork'), { recursive: true })
  expect(await pruneSaved()).toEqual(['c'])
})

test('saved content goes 30 days after its campaign is over and out of the workspace, and shelves never do', async () => {
  const home = scratchHome()
  const make = (id: string, days: number, ...steps: ('end' | 'archive' | 'delete')[]) => {
    const { saved, driver, folder, root } = recorded(home, id)
    for (const name of ['objects/1', 'shelves/m1-3/a.txt', 'restores/1-a/a.txt']) {
      mkdirSync(join(saved.path, name, '..'), { recursive: true })
      writeFileSync(join(saved.path, name), 'work')
    }
    if (steps.includes('end'))
      driver.commit(() => [{ type: 'campaign-ended', ending: 'aborted', reason: 'No', by: 'owner' }])
    driver.close()
    if (steps.includes('archive')) folder.archive()
    if (steps.includes('delete')) rmSync(root, { recursive: true })
    const then = new Date(Date.now() - days * 86_400_000)
    for (const name of readdirSync(saved.spare.path)) utimesSync(join(saved.spare.path, name), then, then)
    return saved.path
  }
  const kept = [
    make('open', 400),
    make('unmounted', 400, 'delete'),
    make('undoable', 400, 'end'),
    make('recent', 29, 'end', 'archive'),
  ]
  const gone = [make('archived', 31, 'archive'), make('deleted', 31, 'end', 'delete')]
  expect(await pruneSaved()).toEqual(['archived', 'deleted'])
  for (const path of kept) expect(readdirSync(path)).toEqual(['objects', 'restores', 'shelves', 'state'])
  for (const path of gone) {
    expect(readdirSync(path)).toEqual(['restores', 'shelves'])
    expect(readFileSync(join(path, 'shelves/m1-3/a.txt'), 'utf8')).toBe('work')
  }
})

test('status warns of a journal that was cut at the end of a line, until doctor has run', async () => {
  const { root, rewrite } = spent()
  rewrite((text) => text.slice(0, text.lastIndexOf('\n\n') + 1))
  expect((await run(root, 'status')).text).toContain('has lost its last lines')
  await doctor(root)
  expect((await run(root, 'status')).text).not.toContain('has lost')
})
