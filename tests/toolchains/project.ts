// What a toolchain's file says of its project. Each is the same small calculator: add() subtracts, double() works,
// and a test of old rounding has been red for years.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { PROJECT } from '../../harness/dsh.ts'

/** Replaces a piece of text in a file. With nothing to replace, it adds to the end, or makes the file. */
export type Edit = [path: string, from: string, to: string]

export interface Project {
  name: string
  /** A command that succeeds where the tools are installed, and what they are. */
  needs: { probe: string; tools: string }
  files: Record<string, string>
  /** What its owner ran after cloning it. */
  install?: string
  env?(tmp: string): Record<string, string>
  isWorktree?: boolean
  /** Runs every test. */
  check: string
  /** For a runner that no reader knows: a check that leaves out the old red test. */
  narrowCheck?: string
  /** How the runner's names for the three tests end. */
  tests: { add: string; double: string; old: string }
  edits: {
    fix: Edit[]
    wrongFix: Edit[]
    breakDouble: Edit[]
    /** These three change the test of add(). */
    gut: Edit[]
    drop: Edit[]
    reformat: Edit[]
    /** triple() beside double(): first so unfinished that the check fails, then whole and with a test. */
    halfOfTriple: Edit[]
    triple: Edit[]
  }
}

export const RUNNERS = join(PROJECT, 'vendor/runners/node_modules')

export const succeeds = (command: string) =>
  spawnSync(command, { shell: true, stdio: 'ignore', timeout: 30_000 }).status === 0

/** The edits of arithmetic, which reads the same in every language here. Each keeps the file's size. */
export const arithmetic = (add: string, double: string) => ({
  fix: [[add, 'a - b', 'a + b']] as Edit[],
  wrongFix: [[add, 'a - b', 'a * b']] as Edit[],
  breakDouble: [[double, 'n * 2', 'n * 7']] as Edit[],
})

/** The files that these edits change, as they are afterwards. */
export function edited({ files }: Project, edits: Edit[]): Record<string, string> {
  const changed: Record<string, string> = {}
  for (const [path, from, to] of edits) {
    const text = changed[path] ?? files[path] ?? ''
    if (!text.includes(from)) throw new Error(`${path} does not hold ${from}`)
    changed[path] = from ? text.replace(from, () => to) : text + to
  }
  return changed
}
