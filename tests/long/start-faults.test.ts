// Real shells and tools are made to fail at the start. A row whose tool is absent is skipped.
import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { startFaultOf } from '../../src/engine/proof/start-faults.ts'
import { correctedCheck } from '../../src/shell/checks/correct.ts'
import { folderWith } from '../unit/scratch.ts'
import { hasPwsh, runIn } from './shells.ts'

const scripts = { 'test:unit': 'node --test', lint: 'no-such-linter .', e2e: 'node test/gone.js' }
const FILES = {
  'package.json': JSON.stringify({ name: 'app', version: '1.0.0', scripts }),
  Makefile: 'check:\n\ttrue\nlint:\n\t@echo linting; exit 1\n',
  'run.sh': '#!/bin/sh\nexit 0\n',
  'test/parser.test.js': '',
  'tests/test_parser.py': 'def test_one(): pass\n',
  'core/Cargo.toml': '[package]\nname = "core"\nversion = "0.1.0"\n',
  'core/src/lib.rs': '',
  'service/go.mod': 'module service\n',
  'service/a_test.go': 'package service\n',
  'empty/keep.txt': '',
  'cli.js': 'console.error("error: unknown option \'--json\'"); process.exit(2)',
  'imports.js': 'require("./unwritten.js")',
  'imports.py': 'import unwritten',
  'calls.sh': 'unwritten-tool --help',
  'quotes.mjs': `import test from 'node:test'
    test('a', () => { console.log('bash: line 1: node: command not found'); throw new Error("Could not find 'quotes.mjs'") })`,
}

const present = new Map<string, boolean>()
function lacks(command: string) {
  const tool = /\b(vitest|pnpm|make|cargo|go|mvn|gradle|dotnet|ctest|cmake|pytest|python3|ruby|perl)\b/.exec(
    command,
  )?.[1]
  if (tool && !present.has(tool)) present.set(tool, spawnSync('bash', ['-c', `command -v ${tool}`]).status === 0)
  return tool !== undefined && !present.get(tool)
}

type Row = [command: string, kind: string | undefined, missing?: string, corrected?: string]

function expectRow(shell: 'bash' | 'pwsh', [command, kind, missing, corrected]: Row) {
  const { root } = folderWith(FILES)
  const ended = runIn(shell, command, root)
  const fault = startFaultOf(ended)
  if (!kind) expect(ended.exitCode).not.toBe(0)
  expect([fault?.kind, fault?.missing?.name], ended.output).toEqual([kind, missing])
  expect(fault && correctedCheck(shell, command, root, fault)).toBe(corrected)
}

