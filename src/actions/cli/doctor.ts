// `doctor`: checks the journal and repairs it, rebuilds what derives from it, and reports on the host.
import { dirname, relative } from 'node:path'
import { asRefusal, messageOf, Refusal } from '../../base/refusal.ts'
import { counted, lines, listed } from '../../base/text.ts'
import { lockedCacheText, NO_PIPES } from '../../engine/proof/start-faults.ts'
import { inspectHost, type HostReport, type ProfileReport } from '../../host/inspect.ts'
import type { Limits } from '../../host/probe.ts'
import { requireNoOtherDriver } from '../../runtime/records.ts'
import type { StateFolder } from '../../store/folder.ts'
import { dshHome } from '../../store/home.ts'
import { lossOf } from '../../store/journal/detect-loss.ts'
import { Journal } from '../../store/journal/journal.ts'
import { mendJournal } from '../../store/journal/mend.ts'
import type { Repair } from '../../store/journal/repair.ts'
import { runsElsewhere } from '../../store/liveness.ts'
import { KEPT_DAYS, pruneSaved } from '../../store/prune.ts'
import { SavedFolder } from '../../store/saved-content.ts'
import { toolchainsIn, type Toolchains } from '../../workspace/toolchains.ts'
import { inAgentShell } from './owner.ts'
import { rebuildViews, type Request } from './views.ts'

type JournalReport =
  | { status: 'none' }
  | { status: 'whole'; events: number; skippedLines: number[] }
  | ({ status: 'repaired'; events: number } & Repair)
  | { status: 'damaged'; error: { code: string; message: string } }

async function examine(folder: StateFolder): Promise<JournalReport> {
  const journal = new Journal(folder.journalPath)
  journal.verify()
  // Neither a newer format nor a file that cannot be read is for a repair to overwrite.
  if (journal.damage && (journal.damage.code === 'UNKNOWN_FORMAT' || !journal.progress)) throw journal.damage
  const saved = SavedFolder.of(folder)
  const damage = journal.damage ?? lossOf(journal, folder, saved)
  if (!damage && !journal.state) return { status: 'none' }
  if (damage) requireMayRepair(damage, journal, folder, saved)
  const repair = damage || mayTidy(journal) ? await mendJournal(journal, folder, saved) : undefined
  if (saved) folder.restoreEvidence(saved.spare)
  await rebuildViews(folder, journal)
  const events = journal.progress?.events ?? 0
  return repair
    ? { status: 'repaired', events, ...repair }
    : { status: 'whole', events, skippedLines: journal.skippedLines }
}

function requireMayRepair(
  damage: Refusal,
  journal: Journal,
  folder: StateFolder,
  saved: SavedFolder | undefined,
): void {
  if (inAgentShell()) throw damage
  // The line that named a running host may be past the damage.
  const inSpare = saved?.isFor(folder) ? Journal.read(saved.spare.journalPath).state : undefined
  const state = inSpare ?? journal.state
  if (state) requireNoOtherDriver(state)
}

const mayTidy = ({ skippedLines, state }: Journal): boolean =>
  skippedLines.length > 0 && !inAgentShell() && !runsElsewhere(state?.driver)

function journalText(report: JournalReport): string {
  if (report.status === 'none') return 'Journal: there is no campaign in this folder.'
  if (report.status === 'damaged') return `Journal: not repaired. ${report.error.message}`
  const events = `${counted(report.events, 'event')}; the views are rebuilt`
  if (report.status === 'whole') {
    const torn =
      report.skippedLines.length > 0 ? ` These lines do not count: ${listed(report.skippedLines.map(String))}.` : ''
    return `Journal: whole, with ${events}.${torn}`
  }
  const { damagedLines, restored, lost, dropped, original } = report
  const details = [
    damagedLines.length > 0 && `Damaged: ${listed(damagedLines.map((number) => `line ${number}`))}.`,
    restored > 0 && `Restored from the spare copy: ${counted(restored, 'line')}.`,
    lost + dropped > 0 &&
      `Lost: ${counted(lost, 'line')} that no copy holds, and ${counted(dropped, 'later event')} that depended on what is missing. Check dsh-teamwork status before resuming.`,
    original !== undefined && `The original is kept as ${relative('.', original)}.`,
  ]
  return lines(`Journal: repaired, with ${events}.`, ...details.map((detail) => detail && `  ${detail}`))
}

