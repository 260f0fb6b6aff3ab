import { expect, test } from 'vitest'
import { startFaultOf } from '../../../../src/engine/proof/start-faults.ts'

const faultOf = (command: string, output: string, shell: 'bash' | 'pwsh' = 'bash') =>
  startFaultOf({ command, shell, exitCode: 1, output })

test.each([
  ['node --test', "not ok 1 - a.test.js\n  error: 'spawn EPERM'", 'one process'],
  ['npx vitest run', 'failed to load config\nError: spawn EPERM\r\n    at ChildProcess.spawn', 'one process'],
  ['npm test', 'Error: spawnSync C:\\Program Files\\node.exe EPERM', 'one process'],
  ['go test ./...', 'failed to initialize build cache at /h/c: mkdir /h/c: read-only file system', 'GOCACHE'],
  ['go test ./...', 'open /h/.cache/go-build/1a/1a-d: permission denied\nFAIL\tx [build failed]', 'GOCACHE'],
  ['go test', 'go: writing go.mod cache: mkdir /h/go/pkg/mod/cache: permission denied', 'GOPATH'],
  [
    'gradle test',
    'FAILURE: Build failed with an exception.\n> Could not initialize native services.',
    'GRADLE_USER_HOME',
  ],
  ['mvn test', '[ERROR] Could not create local repository at /h/.m2/repository -> [Help 1]', 'maven.repo.local'],
  ['cargo test', 'Caused by:\n  failed to create directory `/h/.cargo/registry/cache/x`', 'CARGO_HOME'],
  ['uv run pytest', 'failed to open file `/h/.cache/uv/.git`: Permission denied (os error 13)', 'XDG_CACHE_HOME'],
])('%s is stopped by the sandbox, and the cause says what to change', (command, output, remedy) => {
  const fault = faultOf(command, output)
  expect([fault?.cause, fault?.missing]).toEqual([expect.stringContaining(remedy), undefined])
  expect(`cannot start. ${fault?.cause}`.length).toBeLessThanOrEqual(300)
})

test.each([
  ['npm test', 'npm : File C:\\nodejs\\npm.ps1 cannot be loaded because running scripts is', 'npm.cmd'],
  ['npm test', '    + CategoryInfo          : SecurityError: (:) []，PSSecurityException', 'npm.cmd'],
  ['cd a && npm test', "The token '&&' is not a valid statement separator in this version.", 'with ;'],
])('%s is stopped by Windows PowerShell', (command, output, remedy) => {
  expect(faultOf(command, output, 'pwsh')?.cause).toContain(remedy)
})

test.each([
  ['mvn test', '[WARNING] Failed to write /h/.m2/a.lastUpdated (Permission denied)\n[ERROR] COMPILATION ERROR'],
  ['npm test', "not ok 1 - saves\n  EACCES: permission denied, open '/h/.cache/app/a'"],
  ['npm test', "EACCES: permission denied, open '/p/node_modules/.cache/a'"],
  ['npm test', '✖ reports spawn EPERM to the user'],
])('%s has failed for reasons of its own', (command, output) => {
  expect(faultOf(command, output)).toBeUndefined()
})
