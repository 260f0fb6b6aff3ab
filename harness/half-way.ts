// A campaign that is left half-way, with an adviser, two tournaments, a grant and a shelf, and the parts that finish it.
import { bash, teamwork, type Call, type Part, type Script, type Seat } from './model.ts'

export const FILES = { 'README.md': '# Shop\n', 'src/price.txt': 'price\n', 'src/tax.txt': 'tax\n' }

const writes = (id: string, more: object = {}): object => ({
  id,
  deliverable: `Finish src/${id}.txt`,
  files: [`src/${id}.txt`],
  check: `grep -q done src/${id}.txt`,
  ...more,
})

const ROUTES = ['Keep it short', 'Spell it out']

const PLAN = {
  milestones: [
    writes('price'),
    writes('sort', { routes: ROUTES }),
    writes('tax'),
    writes('guide'),
    writes('search', { routes: ROUTES, blocked_by: ['guide'], when: 'all-finished' }),
    writes('cart', { blocked_by: ['price', 'tax'] }),
    writes('help'),
  ],
  check: 'test -f src/cart.txt',
  boundary: ['src/**'],
}

const submit = teamwork('submit', { summary: 'Done.' })
const append = (text: string, path: string): Call => bash(`echo '${text}' >> '${path}'`)
const never = new Promise<void>(() => undefined)

async function* finishes({ milestone, brief }: Seat): Part {
  const [id, route = ''] = milestone.split('.')
  const [, folder = '.'] = /Your copy of the project: (.+)/.exec(brief) ?? []
  if (route === '2') yield append('at length', `${folder}/src/${id}.txt`)
  yield append('done', `${folder}/src/${id}.txt`)
  yield submit
}

async function* judges({ role }: Seat): Part {
  if (role === 'success-auditor') return void (yield teamwork('final', { verdicts: [{ result: 'ACHIEVED' }] }))
  const words: Record<string, string> = { critic: 'SOUND', 'empirical-challenger': 'SURVIVED' }
  yield teamwork('verify', { verdicts: [{ result: words[role] }] })
}

/** Whoever is started does its part. */
export const finishing: Script = async function* (seat) {
  if (seat.role === 'chat') yield teamwork('resume')
  else yield* seat.role === 'worker' ? finishes(seat) : judges(seat)
}

/** Runs until `tax` is parked, and `guide` and `help` have each asked for a file beyond the boundary. */
export const beginning: Script = async function* (seat) {
  if (seat.role === 'chat') {
    yield teamwork('init', { objective: 'Build the shop' })
    yield teamwork('dispatch', { role: 'explorer', task: 'What is there already?' })
    yield teamwork('plan', PLAN)
    yield teamwork('approve')
  } else if (seat.role === 'explorer') yield teamwork('submit', { summary: 'Prices and taxes are begun.' })
  else if (seat.role !== 'worker') yield* judges(seat)
  else if (seat.milestone === 'tax') yield* [append('half', 'src/tax.txt'), submit, submit]
  else if (seat.milestone === 'guide') yield teamwork('request', { file: 'NOTES.md', reason: 'To link the guide' })
  else if (seat.milestone === 'help') yield teamwork('request', { file: 'README.md', reason: 'To link the help' })
  else yield* finishes(seat)
}

/** Goes on until `help` has used its grant and one candidate for `search` has survived. Nobody else gets further. */
export const stalling: Script = async function* (seat) {
  if (seat.role === 'worker' && seat.milestone === 'help') {
    yield append('See the help.', 'README.md')
    await never
  }
  if (seat.role === 'worker' && seat.milestone === 'search.2') await never
  yield* finishing(seat)
}
