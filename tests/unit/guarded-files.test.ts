// Which files are guarded, held against real git.
import { readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { pathSetOf } from '../../src/engine/files/path-set.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { folderWith } from './scratch.ts'

let home: ReturnType<typeof folderWith>

beforeEach(() => {
  home = folderWith()
  vi.stubEnv('HOME', home.root)
  vi.stubEnv('XDG_CONFIG_HOME', '')
})
afterEach(() => void vi.unstubAllEnvs())

const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, '']))

function repository(files: Record<string, string>, ...forced: string[]) {
  const folder = folderWith(files)
  commitAll(folder.root)
  if (forced.length > 0) {
    git(folder.root, 'add', '-f', '--', ...forced)
    git(folder.root, 'commit', '--allow-empty', '-qm', 'Forced')
  }
  return folder
}

async function approved(root: string, declared: string[] = []) {
  const tree = new Tree(root, folderWith().root, false)
  tree.keepSnapshot(await tree.survey(declared))
  return tree
}

const listed = async (tree: Tree, declared: string[] = []) =>
  [...(await tree.scan(declared, [])).files.keys()].toSorted()
const differing = async (tree: Tree) => (await tree.scan([], [])).differing.toSorted()
const seenByGit = (cwd: string) =>
  git(cwd, 'ls-files', '-zco', '--exclude-standard').split('\0').filter(Boolean).toSorted()
const addSubmodule = (root: string, from: string, at: string) =>
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', '-f', from, at)

test('a tracked file is guarded under any pattern, and its ignored neighbours are not', async () => {
  const forced = ['out.golden', 'dist/deep/kept.js', 'node_modules/patched/index.js', 'dist/文 件']
  const others = ['new.golden', 'dist/x.js', 'dist/other/x.js', 'node_modules/plain/index.js']
  const files = { '.gitignore': '*.golden\ndist/\nnode_modules\n', ...empty(...forced, ...others) }
  const { root, put, path } = repository(files, ...forced)
  const tree = await approved(root)
  expect(await listed(tree)).toEqual(['.gitignore', ...forced].toSorted())
  expect(tree.snapshot.ignored.toSorted()).toEqual(['dist/other', 'dist/x.js', 'new.golden', 'node_modules/plain'])
  expect((await tree.list([], [''])).folders.toSorted()).toEqual([
    '',
    'dist',
    'dist/deep',
    'node_modules',
    'node_modules/patched',
  ])
  expect([...others, 'dist/deep/new.js'].filter((name) => tree.guards(name, []))).toEqual([])
  put('out.golden', 'changed')
  put('dist/deep/new.js', '')
  rmSync(path('node_modules/patched'), { recursive: true })
  expect(await differing(tree)).toEqual(['node_modules/patched/index.js', 'out.golden'])
})

test('a tracked file that is missing at approval is guarded when it comes back', async () => {
  const { root, put, path } = repository({ '.gitignore': 'dist\n', 'dist/a': '' }, 'dist/a')
  rmSync(path('dist'), { recursive: true })
  const tree = await approved(root)
  expect([tree.guards('dist/a', []), tree.guards('dist/b', [])]).toEqual([true, false])
  put('dist/a', '')
  expect(await differing(tree)).toEqual(['dist/a'])
})

test.each(['by default', 'by XDG_CONFIG_HOME', 'by core.excludesFile'])(
  'global excludes, found %s, and info/exclude count in a linked worktree and its subfolders',
  async (found) => {
    const main = repository({ '.gitignore': '!wanted.swp\n!build/\n', 'pkg/a.js': '', 'pkg/old.swp': '' })
    const patterns = '*.swp\nbuild/\n'
    if (found === 'by default') home.put('.config/git/ignore', patterns)
    else home.put('elsewhere/git/ignore', patterns)
    if (found === 'by XDG_CONFIG_HOME') vi.stubEnv('XDG_CONFIG_HOME', home.path('elsewhere'))
    if (found === 'by core.excludesFile') home.put('.gitconfig', '[core]\nexcludesFile = ~/elsewhere/git/ignore\n')
    main.put('.git/info/exclude', 'private\n/pkg/top\n!mine.swp\n')
    const linked = folderWith()
    git(main.root, 'worktree', 'add', '-q', linked.root)
    const names = ['a.swp', 'wanted.swp', 'mine.swp', 'private', 'top', 'build/x.js', 'build/x.swp']
    for (const name of names) linked.put(`pkg/${name}`, '')
    const trees = [await approved(linked.root), await approved(linked.path('pkg'))]
    for (const name of names) linked.put(`pkg/later/${name}`, '')
    for (const tree of trees) expect(await listed(tree)).toEqual(seenByGit(tree.root))
    expect(await listed(trees[1]!)).toEqual(expect.arrayContaining(['old.swp', 'later/build/x.js', 'later/mine.swp']))
  },
)

