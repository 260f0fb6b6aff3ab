// Finds and reads the JUnit XML that a run wrote in the workspace.
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { readJUnitXml } from '../../engine/results/junit-xml.ts'
import { Tally, type Locate } from '../../engine/results/tally.ts'
import { readChunks } from './files.ts'

const MAX_FOLDERS = 5_000
/** Other people's code, compilers' output, and data for tests, which a build may copy. */
const HOLDS_NO_REPORTS =
  /^(\.(?!(test|report|build|out|junit)).*|node_modules|vendor|venv|site-packages|__pycache__|CMakeFiles|deps|incremental|(test-)?classes|resources|_*fixtures_*|testdata)$/i
const REUSED_TASK = /^> Task (\S*):(\w*[tT]est) UP-TO-DATE$/

export class ReportFiles {
  private readonly root: string
  private readonly started = Date.now()
  /** Gradle does not run tests again while nothing has changed, and its last reports stand. */
  private readonly reused = new Set<string>()

  constructor(root: string) {
    this.root = root
  }

  line(text: string): void {
    const [, project = '', task] = REUSED_TASK.exec(text) ?? []
    if (task !== undefined && this.reused.size < MAX_FOLDERS)
      this.reused.add(join(this.root, ...project.split(':'), 'build', 'test-results', task))
  }

  async read(locate: Locate): Promise<Tally[]> {
    const tallies: Tally[] = []
    for (const path of await this.find()) {
      const tally = new Tally('JUnit XML')
      const reader = readJUnitXml({ tallyOf: () => tally, locate })
      await readChunks(path, reader.take)
      reader.end()
      if (tally.isSeen) tallies.push(tally)
    }
    return tallies
  }

  /** Level by level, so that a vast tree loses only its deepest folders. */
  private async find(): Promise<string[]> {
    const found: string[] = []
    let [level, room] = [[this.root], MAX_FOLDERS]
    while (level.length > 0) {
      const inner = await Promise.all(level.map((folder) => this.search(folder, found)))
      level = inner.flat().slice(0, room)
      room -= level.length
    }
    return found.toSorted()
  }

  /** Returns the folders in it. */
  private async search(folder: string, found: string[]): Promise<string[]> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    for (const { name } of entries.filter((entry) => /\.xml$/i.test(entry.name))) {
      const stats = await lstat(join(folder, name)).catch(() => undefined)
      if (stats && (stats.mtimeMs > this.started || this.reused.has(folder))) found.push(join(folder, name))
    }
    return entries.flatMap((entry) =>
      entry.isDirectory() && !HOLDS_NO_REPORTS.test(entry.name) ? join(folder, entry.name) : [],
    )
  }
}
