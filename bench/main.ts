import { execFileSync } from 'node:child_process'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { PROJECT } from '../harness/dsh.ts'
import { messageOf } from '../src/base/refusal.ts'
import { LARGE, onCampaign, SMALL, TEN_TIMES, type Prepared } from './campaigns.ts'
import { cliFigures } from './cli.ts'
import { isMissed, table, type Figure } from './figures.ts'
import { GOVERNED_WRITE, hostFigures, sweepFigures } from './host.ts'
import { memoryFigures } from './memory.ts'
import { crashFigures, schedulingFigures } from './night.ts'
import { bootFigures, overheadFigures } from './overhead.ts'
import { panelFigures } from './panel.ts'
import { promptFigures } from './prompts.ts'
import { proofFigures } from './proof.ts'
import { queueFigures } from './queue.ts'
import { shellFigures } from './shell.ts'
import { killFigures, storeFigures } from './store.ts'

/** These run in this order on one campaign of each size. The last one ends it. */
const BY_SIZE: Record<string, (campaign: Prepared) => Promise<Figure[]>> = {
  store: storeFigures,
  cli: cliFigures,
  host: hostFigures,
}

const ONCE: Record<string, (seed: number) => Figure[] | Promise<Figure[]>> = {
  memory: memoryFigures,
  boot: bootFigures,
  overhead: overheadFigures,
  panel: panelFigures,
  prompts: promptFigures,
  proof: proofFigures,
  shell: shellFigures,
  sweep: sweepFigures,
  scheduling: schedulingFigures,
  queue: queueFigures,
  kills: killFigures,
  crashes: crashFigures,
}

const SECTIONS = [...Object.keys(BY_SIZE), ...Object.keys(ONCE)]
const SIZES = [SMALL, LARGE, TEN_TIMES]
const USAGE = `Usage: npm run bench -- [section…] [--size <size>]… [--seed <number>] [--json]
Sections: ${SECTIONS.join(', ')}
Sizes: ${SIZES.map(({ name }) => name).join(', ')}`

function readOptions(): { sections: string[]; sizes: string[]; seed: number; json: boolean } {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        json: { type: 'boolean', default: false },
        size: { type: 'string', multiple: true, default: SIZES.map(({ name }) => name) },
        // A new one each time, so that no figure owes anything to one input.
        seed: { type: 'string', default: String(Date.now() % 100_000) },
      },
    })
    const unknown = [
      ...positionals.filter((name) => !SECTIONS.includes(name)),
      ...values.size.filter((name) => !SIZES.some((size) => size.name === name)),
      ...(/^\d+$/.test(values.seed) ? [] : [values.seed]),
    ]
    if (unknown.length > 0) throw new Error(`Not understood: ${unknown.join(', ')}`)
    const sections = positionals.length > 0 ? positionals : SECTIONS
    return { sections, sizes: values.size, seed: Number(values.seed), json: values.json }
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`)
    return process.exit(2)
  }
}

const { sections, sizes, seed, json } = readOptions()
const chosen = <Section>(all: Record<string, Section>): [string, Section][] =>
  Object.entries(all).filter(([name]) => sections.includes(name))
const figures: (Figure & { section: string })[] = []
let failed = false

/** One section's failure costs the others nothing. */
async function measure(
  section: string,
  size: string | undefined,
  work: () => Figure[] | Promise<Figure[]>,
): Promise<void> {
  const [label, started] = [[section, size].filter(Boolean).join(', '), performance.now()]
  try {
    figures.push(...(await work()).map((figure) => ({ section, size, ...figure })))
    console.error(`${label}: ${Math.round((performance.now() - started) / 1000)} s`)
  } catch (error) {
    failed = true
    console.error(`${label} failed:`, error)
  }
}

execFileSync(process.execPath, [join(PROJECT, 'scripts/build.js')], { stdio: ['ignore', 2, 2], timeout: 120_000 })
for (const size of SIZES.filter(({ name }) => sizes.includes(name) && chosen(BY_SIZE).length > 0)) {
  await onCampaign(size, seed, async (campaign) => {
    for (const [name, section] of chosen(BY_SIZE)) await measure(name, size.name, () => section(campaign))
  })
}
for (const [name, section] of chosen(ONCE)) await measure(name, undefined, () => section(seed))

const writes = figures.filter(({ name }) => name === GOVERNED_WRITE)
const small = writes.find(({ size }) => size === SMALL.name)
for (const write of writes.toReversed()) {
  const ratio = {
    name: '  against the small campaign',
    value: write.value / (small?.value ?? NaN),
    unit: 'times',
    target: 1.5,
  }
  if (small && write !== small) figures.splice(figures.indexOf(small) + 1, 0, { ...write, ...ratio })
}

const machine = `Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`
const tables = [...Map.groupBy(figures, ({ section }) => section)].map(([name, rows]) => `## ${name}\n${table(rows)}`)
console.log(json ? JSON.stringify({ machine, seed, figures }) : [`${machine}; seed ${seed}`, ...tables].join('\n\n'))
process.exitCode = failed || figures.some(isMissed) ? 1 : 0
