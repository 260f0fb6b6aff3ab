// How well a long campaign keeps its slots full, and whether it survives being killed.

import { setTimeout } from 'node:timers/promises'
import { CRASH_POINTS, crashAndResume } from '../harness/crash.ts'
import { teamwork, write } from '../harness/model.ts'
import { seeded } from '../harness/random.ts'

import { median, repeated, type Figure } from './figures.ts'
import { scriptedRun, spanOf, type Journal } from './scripted-run.ts'

const [MILESTONES, PARALLEL, KILLS] = [50, 4, 30]

interface Job {
  id: string
  blocked_by: string[]
  ms: number
}

/** No schedule can beat the total work over the slots, or the longest chain. */
function lowerBound(jobs: Job[]): number {
  const finish = new Map<string, number>()
  for (const { id, blocked_by, ms } of jobs)
    finish.set(id, ms + Math.max(0, ...blocked_by.map((each) => finish.get(each) ?? 0)))
  return Math.max(...finish.values(), jobs.reduce((sum, { ms }) => sum + ms, 0) / PARALLEL)
}

/** Runs the jobs as milestones. Returns the journal, and when each worker's first request reached the model. */
async function run(jobs: Job[]): Promise<{ events: Journal; began: Map<string, number> }> {
  const began = new Map<string, number>()
  const milestones = jobs.map(({ id, blocked_by }) => ({
    id,
    blocked_by,
    deliverable: 'Write a file',
    files: [`${id}.txt`],
    check: `test -f ${id}.txt`,
  }))
  const events = await scriptedRun({ milestones, budget: { parallel: PARALLEL } }, async function* ({ milestone }) {
    began.set(milestone, Date.now())
    await setTimeout(jobs.find(({ id }) => id === milestone)?.ms)
    yield [write(`${milestone}.txt`, 'done'), teamwork('submit')]
  })
  return { events, began }
}

export async function schedulingFigures(): Promise<Figure[]> {
  const chain = await run(
    Array.from({ length: 12 }, (_, index) => ({
      id: `m${index}`,
      blocked_by: index > 0 ? [`m${index - 1}`] : [],
      ms: 0,
    })),
  )
  const acceptances = chain.events.filter(({ type }) => type === 'milestone-accepted')
  const gaps = acceptances.slice(0, -1).map(({ at }, index) => (chain.began.get(`m${index + 1}`) ?? Infinity) - at)

  const random = seeded(1)
  const jobs = Array.from({ length: MILESTONES }, (_, index) => ({
    id: `m${index}`,
    blocked_by: index < PARALLEL ? [] : [...new Set(random.list(0, 2, () => `m${random.below(index)}`))],
    ms: 2_000 + random.below(4_000),
  }))
  const { events } = await run(jobs)

  return [
    {
      name: "From an acceptance to its dependent's first request, median",
      value: median(gaps),
      unit: 'ms',
      target: 50,
    },
    {
      name: '50 milestones, against the best possible schedule',
      value: spanOf(events) / lowerBound(jobs),
      unit: 'times',
      target: 1.1,
    },
  ]
}

export async function crashFigures(): Promise<Figure[]> {
  const random = seeded(2)
  const points = repeated(KILLS, () => random.below(CRASH_POINTS))
  let failures = 0
  const keepCrashing = async (): Promise<void> => {
    for (let point; (point = points.pop()) !== undefined;) {
      const problems = await crashAndResume(point)
      for (const problem of problems) console.error(problem)
      failures += Number(problems.length > 0)
    }
  }
  await Promise.all([keepCrashing(), keepCrashing()])
  return [
    {
      name: `Of ${KILLS} campaigns killed at random, those that did not resume whole`,
      value: failures,
      unit: '',
      target: 0,
    },
  ]
}
