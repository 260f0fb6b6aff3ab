// A recorded campaign: its journal, what it must fold to, and the files that it needs to go on.
import { chmodSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Event } from '../src/engine/events.ts'
import { JOURNAL } from '../src/store/journal/line-id.ts'
import { StateFolder } from '../src/store/folder.ts'
import { countedLines } from '../src/store/journal/read-lines.ts'
import { Journal } from '../src/store/journal/journal.ts'
import { encodeLine, type Head } from '../src/store/journal/line.ts'
import type { Place } from './dsh.ts'

/** Stands for the folder that held the workspace and the DSH home. */
export const RECORDED_IN = '/demo'

/** The same lines, chained anew after `change` has seen each text in them. */
export function rechained(journalPath: string, change: (key: string, text: string) => string): string {
  const { progress } = Journal.read(journalPath)
  const changed = (key: string, value: unknown): unknown => (typeof value === 'string' ? change(key, value) : value)
  let head: Head = { seq: 0, id: null }
  const texts = [...(progress ? countedLines(journalPath, progress) : [])].map(({ events, at }) => {
    const { line, text } = encodeLine(head, JSON.parse(JSON.stringify(events, changed)) as Event[], at)
    head = line
    return `${text}\n`
  })
  return texts.join('\n')
}

/** Every file of the workspace and of the saved content, by its path from `folder`. A journal is left empty. */
export function filesIn(folder: string): Record<string, string> {
  const places = ['project/**', 'project/.teamwork/{**,.gitignore}', 'home/teamwork/*/**', 'home/teamwork/*/state/.*']
  const paths = globSync(places, { cwd: folder, exclude: ['home/teamwork/snapshots'] })
    .filter((path) => statSync(join(folder, path)).isFile())
    .toSorted()
  const textOf = (path: string): string =>
    path.endsWith(JOURNAL) ? '' : readFileSync(join(folder, path), 'utf8').replaceAll(folder, RECORDED_IN)
  return Object.fromEntries(paths.map((path) => [path, textOf(path)]))
}

/** Lays a recording out as the release that made it would have left it in this place. */
export function unpack(recording: string, { workspace }: Place): StateFolder {
  const folder = dirname(workspace)
  const moved = (text: string): string => text.replaceAll(RECORDED_IN, folder)
  const journal = rechained(join(recording, JOURNAL), (_key, text) => moved(text))
  const files = JSON.parse(readFileSync(join(recording, 'files.json'), 'utf8')) as Record<string, string>
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, name.endsWith(JOURNAL) ? journal : moved(text))
    // A file's mode is part of its recorded version, whatever the umask is here.
    chmodSync(path, 0o644)
  }
  return new StateFolder(workspace)
}
