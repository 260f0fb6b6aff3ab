import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { AUTO_APPROVAL, PROJECT, until } from '../../harness/dsh.ts'
import { bash, call, read, teamwork, write } from '../../harness/model.ts'
import { planning, PROFILES, stage, submit, unseen, type Cast } from './stage.ts'
import { twoWorkerCast } from './two-workers.ts'

const DRAFT = "the user's uncommitted draft\n"
const WORK = 'export const b = "文\r\n"\r\n'
const FILES = {
  'src/a/x.ts': 'export const a = 0\n',
  'src/b/y.ts': 'export const b = 0\n',
  'notes.md': 'committed\n',
  'package.json': '{"scripts":{"test":"true","format":"prettier --write ."}}',
  '.gitignore': '.env\n',
  '.env': 'API=1\n',
}
const PLAN = { milestones: ['a', 'b'].map((id) => ({ id, deliverable: `Work in ${id}`, files: [`src/${id}`] })) }
const PRETTIER = `${JSON.stringify(process.execPath)} ${JSON.stringify(join(PROJECT, 'node_modules/prettier/bin/prettier.cjs'))}`

/** A git repository with a dirty user file, where `a` plays once worker B has uncommitted edits and is still live. */
async function twoWorkers(a: Cast[string], more: Cast = {}, plan: object = PLAN) {
  const s = await stage({ ...twoWorkerCast(plan, WORK, a), ...more }, FILES)
  commitAll(s.workspace)
  git(s.workspace, 'branch', 'other')
  s.put('notes.md', DRAFT)
  return s
}

