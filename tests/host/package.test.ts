import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { unpack } from '@publint/pack'
import { publint } from 'publint'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { dsh, pack, PROJECT, scratchFolder } from '../../harness/dsh.ts'
import { milestone, planning, stage } from './stage.ts'

const folder = scratchFolder()
const clone = join(folder, 'clone')
const revisions = { source: '', built: '' }
let tarball = ''

// What someone has after cloning this repository and running `npm pack`.
beforeAll(() => {
  const files = git(PROJECT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')
  for (const file of files)
    if (file !== '' && !file.startsWith('lib/') && existsSync(join(PROJECT, file)))
      cpSync(join(PROJECT, file), join(clone, file))
  commitAll(clone)
  revisions.source = git(clone, 'rev-parse', 'HEAD').trim()
  tarball = pack(clone, folder)
  git(clone, 'add', '--force', 'lib')
  git(clone, 'commit', '--message', 'Build')
  revisions.built = git(clone, 'rev-parse', 'HEAD').trim()
}, 300_000)
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))

const urlOf = (revision: string) => `git+${pathToFileURL(clone).href}#${revision}`

async function emptyHost() {
  const check = `node -e "require('fs').statSync('a/out.txt')"`
  const s = await stage({ lead: () => planning({ milestones: [milestone('a', { check })] }) }, {}, { plugin: false })
  const plugin = (...args: string[]) =>
    dsh(s, ['plugin', '--profile', 'headless', ...args], { timeoutMs: 280_000 }).exited
  const campaign = async () => {
    const { code } = await s.headless()
    const { stdout } = await plugin('exec', 'dsh-teamwork', 'status', '--json', '--cwd', s.workspace)
    return { code, phase: JSON.parse(stdout).phase, audited: s.file('.teamwork/final-audit.md') !== undefined }
  }
  return { ...s, plugin, campaign }
}

test.each([
  ['the tarball', () => tarball],
  ['a git URL', () => urlOf(revisions.built)],
  ['a linked folder', () => clone],
])('installed from %s in one step, it runs a campaign', async (_way, spec) => {
  const s = await emptyHost()
  expect(await s.plugin('add', spec())).toMatchObject({ code: 0 })
  expect(await s.campaign()).toEqual({ code: 0, phase: 'complete', audited: true })
})

test('a git revision without a build is built once that is allowed, and runs a campaign', async () => {
  const s = await emptyHost()
  const { stdout, stderr } = await s.plugin('add', urlOf(revisions.source))
  const [permission] = /^allowBuilds:\s+dsh-teamwork@.*: true/m.exec(stdout + stderr)!
  appendFileSync(join(s.home, 'profiles/headless/pnpm-workspace.yaml'), `\n${permission}\n`)
  expect(await s.plugin('add', urlOf(revisions.source))).toMatchObject({ code: 0 })
  expect(await s.campaign()).toEqual({ code: 0, phase: 'complete', audited: true })
}, 300_000)

test('building fetches neither Node nor the host', () => {
  const fetched = ['node_modules/esbuild', 'node_modules/node/bin', 'vendor/dsh/node_modules']
  expect(fetched.filter((path) => existsSync(join(clone, path)))).toEqual(['node_modules/esbuild'])
})

test('the package passes publint, holds only what runs, and credits what it bundles', async () => {
  const bytes = new Uint8Array(readFileSync(tarball)).buffer
  expect((await publint({ pack: { tarball: bytes }, strict: true })).messages).toEqual([])

  const { files, rootDir } = await unpack(bytes)
  const textOf = new Map(files.map(({ name, data }) => [name.slice(rootDir.length + 1), Buffer.from(data).toString()]))
  const needed =
    /^(lib\/.*\.js|lib\/LICENSES\.md|(agents|preloads|skills|templates)\/.*|README.*\.md|LICENSE|package\.json|cordis\.patch\.yml)$/
  expect([...textOf.keys()].filter((name) => !needed.test(name))).toEqual([])
  const data = git(clone, 'ls-files', 'agents', 'preloads', 'skills', 'templates').trim().split('\n')
  expect([...textOf.keys()]).toEqual(expect.arrayContaining(data))
  expect(JSON.parse(textOf.get('package.json')!)).not.toHaveProperty('dependencies')
  expect(textOf.get('LICENSE')).toMatch(/^MIT License/)
  expect(textOf.get('lib/LICENSES.md')).toMatch(/## chokidar [^]*## zod [^]*Permission is hereby granted/)
})
