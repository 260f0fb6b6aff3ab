// A word that may be a revision or a path is read as git reads it.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { analyze } from '../../src/shell/analyze.ts'
import { folderWith } from './scratch.ts'

const FOLDERS = ['docs', 'packed', 'tagged', 'remote', 'src', 'cafe', 'main']

function repository() {
  const files = [...FOLDERS.map((name) => `${name}/a.js`), 'gone/a.js', 'Makefile', '1.txt']
  const folder = folderWith(Object.fromEntries(files.map((name) => [name, ''])))
  const run = (line: string) => git(folder.root, ...line.split(' '))
  commitAll(folder.root)
  for (const line of ['branch packed', 'branch release/1.2', 'tag tagged', 'tag next.rc', 'pack-refs --all']) run(line)
  for (const line of ['branch docs', 'branch fix/parser.js', `remote add origin ${folder.root}`]) run(line)
  for (const name of ['remote', 'topic/x.js', 'HEAD']) run(`update-ref refs/remotes/origin/${name} HEAD`)
  for (const name of ['gone', 'Makefile']) rmSync(folder.path(name), { recursive: true })
  return folder
}

/** The commands that are read as another kind of effect than the one they are listed under. */
const misread = (cwd: string, byKind: Record<string, string[]>) =>
  Object.entries(byKind).flatMap(([expected, commands]) =>
    commands.flatMap((command) => {
      const found = analyze('bash', command, { cwd, variables: new Map() }).tree.map(({ kind }) => kind)
      return found.join() === expected ? [] : `${command}: ${found.join()}`
    }),
  )

const REFS = ['release/1.2', 'docs', 'packed', 'tagged', 'next.rc', 'fix/parser.js', 'heads/docs', 'origin/topic/x.js']
const SPELLED = ['-', 'HEAD~1', 'docs^', "'@{-1}'", 'main...docs', 'ORIG_HEAD', 'abc1234', "':/Start'", 'origin']
const PATHS = ['src', 'src/a.js', './docs', 'docs/', '-- docs', 'gone', 'Makefile', '1.txt', 'cafe', "'*.js'", ':/src']

test.each(['repository', 'linked worktree'])('refs come first in a %s, and true paths stay paths', (place) => {
  const { root } = repository()
  const cwd = place === 'repository' ? root : folderWith().root
  if (cwd !== root) git(root, 'worktree', 'add', '-q', '-b', 'linked', cwd)
  const wrong = misread(cwd, {
    switch: [
      ...[...REFS, ...SPELLED, 'topic/x.js', 'remote', '-q docs', 'docs --', '--detach docs'].map(
        (name) => `git checkout ${name}`,
      ),
      ...REFS.map((name) => `git reset --hard ${name}`),
      'git switch -- docs',
      'cd src && git checkout release/1.2',
    ],
    commit: [...REFS, '--soft docs', 'docs --'].map((name) => `git reset ${name}`),
    discard: [...PATHS, 'docs src', 'docs -- docs'].map((path) => `git checkout ${path}`),
    stage: [...PATHS, 'remote', 'docs src'].map((path) => `git reset ${path}`),
    '': [`git checkout ${cwd === root ? 'main' : 'linked'}`],
  })
  expect(wrong).toEqual([])
})

test('the repository is the one that the command points git at', () => {
  const [{ root }, elsewhere] = [repository(), folderWith({ 'docs/a': '' })]
  const pointed = [`git -C ${root}`, `git --git-dir=${root}/.git`, `GIT_DIR=${root}/.git git`]
  const wrong = misread(elsewhere.root, {
    switch: [...pointed.map((start) => `${start} checkout docs`), 'git checkout release/1.2'],
    discard: ['git checkout docs'],
  })
  expect(wrong).toEqual([])
})

test('a ref that an earlier step may have made counts, and one that it cannot make is not at HEAD', () => {
  const wrong = misread(repository().root, {
    switch: [
      'git fetch && git checkout release/2.0.x',
      'git branch src docs && git checkout src',
      'git tag src docs; git checkout src',
      'git fetch origin main:src && git checkout src',
      'git checkout -b docs || git checkout docs',
      'git checkout -b docs; git checkout -',
      'git branch docs; git checkout docs',
    ],
    discard: ['git fetch && git checkout src/a.js'],
    '': ['git branch src && git checkout src', 'git checkout -b new && git checkout -'],
  })
  expect(wrong).toEqual([])
})

test('a long list of packed refs is read like a short one', () => {
  const { root, put } = repository()
  const hash = git(root, 'rev-parse', 'HEAD').trim()
  const names = [...Array.from({ length: 6_000 }, (_, index) => `refs/tags/build-${index}`), 'refs/tags/tagged']
  put('.git/packed-refs', names.map((name) => `${hash} ${name}\n`).join(''))
  const wrong = misread(root, { switch: ['git checkout tagged'], discard: ['git checkout src'] })
  expect(wrong).toEqual([])
})
