// Eight processes commit to one journal while they are killed at random and replaced.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { build } from 'esbuild'
import { countedLines } from '../src/store/journal/read-lines.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { scratchFolder } from './dsh.ts'
import { seeded } from './random.ts'

const WRITERS = 8
const LONGEST_LIFE = 200

export interface KillOutcome {
  kills: number
  acknowledged: number
  /** Acknowledged commits that the journal does not count exactly once. */
  lost: number
}

export async function commitUnderKills(kills: number, seed: number): Promise<KillOutcome> {
  const [folder, home] = [scratchFolder(), process.env.DSH_HOME]
  process.env.DSH_HOME = folder
  try {
    const [path, writer] = [join(folder, 'events.jsonl'), join(folder, 'writer.mjs')]
    // Bundled, because hundreds of starts from source would take minutes.
    const entryPoints = [join(import.meta.dirname, 'kill-writer.ts')]
    const banner = { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url)" }
    await build({ entryPoints, outfile: writer, bundle: true, platform: 'node', format: 'esm', minify: true, banner })
    const opening = {
      campaign: 'c',
      lead: 'lead',
      objective: 'Count',
      request: 'Count',
      foldCase: false,
      saved: folder,
    }
    new Journal(path).create([{ type: 'campaign-opened', ...opening }])

    const random = seeded(seed)
    const lives = Array.from({ length: kills }, () => ({
      commits: random.below(LONGEST_LIFE),
      tears: random.chance(0.2),
    }))
    const acknowledged: string[] = []
    let killed = 0
    const keepWriting = async (): Promise<void> => {
      for (let life; (life = lives.pop());) {
        const child = spawn(process.execPath, [writer, path, `w${lives.length}`], {
          stdio: ['ignore', 'pipe', 'inherit'],
          timeout: 60_000,
        })
        const closed = once(child, 'close')
        for await (const name of createInterface({ input: child.stdout })) {
          acknowledged.push(name)
          if (life.commits-- === 0) child.kill('SIGKILL')
        }
        await closed
        if (child.signalCode !== 'SIGKILL') throw new Error(`A writer ended by itself, with code ${child.exitCode}`)
        killed++
        // A kill cannot tear one short write, but a full disk or a power cut can.
        if (life.tears) appendFileSync(path, '\n{"seq":9,"prev":"a')
      }
    }
    const failed = (await Promise.allSettled(Array.from({ length: WRITERS }, keepWriting))).find(
      (each) => 'reason' in each,
    )
    if (failed) throw failed.reason

    const journal = Journal.read(path)
    if (journal.damage || !journal.progress) throw journal.damage
    const times = new Map<string, number>()
    for (const { events } of countedLines(path, journal.progress))
      for (const event of events)
        if (event.type === 'tokens-used') times.set(event.agent, (times.get(event.agent) ?? 0) + 1)
    if (journal.state?.tokens.fresh !== times.size) throw new Error('The state does not match the lines that count.')
    return {
      kills: killed,
      acknowledged: acknowledged.length,
      lost: acknowledged.filter((name) => times.get(name) !== 1).length,
    }
  } finally {
    process.env.DSH_HOME = home ?? ''
    rmSync(folder, { recursive: true, force: true })
  }
}
