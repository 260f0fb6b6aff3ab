import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scriptFor } from '../../src/shell/checks/script.ts'
import { folderWith } from '../unit/scratch.ts'
import { ENV, hasPwsh, PWSH, PWSH_FLAGS, runIn } from './shells.ts'

const FILES = {
  'red.js': 'console.log("usage: red"); process.exit(7)',
  'green.js': 'console.log("fine"); console.error("a warning")',
  'long.test.js': 'for (let i = 0; i < 3e4; i++) console.log(`line ${i}`); process.exitCode = +process.argv[2]',
  'notes.txt': 'alpha\nbeta\n',
  'sub/keep.txt': '',
}

describe('bash', () => {
  test.each([
    ['node red.js 2>&1 | tail -40', 7],
    ['node red.js | tee log.txt | sort | sed s/a/b/', 7],
    ['node red.js |& cat', 7],
    ['node red.js | head -5', 7],
    ['node red.js | grep -v noise', 7],
    ['node red.js | awk "{ print \\$1 }"', 7],
    ['cd sub && node ../red.js | tail -1 && echo done', 7],
    ['(node red.js | tail -1) 2>&1 | cat', 7],
    ['set -eu; node red.js | tail -1; echo after', 7],
    ['if node red.js | cat; then exit 0; else exit 3; fi', 3],
    ['for n in 1; do time node red.js | cat; done', 7],
    ['node red.js | tail -1 # the end', 7],
    ['node - <<EOF | tail -1\nprocess.exit(4)\nEOF', 4],
    ['node red.js |\n  tail -1\n', 7],
    [`bash -c 'node red.js | tail -1'`, 7],
    ['node long.test.js 5 | head -1', 5],
    ['node long.test.js 5 | grep line | head -1', 5],
    [`sh -c 'node red.js | tail -1'`, 7],
    ['node long.test.js 141 | head -1', 141],
    ['diff <(seq 100000) notes.txt | sort | head -1', 1],
    ['no-such-program | tail', 127],
    ['cat missing.txt | sort', 1],
    ['grep gamma notes.txt | head -1', 1],
    ['node green.js | tee no/such/folder', 1],
    ['node green.js | tail -1', 0],
    ['node long.test.js 0 | head -1', 0],
    ['node long.test.js 0 | sed 1q | cat', 0],
    ['node long.test.js 0 | grep -i fail | head', 0],
    ['node long.test.js 0 && grep TODO notes.txt | head', 0],
    ['node -e "setInterval(console.log, 5, 1)" | head -1', 0],
    ['seq 200000 | head -1', 0],
    ['seq 200000 | sort | head -1 | cat', 0],
    ['yes | head -1', 0],
    ['node red.js | grep usage | head -1', 0],
    ['node red.js | tail -1 || echo handled', 0],
  ])('%j exits %i', (command, code) => {
    expect(runIn('bash', command, folderWith(FILES).root).exitCode).toBe(code)
  })

  test.each([
    'npm test',
    'seq 200000 | grep -q 1',
    'tool --bad 2>&1 | grep -q usage',
    'tool --bad 2>&1 | tee out.txt && grep -q usage out.txt',
    '! a | tail',
    'a | diff - expected.txt',
    "a | awk '/bad/ { exit 1 }'",
    'a | jq -e .ok',
    'test "$(a | head -1)" = x',
    'echo "a | tail"',
    'set -o pipefail; a | tail',
    'a | tail; exit ${PIPESTATUS[0]}',
    'a | tail; if then',
  ])('%j is left as it is', (command) => {
    expect(scriptFor('bash', command)).toBe(command)
  })

  test('the filters still shape the output', () => {
    expect(runIn('bash', 'node long.test.js 0 | head -2 | tac', folderWith(FILES).root).output).toBe('line 1\nline 0\n')
  })
})

