import { describe, expect, test } from 'vitest'
import { scriptFor } from '../../src/shell/checks/script.ts'
import { traitsOf } from '../../src/shell/checks/traits.ts'
import { folderWith } from './scratch.ts'

describe('a failure that is thrown away', () => {
  test.each([
    ['npm test || true', 'npm test'],
    ['npm test || :', 'npm test'],
    ['npm test || exit 0', 'npm test'],
    ['npm test || echo "tests failed"', 'npm test'],
    ['npm test; echo done', 'npm test'],
    ['npm test\r\necho "exit: $?"', 'npm test'],
    ['npm test; exit 0', 'npm test'],
    ['npm test &', 'npm test'],
    ['npm test & wait', 'npm test'],
    ['cd api && pytest -q 2>&1 | tail -5 || true', 'cd api && pytest -q 2>&1 | tail -5'],
    ['npm run build && (npm test || true)', 'npm run build && (npm test)'],
    ['npm test && echo PASS || echo FAIL', 'npm test && echo PASS'],
    ['if go test ./...; then echo ok; else echo bad; fi', 'go test ./...'],
    ['set -e; timeout 60 cargo test || { echo no; true; }', 'set -e; timeout 60 cargo test'],
    ['test -f out.txt || true', 'test -f out.txt'],
    ['[ -f out.txt ] && echo yes || echo no', '[ -f out.txt ] && echo yes'],
    ['./mytool --verify; true', './mytool --verify'],
    ['out=$(npm test); echo "$out"', 'out=$(npm test)'],
    ['npm test > log.txt; cat log.txt', 'npm test > log.txt; code=$?; cat log.txt; exit $code'],
    ['node server.js & npm test; kill $!', 'node server.js & npm test; code=$?; kill $!; exit $code'],
    ['pytest a; pytest b; echo done', 'pytest a || exit 1; pytest b'],
    ['for f in a b; do pytest $f || true; done', 'for f in a b; do pytest $f || exit 1; done'],
    ['python3 - <<EOF\nassert 0\nEOF\necho done', 'python3 - <<EOF\nassert 0\nEOF'],
    [`bash -c 'npm test || true'`, `bash -c 'npm test'`],
  ])('%j becomes %j', (command, corrected) => {
    expect(traitsOf('bash', command).masked?.corrected).toBe(corrected)
    expect(traitsOf('bash', corrected).masked).toBeUndefined()
  })

  test.each([
    'npm test',
    'npm test 2>&1 | tail -40',
    'rm -f x || true; npm test',
    'npm run lint || true; npm test',
    'npm test && (npm run lint || true)',
    'npm test && echo done',
    'npm test || exit 1; echo done',
    'npm test || { cat log; exit 1; }',
    'npm test || npm test',
    'npm test || false',
    'set -e; npm test; echo done',
    'set -o errexit\nnpm test\necho done',
    `bash -ec 'npm test; echo done'`,
    'npm test; exit $?',
    'npm test; exit',
    'npm test; code=$?; rm -rf tmp; exit $code',
    'bad=0; npm test || bad=1; exit $bad',
    'bad=0; npm test || bad=$((bad + 1)); [ $bad -eq 0 ]',
    'npm test | tail; exit ${PIPESTATUS[0]}',
    'npm test; if [ $? -ne 0 ]; then exit 1; fi; echo done',
    'npm test > log || true; grep -q "12 passed" log',
    'node generate.js; cat out.txt',
    'node generate.js; ls out.txt',
    'node server.js & sleep 1; curl -f localhost:3000',
    'npm test & wait $!',
    'die() { exit 1; }; npm test || die; echo done',
    '. ./lib.sh; npm test || die; echo done',
    'trap "exit 1" ERR; npm test; echo done',
    'exec npm test; echo never',
    'if grep -q TODO a.js; then exit 1; fi',
    'grep -q TODO a.js && exit 1 || exit 0',
    'if [ -f a ]; then npm test; fi',
    'pytest; case $? in 0|5) ;; *) exit 1;; esac',
    'pytest || [ $? -eq 5 ]',
    'until curl -s localhost:3000; do sleep 1; done',
    'npm test; echo "${RESULT:?missing}"',
    '! pytest x',
    'true',
  ])('%j is not refused', (command) => {
    expect(traitsOf('bash', command).masked).toBeUndefined()
  })

  test.each([
    ['npm test; exit 0', 'npm test'],
    ['npm test || $true', 'npm test'],
    ['npm test || Write-Host failed', 'npm test'],
    ['Push-Location a; npm test; Pop-Location; exit 0', 'Push-Location a; npm test; Pop-Location'],
    ['if (Test-Path a) { "yes" } else { "no" }', 'Test-Path a'],
    ['npm test; if ($LASTEXITCODE -ne 0) { Write-Host failed }', 'npm test'],
    ['npm test; Write-Host done', undefined],
    ['npm test; if ($LASTEXITCODE -ne 0) { exit 1 }; exit 0', undefined],
    ['npm test; if (-not $?) { throw "red" }', undefined],
    ['npm test; $code = $LASTEXITCODE; Pop-Location; exit $code', undefined],
    ['if (-not (Test-Path a)) { Write-Error "missing" }', undefined],
    ['if (Test-Path a) { $true } else { $false }', undefined],
    ['$ErrorActionPreference = "Stop"; Get-Item a; exit 0', undefined],
    ['$ok = Test-Path a; $ok', undefined],
    ['$out = node cli.js; $out -match "x"', undefined],
    ['Test-Path a', undefined],
    ['npm test | ForEach-Object { Write-Host $_ }', undefined],
    ['npm test | Write-Host', undefined],
    ['npm test; if ($?) { Write-Host fine }', undefined],
  ])('in PowerShell, %j becomes %j', (command, corrected) => {
    expect(traitsOf('pwsh', command).masked?.corrected).toBe(corrected)
  })

  test('the cause names the command', () => {
    expect(traitsOf('bash', 'cd a; npm test; true').masked?.cause).toBe('The check passes even when npm test fails.')
  })
})

