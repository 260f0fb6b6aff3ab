import type { Outcome } from '../analysis.ts'
import type { Reach, TreeEffect } from '../effects.ts'
import { Wildcard } from '../glob.ts'
import type { Site } from '../site.ts'
import { dirName, alike, isKnown, under, UNKNOWN } from '../text.ts'
import { applyPatch } from './editors.ts'
import { noteRecords, repositoryRoot } from './git-records.ts'
import { CREATING, isAtHead, isRevision, noteBranchAtHead, noteRefs } from './git-revisions.ts'
import { inputOf, Options, writer, type Call, type Program } from './program.ts'

const DIRTY: Reach[] = ['modified', 'staged']
const MAX_SHIFT = 20

/** Git's wildcards cross folders, and ":/" is the top of the repository. */
function pathsOf(site: Site, pathspec: string): string[] {
  if (/^:[!^(]/.test(pathspec)) return []
  if (pathspec.startsWith(':/')) return [under(repositoryRoot(site), pathspec.slice(2))]
  const wildcard = pathspec.search(/[*?[]/)
  if (wildcard === -1 || site.kind(pathspec, false)) return [pathspec]
  const base = dirName(`${pathspec.slice(0, wildcard)}x`)
  const pattern = new Wildcard(site.analysis, pathspec)
  const walked = site.walk(base, ({ relative }) => !/(^|\/)(\.git|node_modules)$/.test(relative))
  const files = walked
    ?.filter(({ entry }) => entry.kind !== 'folder')
    .map(({ relative }) => under(base === '.' ? '' : base, relative))
  return files?.filter((path) => pattern.matches(path)) ?? [base]
}

type Details = Pick<TreeEffect, 'kind' | 'reach' | 'narrowed' | 'entry' | 'takesBack'>

/** With no pathspecs it reaches the whole repository. */
function affect({ site, name, args }: Call, pathspecs: string[], details: Details): void {
  const included = pathspecs.filter((pathspec) => !/^:[!^(]/.test(pathspec))
  const paths = included.length > 0 ? included.flatMap((pathspec) => pathsOf(site, pathspec)) : [repositoryRoot(site)]
  const places = paths.map((path) => site.locate(path, false)?.path)
  if (places.includes(undefined)) site.opaque()
  site.analysis.affectTree({
    ...details,
    command: ['git', name, ...args],
    places: places.filter((path) => path !== undefined),
  })
}

const movesTree = (call: Call): void => affect(call, [], { kind: 'switch', reach: [...DIRTY, 'untracked', 'tracked'] })
const discards = (call: Call, pathspecs: string[], source = 'HEAD'): void =>
  affect(call, pathspecs, {
    kind: 'discard',
    reach: isAtHead(call.site, source) ? DIRTY : [...DIRTY, 'tracked'],
    narrowed: ['git', 'restore', ...(isAtHead(call.site, source) ? [] : [`--source=${source}`]), '--'],
  })
const unstages = (call: Call, pathspecs: string[]): void =>
  affect(call, pathspecs, { kind: 'stage', reach: ['staged'], narrowed: ['git', 'restore', '--staged', '--'] })
const rewritesHistory = (call: Call): void => affect(call, [], { kind: 'commit', reach: [...DIRTY, 'tracked'] })

/** The revision and the pathspecs. Without `--`, git takes the first operand for a revision if it can. */
function revisionAndPaths(
  { site }: Call,
  { operands, separator }: Options,
  isFirstRevision: (first: string) => boolean,
): [revision: string, pathspecs: string[]] {
  const [first] = operands
  if (first === undefined || separator === 0) return ['HEAD', operands]
  if (!isKnown(first)) site.opaque()
  return separator !== undefined || isFirstRevision(first) ? [first, operands.slice(1)] : ['HEAD', operands]
}

const checkout = writer({ valued: `${CREATING} conflict` }, (options, call) => {
  const { site } = call
  const created = options.value(CREATING)
  const takesNoPath = created !== undefined || options.has('d detach t track')
  const [revision, pathspecs] =
    call.name === 'switch'
      ? [options.operands[0] ?? 'HEAD', []]
      : revisionAndPaths(call, options, (first) => takesNoPath || isRevision(site, first, { guesses: true }))
  if (pathspecs.length > 0) return discards(call, pathspecs, revision)
  if (!isAtHead(site, revision) || (call.name === 'switch' && options.has('orphan'))) return movesTree(call)
  if (created !== undefined)
    noteBranchAtHead(site, created, { isForced: options.has('B C force-create'), switches: true })
  if (options.has('f force discard-changes')) discards(call, [])
})

const restore = writer({ valued: 's source' }, (options, call) => {
  if (options.has('S staged') && !options.has('W worktree')) unstages(call, options.operands)
  else discards(call, options.operands, options.value('s source'))
})

const reset = writer({}, (options, call) => {
  const takesNoPath = options.has('hard soft merge keep')
  const [revision, pathspecs] = revisionAndPaths(call, options, (first) => takesNoPath || isRevision(call.site, first))
  const stays = isAtHead(call.site, revision)
  if (options.has('hard merge keep')) return stays ? discards(call, []) : movesTree(call)
  if (!stays && pathspecs.length === 0) return rewritesHistory(call)
  if (!options.has('soft')) unstages(call, pathspecs)
})

function pushStash(call: Call, options: Options, pathspecs: string[]): void {
  const { analysis } = call.site
  const [flags, extra]: [string[], Reach[]] = options.has('a all')
    ? [['-a'], ['untracked', 'ignored']]
    : options.has('u include-untracked')
      ? [['-u'], ['untracked']]
      : [[], []]
  // What it saves can be told from the tree as it is now only if it surely runs, and nothing has cleared the tree first.
  const foreseeable =
    analysis.doubt === 0 &&
    !options.has('p patch S staged pathspec-from-file') &&
    !pathspecs.some((pathspec) => /^:[!^(]/.test(pathspec)) &&
    analysis.found.tree.every(({ kind }) => kind === 'stage' || kind === 'format')
  affect(call, pathspecs, {
    kind: 'stash',
    reach: [...DIRTY, ...extra],
    narrowed: ['git', 'stash', 'push', ...flags, '--'],
  })
  analysis.stashed = foreseeable ? analysis.found.tree.at(-1) : undefined
}

const stash = writer({ valued: 'm message' }, (options, call) => {
  const { analysis } = call.site
  const [verb = 'push', ...rest] = options.separator === 0 ? ['push', ...options.operands] : options.operands
  if (['list', 'show', 'create', 'store'].includes(verb)) return
  if (verb === 'push' || verb === 'save') return pushStash(call, options, verb === 'push' ? rest : [])
  if (verb === 'branch') return movesTree(call)
  if (verb === 'clear') return rewritesHistory(call)
  const position = Number(/^(?:stash@\{)?(\d{1,6})\}?$/.exec(rest[0] ?? '')?.[1] ?? 0)
  const takesBack = position === 0 ? analysis.stashed : undefined
  // Earlier steps of the command move the entries, so each one that could be at that position counts.
  const { tree } = analysis.found
  const pushed = tree.filter(({ kind }) => kind === 'stash').length
  const taken = tree.filter((each) => each.entry && !each.takesBack && !each.command.includes('apply'))
  const [first, last] = [position - Math.min(pushed, position, MAX_SHIFT), position + Math.min(taken.length, MAX_SHIFT)]
  analysis.spend(tree.length)
  for (let at = first; at <= last; at++) {
    const entry = `stash@{${at}}`
    // Each entry costs several questions to git, so a loop must not repeat it.
    if (taken.some((each) => each.entry === entry && each.command[2] === verb)) continue
    const narrowed = verb === 'drop' ? undefined : ['git', 'restore', `--source=${entry}`, '--']
    affect(call, [], { kind: verb === 'drop' ? 'commit' : 'discard', reach: ['stashed'], entry, takesBack, narrowed })
  }
  if (verb !== 'apply') analysis.stashed = undefined
})

const clean = writer({ valued: 'e exclude' }, (options, call) => {
  if (options.has('n dry-run')) return
  const reach: Reach[] = options.has('X') ? ['ignored'] : options.has('x') ? ['untracked', 'ignored'] : ['untracked']
  affect(call, options.operands.length > 0 ? options.operands : ['.'], {
    kind: 'clean',
    reach,
    narrowed: ['git', 'clean', options.has('X') ? '-fdX' : options.has('x') ? '-fdx' : '-fd', '--'],
  })
})

const add = writer({}, (options, call) => {
  if (options.has('n dry-run')) return
  const reach: Reach[] = options.has('u update') ? ['modified'] : ['modified', 'untracked']
  affect(call, options.operands, { kind: 'stage', reach, narrowed: ['git', 'add', '--'] })
})

const commit = writer({ valued: 'm F C c t message file author date fixup squash' }, (options, call) => {
  if (options.has('dry-run')) return
  if (options.has('amend')) return rewritesHistory(call)
  // Commit hooks can run anything.
  if (call.site.kind(`${repositoryRoot(call.site)}/.git/hooks/pre-commit`) || call.site.kind('.husky'))
    call.site.opaque()
  const reach: Reach[] = options.has('a all') || options.operands.length > 0 ? DIRTY : ['staged']
  affect(call, options.operands, {
    kind: 'commit',
    reach,
    narrowed: ['git', 'commit', '-m', options.value('m message') ?? 'Describe the change', '--'],
  })
})

const rm = writer({}, (options, call) => {
  if (options.has('n dry-run')) return
  if (options.has('cached')) return affect(call, options.operands, { kind: 'stage', reach: ['tracked'] })
  for (const path of options.operands.flatMap((pathspec) => pathsOf(call.site, pathspec)))
    call.site.remove(path, options.has('r'))
})

const apply = writer({ valued: 'p directory exclude include' }, (options, call) => {
  if (options.has('cached') || (options.has('check stat numstat summary') && !options.has('apply'))) return
  if (options.has('reject')) call.site.opaque()
  applyPatch(
    call.site.at(options.value('directory') ?? '.'),
    inputOf(call, options.operands)(),
    Number(options.value('p') ?? 1),
  )
})

const reading =
  (outputs: string): Program =>
  ({ site, args }) => {
    const options = new Options(args, { valued: outputs })
    for (const file of options.values(outputs)) site.write(file)
    if (options.has('ext-diff open-files-in-pager')) site.opaque()
    // "HEAD:.env" shows a file as surely as cat does.
    for (const operand of options.operands)
      if (operand.includes(':')) site.read(operand.slice(operand.indexOf(':') + 1))
    return { status: options.has('quiet exit-code') ? 'unsure' : 'likely' }
  }

const remote =
  (then: (call: Call, options: Options) => void): Program =>
  (call) => {
    const options = new Options(call.args)
    call.site.analysis.found.addresses.push(...options.operands.filter((operand) => /:\/\/|^\w+@[^/]+:/.test(operand)))
    then(call, options)
  }

/** Only looks, when its first operand is one of these or absent; anything else is opaque. */
const onlyLooks =
  (verbs: string[]): Program =>
  ({ site, args }) => {
    if (!verbs.includes(new Options(args).operands[0] ?? verbs[0] ?? '')) site.opaque()
  }

const SUBCOMMANDS = new Map<string, Program>([
  ...alike(
    `status diff log show blame annotate shortlog whatchanged grep ls-files ls-tree cat-file describe rev-list name-rev
     show-ref for-each-ref symbolic-ref merge-base check-ignore check-attr count-objects fsck diff-tree diff-index
     diff-files cherry range-diff verify-commit var version help reflog tag remote notes hash-object write-tree
     commit-tree update-index show-branch stripspace init gc`,
    reading('output'),
  ),
  ['archive', reading('o output')],
  ['bundle', ({ site, args }) => void (args[0] === 'create' && site.write(new Options(args).operands[1] ?? ''))],
  [
    'format-patch',
    writer(
      { valued: 'o output-directory' },
      (options, { site }) => void (options.has('stdout') || site.fill(options.value('o output-directory') ?? '.')),
    ),
  ],
  [
    'checkout-index',
    writer({ valued: 'prefix' }, (options, call) =>
      options.has('prefix') ? call.site.fill(options.value('prefix') ?? '') : discards(call, options.operands),
    ),
  ],
  [
    'merge-file',
    writer(
      { valued: 'L' },
      (options, { site }) => void (options.has('p stdout') || site.write(options.operands[0] ?? '')),
    ),
  ],
  [
    'worktree',
    writer(
      { valued: 'b B' },
      ({ operands: [verb, folder = '.'] }, { site }) => void (verb === 'list' || site.fill(folder)),
    ),
  ],
  [
    'config',
    writer({ valued: 'f file' }, (options, { site }) => {
      const changes =
        options.has('unset unset-all add remove-section') ||
        (options.operands.length > 1 && !options.has('get get-all get-regexp'))
      if (changes) for (const file of options.values('f file')) site.write(file)
    }),
  ],
  [
    'rev-parse',
    ({ site, args }): Outcome => ({
      output: () => (args.join() === '--show-toplevel' ? `${repositoryRoot(site)}\n` : UNKNOWN),
    }),
  ],
  ['branch', ({ site, args }) => void (args.length === 1 && noteBranchAtHead(site, args[0] ?? ''))],
  ...alike(
    'fetch push ls-remote',
    remote(() => undefined),
  ),
  ['clone', remote(({ site }, { operands }) => site.fill(operands.length > 1 ? (operands.at(-1) ?? '.') : '.'))],
  ['pull', remote(movesTree)],
  ...alike('merge rebase cherry-pick revert am', movesTree),
  ...alike('submodule sparse-checkout', onlyLooks(['list', 'status'])),
  ...alike('checkout switch', checkout),
  ...alike('add stage', add),
  [
    'mv',
    ({ site, args }) => void (args.some((arg) => arg === '-n' || arg === '--dry-run') || site.run(['mv', ...args])),
  ],
  ['restore', restore],
  ['reset', reset],
  ['stash', stash],
  ['clean', clean],
  ['commit', commit],
  ['rm', rm],
  ['apply', apply],
])

export const git: Program = (call) => {
  const options = new Options(call.args, { valued: 'C c git-dir work-tree namespace', stopAtOperand: true })
  const [name, ...args] = options.operands
  if (name === undefined || args.includes('--help')) return undefined
  const moved = [...options.values('C'), ...options.values('work-tree')].reduce(
    (from, folder) => from.at(folder),
    call.site,
  )
  const site = moved.withVariables(options.values('git-dir').map((folder) => ['GIT_DIR', folder]))
  // Permission rules name the subcommand, whatever options came before it.
  if (name !== call.args[0]) site.analysis.found.commands.push(['git', name, ...args])
  const step = { ...call, site, name, args }
  noteRecords(step)
  const outcome = (SUBCOMMANDS.get(name) ?? (() => site.opaque()))(step)
  noteRefs(step)
  return outcome
}