describe.skipIf(!hasPwsh)('PowerShell', () => {
  test.each([
    ['node red.js', 7],
    ['node red.js # a comment', 7],
    ['Test-Path missing', 1],
    ['Test-Path missing; Test-Path notes.txt', 1],
    ['(Test-Path missing) -and $true', 1],
    ["'abc' -match 'x'", 1],
    ["(Get-Content notes.txt) -match 'gamma' # on a list", 1],
    ['Select-String gamma notes.txt', 1],
    ['sls -Quiet -Pattern gamma -Path notes.txt', 1],
    ['Get-Content notes.txt | Select-String gamma | Select-Object -First 1', 1],
    ['Push-Location sub; node ../red.js; Pop-Location', 7],
    ['Push-Location sub; no-such-program; Pop-Location', 1],
    ['node red.js\nnode green.js', 7],
    ['node red.js; node green.js; exit $LASTEXITCODE', 7],
    ['node red.js; Pop-Location; exit $LASTEXITCODE', 7],
    ['node red.js; Write-Host "code $LASTEXITCODE"', 7],
    ['node red.js 2>&1 | Select-Object -Last 5', 7],
    ['node red.js && node green.js; Write-Output done', 7],
    ['$out = node red.js; Write-Output $out', 7],
    ['try { node red.js } finally { node green.js }', 7],
    ['foreach ($f in "red", "green") { node "$f.js" }', 7],
    ['"red", "green" | ForEach-Object { node "$_.js" }', 7],
    ['function Check { node red.js }; Check; node green.js', 7],
    ['Get-Item missing; node green.js', 1],
    ['node red.js; if ($?) { node green.js }', 7],
    ['node green.js; if ($LASTEXITCODE -eq 0) { node red.js }', 7],
    ['node green.js; if ($?) { node green.js }', 0],
    ['node red.js; if (-not $?) { node green.js }', 0],
    ['node red.js | ForEach-Object { Write-Host $_ }', 7],
    ['node red.js | node green.js', 1],
    ['node red.js | Out-File log.txt; Get-Content log.txt', 7],
    ['node long.test.js 5 | Select-Object -First 1', 5],
    ['node long.test.js 0 | Select-Object -First 1', 0],
    ['node red.js; return', 7],
    ['node red.js | grep -q usage', 0],
    ['node green.js | grep -q usage', 1],
    ['Select-String gamma notes.txt > $null', 1],
    ['Select-String beta notes.txt > $null # found', 0],
    ['Select-String gamma notes.txt, red.js # not found', 1],
    ['(Select-String gamma notes.txt)', 1],
    ['throw "no"', 1],
    ['exit 5', 5],
    ['class Unread {}; node red.js; Pop-Location', 7],
    ['node green.js 2>&1', 0],
    ['$true', 0],
    ['Test-Path notes.txt', 0],
    ['-not (Test-Path missing)', 0],
    ['-not (Select-String gamma notes.txt)', 0],
    ["(Get-Content notes.txt) -match 'beta'", 0],
    ['Select-String beta notes.txt | Out-Null', 0],
    ['node red.js 2>&1 | Select-String usage', 0],
    ["$out = node red.js; $out -match 'usage'", 0],
    ['node red.js; exit 0', 0],
    ['node red.js; if ($LASTEXITCODE -ne 7) { exit 1 }', 0],
    ['node red.js; $LASTEXITCODE -eq 7', 0],
    ['node red.js; if ($?) { exit 1 }', 0],
    ['Push-Location sub; node ../red.js; Pop-Location; $LASTEXITCODE -eq 7', 0],
    ['node red.js || Write-Output handled', 0],
    ['no-such-program || node green.js', 0],
    ['try { Get-Item missing -ErrorAction Stop } catch { "handled" }', 0],
    ['try { no-such-program } catch { node green.js }', 0],
    ['if (Test-Path missing) { exit 1 }', 0],
    ['$found = Test-Path missing; Remove-Item missing; mkdir sub; node green.js', 0],
    ['Set-StrictMode -Version Latest; for ($i = 0; $i -lt 2; $i++) { node green.js }', 0],
    ['node -e "console.log(`"False`")"', 0],
    ['$text = @"\nalpha\n"@\n$text -eq "alpha"', 0],
  ])('%j exits %i', (command, code) => {
    const { exitCode, output } = runIn('pwsh', command, folderWith(FILES).root)
    expect(exitCode, output).toBe(code)
  })

  test('output arrives while the check runs', async () => {
    const waits = `node -e "console.log('early'); setInterval(() => fs.existsSync('go') && process.exit(), 20)"`
    const cwd = folderWith().root
    const child = spawn(PWSH, [...PWSH_FLAGS, scriptFor('pwsh', waits)], {
      cwd,
      env: ENV,
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    expect(String(await once(child.stdout, 'data'))).toContain('early')
    writeFileSync(join(cwd, 'go'), '')
    expect(await once(child, 'exit')).toEqual([0, null])
  })
})