describe('bash', () => {
  test.for<Row>([
    ['no-such-runner test/', 'program', 'no-such-runner'],
    ['no-such-runner 2>&1 | tail -3', 'program', 'no-such-runner'],
    ['timeout 5 no-such-runner', 'program', 'no-such-runner'],
    ['node --test test/parser.test.js && no-such-linter', 'program', 'no-such-linter'],
    ['npm run lint', 'program', 'no-such-linter'],
    ['pnpm lint', 'program', 'no-such-linter'],
    ['run.sh', 'program', 'run.sh', './run.sh'],
    ['./run.sh', 'permission', 'run.sh', 'sh ./run.sh'],
    ['./scripts/run.sh', 'file', 'scripts/run.sh', './run.sh'],
    ['bash verify.sh', 'file', 'verify.sh'],
    ['sh verify.sh', 'file', 'verify.sh'],
    ['if (Test-Path a) { exit 0 }', 'syntax'],
    ['Test-Path a', 'syntax'],
    ['$env:CI=1', 'syntax'],
    ['echo "open', 'syntax'],
    ['npm test', 'script', 'package.json', 'npm run test:unit'],
    ['npm run lnt', 'script', 'package.json', 'npm run lint'],
    ['pnpm run deploy', 'script', 'package.json'],
    ['pnpm deploys', 'script', 'package.json'],
    ['npm run e2e', 'file', 'test/gone.js'],
    ['make test', 'target', 'Makefile', 'make check'],
    ['make chek', 'target', 'Makefile', 'make check'],
    ['make && ./build/app', undefined],
    ['vitest run test/lexer.test.js', 'file', 'test/lexer.test.js'],
    ['cd empty && make', 'manifest', 'empty/Makefile'],
    ['make -C nowhere', 'folder', 'nowhere'],
    ['make --no-such-flag', 'option'],
    ['cd servise && true', 'folder', 'servise', 'cd service && true'],
    ['node --test test/parse.test.js', 'file', 'test/parse.test.js', 'node --test test/parser.test.js'],
    ['cd test && node ./lexer.js', 'file', 'test/lexer.js'],
    ['node --no-such-flag', 'option'],
    ['python3 -m no_such.module', 'module', 'no_such/module.py'],
    ['python3 -m no_such', 'module', 'no_such.py'],
    ['python3 test_parser.py', 'file', 'test_parser.py', 'python3 tests/test_parser.py'],
    ['python3 -m unittest tests.test_lexer', 'module', 'tests/test_lexer.py'],
    ['python3 -m unittest discover -s specs', 'folder', 'specs'],
    ['pytest tests/test_lexer.py::test_one', 'file', 'tests/test_lexer.py'],
    ['pytest tests/test_parser.py::test_two', 'file', 'tests/test_parser.py'],
    ['pytest --no-such-flag=1', 'option'],
    ['cargo test', 'manifest', 'Cargo.toml', 'cd core && cargo test'],
    ['cd core && cargo test --no-such-flag', 'option'],
    ['cd core && cargo test --offline --test parsing', 'file', 'core/tests/parsing.rs'],
    ['go test ./...', 'manifest', 'go.mod', 'cd service && go test ./...'],
    ['cd service && go test ./store/...', 'file', 'service/store'],
    ['cd service && go test ./store', 'file', 'service/store'],
    ['cd service && go test -nosuchflag', 'option'],
    ['mvn -o -q test', 'manifest', 'pom.xml'],
    ['gradle --offline --no-daemon -g .home test', 'manifest', 'build.gradle'],
    ['dotnet test', 'manifest', '*.csproj'],
    ['ctest --test-dir build', 'folder', 'build'],
    ['cmake --build build', 'folder', 'build'],
    ['cmake -B build', 'manifest', 'CMakeLists.txt'],
    ['ruby test/a_test.rb', 'file', 'test/a_test.rb'],
    ['perl t/a.t', 'file', 't/a.t'],
    ['node cli.js --json', undefined],
    ['node imports.js', undefined],
    ['python3 imports.py', undefined],
    ['python3 -m imports', undefined],
    ['bash calls.sh', undefined],
    ['node --test quotes.mjs', undefined],
    ['make lint', undefined],
    ['test -f out.txt', undefined],
    ['grep -q x out.txt', undefined],
  ])('%s: %s', (row, { skip }) => {
    skip(lacks(row[0]))
    expectRow('bash', row)
    expect.hasAssertions()
  })
})

describe.skipIf(!hasPwsh)('PowerShell', () => {
  test.for<Row>([
    ['no-such-runner test', 'program', 'no-such-runner'],
    ['Push-Location test; no-such-runner; Pop-Location', 'program', 'no-such-runner'],
    ['.\\scripts\\verify.ps1', 'file', 'scripts/verify.ps1'],
    ['if [ -f a ]; then exit 1; fi', 'syntax'],
    ['[ -f a ] && node a.js', 'syntax'],
    ['node a.js < input.txt', 'syntax'],
    ['CI=1 node --test', 'syntax'],
    ['Set-Location servise; node -v', 'folder', 'servise', 'Set-Location service; node -v'],
    ['npm run lnt', 'script', 'package.json', 'npm run lint'],
    ['cd test; Get-Item out.txt', undefined],
    ['Test-Path out.txt', undefined],
  ])('%s: %s', (row) => {
    expectRow('pwsh', row)
    expect.hasAssertions()
  })
})
