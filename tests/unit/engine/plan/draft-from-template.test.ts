import { expect, test } from 'vitest'
import { decompose, templateFor } from '../../../../src/engine/plan/draft-from-template.ts'
import type { Step, Template } from '../../../../src/engine/plan/playbook.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'
import { planOf } from './givens.ts'

const SERVER = [
  'server/api/users.ts',
  'server/db/pool.ts',
  'server/db/query.ts',
  '__tests__/users.test.ts',
  'docs/a.md',
]
const COMMANDS = { test: 'npm test', lint: 'npm run lint' }
const step = (more: Partial<Step> = {}): Step => ({ id: 'do', deliverable: 'Do it.', writes: ['source'], ...more })
const template = (milestones: Step[], more = {}): Template => ({
  name: 'ours',
  description: 'Ours',
  words: [],
  guidance: '',
  milestones,
  ...more,
})
const draft = (steps: Step[], files: string[], job = 'Go'): any =>
  decompose(job, template(steps), { files, ...COMMANDS })
const placesOf = (word: string, files: string[], job?: string) =>
  draft([step({ writes: [word] })], files, job).milestones[0].files
const numbered = (count: number, path: string) =>
  Array.from({ length: count }, (_, index) => path.replace('#', `${index}`))

test.each([
  ['Fix the vulnerability in upload', 'bug-fix'],
  ['修复上传漏洞', 'bug-fix'],
  ['Add an audit log', 'feature'],
  ['Review this repo for security problems, and suggest fixes', 'security-review'],
  ['Refactor to fix it', 'refactor'],
  ['Add a guard for the regression', 'bug-fix'],
  ['迁移 and fix it', 'migration'],
  ['Something else', 'feature'],
])('"%s" is a %s', (objective, name) => expect(templateFor(builtInPlaybook(), objective)!.name).toBe(name))

test("a project's own template wins a tie", () => {
  const templates = new Map([...builtInPlaybook().templates, ['ours', template([], { words: ['fix'] })]])
  expect(templateFor({ ...builtInPlaybook(), templates }, 'Fix it')!.name).toBe('ours')
})

test.each([...builtInPlaybook().templates.values()])('$name is found by its words, and drafts a valid plan', (each) => {
  for (const word of each.words) expect(templateFor(builtInPlaybook(), `${word.replace('*', 'e')} it`)).toBe(each)
  for (const files of [SERVER, []]) {
    const { action: _action, ...plan } = decompose('The job', each, { files, ...COMMANDS })
    expect(planOf(plan).pattern).toBe(each.pattern)
  }
})

test.each([
  ['source', [], ['src/**']],
  ['source', [...SERVER, 'main.go', 'web/a.jsx', 'cli/a.mjs'], ['server/**', 'main.go', 'web/**', 'cli/**']],
  [
    'source',
    ['.ci/a.sh', 'doc/a.js', 'example/a.js', 'dist/a.js', 'vite.config.ts', 'x/.y/a.js', 'a.json'],
    ['src/**'],
  ],
  ['source', ['app/build/a.js', 'lib/a.config.d/b.js'], ['app/**', 'lib/**']],
  ['source', numbered(13, 'p#/a.js'), numbered(12, 'p#/**')],
  ['tests', ['a.js'], ['test/**']],
  ['tests', ['a.js', 'b.py'], ['tests/**']],
  ['tests', ['a.py.js'], ['test/**']],
  ['tests', ['api/test/a.js', 'api/test/b.js', 'spec/a_spec.rb', 'src/a.test.js'], ['api/test/**', 'spec/**']],
  ['tests', ['cmd/a_test.go', 'src/a.spec.ts', 'conftest.py'], ['**/*_test.go', '**/*.spec.ts']],
  ['docs', ['NOTES.md', 'mydocs/a.md', 'docker/a.md', 'docs/a.png'], ['README.md']],
  ['docs', ['Readme.rst', 'doc/a.md'], ['Readme.rst', 'doc/**/*.md']],
  ['locales/**', SERVER, ['locales/**']],
])('%s among %j is %j', (word, files, places) => expect(placesOf(word, files)).toEqual(places))

