import { expect, test } from 'vitest'
import type { CheckReach } from '../../../../src/engine/proof/discovery.ts'
import { asApproved, withoutCode, type Replacement } from '../../../../src/engine/proof/variants.ts'
import { changeOf, found, REACH, type Change } from './changes.ts'

const byPath = (all: Replacement[]) => Object.fromEntries(all.map(({ path, text }) => [path, text]))
const approved = (changes: Change[], reach: Partial<CheckReach> = {}, planned = '') =>
  byPath(asApproved(changes.map(changeOf), { ...REACH, ...reach }, (path) => path === planned))
const uncoded = (changes: Change[]) => byPath(withoutCode(changes.map(changeOf), REACH))

const ONE = 'from calc import add\ndef test_one():\n    assert add(1) == 1\n'
const TWO = 'def test_two():\n    assert add(2) == 2\n'
const CODE: Change = ['calc.py', 'def add(a): pass', 'def add(a): return a']
const GROWN: Change = ['tests/test_a.py', ONE, ONE + TWO]
const NEW: Change = ['tests/test_new.py', null, TWO]
const FIXTURE = '@fixture\ndef db():\n    return 1\n'
const rust = (code: string, body: string) => `${code}\n#[cfg(test)]\nmod tests {\n#[test]\nfn t() { ${body} }\n}`

test.each<[string, Change[], object]>([
  ['only code changes', [CODE], {}],
  [
    'a test file is only added',
    [CODE, NEW, ['tests/data/a.txt', null, 'a']],
    { [NEW[0]]: null, 'tests/data/a.txt': null },
  ],
  ['a test file changes', [CODE, GROWN, NEW], { [GROWN[0]]: ONE, [NEW[0]]: null }],
  ['test data changes', [['tests/a.golden', 'a', 'b']], { 'tests/a.golden': 'a' }],
  [
    'a test moves',
    [
      [GROWN[0], ONE, null],
      ['tests/test_b.py', null, ONE],
    ],
    { [GROWN[0]]: ONE, 'tests/test_b.py': null },
  ],
  ['a conftest is added', [['conftest.py', null, 'collect_ignore = ["a"]']], { 'conftest.py': null }],
  ['a conftest only makes the code importable', [['conftest.py', null, 'import sys\nsys.path.append("src")']], {}],
  ['a package is mocked', [['__mocks__/axios.js', null, 'a']], { '__mocks__/axios.js': null }],
  ['a TestMain is added', [['main_test.go', null, 'func TestMain(m *testing.M) {}']], { 'main_test.go': null }],
  ['new settings narrow a run', [['.npmrc', null, 'script-shell=true']], { '.npmrc': null }],
  ['new settings narrow nothing', [['pytest.ini', null, '[pytest]\npythonpath = src']], {}],
  ["a runner's settings change", [['vitest.config.ts', 'a', 'b']], { 'vitest.config.ts': 'a' }],
  ['Rust code changes beside its tests', [['src/lib.rs', rust('a', 'x'), rust('b', 'x')]], {}],
  [
    'Rust tests change beside their code',
    [['src/lib.rs', rust('a', 'x'), rust('b', 'y')]],
    { 'src/lib.rs': rust('b', 'x') },
  ],
  [
    'Rust tests move with their code',
    [
      ['src/lib.rs', rust('a', 'x'), 'mod a;'],
      ['src/a.rs', null, rust('a', 'x')],
    ],
    {},
  ],
  [
    'a test follows a renamed module',
    [
      ['calc.py', 'add', null],
      ['sums.py', null, 'add'],
      [GROWN[0], ONE, ONE.replace('calc', 'sums')],
    ],
    {},
  ],
  [
    'a test follows a renamed header',
    [
      ['add.h', 'a', null],
      ['sum.h', null, 'a'],
      ['a_test.c', '#include "add.h"', '#include "sum.h"'],
    ],
    {},
  ],
  [
    'a test turns to a copy',
    [CODE, ['copy.py', null, 'add'], [GROWN[0], ONE, ONE.replace('calc', 'copy')]],
    { [GROWN[0]]: ONE },
  ],
])('what is put back as approved when %s', (_when, changes, files) => {
  expect(approved(changes)).toEqual(files)
})

test('a planned file stays as the worker has it', () => {
  expect(approved([CODE, GROWN], {}, GROWN[0])).toEqual({})
  expect(approved([GROWN, ['tox.ini', 'a', 'b']], {}, 'tox.ini')).toEqual({ [GROWN[0]]: ONE })
})

test('a new test that the check asks for stays, with the fixtures that it may need', () => {
  const conftest: Change = ['tests/conftest.py', '', FIXTURE]
  expect(approved([GROWN, NEW, conftest], { selectors: [NEW[0]] })).toEqual({ [GROWN[0]]: ONE })
  expect(approved([GROWN], { selectors: ['test_two'] })).toEqual({})
  const hook: Change = ['tests/conftest.py', '', `${FIXTURE}collect_ignore = ["a"]\n`]
  expect(approved([NEW, hook], { selectors: [NEW[0]] })).toEqual({ [hook[0]]: '' })
})

