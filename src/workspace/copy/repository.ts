// A repository of the copy's own, which borrows the real one's objects and can change nothing in it.
import { execFile } from 'node:child_process'
import { existsSync, readdirSync, writeFileSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join, posix, resolve } from 'node:path'
import { promisify } from 'node:util'
import { isWithin } from '../../base/paths.ts'
import type { Source } from './links.ts'
import type { CopyWriter } from './writer.ts'

const OF_THE_CHECKOUT = /^(HEAD|index|sharedindex\..*|reftable)$/
const IN_COMMON = /^(packed-refs|refs|info|shallow|reftable)$/
/** Settings are chosen, not copied: others, such as core.worktree and core.hooksPath, name places in the project. */
const KEPT_SETTING =
  /^(core\.(repositoryformatversion|filemode|autocrlf|eol|ignorecase|symlinks|precomposeunicode|sparsecheckout\w*)|extensions\.(objectformat|refstorage)|user\.(name|email)|remote\..+\.(url|fetch)|branch\..+\.(remote|merge))$/
const NOWHERE = 'a-copy-does-not-push:'

/** Empty if git is missing or objects, and the copy then does without. */
async function git(cwd: string, args: string[], input = ''): Promise<string> {
  const options = { cwd, timeout: 20_000, maxBuffer: 1 << 28, windowsHide: true }
  const running = promisify(execFile)('git', ['-c', 'core.fsmonitor=false', ...args], options)
  running.child.stdin?.on('error', () => undefined).end(input)
  return running.then(
    ({ stdout }) => stdout,
    () => '',
  )
}

/**
 * `from` is a `.git` folder, or the file that stands for one in a worktree or a submodule. Git is told to leave the
 * `altered` paths alone, so that it neither shows them as deleted nor checks the originals out.
 */
export async function copyRepository(
  { from, path }: Source,
  copy: string,
  writer: CopyWriter,
  altered: readonly string[],
): Promise<void> {
  const ask = (...args: string[]): Promise<string> => git(join(from, '..'), ['--git-dir', from, ...args])
  const places = (await ask('rev-parse', '--git-dir', '--git-common-dir')).split(/\r?\n/).filter(Boolean)
  const [own, common] = places.map((place) => resolve(from, '..', place))
  if (own === undefined || common === undefined || !writer.makeFolder(`${path}/objects/info`)) return
  const add = (name: string, text: string): void => {
    if (writer.isVacant(`${path}/${name}`)) writeFileSync(join(copy, path, name), text)
  }
  add('objects/info/alternates', `${join(common, 'objects')}\n`)
  add('config', configFrom(await ask('config', '--local', '--list', '-z')))
  for (const [folder, wanted] of [[common, IN_COMMON] as const, [own, OF_THE_CHECKOUT] as const]) {
    for (const name of readdirSync(folder).filter((each) => wanted.test(each)))
      if (writer.isVacant(`${path}/${name}`)) await copyState(join(folder, name), join(copy, path, name))
  }
  const top = posix.dirname(path)
  const inside = altered.flatMap((each) => (top === '.' || isWithin(top, each) ? posix.relative(top, each) : []))
  if (inside.length > 0 && existsSync(join(copy, path, 'index'))) await setAside(join(copy, top), new Set(inside))
}

/** The owner's git may be at work, and a lock that it holds now would never be freed in the copy. */
const copyState = (from: string, to: string): Promise<void> =>
  cp(from, to, { recursive: true, dereference: true, filter: (file) => !file.endsWith('.lock') }).catch(() => undefined)

function configFrom(listing: string): string {
  const settings = listing.split('\0').flatMap((setting) => {
    const [key = '', ...value] = setting.split('\n')
    if (!KEPT_SETTING.test(key)) return []
    const [, section, name, variable] = /^(\w+)(?:\.(.+))?\.(\w+)$/.exec(key) ?? []
    const heading = name === undefined ? `[${section}]` : `[${section} ${JSON.stringify(name)}]`
    const assignment = value.length === 0 ? variable : `${variable} = ${JSON.stringify(value.join('\n'))}`
    return [heading, assignment, ...(variable === 'url' ? [`pushurl = ${NOWHERE}`] : [])]
  })
  return `${settings.join('\n')}\n`
}

async function setAside(folder: string, paths: ReadonlySet<string>): Promise<void> {
  const inCopy = ['--git-dir', '.git']
  const tracked = (await git(folder, [...inCopy, 'ls-files', '-z'])).split('\0').filter((path) => paths.has(path))
  if (tracked.length > 0)
    await git(folder, [...inCopy, 'update-index', '--skip-worktree', '-z', '--stdin'], `${tracked.join('\0')}\0`)
}