function limitLines({ failsPipes, unwritable, blockedScripts }: Limits, { mayUseNode, caches }: Toolchains): string[] {
  const locked = caches.filter(({ folder }) => unwritable.includes(folder))
  return [
    ...(failsPipes && mayUseNode ? [NO_PIPES] : []),
    ...(blockedScripts !== undefined && mayUseNode ? [blockedScripts] : []),
    ...locked.map(({ tool, folder, setting }) => `${tool}, in ${folder}: ${lockedCacheText(setting)}`),
  ]
}

function profileText(profile: ProfileReport, toolchains: Toolchains): string {
  const { name, installed } = profile
  const title = `Profile ${name}: dsh-teamwork is ${installed ? 'installed.' : `not installed. Run dsh plugin --profile ${name} add <its tarball, git URL or folder>.`}`
  if ('bootProblem' in profile)
    return lines(title, `  It did not boot, so its services and sandbox are unknown: ${profile.bootProblem}`)
  const { missingServices, sandbox } = profile
  const unconfined = sandbox.mode === 'danger-full-access' ? ', unconfined' : ''
  const limits = sandbox.limits ? limitLines(sandbox.limits, toolchains) : []
  const ability = limits.length > 0 ? "commands run, but this project's tests may not" : 'checks can run'
  return lines(
    title,
    `  Missing services: ${missingServices ?? 'none.'}`,
    `  Sandbox: ${sandbox.mode ?? 'none'}; ${sandbox.works ? `${ability}${unconfined}.` : `checks cannot run: ${sandbox.problem}`}`,
    ...limits.map((limit) => `    ${limit}`),
  )
}

function hostText({ version, profiles }: HostReport, home: string, toolchains: Toolchains): string {
  const title =
    version === null
      ? `Host: no DSH was found in ${home} or on the path. Set DSH_HOME to the one that you use.`
      : `Host: DSH ${version} in ${home}, on Node ${process.versions.node}.`
  const unknown = profiles.length === 0 && 'With no profile to boot, its services and sandbox are unknown.'
  return lines(title, unknown, ...profiles.map((profile) => profileText(profile, toolchains)))
}

/** A cache or a blocked script is only advice, since any check can be written around it. */
function isUnfit(profile: ProfileReport, { mayUseNode }: Toolchains): boolean {
  if (!profile.installed) return false
  if ('bootProblem' in profile || profile.missingServices !== null) return true
  return !profile.sandbox.works || (mayUseNode && profile.sandbox.limits?.failsPipes === true)
}

/** Pruning only frees space, so its failure must not hide the report. */
const pruneOrWarn = (): Promise<string[]> =>
  pruneSaved().catch((error: unknown) => {
    console.error(`Saved content was not pruned: ${messageOf(error)}`)
    return []
  })

/** Resolves to false if something is still wrong. */
export async function doctor({ folder, json }: Request): Promise<boolean> {
  const journal = await examine(folder).catch((error: unknown): JournalReport => {
    const { code, message } = asRefusal(error)
    return { status: 'damaged', error: { code, message } }
  })
  if (!json) console.log(journalText(journal))
  const home = dshHome()
  // An agent's sandbox cannot write to the home, as both of these must.
  const mayWriteHome = !inAgentShell()
  const toolchains = toolchainsIn(dirname(folder.path))
  const caches = toolchains.caches.map((cache) => cache.folder)
  const host = mayWriteHome ? await inspectHost(home, caches) : undefined
  const pruned = mayWriteHome ? await pruneOrWarn() : []
  const ok = journal.status !== 'damaged' && !host?.profiles.some((profile) => isUnfit(profile, toolchains))
  const saved = `Saved content: pruned for ${counted(pruned.length, 'campaign')} over for ${KEPT_DAYS} days.`
  const rest = host ? hostText(host, home, toolchains) : "Host: not examined from an agent's shell."
  console.log(json ? JSON.stringify({ ok, journal, home, host, pruned }) : lines(rest, pruned.length > 0 && saved))
  return ok
}
