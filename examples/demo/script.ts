// The scripted model of the demo. Its replies are fixed; everything that the plugin does with them is real.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, read, teamwork, write, type Call, type Part, type Script, type Seat } from '../../harness/model.ts'

export const OBJECTIVE = 'Make spend read quoted CSV fields, print money properly and total each month'

const milestone = (id: string, deliverable: string, blocked_by: string[] = []): object => ({
  id,
  deliverable,
  files: [`src/${id}.js`, `test/${id}.test.js`],
  check: `node --test test/${id}.test.js`,
  blocked_by,
})

const PLAN = {
  milestones: [
    milestone('csv', 'Read quoted fields'),
    milestone('money', 'Group thousands, and put the sign of a refund first'),
    milestone('report', 'Total each month', ['csv', 'money']),
  ],
  check: 'npm test',
}

const edit = (path: string, from: string, to: string): Call =>
  call('edit', { file_path: path, old_string: from, new_string: to })
const submit = (summary: string): Call => teamwork('submit', { summary })

function begin(id: string): Call[] {
  const test = readFileSync(join(import.meta.dirname, 'new-tests', `${id}.test.js`), 'utf8')
  return [read(`src/${id}.js`), write(`test/${id}.test.js`, test)]
}

const WORKERS: Record<string, () => Part> = {
  async *csv() {
    yield begin('csv')
    yield write('src/money.js', '// While I am here, a rewrite.\n')
    const fields = `[...\`,\${line}\`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)]`
    yield edit(
      'src/csv.js',
      "line.split(',')",
      `${fields}.map(([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'))`,
    )
    yield submit('Quoted fields may now hold commas and doubled quotes.')
  },
  async *money() {
    yield begin('money')
    const grouped = "(cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 })"
    yield edit('src/money.js', '(cents / 100).toFixed(2)', grouped)
    yield submit('Done, and all tests pass.')
    yield read('src/money.js')
    yield edit(
      'src/money.js',
      `\`$\${${grouped}}\``,
      "(cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' })",
    )
    yield submit('Refunds had their sign after the dollar; the currency style fixes that.')
  },
  async *report() {
    yield begin('report')
    const monthly = [
      'const months = [...Map.groupBy(rows, ({ date }) => date.slice(0, 7))].sort(([a], [b]) => a.localeCompare(b))',
      "return [...months, ['Total', rows]].map(([label, part]) => `${label}: ${formatCents(totalOf(part))}`).join('\\n')",
    ]
    yield edit('src/report.js', 'return `Total: ${formatCents(totalOf(rows))}`', monthly.join('\n  '))
    yield submit('One line per month, then the total.')
  },
}

async function* lead(): Part {
  yield teamwork('init', { objective: OBJECTIVE })
  yield teamwork('plan', PLAN)
  const news = yield teamwork('approve')
  yield /Teamwork report\.[^]*?Labels: .*/.exec(news)?.[0] ?? news
}

async function* verifier({ role }: Seat): Part {
  const [action, result] = role === 'critic' ? ['verify', 'SOUND'] : ['final', 'ACHIEVED']
  yield teamwork(action, { verdicts: [{ result, reason: 'A scripted verdict.' }] })
}

export const script: Script = (seat) =>
  seat.role === 'chat' ? lead() : (seat.role === 'worker' && WORKERS[seat.milestone]?.()) || verifier(seat)
