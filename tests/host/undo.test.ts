import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { describe, expect, test } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { until } from '../../harness/dsh.ts'
import { bash, write } from '../../harness/model.ts'
import { milestone, planning, signal, stage, statuses, submit, unseen } from './stage.ts'

describe('undo', () => {
  const ODD = {
    'a/说明 书.txt': 'one\r\ntwo\r\n',
    'a/run.sh': 'old',
    'a/sub/.git': 'gitdir: ../../.git/modules/sub\n',
    'a/sub/file': 'x',
  }
  const picture = (s) =>
    readdirSync(s.path('a'), { recursive: true })
      .map(String)
      .toSorted()
      .map((name) => {
        const stats = lstatSync(s.path(`a/${name}`))
        const content = stats.isSymbolicLink()
          ? readlinkSync(s.path(`a/${name}`))
          : stats.isFile() && readFileSync(s.path(`a/${name}`), 'hex')
        return [name, stats.isFile() && stats.mode, content]
      })

  test.each([true, false])(
    'it previews, reverses byte for byte and reopens dependents (git: %s)',
    async (isRepository) => {
      const s = await stage(
        {
          lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] }), milestone('c')] }),
          async *'worker a'() {
            expect(
              yield bash(
                `cd a; echo a > out.txt; rm link; printf '\\0\\1' > logo.bin; chmod 644 run.sh; echo new > '说明 书.txt'`,
              ),
            ).not.toContain('Error')
            yield unseen(`fs.rmSync('a/sub', { recursive: true })`)
            yield submit()
          },
        },
        { 'README.md': 'Hello' },
      )
      if (isRepository) commitAll(s.workspace)
      for (const [name, content] of Object.entries(ODD)) s.put(name, content)
      writeFileSync(s.path('a/logo.bin'), Buffer.from([0, 255, 13, 10]))
      chmodSync(s.path('a/run.sh'), 0o755)
      symlinkSync('run.sh', s.path('a/link'))
      const repository = () =>
        isRepository && [git(s.workspace, 'for-each-ref'), readFileSync(s.path('.git/index'), 'hex')]
      const [before, gitBefore] = [picture(s), repository()]
      const { chat } = await s.approveInWeb()
      expect(await s.report()).toContain('Campaign complete')
      const after = picture(s)

      expect((await chat.command('/teamwork-undo a')).text).toMatch(
        /Nothing has changed yet[^]*Removed: a\/out.txt\nReopened.*: b$/,
      )
      s.put('a/out.txt', 'mine')
      expect((await chat.command('/teamwork-undo a confirm')).text).toMatch(
        /\[UNDO_CONFLICT\].*a\/out.txt \(line 1\) changed after/,
      )
      s.put('a/out.txt', 'a\n')
      expect(picture(s)).toEqual(after)
      expect((await chat.command('/teamwork-undo a confirm')).kind).toBe('success')
      expect([picture(s), repository()]).toEqual([before, gitBefore])
      expect(statuses(s.status())).toEqual({ a: 'parked', b: 'pending', c: 'accepted' })
    },
  )

  test('a running dependent is stopped, and a retry finishes the campaign', async () => {
    const [begun, undone] = [signal(), signal()]
    let workers = 0
    const s = await stage({
      lead: () => planning({ milestones: [milestone('a'), milestone('b', { blocked_by: ['a'] })] }),
      async *'worker a'() {
        yield [bash('mkdir -p a; echo a > a/out.txt'), submit()]
      },
      async *'worker b'() {
        if (workers++ === 0) {
          yield write('b/half.txt', 'half')
          begun.fire()
          await undone
        }
        yield [bash('echo b > b/out.txt'), submit()]
      },
    })
    const { chat } = await s.approveInWeb()
    await begun
    expect((await chat.command('/teamwork-undo a confirm')).kind).toBe('success')
    undone.fire()
    await s.report()
    expect(existsSync(s.path('a'))).toBe(false)
    await chat.command('/teamwork-approve a')
    await until(() => s.events('campaign-ended')[0])
    expect([s.status().phase, s.file('a/out.txt')]).toEqual(['complete', 'a\n'])

    // Reopened with its edits in place, b can still be undone.
    await s.report(2)
    await chat.command('/teamwork-undo a confirm')
    await s.report(3)
    await chat.command('/teamwork-approve a')
    expect(await s.report(4)).toContain('Campaign complete')
    await chat.command('/teamwork-undo b confirm')
    expect(existsSync(s.path('b'))).toBe(false)
  })
})
