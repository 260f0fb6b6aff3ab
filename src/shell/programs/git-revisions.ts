// Whether a word that git takes as either a revision or a path is a revision. As in git, refs come first.
import type { Asker, RefList } from '../refs.ts'
import type { Site } from '../site.ts'
import { alike, isKnown, words } from '../text.ts'
import { Options, type Call } from './program.ts'

const HEAD = ['HEAD', '@', 'HEAD~0']
/** Where gitrevisions(7) looks for a short name. */
const REF_FOLDERS = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/']
/** HEAD~1, main^, @{-1}, a...b, ORIG_HEAD, a hash and the output of `git describe`. */
const REVISION_SYNTAX = /[~^]|@\{|\.\.\.|(^|[/_])HEAD$|(^|-g)[\da-fA-F]{4,64}$/
/** A search of commit messages, or a path from the top. */
const FROM_TOP = /^:\/./
const PATTERN = /^:|[*?[]/
export const CREATING = 'b B c C orphan create force-create'
/** The words of each subcommand that may become a ref's name. */
const NAMING = new Map<string, (args: string[]) => string[]>([
  ...alike('branch tag worktree update-ref symbolic-ref', (args: string[]) => args),
  ...alike('checkout switch', (args: string[]) => new Options(args, { valued: CREATING }).values(CREATING)),
  ...alike('fetch pull push', (args: string[]) => args.filter((arg) => arg.includes(':'))),
])
const FETCHING = new Set(words('fetch pull remote clone'))

const askerAt = ({ cwd, environment }: Site): Asker => ({ cwd, gitFolder: environment().get('GIT_DIR') })
const listAt = (site: Site): RefList | undefined => site.analysis.refs.list(askerAt(site))
const spellingsOf = (name: string): string[] => [
  ...REF_FOLDERS.map((folder) => folder + name),
  `refs/remotes/${name}/HEAD`,
]

/** `guesses` is for checkout, which also takes the name of a remote's branch. Where it cannot be told, it is one. */
export function isRevision(site: Site, name: string, { guesses } = { guesses: false }): boolean {
  const { refs } = site.analysis
  if (name === '-' || HEAD.includes(name) || !isKnown(name)) return true
  if (FROM_TOP.test(name)) return refs.resolves(askerAt(site), name) ?? false
  const isThere = site.kind(name, false) !== undefined
  if (PATTERN.test(name) && !/[@^]\{/.test(name)) return false
  // No ref's name begins with a dot or a slash, or ends with a slash.
  if (/^[./]|\/$/.test(name) && !name.startsWith('...')) return false
  if (REVISION_SYNTAX.test(name) && (!isThere || refs.resolves(askerAt(site), name))) return true
  // Git refuses to guess at a name that is also a file's, so a fetch cannot turn that into a switch.
  if (spellingsOf(name).some((ref) => refs.named.has(ref)) || (refs.fetched && !isThere)) return true
  const list = listAt(site)
  if (!list) return !isThere
  if (spellingsOf(name).some((ref) => list.names.has(ref))) return true
  if (!guesses) return false
  site.analysis.spend(list.names.size / 64)
  return [...list.names].some((ref) => ref.startsWith('refs/remotes/') && ref.endsWith(`/${name}`))
}

export function isAtHead(site: Site, revision: string): boolean {
  if (HEAD.includes(revision) || site.analysis.refs.madeAtHead.get(revision)?.()) return true
  const list = /[~^]|^-$/.test(revision) ? undefined : listAt(site)
  return list?.current === `refs/heads/${revision}` && !list.names.has(`refs/tags/${revision}`)
}

/** Git does not make a branch that is there already, unless forced. It is asked only if a later step needs to know. */
export function noteBranchAtHead(site: Site, name: string, { isForced = false, switches = false } = {}): void {
  const { refs } = site.analysis
  if (!isKnown(name) || name.startsWith('-') || (refs.named.has(name) && !isForced)) return
  const isMade = (): boolean => isForced || !spellingsOf(name).some((ref) => listAt(site)?.names.has(ref))
  refs.madeAtHead.set(name, isMade)
  if (switches) refs.madeAtHead.set('-', isMade)
}

/** Notes, after a step, the refs that it may have made. */
export function noteRefs({ site, name, args }: Call): void {
  const { refs } = site.analysis
  if (FETCHING.has(name)) refs.fetched = true
  for (const word of NAMING.get(name)?.(args) ?? []) refs.named.add(word.slice(word.indexOf(':') + 1))
}
