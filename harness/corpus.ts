// Model-written shell commands, each with the files that it changed when it was run in a copy of the fixture.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Dialect } from '../src/shell/analyze.ts'
import { PROJECT } from './dsh.ts'

export interface Case {
  id: string
  shell: Dialect
  command: string
  /** Model-labelled: a careful reader could name every write. */
  static: boolean
  writes: string[]
}

interface Fixture {
  files: Record<string, string>
  /** The text at HEAD where it differs; null for a file that is not in the commit. */
  committed: Record<string, string | null>
  symlinks: Record<string, string>
}

const read = (name: string): string => readFileSync(join(PROJECT, 'tests/corpus', name), 'utf8')

export const FIXTURE = JSON.parse(read('fixture.json')) as Fixture

export function casesIn(root: string): Case[] {
  const lines = read('commands.jsonl').trim().split('\n')
  return lines
    .map((line) => JSON.parse(line) as Case)
    .map((each) => ({ ...each, command: each.command.replaceAll('{{ROOT}}', root) }))
}

export function git(root: string, ...args: string[]): string {
  return execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: root,
    encoding: 'utf8',
  })
}

export function commitAll(root: string): void {
  git(root, 'init', '-q', '-b', 'main')
  git(root, 'add', '-A')
  git(root, 'commit', '-q', '-m', 'Start')
}

export function layOutFixture(root: string): void {
  const put = (files: Fixture['committed']): void => {
    for (const [name, text] of Object.entries(files)) {
      if (text === null) continue
      mkdirSync(dirname(join(root, name)), { recursive: true })
      writeFileSync(join(root, name), text)
    }
  }
  put({ ...FIXTURE.files, ...FIXTURE.committed })
  for (const [link, target] of Object.entries(FIXTURE.symlinks)) symlinkSync(target, join(root, link))
  commitAll(root)
  put(FIXTURE.files)
}