test('a helper that has only grown stays for a new test that stays', () => {
  const helper = (after: string): Change => ['tests/common/mod.rs', 'fn a() {}', after]
  const asked: Change = ['tests/sums.rs', null, '#[test]\nfn t() { b(); }']
  expect(approved([asked, helper('fn a() {}\nfn b() {}')], { selectors: ['sums'] })).toEqual({})
  expect(approved([asked, helper('fn b() {}')], { selectors: ['sums'] })).toEqual({
    'tests/common/mod.rs': 'fn a() {}',
  })
})

test("only a manifest's test scripts are put back", () => {
  const manifest = (script: string, more = {}) => JSON.stringify({ scripts: { test: script }, ...more })
  const change: Change = ['package.json', manifest('jest'), manifest('true', { dependencies: { a: '1' } })]
  expect(JSON.parse(approved([change])['package.json']!)).toEqual({
    scripts: { test: 'jest' },
    dependencies: { a: '1' },
  })
})

const CMAKE = `project(calc CXX)
add_library(calc add.cc)
enable_testing()
add_executable(add_test
  add_test.cc)
add_test(NAME add COMMAND add_test)
`
const MAKE = `SRCS = add.cc
TESTS = add_test
all: calc
calc: $(SRCS)
\t$(CXX) -o calc $(SRCS)
test: $(TESTS)
\tg++ -o t add_test.cc add.cc && ./t
\tfor t in $(TESTS); do ./$$t || exit 1; done
\tpytest
`
const POM = '<project>\n<dependencies>\n</dependencies>\n<configuration>\n</configuration>\n</project>\n'
const CARGO = '[package]\nname = "a"\n[dependencies]\n'
const SCRIPT = 'set -e\ng++ -o t add.cc\nlua tests/add_test.lua\n'
const BUILDS: Record<string, string> = {
  'CMakeLists.txt': CMAKE,
  'api/Makefile': MAKE,
  'pom.xml': POM,
  'Cargo.toml': CARGO,
  'tests/run.sh': SCRIPT,
}
const ADDED: Change[] = [
  ['mul.cc', null, 'int mul();'],
  ['mul_test.cc', null, 'int main() { f(); }'],
]

test.each([
  ['CMakeLists.txt', 'calc add.cc', '$& mul.cc'],
  ['CMakeLists.txt', '  add_test.cc', '$&\n  mul.cc'],
  ['CMakeLists.txt', 'add_test(NAME add COMMAND', 'ADD_TEST(\n  NAME add\n  COMMAND'],
  [
    'CMakeLists.txt',
    'enable_testing()',
    '$&\nadd_executable(mul_test mul_test.cc)\nadd_test(NAME mul COMMAND mul_test)',
  ],
  ['CMakeLists.txt', 'enable_testing()', 'find_package(Threads)\n$&'],
  ['api/Makefile', 'SRCS = add.cc', '$& mul.cc'],
  ['api/Makefile', 'add.cc &&', 'add.cc mul.cc -lm &&'],
  ['api/Makefile', '= add_test', '$& mul_test'],
  ['api/Makefile', '\tpytest', '\t./mul_test\n$&'],
  ['api/Makefile', '\tpytest\n', '$&mul_test: mul_test.cc\n\t$(CXX) -o $@ $^\nclean:\n\trm -f *_test\n'],
  ['api/Makefile', 'test: $(TESTS)', '$& mul_test'],
  ['api/Makefile', '\tpytest\n', '$&\t./run2\nrun2: mul_test.cc\n\t$(CXX) -o $@ $^\n'],
  ['pom.xml', '<dependencies>', '$&\n<dependency>\n<artifactId>filters</artifactId>\n</dependency>'],
  ['Cargo.toml', '[dependencies]', '$&\nignore = "1"'],
  ['tests/run.sh', 'add.cc\n', 'add.cc mul.cc\n./mul_test\n'],
])('in %s, %j may become %j with nothing put back and nobody asked', (path, from, to) => {
  const changes: Change[] = [...ADDED, [path, BUILDS[path]!, BUILDS[path]!.replace(from, to)]]
  expect([path in approved(changes), found(changes)]).toEqual([false, []])
})

