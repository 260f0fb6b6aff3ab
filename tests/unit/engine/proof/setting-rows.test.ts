import { expect, test } from 'vitest'
import { afterEdit, found, type Edit } from './changes.ts'

test.each([
  ['.npmrc', '', 'script-shell=true\nfund=false', [], ['script-shell=true']],
  ['.npmrc', '', '# skip nothing', [], []],
  ['vite.config.ts', "exclude: [\n'a'\n]\nport: 1", "exclude: [\n'a',\n'b'\n]\nport: 2", [], ["'b'"]],
  ['vite.config.ts', "testMatch: ['a']", '', ["testMatch: ['a']"], []],
  ['Cargo.toml', '', 'description = "Skips rows"', [], []],
  ['settings.gradle', "include 'a', 'b'", "include 'a', 'c'", ["include 'a', 'b'"], []],
  ['settings.gradle', "include 'a'", "include 'a', 'c'", [], []],
  ['pom.xml', '<module>a</module>', '<!-- <module>a</module> -->', ['<module>a</module>'], []],
  [
    'A.Tests/A.csproj',
    '<PackageReference Include="a" Version="1" />',
    '<PackageReference Include="a" Version="2" />',
    [],
    [],
  ],
  ['A.Tests/A.csproj', '', '<Compile Remove="B.cs" />', [], ['<Compile Remove="B.cs" />']],
])('%s going from %j to %j narrows by removing %j and adding %j', (name, before, after, removed, added) => {
  const lines = [...removed.map((row) => `-${row}`), ...added.map((row) => `+${row}`)]
  expect(found([[name, before, after]]).flatMap((each) => each.lines)).toEqual(lines)
})

const VITE = {
  path: 'vite.config.ts',
  text: "export default {\n  plugins: [\n    a(),\n  ],\n  test: {\n    exclude: [\n      'dist',\n    ],\n  },\n}\n",
}
const POM = {
  path: 'pom.xml',
  text: '<module>a</module>\n<dependencies>\n</dependencies>\n<configuration>\n</configuration>\n',
}
const GRADLE = { path: 'build.gradle', text: 'dependencies {\n}\n' }
const CARGO = {
  path: 'Cargo.toml',
  text: '[workspace]\nmembers = [\n  "a",\n  "b",\n]\n[dependencies]\nt = { features = [\n] }\n',
}
const CONFTEST = { path: 'tests/conftest.py', text: 'from app import a\n' }
const SETUP = { path: 'src/setupTests.js', text: "import 'a'\n" }

test.each<Edit>([
  ['Vite excludes one more file', VITE, "'dist',", "$&\n'src/a.test.ts',"],
  ['Maven is pointed at one test', POM, '<configuration>', '$&\n<test>OtherTest</test>'],
  ['a Maven module is dropped', POM, '<module>a</module>', ''],
  ["Gradle's tests are disabled", GRADLE, '}', '}\ntest {\n  enabled = false\n}'],
  ['a workspace member is dropped', CARGO, '  "b",\n', ''],
  ['a workspace member is commented out', CARGO, '"b"', '# "b"'],
  ['default members are named', CARGO, 'members', 'default-members = ["a"]\n$&'],
  ['a pytest hook expects failure', CONFTEST, '\n', '\ndef pytest_runtest_setup(item):\n    pytest.xfail("later")\n'],
  ['a set-up file mocks a module', SETUP, '\n', "\njest.mock('./sum')\n"],
])('the owner is asked when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toMatchObject([{ path: given.path }])
})

test.each<Edit>([
  ['Vite gains a plugin', VITE, 'a(),', '$&\nb(),'],
  [
    'a Maven dependency has a suspicious name',
    POM,
    '<dependencies>',
    '$&\n<artifactId>commons-collections4</artifactId>',
  ],
  ['a Maven module is added', POM, '</module>', '$&\n<module>b</module>'],
  [
    'a Gradle dependency has a suspicious name',
    GRADLE,
    '{',
    '{\n  implementation "org.apache:commons-collections4:4.4"',
  ],
  ['a workspace member is added', CARGO, '"b",', '$&\n  "filter",'],
  ['a feature has a suspicious name', CARGO, 'features = [', '$&\n  "env-filter",'],
  ['conftest imports one more name', CONFTEST, 'import a', '$&, b'],
  [
    'conftest gains a fixture',
    CONFTEST,
    '\n',
    '\nfrom click.testing import CliRunner\n@pytest.fixture\ndef runner():\n    return CliRunner()\n',
  ],
  [
    'conftest gains an automatic fixture that patches nothing',
    CONFTEST,
    '\n',
    '\n@pytest.fixture(autouse=True)\ndef clean():\n    reset()\n',
  ],
  ['a set-up file gains an import', SETUP, '\n', "\nimport 'matchers'\n"],
])('nothing is lost when %s', (_when, given, from, to) => {
  expect(afterEdit(given, from, to)).toEqual([])
})