test.each([
  ['Mend the DB layer', ['server/db/**']],
  ['Mend the pool', ['server/db/pool.ts']],
  ['Mend pool.ts', ['server/db/pool.ts']],
  ['Mend the pool in db', ['server/db/**']],
  ['Mend users and query', ['server/api/users.ts', 'server/db/query.ts']],
  ['Mend the pool for ./server/api', ['server/api/**']],
  ['Mend server\\db\\pool.ts.', ['server/db/pool.ts']],
  ['Mend the pool and web', ['server/db/pool.ts', 'web/**']],
  ['Mend the toolbar', ['web/Toolbar.view.js']],
  ['Update the main index', ['server/**', 'web/**']],
  ['修复', ['server/**', 'web/**']],
])('"%s" narrows the source to %j', (job, places) => {
  expect(placesOf('source', [...SERVER, 'web/index.js', 'web/Toolbar.view.js'], job)).toEqual(places)
})

test.each([
  [12, numbered(12, 'p#/util.js')],
  [13, numbered(12, 'p#/**')],
])('a name narrows to at most twelve places, here of %i', (count, places) => {
  expect(placesOf('source', numbered(count, 'p#/util.js'), 'Mend util')).toEqual(places)
})

test.each([
  ['where it first branches, largest first', SERVER, 'Go', ['server/db/**', 'server/api/**']],
  [
    'below a folder that holds four fifths',
    [...numbered(4, 'src/#.js'), 'x.js'],
    'Go',
    [...numbered(4, 'src/#.js'), 'x.js'],
  ],
  ['not below a smaller one', [...numbered(3, 'src/#.js'), 'x.js'], 'Go', ['src/**', 'x.js']],
  ['into at most six', numbered(7, 'p#/a.js'), 'Go', ['p0/**,p6/**', 'p1/**', 'p2/**', 'p3/**', 'p4/**', 'p5/**']],
  ['as the job names it', SERVER, 'Mend pool and query', ['server/db/pool.ts', 'server/db/query.ts']],
  ['not at all if it is one part', ['src/a.js'], 'Go', ['src/**']],
])('per_folder divides the source %s', (_rule, files, job, shares) => {
  expect(draft([step({ per_folder: true })], files, job).milestones.map((each: any) => String(each.files))).toEqual(
    shares,
  )
})

test('each step becomes milestones that know the job, their part and their order', () => {
  const held = { acceptance: 'Tidy', owner_role: 'worker', verified_by: ['auditor'] }
  const steps = [step({ per_folder: true }), step({ id: 'end', blocked_by: ['do'], ...held })]
  expect(draft(steps, SERVER)).toMatchObject({
    action: 'plan',
    template: 'ours',
    milestones: [
      { id: 'do-1', deliverable: 'Do it. Your part: server/db/**. The job: Go', blocked_by: undefined },
      { id: 'do-2' },
      { id: 'end', deliverable: 'Do it. The job: Go', blocked_by: ['do-1', 'do-2'], ...held },
    ],
  })
})

test.each([
  ['test', 'npm test'],
  ['lint', 'npm run lint'],
  ['make docs', 'make docs'],
])('the check "%s" is %s', (check, command) => expect(draft([step({ check })], []).milestones[0].check).toBe(command))

test.each([
  [COMMANDS, undefined, 'npm test && npm run lint'],
  [{ lint: 'ruff' }, undefined, 'ruff'],
  [{}, undefined, undefined],
  [COMMANDS, 'research', undefined],
])('with %j and the pattern %s, the final check is %s', (commands, pattern, check) => {
  expect(decompose('Go', template([], { pattern }), { files: [], ...commands }).check).toBe(check)
})
