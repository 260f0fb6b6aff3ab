// Hooks, tool actions and slash commands, in one run of the real host from `resume` to the archive.
import { until } from '../harness/dsh.ts'
import { bash, call, teamwork, write, type Call } from '../harness/model.ts'
import { actionsFor } from '../src/actions/tool/catalogue.ts'
import type { Audience } from '../src/actions/tool/define.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { LARGE, onCampaign, RUNNING, type Prepared } from './campaigns.ts'
import { bareStart, median, quantile, repeated, type Figure } from './figures.ts'
import { command, inSession, type Puppet, type Session } from './session.ts'
import type { Samples } from './timed-plugin.ts'

export const GOVERNED_WRITE = 'Hooks per governed write, median'
const [WRITES, COMMANDS, REPEATS] = [1_000, 30, 5]
const CONTENT = 'x'.repeat(200)
/** These move the campaign on, so the run calls them where they belong. Every other action is called by its example. */
const MOVES = 'init plan approve cancel reopen pause resume submit verify final dispatch'.split(' ')

export const writesIn = (folder: string, count = WRITES): Call[] =>
  repeated(count, (index) => write(`${folder}/part${index % 20}/file${index}.ts`, CONTENT))

const opaqueCommands = (count: number): Call[] => repeated(count, (index) => bash(`sh /dev/null ${index}`))

/** The plan without the milestones that wait, so that the campaign is complete once the running one is accepted. */
export const finishing = ({ plan }: Prepared): Call[] => [
  teamwork('plan', { ...plan, milestones: plan.milestones.filter(({ blocked_by }) => blocked_by.length === 0) }),
  teamwork('approve'),
]

/** Calls the actions that no earlier caller has. */
async function tryExamples(puppet: Puppet, audience: Audience, tried: Set<string>): Promise<void> {
  const untried = actionsFor(audience).filter(({ name }) => !tried.has(name))
  for (const { name } of untried) tried.add(name)
  const examples = untried.map(({ example }) => call('teamwork', JSON.parse(example)))
  if (examples.length > 0) await puppet.attempt([...examples, ...examples])
}

async function hookFigures(worker: Puppet, take: () => Promise<Samples>): Promise<Figure[]> {
  const timed = async (calls: Call[]): Promise<Samples['calls']> => {
    await take()
    await worker.run(calls)
    return (await take()).calls
  }
  const micros = async (calls: Call[]): Promise<number[]> => (await timed(calls)).map((sample) => sample.micros)
  const opaque = await timed(opaqueCommands(COMMANDS))
  // A shared machine changes speed for seconds at a time, so the sample must outlast that.
  const written = await timed(writesIn(`src/${RUNNING}`, 3 * WRITES))
  const writes = written.map((sample) => sample.micros)
  const floor = 2 * median(repeated(9, bareStart)) * 1000
  const leasing = await micros(writesIn('free', 300))
  const readable = await micros(
    repeated(10 * COMMANDS, (index) => bash(`echo ${index} > src/${RUNNING}/out${index}.txt`)),
  )
  return [
    { name: GOVERNED_WRITE, value: median(writes), unit: 'µs', target: 200 },
    { name: '  99th percentile', value: quantile(writes, 0.99), unit: 'µs', target: 1_000 },
    { name: '  as a share of two bare Node starts', value: (100 * median(writes)) / floor, unit: '%', target: 0.5 },
    {
      name: '  recording it afterwards, median',
      value: median(written.map(({ laterMicros }) => laterMicros)),
      unit: 'µs',
    },
    { name: '  when each takes a new lease, median', value: median(leasing), unit: 'µs' },
    { name: 'Hooks per shell command that names its file, median', value: median(readable), unit: 'µs', target: 300 },
    {
      name: 'Sweep after an opaque command, median',
      value: median(opaque.map(({ sweepMicros }) => sweepMicros)),
      unit: 'µs',
    },
  ]
}

