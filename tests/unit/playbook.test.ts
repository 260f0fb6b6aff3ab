import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { seeded, seeds } from '../../harness/random.ts'
import { decompose, templateFor } from '../../src/engine/plan/draft-from-template.ts'
import { builtInPlaybook, loadPlaybook } from '../../src/runtime/playbook/load.ts'
import { surveyRepository } from '../../src/workspace/survey.ts'

function project(files: Record<string, string | Buffer>) {
  const root = mkdtempSync(join(tmpdir(), 'playbook-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), content)
  }
  return root
}
const load = (files: Record<string, string | Buffer>, roles = {}) =>
  loadPlaybook(
    project(Object.fromEntries(Object.entries(files).map(([name, text]) => [`.dsh/teamwork/${name}`, text]))),
    { roles },
  )
const page = (...fields: string[]) => `---\n${fields.join('\n')}\n---\n\nLook at the locks.\nAll of them.\n`
const LOCKS = ['description: Reviews locking.', 'kind: verifier', 'verdicts: { SAFE: pass, RACY: rework }']
const TEMPLATE = [
  'description: Ours.',
  'words: [release]',
  'milestones:',
  '  - id: a',
  '    deliverable: A',
  '    writes: [docs]',
]

describe('role and template files', () => {
  test('eleven roles and nine templates ship', () => {
    expect(builtInPlaybook().roles.size).toBe(11)
    expect(builtInPlaybook().templates.size).toBe(9)
  })

  test('an override need only say what differs', () => {
    const { roles } = load({ 'agents/Critic.MD': '---\nmodel: big\n---\n' })
    const builtIn = builtInPlaybook().roles.get('critic')
    expect(roles.get('critic')).toMatchObject({
      ...builtIn,
      model: 'big',
      project: { file: '.dsh/teamwork/agents/Critic.MD', prompt: undefined },
    })
  })

  test.each([
    (text: string) => text.replaceAll('\n', '\r\n'),
    (text: string) => `\uFEFF${text}`,
    (text: string) => `\uFEFF\r\n${text.replaceAll('\n', ' \r\n').replace('locks. ', 'locks.')}`,
    (text: string) => text.trimEnd(),
    (text: string) => text.replace(/\[(.*)\]/g, '$1'),
  ])('saved another way (%#), they read the same', (resave) => {
    const files = { 'agents/locks.md': page(...LOCKS), 'templates/ours.md': page(...TEMPLATE) }
    const [plain, resaved] = [
      load(files),
      load(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, resave(text)]))),
    ]
    expect(plain.roles.get('locks')!.verdicts).toHaveLength(2)
    expect(resaved).toEqual(plain)
  })

  test.each([
    ['agents/x.md', 'Just a prompt', 'x.md:1: It has no front matter'],
    ['agents/x.md', Buffer.from(`\uFEFF${page(...LOCKS)}`, 'utf16le'), 'x.md:1: It is not UTF-8'],
    ['agents/x.md', page(...LOCKS, 'stpes: 4'), /x.md:5: .*"stpes" \(did you mean "steps"\?\)/],
    ['agents/x.md', page(...LOCKS, 'steps: many'), 'x.md:5: steps: expected number'],
    ['agents/x.md', page(...LOCKS, 'kind: author'), 'x.md:5: Map keys must be unique'],
    ['agents/x.md', page('description: a: b', 'kind: author'), /x.md:2: .*quote a value/],
    ['agents/x.md', page('description: A', 'kind: Verifier'), /x.md:3: kind: .*did you mean "verifier"/],
    ['agents/x.md', page('description: A', 'kind: verifier'), 'verdicts: missing'],
    [
      'agents/x.md',
      page('description: A', 'kind: verifier', 'verdicts: { OK: pass }'),
      'x.md:4: verdicts: one word must pass and one must not',
    ],
    ['agents/x.md', page(...LOCKS, 'rights:', '  - read', '  - write'), 'x.md:5: rights: no verifier may have "write"'],
    ['agents/x.md', page('description: A', 'kind: author', 'writes: [*.md]'), 'x.md:4: A value begins with "*"'],
    ['agents/x.md', page('description: A', 'kind: author', 'writes: [../up]'), 'x.md:4: writes: "../up" is outside'],
    ['agents/x.md', page(...LOCKS, 'steps: 51'), "x.md:5: steps: this DSH's operator allows at most 50"],
    ['agents/x.md', page(...LOCKS, 'model: dear'), "x.md:5: model: this DSH's operator allows cheap"],
    ['agents/x.md', page(...LOCKS, 'rights: [read, web]'), 'x.md:5: rights: this DSH\'s operator does not allow "web"'],
    ['agents/x.md', page(...LOCKS) + 'x'.repeat(70_000), 'larger than 64 kB'],
    ['agents/lead.md', page(...LOCKS), 'cannot name a role'],
    ['agents/critic.md', page('kind: author'), 'critic.md:2: kind: the critic stays a verifier'],
    ['templates/x.md', page(...TEMPLATE, '    owner_role: critic'), 'x.md:8: owner_role: the critic is no author'],
    ['templates/x.md', page(...TEMPLATE, '    blocked_by: [a]'), 'x.md:8: blocked_by: break the cycle'],
    ['templates/x.md', page(...TEMPLATE, 'pattern: reserch'), /x.md:8: pattern: .*did you mean "research"/],
  ])('mistake %# in %s is named, and the others load', (name, text, said) => {
    const playbook = load(
      { [name]: text, 'agents/locks.md': page(...LOCKS) },
      { steps: 50, models: ['cheap'], rights: ['run', 'write'] },
    )
    expect(playbook.mistakes.map((mistake) => mistake.text)).toEqual([
      expect.stringMatching(typeof said === 'string' ? RegExp.escape(said) : said),
    ])
    expect(playbook.roles.get('locks')).toMatchObject({ rights: ['read', 'run'], steps: 50 })
    expect([playbook.roles.size, playbook.roles.get('critic')!.project]).toEqual([12, undefined])
  })

  test('a mangled file either loads or is named with a line', () => {
    const root = project({ '.dsh/teamwork/agents/x.md': '' })
    for (const seed of seeds(200)) {
      const random = seeded(seed)
      const text = page(...LOCKS, 'rights: [read]').replace(/[^]/g, (char) =>
        random.chance(0.02) ? random.pick(['', '\n', ':', '*', '&', '"', '\t', '[', '!', '- ']) : char,
      )
      writeFileSync(join(root, '.dsh/teamwork/agents/x.md'), text)
      const { roles, mistakes } = loadPlaybook(root)
      expect(roles.has('x') || /x\.md:\d+: (?!It cannot be read)/.test(mistakes[0]!.text), text).toBe(true)
    }
  })
})

