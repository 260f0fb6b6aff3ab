// Which sandbox a test's host gets on Linux. DSH takes bubblewrap if it is on the path, and Landlock otherwise.
// SANDBOX=bubblewrap puts it there for every test, and SANDBOX=mixed for the files that lean on the sandbox most.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import { expect } from 'vitest'
import { PATH, scratchFolder } from '../../harness/dsh.ts'

const MIXED = ['copies', 'proof', 'queue', 'results']
const OUTSIDE_TMP = '/var/tmp/dsh-teamwork-'
const BWRAP = process.env.BWRAP ?? 'bwrap'

export const hasBubblewrap =
  spawnSync(BWRAP, ['--ro-bind', '/', '/', '--dev', '/dev', '--unshare-pid', '--proc', '/proc', 'true']).status === 0

export function isUnderBubblewrap(): boolean {
  const file = basename(expect.getState().testPath ?? '', '.test.ts')
  const isAsked = process.env.SANDBOX === 'bubblewrap' || (process.env.SANDBOX === 'mixed' && MIXED.includes(file))
  // DSH would fall back on Landlock without a word.
  if (isAsked && !hasBubblewrap) throw new Error(`${BWRAP} does not run here. Install bubblewrap, or name it in BWRAP.`)
  return isAsked
}

/** Bubblewrap hides /tmp from commands, where no user keeps a DSH home. */
export const stageFolder = (): string => (isUnderBubblewrap() ? mkdtempSync(OUTSIDE_TMP) : scratchFolder())

export function pathWithBubblewrap(folder: string): string {
  if (BWRAP === 'bwrap') return PATH
  const bin = join(folder, 'bubblewrap')
  if (mkdirSync(bin, { recursive: true })) symlinkSync(BWRAP, join(bin, 'bwrap'))
  return PATH + delimiter + bin
}

/** A command can write no temporary folder but /tmp. A test that must have one of its own is staged elsewhere. */
export const sandboxVariables = (folder: string): Record<string, string> =>
  isUnderBubblewrap() && folder.startsWith(OUTSIDE_TMP) ? { PATH: pathWithBubblewrap(folder), TMPDIR: '/tmp' } : {}
