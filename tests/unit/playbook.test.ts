import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { seeded, seeds } from '../../harness/random.ts'
import { plannedVerifiers } from '../../src/engine/milestones/verifiers.ts'
import { decompose, templateFor } from '../../src/engine/plan/draft-from-template.ts'
import { unfinishedPlan } from '../../src/engine/plan/leftover.ts'
import { looksTrivial, recommendTier, suggestPattern } from '../../src/engine/plan/suggest-preset.ts'
import { builtInPlaybook, loadPlaybook } from '../../src/runtime/playbook/load.ts'
import { surveyRepository } from '../../src/workspace/survey.ts'
import { planFrom, World } from './engine/world.ts'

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

const m = (more = {}) => ({ id: 'm', deliverable: 'It', files: ['src/a/**'], ...more })
const read = (plan: object) => planFrom({ milestones: [m()], ...plan }, new World().state)

describe('presets', () => {
  test.each([
    [{}, 'critic'],
    [{ tier: 'L1' }, 'critic'],
    [{ tier: 'L2' }, 'critic auditor'],
    [{ tier: 'L3' }, 'critic auditor empirical-challenger'],
    [{ integrity: 'demo' }, 'critic auditor'],
    [{ integrity: 'benchmark' }, 'critic challenger auditor'],
    [{ pattern: 'math-proof' }, 'challenger auditor'],
    [{ milestones: [m({ verified_by: 'Auditor' })] }, 'auditor'],
    [{ mode: 'strict', milestones: [m({ verified_by: 'challenger' })] }, 'critic auditor challenger'],
    [
      {
        milestones: [m({ territory: 't', verified_by: 'critic' })],
        territories: [{ name: 't', boundary: ['src'], verified_by: 'auditor' }],
      },
      'critic auditor',
    ],
  ])('%j is judged by %s', (input, panel) => {
    const plan = read(input)
    expect(plannedVerifiers(plan, plan.milestones[0]!).join(' ')).toBe(panel)
  })

  test('a tier, a template or a pattern fills in only what the plan leaves out', () => {
    expect(read({ tier: 'L1' })).toMatchObject({ mode: 'quick', budget: { spawns: 4, parallel: 1 } })
    expect(read({ tier: 'L3', mode: 'standard', budget: { parallel: 2 } })).toMatchObject({
      mode: 'standard',
      budget: { spawns: 32, parallel: 2 },
    })
    expect(read({ template: 'bug-fix' }).mode).toBe('quick')
    expect(read({ pattern: 'iterative-coding', rounds: 2 })).toMatchObject({ rounds: 2, budget: { parallel: 1 } })
    const many = Array.from({ length: 9 }, (_, index) => m({ id: `m${index}` }))
    expect(read({ tier: 'L1', milestones: many }).budget.spawns).toBeGreaterThan(19)
  })

  test('what init named outweighs a template or a tier, and a later plan keeps only the contests that it had', () => {
    const world = new World()
    world.record([{ type: 'presets-chosen', presets: { mode: 'strict', pattern: 'tournament' } }])
    world.approve({ template: 'bug-fix', tier: 'L2', integrity: 'benchmark', milestones: [m()] })
    const later = planFrom(
      { integrity: 'development', milestones: [m(), m({ id: 'docs', files: ['docs'] })] },
      world.state,
    )
    expect([later.mode, later.permissions?.commands?.deny]).toEqual(['strict', []])
    expect(later.milestones.map(({ id }) => id)).toEqual(['m.1', 'm.2', 'm.3', 'm', 'docs'])
    expect(planFrom(unfinishedPlan(world.state)!, new World().state).milestones).toEqual(
      world.state.approved!.plan.milestones,
    )
  })

  test('rivals that are written as milestones of their own compete for one', () => {
    const milestones = [
      m({ id: 'a', kind: 'candidate', route: 'A trie', isolation: 'worktree' }),
      m({ id: 'b' }),
      m({ id: 'docs', files: ['README.md'], blocked_by: ['a', 'b'] }),
    ]
    expect(read({ pattern: 'tournament', milestones }).milestones).toMatchObject([
      { id: 'a', candidate_of: 'winner', route: 'A trie' },
      { id: 'b', candidate_of: 'winner' },
      { id: 'winner', blocked_by: ['a', 'b'] },
      { id: 'docs', blocked_by: ['winner'] },
    ])
  })

  test.each([
    [{ milestones: [m({ owner_role: 'wroker' })] }, 'did you mean "worker"'],
    [{ milestones: [m({ owner_role: 'critic' })] }, 'the critic is no author'],
    [{ milestones: [m({ verified_by: ['worker'] })] }, 'the worker is no verifier'],
    [{ milestones: [m({ owner_role: 'test-writer', files: ['src/a.js'] })] }, 'a test-writer may not write "src/a.js"'],
    [
      { milestones: [m({ territory: 'apy' })], territories: [{ name: 'api', boundary: ['src'] }] },
      'did you mean "api"',
    ],
    [
      { milestones: [m({ territory: 't' })], territories: [{ name: 't', boundary: ['src/a/*.js'] }] },
      'outside the boundary',
    ],
    [{ territories: [{ name: 'm', boundary: ['src'] }] }, 'names a milestone'],
    [{ pattern: 'research' }, 'read-only'],
    [{ pattern: 'document-review' }, 'acceptance: document-review needs it'],
    [{ pattern: 'tournament', milestones: [m({ files: [] })] }, 'needs a milestone that writes files'],
    [{ pattern: 'tournament', milestones: [m({ routes: ['a', 'b'] }), m({ id: 'm.1' })] }, 'duplicate id "m.1"'],
    [{ template: 'bugfix' }, 'did you mean "bug-fix"'],
  ])('%j is refused', (input, problem) => expect(() => read(input)).toThrow(problem))

  test.each([
    ['Prove the lemma by induction', 'math-proof', 'L3'],
    ['证明这个定理', 'math-proof', 'L3'],
    ['Improve the proof of concept', 'distributed-coding', 'L2'],
    ['调研缓存方案', 'research', 'L2'],
    ['Review this RFC', 'document-review', 'L2'],
    ['优化解析器的性能', 'iterative-coding', 'L2'],
    ['Try competing approaches to paging', 'tournament', 'L2'],
    ['用多种方案实现分页', 'tournament', 'L2'],
    ['修复登录页的错别字', 'distributed-coding', 'L1'],
    ['ＦＩＸ the off-by-one', 'distributed-coding', 'L1'],
    ['Add a prefix to the author list in Docker', 'distributed-coding', 'L2'],
    ['Investigate and fix the crash', 'distributed-coding', 'L1'],
    ['Fix SQL injection in the analytics page', 'distributed-coding', 'L3'],
    ['给支付模块加上退款', 'distributed-coding', 'L3'],
  ])('"%s" suggests %s at %s', (task, pattern, tier) => {
    expect([suggestPattern(task).pattern, recommendTier(task).tier]).toEqual([pattern, tier])
  })

  test('the number of files, and words of breadth, outweigh a small word', () => {
    expect([1, 2, 3, 8].map((files) => recommendTier('Fix it', files).tier)).toEqual(['L1', 'L1', 'L2', 'L3'])
    expect(
      ['Fix the typo in README', '改一个错别字', 'Fix every typo in the docs', 'Add login'].map(looksTrivial),
    ).toEqual([true, true, false, false])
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
    ['Fix the vulnerability in upload', 'bug-fix'],
    ['修复上传漏洞', 'bug-fix'],
    ['Add an audit log', 'feature'],
    ['Review this repo for security problems, and suggest fixes', 'security-review'],
  ])('"%s" is a %s', (objective, name) => expect(templateFor(builtInPlaybook(), objective)!.name).toBe(name))

  test.each([
    [{ 'go.mod': '', 'cmd/main.go': '', 'cmd/main_test.go': '' }, 'go test ./... && go vet ./...'],
    [{ 'pyproject.toml': '[tool.ruff]', 'uv.lock': '', 'tests/test_a.py': '' }, 'uv run pytest && uv run ruff check .'],
    [
      { Makefile: 'lint := x\r\ntest: all\r\n', 'package.json': '{"scripts":{"test":"echo no test specified"}}' },
      'make test',
    ],
    [{ 'package.json': '{broken' }, undefined],
  ])('finds the commands of %j', async (files, check) => expect((await draft('Add a flag', files)).check).toBe(check))

  test.each([...builtInPlaybook().templates.values()])(
    'the $name template drafts a valid plan, and is found by its words',
    async (template) => {
      for (const word of template.words)
        expect(templateFor(builtInPlaybook(), `${word.replace('*', 'e')} it`)).toBe(template)
      for (const files of [NODE, {}]) {
        const { action: _, ...plan } = decompose('The job', template, await surveyRepository(project(files)))
        expect(planFrom(JSON.parse(JSON.stringify(plan)), new World().state).pattern).toBe(template.pattern)
      }
    },
  )
})
