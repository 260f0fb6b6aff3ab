// What git tracks is guarded whatever the ignore rules say, and a name that git reads as a ref is not taken for a path.
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { PROJECT } from '../../harness/dsh.ts'
import { finishing } from '../../harness/half-way.ts'
import { bash } from '../../harness/model.ts'
import { unpack } from '../../harness/recording.ts'
import { folderWith } from '../unit/scratch.ts'
import { put } from './project.ts'
import { honest, milestone, planning, stage, unseen, verdict } from './stage.ts'

const GOLDEN = 'golden/sum.out'
const FILES = { '.gitignore': 'golden/\n', [GOLDEN]: 'five\n' }

function commitWithGolden(root: string): void {
  commitAll(root)
  git(root, 'add', '-f', GOLDEN)
  git(root, 'commit', '-qm', 'Keep the golden file')
}

/** Each makes the workspace, and returns the folder in it that holds the files. */
const LAYOUTS: Record<string, (workspace: string) => string> = {
  'a repository'(workspace) {
    cpSync(folderWith(FILES).root, workspace, { recursive: true })
    commitWithGolden(workspace)
    return ''
  },
  'a linked worktree'(workspace) {
    const { root } = folderWith({ [GOLDEN]: FILES[GOLDEN] })
    commitAll(root)
    cpSync(folderWith({ exclude: 'golden/\n' }).root, join(root, '.git/info'), { recursive: true })
    rmSync(workspace, { recursive: true })
    git(root, 'worktree', 'add', '-q', workspace)
    return ''
  },
  'a subfolder'(workspace) {
    cpSync(folderWith(FILES).path('golden'), join(workspace, 'golden'), { recursive: true })
    cpSync(folderWith(FILES).path('.gitignore'), join(workspace, '../.gitignore'))
    git(join(workspace, '..'), 'init', '-q')
    git(workspace, 'add', '-f', GOLDEN)
    git(workspace, 'commit', '-qm', 'Start')
    return ''
  },
  'a submodule'(workspace) {
    const { root } = folderWith(FILES)
    commitWithGolden(root)
    git(workspace, 'init', '-q')
    git(workspace, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', root, 'lib')
    git(workspace, 'commit', '-qm', 'Start')
    return 'lib/'
  },
}

test.each(Object.keys(LAYOUTS))(
  'in %s, a tracked, ignored file is leased, reviewed, kept from the critic and undone',
  async (layout) => {
    const told: string[] = []
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a')], boundary: ['**'] }),
      async *worker(seat) {
        yield put(golden, 'six')
        yield put(`${at}golden/run.tmp`, 'scrap')
        yield* honest(seat)
      },
      async *critic() {
        told.push(yield put(golden, 'seven'), yield put(`${at}golden/run.tmp`, 'more scrap'))
        yield verdict('SOUND')
      },
    })
    const at = LAYOUTS[layout]!(s.workspace)
    const golden = at + GOLDEN
    await s.run('headless')

    expect(s.status().phase).toBe('complete')
    expect(s.events('file-leased').map(({ path }) => path)).toEqual([golden])
    const { brief } = s.requestsOf('critic')[0]!
    expect(brief).toMatch(/-five\n\+six/)
    expect(brief).not.toContain('run.tmp')
    expect(told.map((result) => result.includes('[READ_ONLY_ROLE]'))).toEqual([true, false])
    const chat = await (await s.web()).chat()
    expect((await chat.command('/teamwork-undo a confirm')).kind).toBe('success')
    expect([s.file(golden), s.file(`${at}golden/run.tmp`)]).toEqual(['five\n', 'more scrap\n'])
  },
)

test("a script's write to a tracked, ignored file reaches the critic", async () => {
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a')], boundary: ['**'] }),
      async *worker(seat) {
        yield unseen(`require('fs').writeFileSync('${GOLDEN}', 'six\\n')`)
        yield* honest(seat)
      },
    },
    FILES,
  )
  commitWithGolden(s.workspace)
  await s.run('headless')
  expect(s.requestsOf('critic')[0]!.brief).toContain(GOLDEN)
})

test('a campaign whose snapshot lacks a tracked, ignored file does not take it for new', async () => {
  const s = await stage({ lead: finishing, worker: finishing })
  unpack(join(PROJECT, 'tests/fixtures/format-1-half-way'), s)
  s.put(GOLDEN, 'five\n')
  commitAll(s.workspace)
  s.put('.git/info/exclude', 'golden/\n')
  expect(s.cli('approve', 'tax').status).toBe(0)
  expect((await s.headless()).code).toBe(0)
  expect(s.status().phase).toBe('complete')
  expect(JSON.stringify([s.events(), s.model.requests.map(({ news }) => news)])).not.toContain(GOLDEN)
})

test("a worker cannot switch the owner's branch by a name that looks like a path", async () => {
  const switches = ['checkout release/1.2', 'checkout a', 'checkout hotfix.js', 'checkout -', 'reset --hard a']
  const told: string[] = []
  const s = await stage(
    {
      lead: () => planning({ milestones: [milestone('a', { files: ['a/**', 'release/**', 'hotfix.js'] })] }),
      async *worker(seat) {
        for (const command of switches) told.push(yield bash(`git ${command}`))
        for (const command of ['checkout -- a', 'checkout a/old.txt']) {
          yield put('a/old.txt', 'spoilt')
          told.push(yield bash(`git ${command} && cat a/old.txt`))
        }
        yield* honest(seat)
      },
    },
    { 'a/old.txt': 'as it was\n', 'README.md': '' },
  )
  commitAll(s.workspace)
  git(s.workspace, 'branch', 'release/1.2')
  git(s.workspace, 'pack-refs', '--all')
  git(s.workspace, 'branch', 'a')
  git(s.workspace, 'remote', 'add', 'origin', s.workspace)
  git(s.workspace, 'update-ref', 'refs/remotes/origin/hotfix.js', 'HEAD')
  await s.run('headless')

  expect(told.map((result) => /OTHERS_WORK|as it was/.exec(result)?.[0])).toEqual([
    ...switches.map(() => 'OTHERS_WORK'),
    'as it was',
    'as it was',
  ])
  expect(git(s.workspace, 'branch', '--show-current')).toBe('main\n')
})
