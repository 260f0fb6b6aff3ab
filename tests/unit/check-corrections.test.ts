import { afterEach, expect, test, vi } from 'vitest'
import type { FaultKind } from '../../src/engine/proof/start-signs.ts'
import { correctedCheck } from '../../src/shell/checks/correct.ts'
import { folderWith } from './scratch.ts'

afterEach(() => void vi.unstubAllEnvs())

/** The folder `bin` is all of the path. */
function projectWith(paths: string) {
  const project = folderWith(Object.fromEntries(paths.split(' ').map((path) => [path, 'text'])))
  vi.stubEnv('PATH', project.path('bin'))
  return project.root
}

test.each<[string, FaultKind, string, string, string | undefined]>([
  ['CI=1 python -m unittest', 'program', 'python', 'bin/python3', 'CI=1 python3 -m unittest'],
  ['python a.py && python b.py', 'program', 'python', 'bin/python3', 'python3 a.py && python3 b.py'],
  ['python a.py', 'program', 'python', 'a.py', undefined],
  ['timeout 9 pytest -q', 'program', 'pytest', 'bin/python3', 'timeout 9 python3 -m pytest -q'],
  ['pytest -q', 'program', 'pytest', 'bin/python3 .venv/bin/pytest', '.venv/bin/pytest -q'],
  ['python3 -m pytest', 'module', 'pytest', '.venv/bin/pytest .venv/bin/python', '.venv/bin/python -m pytest'],
  ['python3 -m pytest -q', 'module', 'pytest', 'bin/pytest', 'pytest -q'],
  ['cd web && vitest run', 'program', 'vitest', 'web/node_modules/.bin/vitest', 'cd web && npx vitest run'],
  ['vitest run', 'program', 'vitest', 'package.json', undefined],
  ['gradle test', 'program', 'gradle', 'gradlew', './gradlew test'],
  ['./verify.sh', 'permission', './verify.sh', 'verify.sh', 'bash ./verify.sh'],
  ['npm test', 'manifest', 'package.json', 'web/package.json web/ui/package.json', 'cd web && npm test'],
  ['npm test', 'manifest', 'package.json', 'web/package.json api/package.json', undefined],
  ['make test', 'target', 'test', 'README.md', undefined],
  ['node b.test.js', 'file', 'b.test.js', 'a.test.js', undefined],
  ['node parser.test.js', 'file', 'parser.test.js', 'parser.js', undefined],
  ['node parser.test.js', 'file', 'parser.test.js', 'parser.js parser.spec.js', 'node parser.spec.js'],
  ['pytest test/test_a.py::b', 'file', 'test/test_a.py::b', 'tests/test_a.py', 'pytest tests/test_a.py::b'],
])('%j, with the %s fault %s among %s, becomes %j', (command, kind, word, paths, corrected) => {
  expect(correctedCheck('bash', command, projectWith(paths), { kind, word, cause: '' })).toBe(corrected)
})

test.each([
  ['ctest -V', 'build/CTestTestfile.cmake', 'ctest --test-dir build -V'],
  [
    'cmake -B out && cmake --build out && ctest',
    'CMakeLists.txt',
    'cmake -B out && cmake --build out && ctest --test-dir out',
  ],
  ['ctest', 'CMakeLists.txt', undefined],
  ['python3 -m unittest -v', 'tests/test_a.py', 'python3 -m unittest discover -s tests -v'],
  ['python3 -m unittest discover', 'tests/test_a.py', 'python3 -m unittest discover -s tests'],
  ['go test -v', 'go.mod store/a_test.go', 'go test -v ./...'],
  ['go test', 'go.mod main.go', undefined],
  ["node --test 'tests/*.test.js'", 'test/a.test.js', "node --test 'test/*.test.js'"],
  ['node --test test/*.spec.js', 'test/a.test.js', 'node --test test/*.test.js'],
  ['node --test test/*.test.js', 'test/unit/a.test.js', "node --test 'test/**/*.test.js'"],
  ['node --test test/*.test.js', 'test/a.test.js', undefined],
  ['cargo test mistyped', 'Cargo.toml', undefined],
])('%j, which ran no test among %s, becomes %j', (command, paths, corrected) => {
  expect(correctedCheck('bash', command, projectWith(paths), 'no-tests')).toBe(corrected)
})

test('PowerShell gets a move that 5.1 understands', () => {
  const fault = { kind: 'manifest', word: 'Cargo.toml', cause: '' } as const
  expect(correctedCheck('pwsh', 'cargo test', projectWith('core/Cargo.toml'), fault)).toBe('cd core; cargo test')
})