test('a submodule and a nested repository go by their own rules, and an ignored clone is left out', async () => {
  const library = repository({ '.gitignore': '*.tmp\n', ...empty('a.log', 'kept.tmp') }, 'kept.tmp')
  const { root, put, path } = repository({ '.gitignore': '*.log\nvendor/\n' })
  for (const at of ['lib', 'vendor/lib']) addSubmodule(root, library.root, at)
  for (const at of ['nested', 'vendor/clone']) git(root, 'clone', '-q', library.root, at)
  put('.git/modules/lib/info/exclude', 'local\n')
  put('lib/kept.tmp', 'the owner is at work here')
  const tree = await approved(root)
  expect(tree.snapshot.dirty).toContain('lib/kept.tmp')
  const inside = (at: string) => ['.gitignore', 'a.log', 'kept.tmp'].map((name) => `${at}/${name}`)
  const links = ['.gitignore', '.gitmodules', 'lib/.git', 'vendor/lib/.git']
  expect(await listed(tree)).toEqual([...links, ...['lib', 'nested', 'vendor/lib'].flatMap(inside)].toSorted())

  const places = ['lib', 'nested', 'vendor/lib', 'vendor/clone']
  const added = places.flatMap((at) => ['b.log', 'b.tmp', 'local'].map((name) => `${at}/${name}`))
  const guarded = ['lib/b.log', 'nested/b.log', 'nested/local', 'vendor/lib/b.log', 'vendor/lib/local']
  expect(added.filter((name) => tree.guards(name, []))).toEqual(guarded)
  for (const name of added) put(name, '')
  expect(await differing(tree)).toEqual(guarded)
  git(path('lib'), 'add', '-f', 'b.tmp')
  expect(tree.guards('lib/b.tmp', [])).toBe(true)
})

test('what was guarded stays guarded and what was ignored stays ignored, until git tracks it', async () => {
  const { root, put } = repository({ '.gitignore': 'dist\n.env\n', ...empty('.env', 'dist/a', 'dist/b', 'src/a') })
  put('notes/untracked', '')
  const tree = await approved(root)
  put('.gitignore', 'src\nnotes\n')
  git(root, 'rm', '-rq', '--cached', 'src')
  expect(await differing(tree)).toEqual(['.gitignore'])
  expect((await tree.list([], [''])).folders.toSorted()).toEqual(['', 'notes', 'src'])
  expect(['.env', 'dist/a', 'src/a', 'src/b'].filter((name) => tree.guards(name, []))).toEqual(['src/a'])
  git(root, 'add', '-f', 'dist/a')
  expect(['dist/a', 'dist/b'].filter((name) => tree.guards(name, []))).toEqual(['dist/a'])
  expect(await differing(tree)).toEqual(['.gitignore', 'dist/a'])
})

test('an accepted file stays guarded when it is ignored later', async () => {
  const { root, put } = folderWith()
  const tree = await approved(root)
  put('made/a', '')
  put('.gitignore', 'made\n')
  expect((await tree.scan([], ['made/a'])).differing.toSorted()).toEqual(['.gitignore', 'made/a'])
  expect([tree.guards('made/a', []), tree.guards('made/b', [])]).toEqual([true, false])
})

test('what the plan names is guarded though ignored, given as keys or as a set of paths', async () => {
  const { root } = repository({ '.gitignore': 'dist\n*.log\n' })
  const tree = await approved(root)
  const paths = pathSetOf(['dist/a/**', 'src/**', 'run.log'], false)
  const names = ['dist/a/x', 'dist/b/x', 'src/x.log', 'run.log', 'dist/a/.git/HEAD', '.git/HEAD', '.teamwork/x']
  for (const declared of [() => paths, () => paths.keys()])
    expect(names.filter((name) => tree.guards(name, declared()))).toEqual(['dist/a/x', 'run.log'])
})

test.each(['*\n', 'work/\n', '/work/app\n'])(
  'a repository that ignores the workspace by %j has no say',
  async (all) => {
    const { root, path, put } = folderWith({
      '.gitignore': `*.js\n${all}`,
      ...empty('work/app/a.js', 'work/app/a.log'),
    })
    put('work/app/.gitignore', '*.log\n')
    git(root, 'init', '-q')
    put('.git/info/exclude', '*.ts\n')
    const tree = await approved(path('work/app'))
    put('work/app/b.ts', '')
    expect(await listed(tree)).toEqual(['.gitignore', 'a.js', 'b.ts'])
  },
)

test('a folder without git works, and a repository that is made later counts', async () => {
  const { root } = folderWith({ '.gitignore': '*.log\n', ...empty('a.js', 'a.log', 'node_modules/a', 'sub/.git') })
  const tree = await approved(root)
  expect(await listed(tree)).toEqual(['.gitignore', 'a.js', 'sub/.git'])
  git(root, 'init', '-q')
  git(root, 'add', '-f', 'a.log')
  expect(tree.guards('a.log', [])).toBe(true)
})