async function play(campaign: Prepared, session: Session): Promise<Figure[]> {
  const { puppet } = session
  const [lead, worker, critic, auditor] = [
    puppet('chat'),
    puppet('worker'),
    puppet('critic'),
    puppet('success-auditor'),
  ]
  const tried = new Set(MOVES)
  const timings = new Map<string, number[]>()
  const note = (name: string, ms: number[]): unknown => timings.set(name, [...(timings.get(name) ?? []), ...ms])
  const take = async (): Promise<Samples> => {
    const samples = await session.take()
    for (const [kind, all] of [
      ['Hook', samples.hooks],
      ['Action', samples.actions],
    ] as const)
      for (const [name, micros] of Object.entries(all))
        note(
          `${kind} ${name}`,
          micros.map((each) => each / 1000),
        )
    return samples
  }
  const opening = performance.now()
  const chat = await session.web.chat()
  note('A new chat, which opens the journal', [performance.now() - opening])
  const type = async (line: string, label = line): Promise<void> => {
    const started = performance.now()
    await command(chat, line)
    note(`Command ${label}`, [performance.now() - started])
  }

  await type('/teamwork-resume', '/teamwork-resume, after a restart')
  const hooks = await hookFigures(worker, take)
  for (let round = 0; round < REPEATS; round++) {
    for (const line of ['/teamwork-status', '/teamwork-pause', '/teamwork-resume', '/teamwork-end']) await type(line)
    await type(`/teamwork-budget spawns=${2_000 + round}`, '/teamwork-budget')
    await type(`/teamwork-say ${RUNNING} Use UTC`, '/teamwork-say')
  }
  await tryExamples(worker, 'author', tried)
  await chat.say('Look around')
  await lead.run([teamwork('pause'), teamwork('resume'), teamwork('plan', campaign.plan)])
  await type('/teamwork-reject')
  await lead.send(teamwork('dispatch', { role: 'explorer', task: 'Where does it start?' }))
  await puppet('explorer').send(teamwork('submit', { summary: 'In src.' }))
  for (const name of ['/teamwork-reassign', '/teamwork-fail']) await type(`${name} m2`, name)
  await lead.run([teamwork('plan', campaign.plan)])
  await type('/teamwork-approve')
  await lead.send(finishing(campaign))
  await until(async () => (await take(), timings.has('Action approve')))

  await worker.send(teamwork('submit', { summary: 'Done.' }))
  await tryExamples(critic, 'verifier', tried)
  await chat.say('Look around')
  await tryExamples(lead, 'lead', tried)
  await critic.send(teamwork('verify', { verdicts: [{ result: 'SOUND' }] }))
  await auditor.send(teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] }))
  const journal = new Journal(campaign.journalPath)
  await until(() => (journal.refresh(), journal.state?.ended && !journal.state.driver))
  await type(`/teamwork-undo ${RUNNING}`, '/teamwork-undo')
  await type(`/teamwork-undo ${RUNNING} confirm`, '/teamwork-undo confirm')
  await lead.run([teamwork('cancel'), teamwork('reopen'), teamwork('cancel')])
  await type('/teamwork-end confirm')
  await type('/teamwork Port it again', '/teamwork')
  await lead.run([teamwork('init', { objective: 'Port it again' })])
  await take()
  const rest = [...timings].toSorted(([a], [b]) => a.localeCompare(b))
  return [...hooks, ...rest.map(([name, ms]) => ({ name, value: median(ms), unit: 'ms' }))]
}

export const hostFigures = (campaign: Prepared): Promise<Figure[]> =>
  inSession(campaign.place, (session) => play(campaign, session))

export function sweepFigures(seed: number): Promise<Figure[]> {
  return onCampaign({ ...LARGE, milestones: 1, owned: 500, events: 0 }, seed, ({ place }) =>
    inSession(place, async ({ web, puppet, take }) => {
      await command(await web.chat(), '/teamwork-resume')
      await puppet('worker').run(opaqueCommands(100))
      const value = median((await take()).calls.map(({ sweepMicros }) => sweepMicros))
      return [
        { name: 'Sweep after an opaque call, 500 of 20,000 files protected, median', value, unit: 'µs', target: 2_000 },
      ]
    }),
  )
}
