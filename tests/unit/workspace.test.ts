import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { reversed } from '../../src/engine/patches/moves.ts'
import { unifiedDiff } from '../../src/workspace/diff.ts'
import { locateInWorkspace } from '../../src/workspace/paths.ts'
import { applyChanges } from '../../src/workspace/shelf.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { folderWith } from './scratch.ts'

async function snapshotOf(
  files: Record<string, string | Buffer>,
  declared: string[] = [],
  before?: (folder: any) => void,
) {
  const folder = folderWith(files)
  before?.(folder)
  const tree = new Tree(folder.root, folderWith().root, false)
  tree.keepSnapshot(await tree.survey(declared))
  const changes = async () => {
    const { files: now } = await tree.scan(declared, [])
    const paths = [...new Set([...now.keys(), ...tree.snapshot.files.keys()])].toSorted()
    return paths
      .map((path) => ({ path, before: tree.snapshot.files.get(path) ?? null, after: now.get(path) ?? null }))
      .filter((change) => change.before !== change.after)
  }
  return { ...folder, tree, changes }
}

test('the files seen are those that git sees, from the root of a repository or a folder inside it', async () => {
  const names = ['a.log', 'keep.log', 'x.js', 'dist/x.js', 'tmp', 'top.txt', 'secret', '文 件.js']
  const { root, path, put } = folderWith({
    ...Object.fromEntries(['', 'pkg/', 'pkg/deep/'].flatMap((folder) => names.map((name) => [folder + name, '']))),
    '.gitignore': '\uFEFF*.log\r\n!keep.log\r\n/top.txt\r\ndist/\r\npkg/deep/x.js\r\n',
    'pkg/.gitignore': 'tmp\n!a.log\n/top.txt\n',
  })
  execFileSync('git', ['init', '-q'], { cwd: root })
  put('.git/info/exclude', 'secret\n')
  for (const cwd of [root, path('pkg')]) {
    const listed = execFileSync('git', ['ls-files', '-zo', '--exclude-standard'], { cwd, encoding: 'utf8' })
    const tree = new Tree(cwd, folderWith().root, false)
    tree.keepSnapshot(await tree.survey([]))
    const seen = [...tree.snapshot.files.keys()]
    expect(seen.toSorted()).toEqual(listed.split('\0').filter(Boolean).toSorted())
    const candidates = names.flatMap((name) => [name, `${cwd === root ? 'pkg/' : ''}deep/${name}`])
    expect(candidates.filter((name) => tree.guards(name, []))).toEqual(candidates.filter((name) => seen.includes(name)))
  }
})

test('an ignored file is measured only if the plan names it, whatever happens to .gitignore later', async () => {
  const files = { '.gitignore': 'dist\n.env\n', '.env': 'KEY', 'dist/a/x': '', 'dist/b/x': '', 'src/x': '' }
  const { tree, put, changes } = await snapshotOf(files, ['dist/a', 'src'])
  expect([...tree.snapshot.files.keys()].toSorted()).toEqual(['.gitignore', 'dist/a/x', 'src/x'])
  put('.gitignore', 'src\n')
  expect((await changes()).map(({ path }) => path)).toEqual(['.gitignore'])
})

test('a rewrite with the same size and time is seen', async () => {
  const { put, path, changes } = await snapshotOf({ a: 'one' })
  const { atime, mtime } = statSync(path('a'))
  put('a', 'two')
  utimesSync(path('a'), atime, mtime)
  expect(await changes()).toHaveLength(1)
})

test('shelving and bringing back are exact for bytes, modes, links, deletions and files turned folders', async () => {
  const binary = Buffer.from([0, 255, 13, 10])
  const files = { 'crlf 文.txt': 'a\r\n', 'run.sh': '', gone: 'x', swap: 'file', bin: binary }
  const { tree, put, path, changes } = await snapshotOf(files, [], (folder) => symlinkSync('gone', folder.path('link')))
  put('crlf 文.txt', 'b\r\n')
  put('bin', binary.toReversed() as Buffer)
  put('new/deep/file', '')
  chmodSync(path('run.sh'), 0o755)
  for (const name of ['gone', 'swap', 'link']) rmSync(path(name))
  put('swap/inner', '')
  symlinkSync('bin', path('link'))
  const edits = await changes()

  const leftInPlace = await applyChanges(tree, edits.map(reversed))
  expect([await changes(), leftInPlace, existsSync(path('new'))]).toEqual([[], [], false])
  expect([readFileSync(path('bin')), readlinkSync(path('link'))]).toEqual([binary, 'gone'])
  // As after a crash before the shelving was recorded.
  expect(await applyChanges(tree, edits.map(reversed))).toEqual([])
  expect(await applyChanges(tree, edits)).toEqual([])
  expect(await changes()).toEqual(edits)
})

test('shelved edits never overwrite what changed meanwhile, nor travel through a symlink', async () => {
  const { tree, put, path, changes } = await snapshotOf({ a: 'old' })
  put('a', 'worker')
  put('dir/b', 'worker')
  const shelf = await changes()
  await applyChanges(tree, shelf.map(reversed))
  const elsewhere = folderWith()
  put('a', 'user')
  symlinkSync(elsewhere.root, path('dir'))
  expect(await applyChanges(tree, shelf)).toEqual(['a', 'dir/b'])
  expect([readFileSync(path('a'), 'utf8'), existsSync(elsewhere.path('b'))]).toEqual(['user', false])
})

test('a file too large to save is measured, and stays in place by name', async () => {
  const { tree, put, path, changes } = await snapshotOf({ big: 'small at first' })
  put('big', Buffer.alloc(33 * 1024 * 1024))
  expect(await unifiedDiff(tree.content, await changes())).toContain('too large')
  expect(await applyChanges(tree, (await changes()).map(reversed))).toEqual(['big'])
  expect(statSync(path('big')).size).toBe(33 * 1024 * 1024)
})

test("a plan's paths are resolved through symlinks", () => {
  const { root, path } = folderWith({ 'src/a': '' })
  symlinkSync('src', path('alias'))
  symlinkSync('..', path('out'))
  const located = ['alias/new/file', 'out/x', 'C:/x', '..x'].map((written) => locateInWorkspace(root, written))
  expect(located).toEqual(['src/new/file', undefined, undefined, '..x'])
})

test("a write that the host's file tool has only staged is no change", async () => {
  const { put, changes } = await snapshotOf({ 'src/a.txt': 'a' }, ['src'])
  put('src/.a.txt.4242.2f7e45d2-cca2-4ded-bfa1-9218572a3f4d.tmpdir/a.txt.tmp', 'half')
  put('src/.mine.tmpdir/b.txt', 'b')
  expect((await changes()).map(({ path }) => path)).toEqual(['src/.mine.tmpdir/b.txt'])
})

test('the snapshot taken at approval is rebuilt from its second copy, and the loss of both is refused by name', async () => {
  const [workspace, saved] = [folderWith({ 'a.txt': 'before' }), folderWith()]
  const tree = () => new Tree(workspace.root, saved.root, false)
  const scan = await tree().survey([])
  tree().keepSnapshot(scan)
  workspace.put('a.txt', 'after')
  for (const spoil of [
    () => saved.put('snapshot.json', '{"files":['),
    () => rmSync(saved.path('approved-tree.json')),
  ]) {
    spoil()
    expect(tree().snapshot).toEqual(scan)
  }
  for (const name of ['snapshot.json', 'approved-tree.json']) saved.put(name, '')
  expect(() => tree().snapshot).toThrow('[SNAPSHOT_MISSING]')
})
