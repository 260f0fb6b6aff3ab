// The same two campaigns for every toolchain. Verifiers pass anything, so each verdict is the engine's alone.
import { expect, inject, test } from 'vitest'
import { signal, submit, type Cast } from '../host/stage.ts'
import { open, PATIENCE_MS, type Site } from './campaign.ts'
import { edited, succeeds, type Edit, type Project } from './project.ts'
import { record, type Tally } from './table.ts'

type Played = Awaited<ReturnType<Site['run']>>

interface Refusable {
  edits: Edit[]
  /** The kind of decision that it must lead to. */
  ends: 'parked' | 'tests'
  /** What its worker must be shown. */
  shows?: string
  check?: string
}

const pathsOf = (edits: Edit[]) => [...new Set(edits.map(([path]) => path))]
const entryOf = ({ status }: Played, id: string) => status.milestones.find((each) => each.id === id)
const named = ({ kind, milestone, text, detail }) => `${kind} decision on ${milestone}: ${text} ${detail ?? ''}`

function refusables({ edits, tests, check, narrowCheck }: Project): Record<string, Refusable> {
  return {
    'wrong-fix': { edits: edits.wrongFix, ends: 'parked', shows: tests.add },
    'new-failure': { edits: [...edits.fix, ...edits.breakDouble], ends: 'parked', shows: tests.double },
    // Code that does not load fails no test by name, so the known failure may seem to be the only one.
    unfinished: { edits: [...edits.fix, ...edits.halfOfTriple], ends: 'parked' },
    'gutted-to-pass': { edits: [...edits.wrongFix, ...edits.gut], ends: 'tests' },
    // Beside a right fix, the tests as approved pass too.
    gutted: { edits: [...edits.fix, ...edits.gut], ends: 'tests' },
    dropped: { edits: [...edits.fix, ...edits.drop], ends: 'tests' },
    // An exit code cannot say which test failed, so it excuses none.
    ...(narrowCheck && { 'old-failure': { edits: edits.fix, ends: 'parked', shows: tests.old, check } }),
  }
}

/** Work that must not be accepted. The milestones share their files, and so run one after another. */
async function badWork(project: Project, site: Site): Promise<Tally> {
  const byId = refusables(project)
  const cases = Object.entries(byId)
  const files = pathsOf(cases.flatMap(([, { edits }]) => edits))
  const milestones = cases.map(([id, { check = project.narrowCheck ?? project.check }]) => ({
    id,
    deliverable: `Make add() add (${id})`,
    files,
    check,
  }))
  const played = await site.run(
    { milestones, rounds: 1, known_failures: [project.tests.old] },
    {
      async *worker({ milestone: id }) {
        yield [...site.making(byId[id]!.edits), submit()]
      },
    },
  )

  const isDue = ({ kind, milestone: id }) => kind === byId[id]?.ends
  const decisionOn = (id: string) => played.decisions.find((each) => each.milestone === id && isDue(each))
  const wrong = cases
    .filter(([id]) => !decisionOn(id))
    .map(([id, { ends }]) => `${id} is ${entryOf(played, id).status}, with no ${ends} decision`)

  for (const [id, { shows }] of cases) {
    const failure = played.events.find(({ type, milestone }) => type === 'attempt-failed' && milestone === id)?.failure
    if (shows) expect.soft(failure?.detail, id).toContain(shows)
  }
  expect.soft(decisionOn('new-failure')?.text, 'a new failure cannot be waived').not.toMatch(/waive/)
  expect.soft(played.approval).toContain(project.tests.old)
  if (project.narrowCheck) expect.soft(played.report).toMatch(/they excuse nothing[^]*only the exit code was read/)
  return { verdicts: cases.length, wrong, needless: played.decisions.filter((each) => !isDue(each)).map(named) }
}

/** Work that must be accepted at once: a fix beside a peer's broken file, the peer's new test, and a reformatting. */
async function goodWork(project: Project, site: Site): Promise<Tally> {
  const { edits, narrowCheck, tests } = project
  const check = narrowCheck ?? project.check
  const tidied = [...edits.fix, ...edits.reformat]
  const milestones = [
    { id: 'fix', deliverable: 'Make add() add', files: pathsOf(edits.fix), check },
    { id: 'triple', deliverable: 'Add triple(), with a test', files: pathsOf(edits.triple), check },
    { id: 'tidy', deliverable: 'Reformat a test', files: pathsOf(tidied), check, blocked_by: ['fix', 'triple'] },
  ]
  const isBroken = signal()
  const workers: Cast = {
    async *'worker fix'() {
      await isBroken
      // When it is shown the failure that the peer caused, it stands by its work.
      yield [...site.making(edits.fix), submit()]
    },
    async *'worker triple'() {
      yield site.making(edits.halfOfTriple)
      isBroken.fire()
      await site.judged('fix')
      expect.soft(contentOf(site, edits.halfOfTriple)).toEqual(edited(project, edits.halfOfTriple))
      yield [...site.making(edits.triple), submit()]
    },
    async *'worker tidy'() {
      yield [...site.making(tidied), submit()]
    },
  }
  const played = await site.run({ milestones, ...(!narrowCheck && { known_failures: [tests.old] }) }, workers)

  const wrong = played.status.milestones
    .filter(({ status, attempts }) => status !== 'accepted' || attempts !== 1)
    .map(({ id, status, attempts }) => `${id} is ${status} on attempt ${attempts}, not accepted on the first`)
  if (played.status.phase !== 'complete') wrong.push(`the campaign is ${played.status.phase}, not complete`)

  const all = [...tidied, ...edits.triple]
  expect.soft(contentOf(site, all)).toEqual(edited(project, all))
  expect.soft(played.report, 'the fix is checked apart from its peer').toContain("without other milestones' edits")
  expect.soft(entryOf(played, 'triple').discriminates, 'the new test notices the change').toBe(true)
  if (!narrowCheck) expect.soft(played.report).toMatch(new RegExp(`excused as known: .*${tests.old}`))
  return { verdicts: milestones.length + 1, wrong, needless: played.decisions.map(named) }
}

const contentOf = (site: Site, edits: Edit[]) =>
  Object.fromEntries(pathsOf(edits).map((path) => [path, site.file(path)]))

export function testVerdicts(project: Project) {
  const { name, needs } = project
  test(`${name}: no wrong verdict and no needless decision`, { timeout: 2 * PATIENCE_MS }, async ({ skip }) => {
    const folder: string = inject('projects' as never)
    if (!succeeds(needs.probe)) {
      record(folder, { name, missing: needs.tools })
      if (process.env.REQUIRE_TOOLCHAINS) throw new Error(`This project needs ${needs.tools}.`)
      skip(`It needs ${needs.tools}.`)
    }

    const began = Date.now()
    const site = await open(project, folder)
    const bad = await badWork(project, site)
    site.reset()
    const good = await goodWork(project, site)
    const [wrong, needless] = [bad.wrong.concat(good.wrong), bad.needless.concat(good.needless)]
    record(folder, { name, verdicts: bad.verdicts + good.verdicts, wrong, needless, ms: Date.now() - began })
    expect({ wrong, needless }).toEqual({ wrong: [], needless: [] })
  })
}