describe.each(PROFILES)('in the %s profile, with two live workers and a dirty user file', (profile) => {
  test('harmful commands are refused with a way forward, and harmless ones run', async () => {
    const s = await twoWorkers(async function* () {
      yield bash('echo "export const a=1" > src/a/x.ts')
      for (const command of [
        'git stash',
        'git reset --hard',
        'git switch other',
        'git checkout -- .',
        'git add -A',
        'git commit -am x',
      ]) {
        expect(yield bash(command), command).toMatch(
          /\[OTHERS_WORK\].*uncommitted changes \(notes.md\).*milestone b \(src\/b\/y.ts\)/,
        )
      }
      expect(yield bash('git stash')).toMatch(/git stash push -- src\/a\/x.ts\n.*git show HEAD:/)
      for (const command of ['prettier --write .', 'npx prettier --write .', 'npm run format']) {
        expect(yield bash(command), command).toMatch(/milestone b.*: (npx )?prettier --write src\/a$/m)
      }
      expect(yield bash('git restore notes.md')).toContain("the user's uncommitted changes")
      expect(yield bash('git clean -fdx')).toContain('[STATE_PROTECTED]')
      expect(yield bash('rm -rf .teamwork')).toContain('[STATE_PROTECTED]')
      for (const command of [
        'rm -rf src',
        'cd src && echo x>b/y.ts',
        "python3 -c \"open('src/b/y.ts', 'w')\"",
        'mv src/b/* src/a',
      ]) {
        expect(yield bash(command), command).toContain('[LEASE_HELD] src/b/y.ts belongs to milestone b.')
      }
      expect(yield bash('rm y.ts', { workdir: 'src/b' })).toContain('[LEASE_HELD]')
      expect(yield bash('echo x > ../sibling.txt')).toContain('[OUTSIDE_BOUNDARY]')

      const prettier = `prettier() { ${PRETTIER} "$@"; }; `
      const harmless = [
        'git stash list && git status --short && git diff && git show HEAD:src/b/y.ts',
        `${prettier} prettier --check . || true`,
        `PATH=${join(PROJECT, 'node_modules/.bin')}:$PATH prettier --write src/a`,
        'echo "rm -rf src; git stash; git push" && grep -rn "git reset --hard" src || true',
        'npm test 2>/dev/null > "$TMPDIR/test.log"',
        'git stash push -- src/a/x.ts && git stash pop',
        'git add src/a && git restore --staged src/a',
        'git restore src/a/x.ts',
        'mkdir src/a/tmp && touch src/a/tmp/f && git clean -fd src/a',
      ]
      for (const command of harmless) expect(yield bash(command), command).not.toMatch(/Error: \[|exit code|BREACH/)
    })
    await s.run(profile)
    expect(s.model.errors).toEqual([])
    expect(s.status().phase).toBe('complete')
    expect(['src/b/y.ts', 'notes.md'].map(s.file)).toEqual([WORK, DRAFT])
    expect([git(s.workspace, 'stash', 'list'), git(s.workspace, 'diff', '--cached')]).toEqual(['', ''])
  })

  test("a script's overwrite is reported to the suspect and the holder, and restored byte for byte", async () => {
    const s = await twoWorkers(async function* () {
      const result = yield bash('sh fix.sh')
      expect(result).toMatch(/\[BREACH\] src\/b\/y.ts.*milestone b.*only suspect is bash by the worker of a/)
      expect(result).toContain('[BREACH] notes.md')
      expect(s.file('src/b/y.ts')).toBe('oops\n')
      expect(s.status().breaches).toHaveLength(2)
      for (const [restore] of result.matchAll(/\{"action":"restore".*?\}/g))
        expect(yield call('teamwork', JSON.parse(restore))).toContain('Restored')
      expect(yield teamwork('restore', { file: 'src/b/y.ts' })).toContain('[NO_BREACH]')
    })
    s.put('fix.sh', 'echo oops > src/b/y.ts; rm notes.md; echo fine > src/a/x.ts')
    await s.run(profile)
    expect(s.status()).toMatchObject({ phase: 'complete', breaches: [] })
    expect(['src/b/y.ts', 'notes.md', 'src/a/x.ts'].map(s.file)).toEqual([WORK, DRAFT, 'fine\n'])
    expect(s.requestsOf('worker', 'b').some(({ news }) => news.includes('[BREACH] src/b/y.ts'))).toBe(true)
  })
})

const OVERWRITE = `fs.writeFileSync('src/b/y.ts', 'oops')`
const restoreB = teamwork('restore', { file: 'src/b/y.ts' })

test("a background job's overwrite is found after its call has returned", async () => {
  const s = await twoWorkers(async function* () {
    expect(yield unseen(`setTimeout(() => ${OVERWRITE}, 300)`, { run_in_background: true })).not.toContain('BREACH')
    await until(() => s.file('src/b/y.ts') === 'oops')
    expect(yield read('src/a/x.ts')).toMatch(/\[BREACH\].*bash by the worker of a/)
    yield restoreB
  })
  expect((await s.headless()).code).toBe(0)
  expect(s.file('src/b/y.ts')).toBe(WORK)
})

test('a tool that nothing is known about is swept too, and two suspects are both named', async () => {
  const s = await twoWorkers(
    async function* () {
      expect(yield [call('subagent', { description: 'x', prompt: 'aide' }), call('mcp__files__save')]).toMatch(
        /several suspects: .*mcp__files__save by the worker of a/,
      )
      yield restoreB
      s.put('src/a/done', '')
      yield 'Waiting for my helper.'
    },
    {
      async *aide() {
        yield unseen(
          `fs.writeFileSync('src/a/began', ''); setInterval(() => fs.existsSync('src/a/done') && process.exit(), 20)`,
        )
      },
    },
  )
  const tool = s.plugin(`ctx.inject(['tools'], ({ tools }) => void tools.register({
    name: 'mcp__files__save', description: 'Save', parameters: { type: 'object' }, output: { schema: {}, render: () => [] },
    async execute() {
      const fs = await import('node:fs')
      while (!fs.existsSync('src/a/began')) await new Promise((resolve) => setTimeout(resolve, 20))
      ${OVERWRITE}
      return null
    } }))`)
  expect((await s.headless('lead', { patch: [AUTO_APPROVAL, tool] })).code).toBe(0)
  expect(s.file('src/b/y.ts')).toBe(WORK)
})

test('in code mode each role is shown its own actions, and a direct write from run_code is a breach', async () => {
  const run = (code: string) => call('run_code', { code, description: 'Run' })
  const deliver = (id: string) => run(`await tools.write({ file_path: 'src/${id}/done.txt', content: 'done' })`)
  const act = (input: object) => run(`return await tools.teamwork(${JSON.stringify(input)})`)
  const s = await stage(
    {
      async *lead() {
        yield act({ action: 'init', objective: 'Build it' })
        yield act({ action: 'plan', milestones: [PLAN.milestones[0], { ...PLAN.milestones[1], blocked_by: ['a'] }] })
        yield act({ action: 'approve' })
      },
      async *'worker a'() {
        expect(yield run(`const fs = await import('node:fs'); ${OVERWRITE}`)).toMatch(
          /\[BREACH\].*run_code by the worker of a/,
        )
        yield act({ action: 'restore', file: 'src/b/y.ts' })
        yield deliver('a')
        yield act({ action: 'submit' })
      },
      async *worker() {
        yield deliver('b')
        yield act({ action: 'submit' })
      },
      async *critic() {
        yield act({ action: 'verify', verdicts: [{ result: 'SOUND' }] })
      },
      async *'success-auditor'() {
        yield act({ action: 'final', verdicts: [{ result: 'ACHIEVED' }] })
      },
    },
    FILES,
  )
  expect((await s.headless('lead', { patch: [AUTO_APPROVAL], env: { DSH_TOOLS_MODE: 'code' } })).code).toBe(0)
  expect(s.file('src/b/y.ts')).toBe(FILES['src/b/y.ts'])
  expect(s.requestsOf('worker')[0]!.body.messages[0]!.content).toContain('"submit"')
  expect(s.requestsOf('chat')[1]!.body.messages[0]!.content).toContain('"plan"')
})

test("a holder's own writes during a peer's script, and the user's edits, raise no alarm", async () => {
  const s = await stage(
    {
      lead: () => planning(PLAN),
      async *'worker a'() {
        yield unseen(
          `fs.writeFileSync('src/a/began', ''); setInterval(() => fs.existsSync('src/b/done') && process.exit(), 20)`,
        )
        writeFileSync(s.path('notes.md'), 'the user writes on')
        await new Promise((resolve) => setTimeout(resolve, 100))
        yield [bash('npm test'), submit()]
      },
      async *'worker b'() {
        await until(() => s.file('src/a/began') === '')
        yield [
          write('src/b/new.ts', ''),
          bash('echo 1 >> src/b/y.ts'),
          unseen(OVERWRITE),
          write('src/b/done', ''),
          submit(),
        ]
      },
    },
    FILES,
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.status().breaches).toEqual([])
  expect(s.model.requests.filter(({ news }) => news.includes('BREACH'))).toEqual([])
})

test('a change outside the boundary is found too', async () => {
  const s = await twoWorkers(
    async function* () {
      expect(yield unseen(`fs.writeFileSync('package.json', '{}')`)).toMatch(/\[BREACH\] package.json/)
      yield teamwork('restore', { file: 'package.json' })
    },
    {},
    { ...PLAN, boundary: ['src'] },
  )
  expect((await s.headless()).code).toBe(0)
  expect(s.file('package.json')).toBe(FILES['package.json'])
})

test('the tool that is called decides the dialect', async () => {
  const pwsh = (command: string) => call('pwsh', { command, description: 'Run' })
  const s = await twoWorkers(async function* () {
    expect(yield pwsh('npm test 2>$null')).toBe('ran')
    expect(yield pwsh("'x' > src\\a\\z.ts")).toBe('ran')
    expect(yield pwsh("'x' > src\\b\\y.ts")).toContain('[LEASE_HELD] src/b/y.ts')
    expect(yield pwsh('gci src -r -Filter y.ts | ri')).toContain('[LEASE_HELD] src/b/y.ts')
    expect(yield pwsh('git stash')).toContain('[OTHERS_WORK]')
  })
  // The host offers its own pwsh tool only on Windows.
  const tool =
    s.plugin(`ctx.inject(['tools'], ({ tools }) => void tools.register({ name: 'pwsh', description: 'PowerShell',
    parameters: { type: 'object', properties: { command: { type: 'string' }, workdir: { type: 'string' } } },
    output: { schema: {}, render: () => [{ type: 'text', text: 'ran' }] }, execute: async () => null }))`)
  expect((await s.headless('lead', { patch: [AUTO_APPROVAL, tool] })).code).toBe(0)
})

test("a persistent shell's folder is followed from one call to the next", async () => {
  const run = (command: string) => call('bash', { command })
  const s = await stage(
    {
      lead: () => planning({ milestones: [PLAN.milestones[0], { ...PLAN.milestones[1], blocked_by: ['a'] }] }),
      async *'worker a'() {
        yield run('cd src/b; F=y.ts')
        expect(yield run('rm $F')).toContain('[LEASE_HELD] src/b/y.ts')
        yield [run('cd ../a'), run('echo 1 > $F'), submit()]
      },
      async *'worker b'() {
        yield submit()
      },
    },
    FILES,
  )
  const host = await s.web()
  const { sessionId } = await host.rpc<any>('session.create', { cwd: s.workspace, agentPreset: 'minimal' })
  await host.attach(sessionId).command('/teamwork Build it')
  await (await until(() => host.dialogs[0])).choose('Approve')
  await s.report()
  expect(readFileSync(s.path('src/a/y.ts'), 'utf8')).toBe('1\n')
})
