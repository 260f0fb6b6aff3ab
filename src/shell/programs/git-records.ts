// What a git command does to the repository's own records: refs, the index, the configuration.
import type { Site } from '../site.ts'
import { alike, isKnown } from '../text.ts'
import { Options, type Call } from './program.ts'

export function repositoryRoot(site: Site): string {
  for (let folder = site.cwd; isKnown(folder); folder = site.at(`${folder}/..`).cwd) {
    if (site.kind(`${folder}/.git`)) return folder
    if (site.at(`${folder}/..`).cwd === folder) break
  }
  return site.cwd
}

/** False if it only looks; otherwise the records that it deletes or forces, as paths inside `.git`. */
type Change = (options: Options) => string[] | false

const heads = (names: string[]): string[] => names.map((name) => `refs/heads/${name}`)
const onlyAdds: Change = () => []
const unless =
  (looks: string): Change =>
  (options) =>
    !options.has(looks) && []

/** For subcommands with verbs of their own. With no verb they list. */
const byVerb =
  (looks: string[], destroys: string[] = [], record = ''): Change =>
  ({ operands: [verb] }) =>
    verb !== undefined && !looks.includes(verb) && (destroys.includes(verb) ? [record] : [])

const LISTING = 'l list contains no-contains merged no-merged points-at'

const branch: Change = (options) => {
  const { operands } = options
  if (options.has('d D delete'))
    return options.has('r remotes') ? operands.map((name) => `refs/remotes/${name}`) : heads(operands)
  if (options.has('m M move')) return operands.length > 1 ? heads(operands) : ['HEAD']
  if (options.has('C') || (options.has('c copy') && options.has('f force'))) return heads(operands.slice(-1))
  if (options.has('f force')) return heads(operands.slice(0, 1))
  return (options.has('u set-upstream-to unset-upstream') || (operands.length > 0 && !options.has(LISTING))) && []
}

const tag: Change = (options) => {
  const tags = options.operands.map((name) => `refs/tags/${name}`)
  if (options.has('d delete')) return tags
  return tags.length > 0 && !options.has(`${LISTING} n v verify`) && (options.has('f force') ? tags.slice(0, 1) : [])
}

const fetch: Change = (options) =>
  !options.has('dry-run') &&
  options.operands.slice(1).flatMap((refspec) => {
    const [, target] = refspec.split(':')
    if (!target || target.startsWith('refs/remotes/') || !(refspec.startsWith('+') || options.has('f force'))) return []
    return target.startsWith('refs/') ? target : heads([target])
  })

const config: Change = (options) => {
  const [first = ''] = options.operands
  const looks = options.has('get get-all get-regexp get-urlmatch l list') || first === 'get'
  const sets = options.has('unset unset-all remove-section e edit') || options.operands.length > 1
  return sets && !looks && !options.has('f file global system') && []
}

const CHANGES = new Map<string, [valued: string, change: Change]>([
  ['branch', ['u sort format', branch]],
  ['tag', ['m F u message file sort format', tag]],
  ['checkout', ['b B', (options) => heads(options.values('B'))]],
  ['switch', ['c C force-create', (options) => heads(options.values('C force-create'))]],
  ['worktree', ['b B', (options) => options.operands[0] !== 'list' && heads(options.values('B'))]],
  ['update-ref', ['m', (options) => [options.operands[0] ?? 'packed-refs']]],
  ['symbolic-ref', ['m', (options) => (options.has('d delete') || options.operands.length > 1) && ['HEAD']]],
  [
    'update-index',
    ['', (options) => (options.operands.length > 0 || !options.hasOnly('q refresh really-refresh')) && ['index']],
  ],
  ['read-tree', ['', (options) => !options.has('n dry-run') && ['index']]],
  ['remote', ['', byVerb(['show', 'get-url'], ['remove', 'rm', 'rename', 'set-url'], 'config')]],
  [
    'reflog',
    [
      '',
      (options) =>
        ['expire', 'delete', 'drop'].includes(options.operands[0] ?? '') && !options.has('n dry-run') && ['logs/HEAD'],
    ],
  ],
  ['notes', ['ref', byVerb(['list', 'show', 'get-ref'], ['remove', 'prune'], 'refs/notes/commits')]],
  ['gc', ['', (options) => (options.value('prune') === undefined ? [] : ['packed-refs'])]],
  ['prune', ['', (options) => !options.has('n dry-run') && ['packed-refs']]],
  ['stash', ['', ({ operands: [verb = ''] }) => !['list', 'show', 'create'].includes(verb) && []]],
  ['bisect', ['', byVerb(['log', 'view', 'visualize', 'terms'])]],
  ['apply', ['', (options) => options.has('cached index 3 3way') && !options.has('check') && []]],
  ['commit', ['m message', unless('dry-run')]],
  ['init', ['b initial-branch template', onlyAdds]],
  ['fetch', ['', fetch]],
  ['config', ['f file type', config]],
  ...alike<[string, Change]>('filter-branch filter-repo', ['', () => ['packed-refs']]),
  ...alike<[string, Change]>('submodule sparse-checkout', ['', byVerb(['list', 'status', 'summary', 'foreach'])]),
  ...alike<[string, Change]>('add stage rm mv push', ['', unless('n dry-run')]),
  ...alike<[string, Change]>('restore reset pull merge rebase cherry-pick revert am repack pack-refs', ['', onlyAdds]),
])

/** Forcing a name that nothing has yet takes nothing away. Where that cannot be told, it is taken to be there. */
function isPresent(site: Site, folder: string, record: string): boolean {
  if (!record.startsWith('refs/') || !isKnown(record) || record.includes('*')) return true
  if (site.kind(folder) !== 'folder' || site.kind(`${folder}/reftable`) || site.kind(`${folder}/${record}`)) return true
  const packed = site.analysis.disk.text(site.locate(`${folder}/packed-refs`)?.entry)
  return site.kind(`${folder}/packed-refs`) !== undefined && (!isKnown(packed) || packed.includes(` ${record}\n`))
}

export function noteRecords({ site, name, args }: Call): void {
  const [valued, change] = CHANGES.get(name) ?? []
  if (!change) return
  const options = new Options(args, { valued })
  const records = change(options)
  if (!records) return
  const top = name === 'init' ? (options.operands[0] ?? '.') : repositoryRoot(site)
  const folder = site.locate(site.environment().get('GIT_DIR') ?? `${top}/.git`, false)?.path
  if (folder === undefined) return
  const destroys = records
    .filter((record) => isPresent(site, folder, record))
    .map((record) => (isKnown(record) && !/\*|\.\./.test(record) ? record : 'packed-refs'))
  site.analysis.willAffect()
  site.analysis.found.repositories.push({ folder, destroys })
}