test.each([
  ['bash', 'true', true],
  ['bash', ':', true],
  ['bash', 'echo ok && exit 0', true],
  ['bash', '# nothing yet', true],
  ['bash', 'sh -c "echo ok"', true],
  ['bash', 'echo ok | cat', true],
  ['bash', 'false', false],
  ['bash', 'cd out', false],
  ['bash', 'ls out.txt', false],
  ['bash', 'echo 1 | node cli.js', false],
  ['bash', 'exit $(node count.js)', false],
  ['pwsh', '$true', true],
  ['pwsh', 'Write-Host ok; exit 0', true],
  ['pwsh', 'Write-Output (Test-Path a)', false],
  ['pwsh', 'Test-Path a', false],
] as const)('in %s, %j tests nothing: %s', (dialect, command, expected) => {
  expect(traitsOf(dialect, command).isVacuous).toBe(expected)
})

test.each([
  ['bash', '! pytest x', true],
  ['bash', '! ./mytool', true],
  ['bash', "npm test 2>&1 | grep -q 'not ok'", true],
  ['bash', 'pytest > log; grep -q "1 failed" log', true],
  ['bash', 'pytest | grep -q "1 failed, 2 passed"', true],
  ['bash', 'if cargo test; then exit 1; fi', true],
  ['bash', 'npm test && exit 1 || exit 0', true],
  ['bash', 'pytest; test $? -eq 1', true],
  ['bash', 'pytest; code=$?; [[ $code != 0 ]]', true],
  ['bash', 'pytest old && ! pytest new', true],
  ['bash', 'pytest', false],
  ['bash', 'pytest || true', false],
  ['bash', 'pytest; [ $? -eq 0 ]', false],
  ['bash', '! grep -q TODO a.js && npm test | tail', false],
  ['bash', '! npm test 2>&1 | grep -q FAIL', false],
  ['bash', "npm test | grep -q '# fail 0'", false],
  ['bash', 'npm test | grep -i fail', false],
  ['bash', "npm test | grep -qE 'pass|fail'", false],
  ['bash', "npm test | grep -q 'reports an error'", false],
  ['pwsh', 'npm test; if ($LASTEXITCODE -eq 0) { exit 1 }', true],
  ['pwsh', 'npm test; $LASTEXITCODE -ne 0', true],
  ['pwsh', "npm test | Select-String 'not ok'", true],
  ['pwsh', 'npm test; if ($LASTEXITCODE) { exit 1 }', false],
] as const)('in %s, %j expects a failure: %s', (dialect, command, expected) => {
  expect(traitsOf(dialect, command).expectsFailure).toBe(expected)
})

