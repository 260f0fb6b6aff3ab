// One project in the real host, with an owner who approves each plan and gives up whatever needs a decision.
import { execSync } from 'node:child_process'
import { mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { commitAll, git } from '../../harness/corpus.ts'
import { scratchFolder, until } from '../../harness/dsh.ts'
import { read, teamwork, write } from '../../harness/model.ts'
import { stage, type Cast } from '../host/stage.ts'
import { edited, type Edit, type Project } from './project.ts'

const OBJECTIVE = 'Mend the calculator'
export const PATIENCE_MS = 180_000

// Users have none of these. The first hides stale bytecode, and the others are this test run's own.
for (const name of Object.keys(process.env)) {
  if (/^(PYTHONDONTWRITEBYTECODE|VITEST.*|TEST|NODE_ENV|npm_.*)$/.test(name)) delete process.env[name]
}

export type Site = Awaited<ReturnType<typeof open>>

export async function open(project: Project, parent: string) {
  const folder = mkdtempSync(join(parent, 'toolchain-'))
  // Compilers and runners need a temporary folder that the sandbox lets them write to.
  const tmp = scratchFolder()
  onTestFinished(() => rmSync(tmp, { recursive: true, force: true, maxRetries: 3 }))
  const cast: Cast = {}
  const s = await stage(cast, project.files, { folder })
  const env = { TMPDIR: tmp, ...project.env?.(tmp) }

  if (project.isWorktree) {
    const repository = join(folder, 'repository')
    renameSync(s.workspace, repository)
    commitAll(repository)
    git(repository, 'worktree', 'add', '-q', s.workspace)
  }
  if (project.install) execSync(project.install, { cwd: s.workspace, stdio: 'pipe', timeout: 120_000 })
  if (!project.isWorktree) commitAll(s.workspace)
  const host = await s.web({ env, timeoutMs: 2 * PATIENCE_MS })

  /** Runs a campaign until it ends or nothing is left to run. Returns what the owner saw on the way. */
  async function run(plan: object, workers: Cast) {
    Object.assign(cast, workers, {
      async *lead() {
        yield teamwork('init', { objective: OBJECTIVE })
        expect(yield teamwork('plan', plan)).not.toMatch(/^Error/)
        yield teamwork('approve')
      },
    })
    const chat = await host.chat()
    const command = async (line: string) => expect(await chat.command(line)).toMatchObject({ kind: 'success' })
    const reports = () =>
      s.model.requests.filter(({ session, news }) => session === chat.id && news.includes('Teamwork report.'))

    await command(`/teamwork ${OBJECTIVE}`)
    const approval = await until(() => host.dialogs[0])
    await approval.choose('Approve')

    const decisions = new Map<number, any>()
    for (let seen = 0; ;) {
      await until(() => reports().length > seen, PATIENCE_MS).catch(() => {
        throw new Error(`The campaign is stuck.\n${s.cli('status').stdout}`)
      })
      seen = reports().length
      const status = s.status()
      for (const decision of status.decisions) decisions.set(decision.id, decision)
      const inTheWay = status.decisions.find(({ kind, milestone }) => milestone && kind !== 'parked')
      const isAtWork = status.milestones.some((each) => ['working', 'checking', 'review'].includes(each.status))
      const isOver = ['complete', 'partial'].includes(status.phase) || (status.decisions.length > 0 && !isAtWork)
      const hasMore = status.milestones.some((each) => each.status === 'pending')
      if (inTheWay && hasMore) await command(`/teamwork-fail ${inTheWay.milestone}`)
      else if (isOver || inTheWay) {
        const seenByOwner = { approval: approval.detail, report: s.cli('report').stdout, events: s.events() }
        await command('/teamwork-end confirm')
        return { ...seenByOwner, status, decisions: [...decisions.values()] }
      }
    }
  }

  return {
    run,
    file: s.file,
    async judged(id: string) {
      const isVerdict = (event) =>
        ['milestone-accepted', 'attempt-failed', 'decision-queued'].includes(event.type) &&
        (event.decision ?? event).milestone === id
      // Reading the journal without a pause would take a core from the tools.
      await until(() => setTimeout(200).then(() => s.events().some(isVerdict)), PATIENCE_MS)
    },
    /** The calls with which a worker makes these edits. The host has it read a file before it writes there. */
    making: (edits: Edit[]) =>
      Object.entries(edited(project, edits)).flatMap(([path, text]) => [
        ...(s.file(path) === undefined ? [] : [read(path)]),
        write(path, text),
      ]),
    /** Ignored build output stays, so the next campaign meets whatever the last one built. */
    reset: () => git(s.workspace, 'checkout', '-q', '--', '.'),
  }
}
