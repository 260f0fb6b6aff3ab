import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { casesIn, FIXTURE, layOutFixture } from '../../harness/corpus.ts'
import { scratchFolder } from '../../harness/dsh.ts'
import { explain } from '../../src/actions/cli/explain.ts'
import { analyze } from '../../src/shell/analyze.ts'
import { parsePwsh } from '../../src/shell/pwsh/parse.ts'
import { seeded, seeds } from '../../harness/random.ts'
import { ENV, hasPwsh, PWSH } from './shells.ts'

const root = scratchFolder()
layOutFixture(root)
afterAll(() => rmSync(root, { recursive: true }))
const cases = casesIn(root)
const start = { cwd: root, variables: new Map() }

const covers = (writes: string[], file: string) =>
  writes.some((path) => path === file || path === './' || (path.endsWith('/') && file.startsWith(path)))

/** A corpus command with a few characters cut, repeated or swapped for syntax. */
function mangled(seed: number, shell: string) {
  const random = seeded(seed)
  const pool = cases.filter((each) => each.shell === shell)
  let text = random.pick(pool).command
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const at = random.below(text.length + 1)
    const other = random.pick(pool).command
    const inserted = random.pick([
      ...'"\'`$(){}[]<>|&;\\\n*?#@%,.=-! ',
      '',
      '',
      '$(',
      '${',
      '@(',
      other.slice(random.below(other.length)),
    ])
    text = text.slice(0, at) + inserted + text.slice(at + random.below(3))
  }
  return text
}

describe.each(['bash', 'pwsh'] as const)('%s', (shell) => {
  test('on the recorded corpus no write is silent, no reader is accused, and few answers are vague', () => {
    const answered = cases
      .filter((each) => each.shell === shell)
      .map((each) => ({ ...each, answer: explain(root, shell, each.command) }))
    type Answered = (typeof answered)[number]
    const missed = ({ writes, answer }: Answered) => !writes.every((file) => covers(answer.writes, file))
    const overstated = ({ writes, answer }: Answered) =>
      Object.keys(FIXTURE.files).some((file) => covers(answer.writes, file) && !writes.includes(file))
    const commands = (which: (each: Answered) => boolean) => answered.filter(which).map(({ command }) => command)
    expect(answered.length).toBeGreaterThan(400)
    expect(commands((each) => missed(each) && !each.answer.opaque)).toEqual([])
    expect(commands((each) => each.writes.length === 0 && overstated(each))).toEqual([])
    const share = (which: (each: Answered) => boolean) =>
      commands((each) => each.static && which(each)).length / answered.length
    expect(share(missed)).toBeLessThan(0.01)
    expect(share(overstated)).toBeLessThan(0.01)
    expect(share((each) => each.writes.length === 0 && each.answer.opaque)).toBeLessThan(0.02)
  })

  test('mangled commands never throw', () => {
    for (const seed of seeds(4_000)) {
      const command = mangled(seed, shell)
      expect(() => analyze(shell, command, start), JSON.stringify(command)).not.toThrow()
    }
  }, 600_000)

  test('a write 150 levels deep, or after half a megabyte of commands, is still named', () => {
    expect(explain(root, shell, `${'echo $('.repeat(150)}rm notes.txt${')'.repeat(150)}`).writes).toEqual(['notes.txt'])
    expect(explain(root, shell, `${'echo hello\n'.repeat(50_000)}rm notes.txt`)).toEqual({
      writes: ['notes.txt'],
      opaque: false,
    })
  })
})

test.skipIf(!hasPwsh)(
  "our PowerShell parser finds the commands and redirects that pwsh's own does",
  () => {
    const recorded = cases.filter(({ shell }) => shell === 'pwsh').map(({ command }) => command)
    const sources = [...recorded, ...seeds(2_000).map((seed) => mangled(seed, 'pwsh'))]
    const script = `
    foreach ($source in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
      $errors = $null
      $tree = [Management.Automation.Language.Parser]::ParseInput($source, [ref]$null, [ref]$errors)
      $all = @($tree.FindAll({ $true }, $true) | ForEach-Object { $_.GetType().Name })
      if ($errors) { 'invalid' } else { "$(@($all -eq 'CommandAst').Count) $(@($all -eq 'FileRedirectionAst').Count)" }
    }`
    const { stdout } = spawnSync(PWSH, ['-NoProfile', '-Command', script], {
      input: JSON.stringify(sources),
      encoding: 'utf8',
      env: ENV,
      timeout: 500_000,
    })
    const theirs = stdout.trim().split(/\r?\n/)
    expect(theirs).toHaveLength(sources.length)

    const ours = sources.map((source) => {
      const { block, complete } = parsePwsh(source)
      const stages = new Set<any>()
      JSON.stringify(block, (_key, value) => (value?.redirects && stages.add(value), value))
      return (
        complete &&
        `${[...stages].filter(({ call }) => call).length} ${[...stages].flatMap(({ redirects }) => redirects).length}`
      )
    })
    // Giving up is safe, as it makes a command opaque; reading a valid one differently is not.
    const misread = sources.filter(
      (_, index) => ours[index] && theirs[index] !== 'invalid' && ours[index] !== theirs[index],
    )
    expect(misread.filter((source) => recorded.includes(source) || !explain(root, 'pwsh', source).opaque)).toEqual([])
    expect(ours.slice(0, recorded.length).filter((found) => !found).length / recorded.length).toBeLessThan(0.01)
  },
  600_000,
)