describe('what follows the tests', () => {
  const scripts = {
    test: 'vitest run && eslint .',
    'test:unit': 'tsc && vitest run',
    'test:e2e': 'node e2e.js',
    'posttest:e2e': 'node compare.js',
    ci: 'npm run test:unit && npm run lint',
    lint: 'eslint .',
    loop: 'npm run loop',
  }
  const FILES = {
    'package.json': `\uFEFF${JSON.stringify({ scripts })}`,
    'api/package.json': JSON.stringify({ scripts: { test: 'jest' } }),
    Makefile: 'test:\r\n\t@$(PYTEST) -q\r\n\truff check\r\nunit: app\r\n\tpytest\r\napp:\r\n\tcc app.c\r\n',
    'check.sh': '#!/bin/sh\nset -e\npytest\nmypy .\n',
  }

  test.each([
    ['pytest && ruff check', true],
    ['pytest a && pytest b', true],
    ['pytest | tail && test -f out', true],
    ['set -e; go test ./...; go vet ./...', true],
    ['for d in a b; do pytest $d || exit 1; done', true],
    ['./mytool && eslint .', true],
    ['npm test', true],
    ['pnpm run ci', true],
    ['npm run test:e2e', true],
    ['(cd api && true); npm test', true],
    ['make test', true],
    ['./check.sh', true],
    ['./gradlew :app:test && ./lint.sh', true],
    ['mvn -q -o -B -pl core test && test -f out', true],
    ['python3 -m pip install pytest && pytest', false],
    ['dotnet build tests && dotnet test', false],
    ['mvn install -DskipTests && mvn test', false],
    ['pytest', false],
    ['ruff check && pytest', false],
    ['cargo check && cargo test', false],
    ['npm ci && npm run test:unit', false],
    ['cmake -B build && cmake --build build && ctest --test-dir build', false],
    ['cmake --build build --target tests && ./build/calc_test', false],
    ['g++ add_test.cc -o add_test && ./add_test', false],
    ['pytest && echo done && rm -rf tmp', false],
    ['pytest 2>&1 | tail -5', false],
    ['cd api && npm test', false],
    ['npm --prefix api test', false],
    ['make unit', false],
    ['npm run loop', false],
  ])('%j skips something after red tests: %s', (command, expected) => {
    expect(traitsOf('bash', command, { cwd: folderWith(FILES).root }).goesOnAfterTests).toBe(expected)
  })

  test.each([
    ['bash', 'pytest; ruff check', true],
    ['bash', 'pytest a; pytest b', false],
    ['bash', 'pytest && ruff check', false],
    ['pwsh', 'pytest; ruff check', true],
    ['pwsh', 'Push-Location a; pytest; Pop-Location', false],
  ] as const)('in %s, %j shares its exit code: %s', (dialect, command, expected) => {
    expect(traitsOf(dialect, command).sharesExitCode).toBe(expected)
  })
})

test.each(['bash', 'pwsh'] as const)('%s that is broken, deep or long is read without a verdict', (dialect) => {
  for (const command of ['npm test "', '('.repeat(9_000), 'npm test; '.repeat(2_000), 'a | '.repeat(5_000) + 'tail']) {
    expect(traitsOf(dialect, command)).toMatchObject({ isVacuous: false, expectsFailure: false })
    expect(scriptFor(dialect, command).length).toBeGreaterThanOrEqual(command.length)
  }
})

test.each([
  ['echo no tests yet', true],
  ['node check.js', undefined],
])('a test script that is %j is empty: %s', (script, isEmpty) => {
  const { root } = folderWith({ 'package.json': JSON.stringify({ scripts: { test: script } }) })
  expect(traitsOf('bash', 'npm test', { cwd: root }).hasEmptyScript).toBe(isEmpty)
})
