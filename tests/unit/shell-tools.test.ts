import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { scratchFolder } from '../../harness/dsh.ts'
import { analyze } from '../../src/shell/analyze.ts'
import { spelled } from '../../src/shell/text.ts'

const root = scratchFolder()
for (const [name, text] of Object.entries({
  'package.json': '{"scripts":{"format":"prettier --write .","lint":"eslint .","stylelint":"true"}}',
  'Cargo.toml': '[package]\nname = "top"\nedition = "2024"\n',
  'crates/inner/Cargo.toml': '[package]\nname = "inner"\n',
  'src/a/x.rs': '',
})) {
  mkdirSync(dirname(join(root, name)), { recursive: true })
  writeFileSync(join(root, name), text)
}
commitAll(root)
git(root, 'branch', 'packed')
git(root, 'tag', 'v1')
git(root, 'pack-refs', '--all')
git(root, 'branch', 'loose')
afterAll(() => rmSync(root, { recursive: true }))
const read = (command: string) => analyze('bash', command, { cwd: root, variables: new Map() })

test.each([
  ['prettier --write .', 'prettier --write'],
  ['npx --no-install prettier@3 --write .', 'npx --no-install prettier@3 --write'],
  ['npx @biomejs/biome check --write', 'npx @biomejs/biome check --write'],
  ['npm exec -- prettier --write .', 'npm exec -- prettier --write'],
  ['pnpm exec eslint --fix .', 'pnpm exec eslint --fix'],
  ['node_modules/.bin/prettier --write .', 'node_modules/.bin/prettier --write'],
  ['npm run format', 'npx prettier --write'],
  ['pnpm format', 'pnpm exec prettier --write'],
  ['yarn lint --fix', 'yarn eslint --fix'],
  ['yarn prettier -w .', 'yarn prettier -w'],
  ['yarn run prettier --write .', 'yarn prettier --write'],
  ['pnpm eslint --fix .', 'pnpm eslint --fix'],
  ['uv run ruff format', 'uv run ruff format'],
  ['python3 -m black -l 100 .', 'python3 -m black -l 100'],
  ['cargo fmt', 'rustfmt --edition 2024'],
  ['cargo +nightly fmt', 'rustfmt +nightly --edition 2024'],
  ['cargo fmt -- src/a/x.rs', 'rustfmt --edition 2024'],
  ['cd src/a && cargo fmt', 'rustfmt --edition 2024'],
  ['go fmt ./...', 'gofmt -w'],
  ['dotnet format', 'dotnet format --include'],
  ['git stash -u', 'git stash push -u --'],
  ['git clean -fdX', 'git clean -fdX --'],
  ['git checkout loose -- .', 'git restore --source=loose --'],
])('%s reaches the whole tree, and %s takes chosen files', (command, narrowed) => {
  expect(read(command).tree.map((effect) => [effect.places, spelled(effect.narrowed ?? [])])).toEqual([
    [[root], narrowed],
  ])
})

test.each([
  ['cargo fmt -p inner', ['crates/inner'], []],
  ['cargo fmt --manifest-path crates/inner/Cargo.toml', ['crates/inner'], []],
  ['cargo +nightly fmt -- --check', [], []],
  ['rustfmt +nightly --edition 2024 src/a/x.rs', [], ['src/a/x.rs']],
  ['yarn stylelint --fix .', [], []],
  ['yarn prettier --check .', [], []],
  ['yarn install --frozen-lockfile', [], []],
])('%s reaches only what it must', (command, folders, files) => {
  const { tree, writes } = read(command)
  expect(tree.flatMap(({ places }) => places).map((real) => relative(root, real))).toEqual(folders)
  expect(writes.map(({ path }) => relative(root, path))).toEqual(files)
})

test.each([
  ['git branch -D loose packed', ['refs/heads/loose', 'refs/heads/packed']],
  ['git branch -f loose HEAD', ['refs/heads/loose']],
  ['git branch -M renamed', ['HEAD']],
  ['git checkout -B packed', ['refs/heads/packed']],
  ['git switch -C loose', ['refs/heads/loose']],
  ['git update-ref -d refs/heads/loose', ['refs/heads/loose']],
  ['git fetch . +main:loose', ['refs/heads/loose']],
  ['git branch | xargs git branch -D', ['packed-refs']],
  ['git tag -d v1', ['refs/tags/v1']],
  ['git tag -f -m note v1', ['refs/tags/v1']],
  ['git remote remove origin', ['config']],
  ['git reflog expire --all', ['logs/HEAD']],
  ['git update-index --force-remove package.json', ['index']],
  ['git checkout -B fresh', []],
  ['git tag v2', []],
  ['git init -b main', []],
  ['git commit --allow-empty -m x', []],
  ['git config user.name x', []],
])('%s changes the repository, and destroys %j', (command, destroys) => {
  expect(read(command).repositories).toEqual([{ folder: join(root, '.git'), destroys }])
})

test.each([
  'git branch -a; git branch --show-current; git branch --contains HEAD; git branch --list "l*"',
  'git tag; git tag -l "v*"; git remote -v; git remote get-url origin; git reflog -5; git reflog show main',
  'git stash list; git stash show -p; git worktree list; git submodule status; git symbolic-ref --short HEAD',
  'git config user.name; git config --get-regexp a b; git add -n .; git update-index -q --refresh; git status',
])('%s only looks', (command) => expect(read(command).repositories).toEqual([]))

test('only a manifest that nothing but an install writes is marked as managed', () => {
  const managed = (command: string) => read(command).writes.find(({ path }) => path.endsWith('package.json'))?.managed
  expect(managed('npm i a && npm rm b')).toBe(true)
  for (const command of ['npm i a; echo > package.json', 'echo > package.json; npm i a', 'npm pkg set a=b'])
    expect(managed(command), command).toBeUndefined()
})

test('each stash entry that a step could land on is named', () => {
  const entries = (command: string) => read(command).tree.flatMap(({ entry }) => entry ?? [])
  expect(entries('git stash drop; git stash drop')).toContain('stash@{1}')
  expect(entries('git stash push -- src; git stash drop 1')).toContain('stash@{0}')
  expect(entries('git stash apply; git stash drop')).not.toContain('stash@{1}')
})

test('a spelled command reads back as the same words', () => {
  const words = ['tool', 'two words', "it's", '', '*', '$HOME', '~', 'a\nb', '[redacted]', 'stash@{0}', '--a=b:c']
  expect(read(spelled(words)).commands).toEqual([words])
})
