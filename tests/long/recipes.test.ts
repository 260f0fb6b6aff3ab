// The recipes in CONTRIBUTING.md, followed on a copy of the source: half made they do not compile, and whole they work.
import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { recorded } from '../unit/records.ts'
import { folderWith } from '../unit/scratch.ts'

function copyOfSource() {
  const { root, path, put } = folderWith()
  for (const name of ['src', 'agents', 'templates', 'cli.ts', 'package.json', 'tsconfig.json'])
    cpSync(join(PROJECT, name), path(name), { recursive: true })
  symlinkSync(join(PROJECT, 'node_modules'), path('node_modules'), 'junction')
  const run = (script: string, ...args: string[]) =>
    spawnSync(process.execPath, [script, ...args], { cwd: root, encoding: 'utf8', timeout: 100_000 }).stdout
  return {
    put,
    /** Adds a line after the one that holds `anchor`. */
    insert(name: string, anchor: string, line: string) {
      const lines = readFileSync(path(name), 'utf8').split('\n')
      const index = lines.findIndex((each) => each.includes(anchor))
      expect(index, `${anchor} in ${name}`).not.toBe(-1)
      put(name, lines.toSpliced(index + 1, 0, line).join('\n'))
    },
    replace: (name: string, from: string, to: string) => put(name, readFileSync(path(name), 'utf8').replace(from, to)),
    errors: () =>
      run('node_modules/typescript/bin/tsc', '--pretty', 'false').match(/^\S+(?=\(\d+,\d+\): error)/gm) ?? [],
    cli: (...args: string[]) => run('cli.ts', ...args),
  }
}

const NEW_KIND = `
  coffee: {
    blocks: 'nothing',
    rejectionIsFinal: false,
    isSettledBy: () => false,
    outlivesPlan: always,
    approve: () => [{ type: 'campaign-paused', by: 'owner', reason: 'Coffee.' }],
    reject: noEvents,
    fold: noChange,
    label: () => 'coffee',
    line: (_state, { cups }) => \`Stop for \${cups} cups?\`,
    card: () => ({ title: { en: 'Coffee', zh: '咖啡' } }),
  },`

const NEW_VERB = `
  async brew(desk, input) {
    const { queueDecision } = await import('../../engine/decisions/queue.ts')
    desk.commit((state) => [queueDecision(state, { kind: 'coffee', cups: Number(input) })])
    return 'Brewing.'
  },`

test('a decision kind and an owner verb compile only when whole, and then work', { timeout: 240_000 }, () => {
  const source = copyOfSource()
  const schema = "z.object({ id: count, kind: z.literal('coffee'), cups: count }),"
  source.insert('src/engine/events.ts', "const decision = z.discriminatedUnion('kind', [", schema)
  source.insert('src/engine/owner-verbs.ts', 'OWNER_VERBS = {', "brew: { summary: 'Offer coffee', hint: '<cups>' },")
  expect(source.errors()).toEqual(
    expect.arrayContaining(['src/engine/decisions/kinds.ts', 'src/actions/owner/verbs.ts']),
  )

  source.replace('src/engine/decisions/kinds/work.ts', "Kinds<'parked'", "Kinds<'coffee' | 'parked'")
  source.insert('src/engine/decisions/kinds/work.ts', 'export const WORK_KINDS', NEW_KIND)
  source.insert('src/actions/owner/verbs.ts', 'export const VERBS', NEW_VERB)
  expect(source.errors()).toEqual([])

  const inCampaign = ['--cwd', recorded().root]
  expect(source.cli('help')).toMatch(/brew <cups> +Offer coffee/)
  expect(source.cli('brew', '2', ...inCampaign)).toBe('Brewing.\n')
  expect(source.cli('status', ...inCampaign)).toContain('Decision 2 waits for the owner: Stop for 2 cups?')
  expect(source.cli('approve', ...inCampaign)).toContain('Approved decision 2 (coffee). Campaign paused')
})

test(
  'a term with no rule for revisions, and a change of state outside the fold, do not compile',
  { timeout: 240_000 },
  () => {
    const source = copyOfSource()
    source.insert('src/engine/events.ts', 'const plan = z.object({', 'deadline: text.optional(),')
    const writes = [
      'state.lead = "x"',
      'state.leases.clear()',
      'state.final.status = "accepted"',
      'state.final.verdicts.pop()',
    ]
    source.put(
      'src/meddle.ts',
      `export function meddle(state: import('./engine/state.ts').State): void {\n${writes.join('\n')}\n}`,
    )
    expect(source.errors()).toEqual(['src/engine/plan/terms.ts', ...writes.map(() => 'src/meddle.ts')])
  },
)