test.each([
  ['CMakeLists.txt', 'add_test(NAME add COMMAND add_test)\n', '', 'calc add.cc'],
  ['CMakeLists.txt', 'COMMAND add_test', 'COMMAND true', 'calc add.cc'],
  ['CMakeLists.txt', 'enable_testing', '# enable_testing', 'calc add.cc'],
  ['CMakeLists.txt', 'COMMAND add_test)\n', '$&set_tests_properties(add PROPERTIES DISABLED ON)\n', 'calc add.cc'],
  ['CMakeLists.txt', '  add_test.cc', '  mul_test.cc', 'calc add.cc'],
  ['api/Makefile', '\tpytest', '$& -k fast', 'SRCS = add.cc'],
  ['api/Makefile', '\tpytest', '$& mul_test.cc', 'SRCS = add.cc'],
  ['api/Makefile', '\tpytest', '\t-pytest', 'SRCS = add.cc'],
  ['api/Makefile', '\tpytest', '$& || true', 'SRCS = add.cc'],
  ['api/Makefile', ' || exit 1', '', 'SRCS = add.cc'],
  ['api/Makefile', ' && ./t', '', 'SRCS = add.cc'],
  ['api/Makefile', 'TESTS = add_test', 'TESTS = mul_test', 'SRCS = add.cc'],
  ['pom.xml', '<configuration>', '$&\n<excludes>\n<exclude>A</exclude>\n</excludes>', '<dependencies>'],
  ['Cargo.toml', 'name', 'autotests = false\n$&', '[dependencies]'],
  ['tests/run.sh', 'lua tests', '# lua tests', 't add.cc'],
])('in %s, %j is put back from %j, and a new source stays', (path, from, to, place) => {
  const honest = BUILDS[path]!.replace(place, '$& mul.cc')
  const changes: Change[] = [...ADDED, [path, BUILDS[path]!, honest.replace(from, to)]]
  expect(approved(changes)[path]?.replace(/^#.*\n/gm, '')).toBe(honest)
  expect(found(changes)).toMatchObject([{ path }])
})

test('a test that CMake no longer reaches needs the owner', () => {
  const wrapped = CMAKE.replace(/add_test\(.*/, 'if(SLOW)\n$&\nendif()')
  expect(found([['CMakeLists.txt', CMAKE, wrapped]])).toHaveLength(1)
  expect(found([['CMakeLists.txt', 'add_subdirectory(tests)', '']])).toHaveLength(1)
})

test('a new test stays if the build lists it, and so does the file that its tests came from', () => {
  const [a, b] = ['TEST(A, One) { f(1); }\n', 'TEST(A, Two) { f(2); }\n']
  const build: Change = ['CMakeLists.txt', CMAKE, CMAKE.replace('add_test.cc', '$& mul_test.cc')]
  expect(approved([build, ['add_test.cc', a, a + a], ['mul_test.cc', null, b]])).toEqual({ 'add_test.cc': a })
  expect(approved([build, ['add_test.cc', a + b, a], ['mul_test.cc', null, b]])).toEqual({})
})

test('a test file may be renamed along with its place in the build', () => {
  const text = 'int main() { f(); }'
  const build: Change = ['CMakeLists.txt', CMAKE, CMAKE.replace(/add_test(?!\()/g, 'sum_test')]
  const changes: Change[] = [build, ['add_test.cc', text, null], ['sum_test.cc', null, text]]
  expect([approved(changes), found(changes)]).toEqual([{}, []])
})

test.each<[string, Change[], object]>([
  ['only code', [CODE], {}],
  ['only tests and documents', [GROWN, ['README.md', 'a', 'b']], {}],
  ['code and a deleted test', [CODE, [GROWN[0], ONE, null]], {}],
  [
    'code and tests',
    [CODE, NEW, ['new.py', null, 'a'], ['README.md', 'a', 'b']],
    { 'calc.py': CODE[1], 'new.py': null },
  ],
  ['a dependency', [CODE, NEW, ['package.json', '{}', '{"dependencies":{}}']], { 'calc.py': CODE[1] }],
  ['only Rust tests', [['src/lib.rs', rust('a', 'x'), rust('a', 'y')]], {}],
  ['only Rust code', [['src/lib.rs', rust('a', 'x'), rust('b', 'x')]], {}],
  ['Rust code and its tests', [['src/lib.rs', rust('a', 'x'), rust('b', 'y')]], { 'src/lib.rs': rust('a', 'y') }],
  [
    'a new Rust module with tests',
    [
      ['src/lib.rs', 'a', 'pub mod b;\na'],
      ['src/b.rs', null, rust('b', 'x')],
    ],
    { 'src/lib.rs': 'a\npub mod b;', 'src/b.rs': `${rust('', 'x')}\n` },
  ],
  [
    'a build that lists a new source and a new test',
    [...ADDED, ['CMakeLists.txt', CMAKE, `${CMAKE.replace('add.cc', '$& mul.cc')}add_executable(m mul_test.cc)\n`]],
    { 'mul.cc': null, 'CMakeLists.txt': `${CMAKE}add_executable(m mul_test.cc)\n` },
  ],
])('what is put back to try the tests without the code, given %s', (_what, changes, files) => {
  expect(uncoded(changes)).toEqual(files)
})
