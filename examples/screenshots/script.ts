// The scripted model behind the screenshots. It holds each campaign still at a moment worth showing.
import { setTimeout } from 'node:timers/promises'
import { bash, teamwork, write, type Part, type Script, type Seat } from '../../harness/model.ts'
import { seeded } from '../../harness/random.ts'

export interface Job {
  objective: string
  milestones: { id: string; deliverable: string; files: string[]; check: string; blocked_by: string[] }[]
  /** The milestones at which workers, and then critics, stop until the campaign is let go. */
  held: [string[], string[]]
}

const milestone = (id: string, deliverable: string, blocked_by: string[] = []): Job['milestones'][number] => ({
  id,
  deliverable,
  files: [`src/${id}/**`],
  check: `grep -q export src/${id}/index.js`,
  blocked_by,
})

export const SMALL: Job = {
  objective: 'Add two-factor login, with recovery codes',
  milestones: [
    milestone('totp', 'Generate and verify one-time codes'),
    milestone('login', 'Ask for the code after the password', ['totp']),
    milestone('recovery', 'Issue single-use recovery codes', ['totp']),
  ],
  held: [['login'], ['recovery']],
}

const AREAS = ['auth', 'cart', 'mail', 'tax', 'feed', 'user', 'pay', 'ship', 'log', 'api']
const random = seeded(7)
const nameAt = (index: number): string => `${AREAS[index % AREAS.length]}-${Math.floor(index / AREAS.length) + 1}`

export const LARGE: Job = {
  objective: 'Move the shop from callbacks to async functions, one module at a time',
  milestones: Array.from({ length: 50 }, (_, index) => {
    const layer = Math.floor(index / 5)
    const after = layer === 0 ? [] : random.list(1, 2, () => nameAt((layer - 1) * 5 + random.below(5)))
    return milestone(nameAt(index), `Convert ${nameAt(index)}`, [...new Set(after)])
  }),
  held: [[15, 16, 17, 19].map(nameAt), [18].map(nameAt)],
}

export function scriptOf({ objective, milestones, held }: Job, letGo: Promise<void>): Script {
  const think = (): Promise<void> => setTimeout(500 + random.below(1_200))
  async function* worker({ milestone: id }: Seat): Part {
    await think()
    if (id === 'totp' || id === nameAt(2)) {
      yield write(`src/${id}/index.js`, '// To do\n')
      yield teamwork('submit', { summary: 'Done, and everything passes.' })
      await think()
    }
    yield bash(`mkdir -p src/${id} && echo 'export {}' > src/${id}/index.js`)
    if (id === held[0][0]) {
      await think()
      yield write(`src/${held[1][0]}/index.js`, '// While I am here\n')
    }
    if (held[0].includes(id)) await letGo
    yield teamwork('submit', { summary: 'The module is in place.' })
  }
  return async function* (seat): Part {
    if (seat.role === 'worker') return yield* worker(seat)
    if (seat.role === 'chat') {
      yield teamwork('init', { objective })
      yield teamwork('dispatch', { advisers: [{ role: 'explorer' }, { role: 'spec-miner' }] })
      yield teamwork('plan', { milestones, budget: { tokens: milestones.length * 20_000, parallel: 6 } })
      yield teamwork('approve')
      yield 'The campaign is complete.'
      return
    }
    await (held[1].includes(seat.milestone) ? letGo : think())
    if (seat.role === 'explorer' || seat.role === 'spec-miner') {
      yield teamwork('submit', { summary: 'Sessions are created in one place.' })
      return
    }
    const [action, result] = seat.role === 'critic' ? ['verify', 'SOUND'] : ['final', 'ACHIEVED']
    yield teamwork(action, { verdicts: [{ result, reason: 'A scripted verdict.' }] })
  }
}
