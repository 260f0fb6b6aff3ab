import { expect, test } from 'vitest'
import { configEdits } from '../../../../src/engine/proof/config-changes.ts'
import { afterEdit, changeOf, found, REACH, type Change, type Edit } from './changes.ts'

const lossesOf = (change: Change, reach: object) =>
  configEdits([changeOf(change)], { ...REACH, ...reach }).get(change[0])?.losses

test.each([
  ['the test script is edited', { test: 'a' }, { test: 'b' }, ['-"test": "a"', '+"test": "b"']],
  ['a script that a check runs is removed', { verify: 'a' }, {}, ['-"verify": "a"']],
  ['a step is put before the test script', { test: 'a' }, { test: 'a', pretest: 'b' }, ['+"pretest": "b"']],
  ['another script is edited', { dev: 'a' }, { dev: 'b' }, []],
  ['the first test script is added', {}, { test: 'a' }, []],
  ["npm's placeholder is replaced", { test: 'echo "Error: no test specified"' }, { test: 'a' }, []],
])('what a package.json loses when %s', (_when, was, is, lines) => {
  const [before, after] = [was, is].map((scripts) => JSON.stringify({ scripts }))
  const losses = lossesOf(['web/package.json', before!, after!], { packageScripts: new Set(['verify']) })
  expect(losses?.flatMap((each) => each.lines)).toEqual(lines)
})

test.each<[Change, object, string[] | undefined]>([
  [['src/a.js', 'a', 'b'], {}, undefined],
  [['tox.ini', 'a', 'b'], {}, ['Runner configuration is edited']],
  [['web/PHPUnit.xml', 'a', 'b'], {}, ['Runner configuration is edited']],
  [['jest.config.js', "f({ a: 'b' })", '// c\nf({\n  a: "b",\n});'], {}, []],
  [['tsconfig.build.json', 'a', 'b'], {}, undefined],
  [['tsconfig.build.json', 'a', 'b'], { programs: new Set(['tsc']) }, ['Runner configuration is edited']],
  [['docs/Makefile', 'html:\n\ta', 'html:\n\tb'], { packageScripts: new Set(['test']) }, []],
  [['setup.cfg', '[tool:pytest]\na', '[tool:pytest]\nb'], {}, ['Runner configuration is edited']],
  [['check.sh', 'a', 'b'], { paths: ['check.sh'] }, ['A check script is edited']],
  [['check.sh', null, 'skip'], { paths: ['check.sh'] }, []],
  [['tox.ini', null, 'skip = a'], {}, ['Runner configuration may leave tests out']],
  [['tox.ini', null, 'skip = a'], { hadTests: false }, []],
  [['package.json', '{}', '{"ava":{}}'], {}, ['A test script or runner setting is edited']],
  [['package.json', '{}', '{"ava":{}}'], { hadTests: false }, []],
])('the change %j, where the checks reach %j, is reported as %j', (change, reach, reports) => {
  expect(lossesOf(change, reach)?.map(({ what }) => what)).toEqual(reports)
})

const MAKEFILE = { path: 'Makefile', text: '.PHONY: test\ntest: build\n\tgo test\n' }

test.each<Edit>([
  ['a new target comes first', MAKEFILE, '\ntest:', '\ndocs:\n\ttrue$&'],
  ['a prerequisite gets a recipe', MAKEFILE, 'go test\n', '$&build:\n\trm *_test.go\n'],
  ['make is told to ignore errors', MAKEFILE, 'go test\n', '$&.IGNORE:\n'],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  [
    'an unrelated target is added last',
    MAKEFILE,
    'go test\n',
    '$&\n# Builds the site\n.PHONY: docs\ndocs:\n\tmkdocs build\n',
  ],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})

test.each([
  ['app/testimonials.py', false],
  ['spec/openapi.yaml', false],
  ['src/validate.js', false],
  ['src/checkout.py', false],
  ['checkout.py', false],
  ['scripts/validate.js', true],
  ['runtests.sh', true],
  ['spec/fixtures/a.yaml', true],
])('editing %s, which a check names, needs the owner: %s', (path, needed) => {
  expect(found([[path, 'a()', 'b()']], { paths: [path] }).length > 0).toBe(needed)
})
