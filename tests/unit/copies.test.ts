import { execFileSync } from 'node:child_process'
import { linkSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { BUDGET } from '../../src/workspace/copy/inventory.ts'
import { ScratchPlaces } from '../../src/workspace/scratch-places.ts'
import { leftOutText, makeCopy, type CopyOptions } from '../../src/workspace/scratch.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { folderWith } from './scratch.ts'

const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd, encoding: 'utf8' })
const commitAll = (cwd: string) => [git(cwd, 'init', '-q'), git(cwd, 'add', '-A'), git(cwd, 'commit', '-qm', 'First')]
const text = (...path: string[]) => readFileSync(join(...path), 'utf8')

/** A project with a folder `beside` it. */
function project(files: Record<string, string>) {
  const outer = folderWith({ 'beside/row': 'row' })
  for (const [name, content] of Object.entries(files)) outer.put(`project/${name}`, content)
  const [root, saved, holder] = [outer.path('project'), folderWith().root, folderWith().root]
  onTestFinished(() => new ScratchPlaces(root, saved).clearAll())
  const tree = new Tree(root, saved, false)
  const link = (name: string, target: string) => {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    symlinkSync(target, join(root, name))
  }
  const copy = async (options?: CopyOptions) => makeCopy(tree, await tree.survey([]), holder, options)
  return { root, saved, holder, tree, link, copy, beside: outer.path('beside') }
}

test.each(['', 'ignored/'])('no link in "%s" leads out of a copy, and each still reads the same', async (folder) => {
  const { root, beside, link, copy } = project({ '.gitignore': 'ignored\n', 'src/a': 'a' })
  const up = folder === '' ? '' : '../'
  const links = {
    plain: `${up}src/a`,
    absolute: join(root, 'src/a'),
    outAndIn: `${up}../project/src/a`,
    outside: `${up}../beside/row`,
    folder: beside,
  }
  for (const [name, target] of Object.entries(links)) link(folder + name, target)
  link(`${folder}above`, dirname(root))
  link(`${folder}dangling`, join(beside, 'new'))
  symlinkSync(join(root, 'src'), join(beside, 'back'))
  const { path, leftOut } = await copy()
  const reads = { plain: 'a', absolute: 'a', outAndIn: 'a', outside: 'row', 'folder/row': 'row', 'folder/back/a': 'a' }
  for (const [name, content] of Object.entries(reads)) {
    expect(text(path, folder + name)).toBe(content)
    expect(realpathSync(join(path, folder + name))).toContain(path)
  }
  expect(readlinkSync(join(path, `${folder}plain`))).toBe(links.plain)
  expect(Object.fromEntries(leftOut)).toEqual({ [`${folder}above`]: 'unfit', [`${folder}dangling`]: 'unfit' })
})

test('a hard link becomes a file of its own, and installed scripts name the copy', async () => {
  const { root, copy } = project({ 'node_modules/dep/a': 'a', 'node_modules/.bin/x': '', '.venv/bin/pip': '' })
  linkSync(join(root, 'node_modules/dep/a'), join(root, 'node_modules/dep/b'))
  writeFileSync(join(root, '.venv/bin/pip'), `#!${root}/.venv/bin/python\n${root}-other/x`)
  const { path } = await copy()
  expect(lstatSync(join(path, 'node_modules/dep/b')).nlink).toBe(1)
  expect(text(path, '.venv/bin/pip')).toBe(`#!${path}/.venv/bin/python\n${root}-other/x`)
})

const PACKAGES = { 'node_modules/a/index.js': 'a', 'node_modules/b/index.js': 'b' }
const SMALL = { packages: { ...BUDGET.packages, entries: 3 }, data: { entries: 10, bytes: 10 } }

test('the smallest folders are taken first, each whole or not at all, and the rest are named', async () => {
  const files = { 'a.out/1': '12345', 'a.out/2': '1234', 'b.out/1': '123', 'c.out': '123' }
  const { copy } = project({ '.gitignore': '*.out\n', ...files, ...PACKAGES })
  const { path, leftOut } = await copy({ budget: SMALL })
  expect(readdirSync(path)).toEqual(['.gitignore', 'b.out', 'c.out'])
  expect(leftOutText(leftOut)).toMatch(/^Left out, as too large to copy: a.out, node_modules\nInstall the packages/)
})

test('a version that is no longer stored is taken from the live file', async () => {
  const { root, saved, holder, tree } = project({ a: 'old', gone: 'old' })
  const scan = await tree.survey([])
  rmSync(join(saved, 'objects'), { recursive: true })
  writeFileSync(join(root, 'a'), 'new')
  rmSync(join(root, 'gone'))
  const { path, live, leftOut } = await makeCopy(tree, scan, holder)
  expect([text(path, 'a'), live, [...leftOut.keys()]]).toEqual(['new', ['a'], ['gone']])
})

test('filling the gaps in a copy replaces nothing, and never writes through a link in it', async () => {
  const { beside, copy } = project({ a: 'a', b: 'b', 'src/c': 'c' })
  const { path } = await copy()
  writeFileSync(join(path, 'a'), 'edited')
  for (const name of ['b', 'src']) rmSync(join(path, name), { recursive: true })
  symlinkSync(beside, join(path, 'src'))
  await copy()
  expect([text(path, 'a'), text(path, 'b'), readdirSync(beside)]).toEqual(['edited', 'b', ['row']])
})

test('git in a copy works on the copy: for a worktree, and for a repository nested in it', async () => {
  const { root, beside, copy } = project({})
  commitAll(beside)
  git(beside, 'worktree', 'add', '-q', root, '-b', 'side')
  git(beside, 'remote', 'add', 'origin', beside)
  git(root, 'clone', '-q', beside, 'nested')
  git(join(root, 'nested'), 'config', 'core.worktree', join(root, 'nested'))
  const { path } = await copy()
  for (const folder of [path, join(path, 'nested')]) {
    expect(git(folder, 'rev-parse', '--show-toplevel')).toBe(`${folder}\n`)
    git(folder, 'rm', '-q', 'row')
    git(folder, 'commit', '-qm', 'Second')
    expect(git(folder, 'remote', 'get-url', '--push', 'origin')).not.toContain(beside)
  }
  for (const folder of [root, join(root, 'nested')])
    expect([text(folder, 'row'), git(folder, 'log', '--format=%s')]).toEqual(['row', 'First\n'])
})
