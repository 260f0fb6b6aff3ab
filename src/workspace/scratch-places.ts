// Where one campaign, in one workspace, keeps its temporary files. A copy of the workspace has the same campaign and
// the same saved content, so each name here also depends on the workspace.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { digest } from '../base/digest.ts'
import { SCRATCH_FOLDER, STATE_FOLDER } from '../base/paths.ts'
import { realPath, relativeWithin } from './paths.ts'

/** The one entry of a place that outlives the host. */
export const CANDIDATES = 'candidates'

/** In the workspace, git and npm would look upwards from a scratch folder, find the project and change it. */
const FENCES = { '.git': 'gitdir: no-repository\n', 'package.json': '{}\n' }

export const workspaceTag = (root: string): string => digest(root).slice(0, 8)

export const removeFolder = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 })

export class ScratchPlaces {
  readonly temporary: string
  /** Test runners and linters look under other hidden folders, but not under one named .git. */
  readonly inWorkspace: string
  /** Best first. */
  readonly choices: string[]
  /** Beside the saved content, where no cleaner of temporary files reaches. */
  readonly records: string
  /** Where earlier releases kept scratch files, and with "-copies" after it the candidates' copies. */
  readonly former: string

  constructor(root: string, savedFolder: string) {
    const campaign = `teamwork-${basename(savedFolder)}`
    const name = `${campaign}-${workspaceTag(root)}`
    const temporaries = [tmpdir(), ...(process.platform === 'win32' ? [] : ['/tmp'])].map(realPath)
    const outside = temporaries.filter((folder) => relativeWithin(root, folder) === undefined)
    this.inWorkspace = join(root, STATE_FOLDER, SCRATCH_FOLDER, '.git', name)
    this.choices = [...new Set(outside.map((folder) => join(folder, name))), this.inWorkspace]
    this.temporary = this.choices[0] ?? this.inWorkspace
    this.records = join(savedFolder, 'copies', workspaceTag(root))
    this.former = join(realPath(tmpdir()), campaign)
  }

  /** Makes the place, and notes it for a later process, whose temporary folder may be another. Returns it. */
  open(place: string): string {
    const noted = this.noted()
    if (!noted.includes(place)) {
      mkdirSync(this.records, { recursive: true, mode: 0o700 })
      writeFileSync(join(this.records, 'places'), [...noted, place].join('\0'))
    }
    mkdirSync(place, { recursive: true, mode: 0o700 })
    if (place === this.inWorkspace)
      for (const [name, text] of Object.entries(FENCES)) writeFileSync(join(place, name), text)
    return place
  }

  /** Removes all but the candidates' copies. What is made after this has been called stays. */
  async clear(): Promise<void> {
    const places = [...new Set([...this.noted(), ...this.choices])].filter((place) => existsSync(place))
    const doomed = places.flatMap((place) => {
      const kept = [CANDIDATES, ...(existsSync(join(place, CANDIDATES)) ? Object.keys(FENCES) : [])]
      return readdirSync(place).flatMap((name) => (kept.includes(name) ? [] : join(place, name)))
    })
    await Promise.all([...doomed, this.former].map(removeFolder))
    const holders = [dirname(this.inWorkspace), dirname(dirname(this.inWorkspace))]
    for (const folder of [...places, ...holders]) removeIfEmpty(folder)
  }

  /** Removes everything, once the candidates' work has been kept. */
  async clearAll(): Promise<void> {
    const candidates = [...this.noted(), ...this.choices].map((place) => join(place, CANDIDATES))
    await Promise.all([...new Set(candidates)].map(removeFolder))
    // A workspace that was copied has brought the original's along.
    await removeFolder(dirname(this.inWorkspace))
    await this.clear()
    await removeFolder(this.records)
    removeIfEmpty(dirname(this.records))
  }

  private noted(): string[] {
    const file = join(this.records, 'places')
    const places = existsSync(file) ? readFileSync(file, 'utf8').split('\0') : []
    // These get emptied, so a damaged note must not name just any folder.
    return places.filter((place) => basename(place) === basename(this.inWorkspace))
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch {
    // It is gone already, or still in use.
  }
}
