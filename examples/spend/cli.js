import { readFileSync } from 'node:fs'
import { parseCsv } from './src/csv.js'
import { report } from './src/report.js'

console.log(report(parseCsv(readFileSync(process.argv[2], 'utf8'))))
