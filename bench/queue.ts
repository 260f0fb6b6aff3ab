// What the queue of checks costs: in time beside broken peers, in runs of a check, and under a kill.
import { setTimeout } from 'node:timers/promises'
import { bash, teamwork, write } from '../harness/model.ts'
import { seeded } from '../harness/random.ts'
import { killDuringSwap } from '../harness/swap-kill.ts'
import type { CheckRun } from '../src/engine/events.ts'
import { median, repeated, type Figure } from './figures.ts'
import { scriptedRun, spanOf, type Journal } from './scripted-run.ts'

const [MILESTONES, PARALLEL, KILLS] = [50, 4, 10]
/** It takes as long to fail as to pass, and reads the files at both ends. */
const WHOLE_SUITE = 'grep -rq broken src; first=$?; sleep 0.5; test $first = 1 && ! grep -rq broken src'

function runsIn(events: Journal, milestone?: string): CheckRun[] {
  return events.flatMap((event) => {
    if (event.type !== 'checks-ran' && event.type !== 'milestone-rechecked') return []
    if (event.milestone === null || (milestone !== undefined && event.milestone !== milestone)) return []
    return [...event.runs, ...(event.type === 'checks-ran' ? (event.others ?? []) : [])]
  })
}

async function besideBrokenPeers(seed: number): Promise<Figure[]> {
  const random = seeded(seed)
  const work = new Map(Array.from({ length: MILESTONES }, (_, index) => [`m${index}`, 2_000 + random.below(4_000)]))
  const milestones = [...work.keys()].map((id) => ({
    id,
    deliverable: 'Write a file',
    files: [`src/${id}.txt`],
    check: WHOLE_SUITE,
  }))
  const plan = { milestones, budget: { parallel: PARALLEL } }
  const events = await scriptedRun(
    plan,
    async function* ({ milestone }) {
      const half = (work.get(milestone) ?? 0) / 2
      await setTimeout(half)
      yield write(`src/${milestone}.txt`, 'broken')
      await setTimeout(half)
      yield [write(`src/${milestone}.txt`, 'done'), teamwork('submit')]
    },
    { 'src/base.txt': 'done' },
  )
  const runs = runsIn(events)
  // The best schedule keeps every slot full, and runs the check once for each milestone.
  const checkMs = median(runs.map(({ durationMs }) => durationMs))
  const best = [...work.values()].reduce((sum, ms) => sum + ms + checkMs, 0) / PARALLEL
  return [
    {
      name: '50 milestones with one whole-suite check, against the best possible schedule',
      value: spanOf(events) / best,
      unit: 'times',
      target: 1.3,
    },
    { name: '  runs of the check for each', value: runs.length / MILESTONES, unit: '' },
    {
      name: '  attempts spent',
      value: events.filter(({ type }) => type === 'attempt-failed').length,
      unit: '',
      target: 0,
    },
  ]
}

const testOf = (name: string, value: number): string =>
  `test('${name}', () => assert.equal(require('../src/${name}.js'), ${value}))\n`
const HEADER = "const { test } = require('node:test')\nconst assert = require('node:assert')\n"

async function undisturbed(): Promise<Figure[]> {
  const milestones = [
    { id: 'code', deliverable: 'Mend one', files: ['src/one.js'], check: 'node --test' },
    {
      id: 'both',
      deliverable: 'Add two',
      files: ['src/two.js', 'test/**'],
      check: 'node --test',
      blocked_by: ['code'],
    },
  ]
  const events = await scriptedRun(
    { milestones },
    async function* ({ milestone }) {
      if (milestone === 'code') yield bash("echo 'module.exports = 1' > src/one.js")
      else
        yield [
          write('src/two.js', 'module.exports = 2\n'),
          bash(`cat >> test/all.test.js <<'END'\n${testOf('two', 2)}END`),
        ]
      yield teamwork('submit')
    },
    { 'src/one.js': 'module.exports = 0\n', 'test/all.test.js': HEADER + testOf('one', 1) },
  )
  return [
    {
      name: 'Runs of its check, for a milestone that touches no test',
      value: runsIn(events, 'code').length,
      unit: '',
      target: 1,
    },
    { name: '  and for one that changes tests and code', value: runsIn(events, 'both').length, unit: '', target: 3 },
  ]
}

async function killed(seed: number): Promise<Figure> {
  const random = seeded(seed)
  let failures = 0
  for (const delayMs of repeated(KILLS, () => random.below(300))) {
    const problems = await killDuringSwap(delayMs)
    for (const problem of problems) console.error(problem)
    failures += Number(problems.length > 0)
  }
  return {
    name: `Of ${KILLS} campaigns killed during a swap of 300 files, those that lost anything`,
    value: failures,
    unit: '',
    target: 0,
  }
}

export async function queueFigures(seed: number): Promise<Figure[]> {
  return [...(await besideBrokenPeers(seed)), ...(await undisturbed()), await killed(seed)]
}
