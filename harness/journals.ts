// Makes a journal as long as that of a campaign that has run for weeks.
import { appendFileSync } from 'node:fs'
import { digest } from '../src/base/digest.ts'
import type { Event } from '../src/engine/events.ts'
import { milestonesOf } from '../src/engine/state.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { encodeLine } from '../src/store/journal/line.ts'
import { seeded } from './random.ts'

const LINES_PER_WRITE = 5_000
const COMMANDS = ['npm test -- --run', 'git diff --stat', 'rg -n "TODO|FIXME" src', 'echo "完成 ✓" && ls -la']

/** Appends seeded writes, commands, refusals and token counts, one to a line as a host records them. */
export function growJournal(path: string, count: number, seed = 1): void {
  const { state, progress } = Journal.read(path)
  if (!state || !progress) throw new Error(`${path} holds no campaign`)
  const random = seeded(seed)
  const ids = milestonesOf(state).map(({ id }) => id)
  const eventOf = (index: number): Event => {
    const milestone = random.pick(ids)
    const agent = `teamwork-${state.id}-${1_000 + random.below(400)}`
    if (random.chance(0.4))
      return { type: 'tokens-used', agent, fresh: random.below(9_000), cached: random.below(90_000) }
    const call = { type: 'tool-used', agent, role: 'worker', milestone } as const
    const [file, fingerprint] = [`src/${milestone}/unit${random.below(100)}.ts`, digest(String(index))]
    if (random.chance(0.02)) return { ...call, tool: 'write', outcome: 'refused', path: file, refusal: 'LEASE_HELD' }
    if (random.chance(0.6)) return { ...call, tool: 'edit', outcome: 'ok', path: file, fingerprint }
    return { ...call, tool: 'bash', outcome: 'ok', command: random.pick(COMMANDS), exitCode: 0, fingerprint }
  }
  let { head } = progress
  for (let done = 0; done < count;) {
    let batch = ''
    const at = new Date().toISOString()
    for (const end = Math.min(count, done + LINES_PER_WRITE); done < end; done++) {
      const { line, text } = encodeLine(head, [eventOf(done)], at)
      batch += `\n${text}\n`
      head = line
    }
    appendFileSync(path, batch)
  }
}