test('where git is not installed, the patterns on disk still count', async () => {
  const { put, path } = repository({ '.gitignore': '*.log\n', 'pkg/a.js': '' })
  put('.git/info/exclude', 'private\n')
  for (const name of ['pkg/a.log', 'pkg/private']) put(name, '')
  vi.stubEnv('PATH', '')
  expect(await listed(await approved(path('pkg')))).toEqual(['a.js'])
})

test('when git fails, what it last said stands', async () => {
  const { root, put } = repository({ '.gitignore': '*.log\n', 'a.log': '' })
  const tree = await approved(root)
  git(root, 'add', '-f', 'a.log')
  expect(await listed(tree)).toContain('a.log')
  put('.git/index', 'damaged')
  expect(await listed(tree)).toContain('a.log')
})

test('git has the last word at approval, where it reads a pattern in its own way', async () => {
  const { root, put, path } = repository({ '.gitignore': 'x?\ny??\n:*\n', patterns: 'hidden\n' })
  // To git, "?" is one byte.
  for (const name of ['xé/inner', 'xé/ya1', 'yé', ':(top)', 'sub/hidden']) put(name, '')
  symlinkSync('../patterns', path('sub/.gitignore'))
  const tree = await approved(root)
  put('sub/later/hidden', '')
  const expected = ['.gitignore', 'patterns', 'sub/.gitignore', 'sub/hidden', 'sub/later/hidden', 'xé/inner']
  expect(await listed(tree)).toEqual(expected)
})

test("git's index is left as it is, and a hook's variables do not mislead", async () => {
  const { root, put, path } = repository({ '.gitignore': '*.log\n', 'a.log': '', b: '' }, 'a.log')
  put('b', '')
  const index = () => [statSync(path('.git/index')).ctimeMs, readFileSync(path('.git/index'))]
  const before = index()
  vi.stubEnv('GIT_INDEX_FILE', path('.git/another'))
  expect(await listed(await approved(root))).toContain('a.log')
  expect(index()).toEqual(before)
})

test('a snapshot that was taken without the tracked, ignored files takes them in once', async () => {
  const forced = ['a.golden', 'dist/kept', 'named.golden']
  const { root, put } = repository({ '.gitignore': '*.golden\ndist\n', ...empty('dist/other', ...forced) }, ...forced)
  const saved = folderWith()
  const open = (saves = true) => new Tree(root, saved.root, false, { saves })
  const files = [['.gitignore', open().capture('.gitignore')]]
  const earlier = JSON.stringify({ files, ignored: ['a.golden', 'dist'], dirty: [] })
  saved.put('snapshot.json', earlier)
  put('added.js', '')
  git(root, 'add', 'added.js')
  const changed = async (tree: Tree) => (await tree.scan(['named.golden'], [])).differing.toSorted()

  expect(await changed(open(false))).toEqual(['added.js', 'named.golden'])
  expect(readFileSync(saved.path('snapshot.json'), 'utf8')).toBe(earlier)
  expect(open().guards('a.golden', ['named.golden'])).toBe(true)
  put('a.golden', 'overwritten')
  expect(await changed(open())).toEqual(['a.golden', 'added.js', 'named.golden'])
  expect(open().snapshot.ignored).toEqual(['dist'])
})

test.each([1, 2, 3, 4, 5, 6, 7, 8])('the guard, the scans and git agree on a made-up tree (seed %i)', async (seed) => {
  let state = seed
  const pick = <Item>(items: Item[]) => items[(state = (state * 48_271) % 2_147_483_647) % items.length]!
  const some = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make)
  const folder = () => some(pick([0, 1, 2, 3]), () => pick(['a/', 'b/', 'c/'])).join('')
  const name = () => folder() + pick(['x.js', 'y.js', 'x.log', 'z'])
  const shapes = ['a', 'b/', '/c', '*.log', 'x.*', 'a/*', '**/b/z', 'c/**', 'a/b', '[!x].js', 'b/**/y.js']
  const patterns = () => some(3, () => pick(['', '', '!']) + pick(shapes)).join('\n')
  const first = some(30, name)
  const rules = Object.fromEntries(some(8, () => [`${folder()}.gitignore`, patterns()]))
  const { root, put } = repository({ ...rules, ...empty(...first) }, ...first.slice(0, 5))
  home.put('.config/git/ignore', patterns())
  put('.git/info/exclude', patterns())
  const tree = await approved(root)
  expect(await listed(tree)).toEqual(seenByGit(root))

  const later = [...new Set(some(80, name))].toSorted()
  const foreseen = later.filter((each) => tree.guards(each, []))
  for (const each of later) put(each, '')
  const seen = seenByGit(root)
  expect(await listed(tree)).toEqual(seen)
  expect(foreseen).toEqual(later.filter((each) => seen.includes(each)))
})
