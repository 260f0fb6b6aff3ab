import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { isMissed, table } from './figures.ts'
import { hookFigures } from './hooks.ts'
import { crashFigures, schedulingFigures } from './night.ts'
import { proofFigures } from './proof.ts'
import { shellFigures } from './shell.ts'

const { values } = parseArgs({ options: { json: { type: 'boolean' } } })
const machine = `Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`
const figures = [
  ...(await hookFigures()),
  ...(await proofFigures()),
  ...shellFigures(),
  ...(await schedulingFigures()),
  ...(await crashFigures()),
]
console.log(values.json ? JSON.stringify({ machine, figures }) : `${machine}\n\n${table(figures)}`)
process.exitCode = figures.some(isMissed) ? 1 : 0