describe('decompose', () => {
  const NODE = {
    'package.json': '\uFEFF{"scripts":{"test":"vitest","lint":"eslint ."}}',
    'pnpm-lock.yaml': '',
    'server/api/users.ts': '',
    'server/db/pool.ts': '',
    'server/db/query.ts': '',
    '__tests__/users.test.ts': '',
    'docs/guide.md': '',
    '.gitignore': 'out\n',
    'out/bundle.js': '',
  }
  const draft = async (objective: string, files: Record<string, string>) =>
    decompose(objective, templateFor(builtInPlaybook(), objective)!, await surveyRepository(project(files))) as any

  test("uses the repository's folders and commands, narrowed to what the objective names", async () => {
    expect(await draft('Fix the leak in the db layer', NODE)).toMatchObject({
      template: 'bug-fix',
      milestones: [{ files: ['server/db/**', '__tests__/**'], check: 'pnpm test' }],
      check: 'pnpm test && pnpm run lint',
    })
    const { milestones } = await draft('迁移到新的日志库', NODE)
    expect(milestones.map(({ files }) => files[0])).toEqual(['server/db/**', 'server/api/**', 'server/**'])
  })

  test.each([
    [{ 'go.mod': '', 'cmd/main.go': '', 'cmd/main_test.go': '' }, 'go test ./... && go vet ./...'],
    [{ 'pyproject.toml': '[tool.ruff]', 'uv.lock': '', 'tests/test_a.py': '' }, 'uv run pytest && uv run ruff check .'],
    [
      { Makefile: 'lint := x\r\ntest: all\r\n', 'package.json': '{"scripts":{"test":"echo no test specified"}}' },
      'make test',
    ],
    [{ 'package.json': '{broken' }, undefined],
  ])('finds the commands of %j', async (files, check) => expect((await draft('Add a flag', files)).check).toBe(check))
})
