// Commits to a journal in bursts until it is killed, and prints the name of each commit once that has returned.
import { writeSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { Journal } from '../src/store/journal/journal.ts'

const BURST = 20
const [path = '', name = ''] = process.argv.slice(2)
const journal = new Journal(path)
for (let count = 1; ; count++) {
  const agent = `${name}-${count}`
  journal.commit(() => [{ type: 'tokens-used', agent, fresh: 1, cached: 0 }])
  writeSync(1, `${agent}\n`)
  if (count % BURST === 0) await setTimeout(count % 37)
}
