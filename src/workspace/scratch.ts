// A throwaway copy of the workspace, close enough to it that a check behaves the same there. A write in an agent's
// copy cannot reach the project: what cannot be copied is left out and named, never linked.
import { mkdirSync } from 'node:fs'
import { basename, join, posix } from 'node:path'
import { lines, listed } from '../base/text.ts'
import { eachPaced } from '../base/yielding.ts'
import { isSaved } from './content.ts'
import { BUDGET, Inventory, type Budget, type Entry, type Omission } from './copy/inventory.ts'

import { copyRepository } from './copy/repository.ts'
import { CopyWriter } from './copy/writer.ts'
import { lstatIfPresent } from './paths.ts'

import type { Scan, Tree } from './tree.ts'

export interface CopyOptions {
  /** Files that whoever gets the copy may not read. */
  isDenied?(path: string): boolean
  budget?: Budget
}

export interface Copy {
  path: string
  leftOut: Map<string, Omission>
  /** Links that lead elsewhere than in the project, or whose place is taken by what they led to. */
  relinked: Set<string>
  /** Files taken as they are now, since the scan's version is not stored. */
  live: string[]
}

/** The copy lies inside `holder`. If one is there already, only what it lacks is added. */
export async function makeCopy(
  { root, content }: Tree,
  { files, ignored }: Pick<Scan, 'files' | 'ignored'>,
  holder: string,
  { isDenied = () => false, budget = BUDGET }: CopyOptions = {},
): Promise<Copy> {
  // Some tools name the project after its folder.
  const copy = join(holder, basename(root))
  mkdirSync(copy, { recursive: true, mode: 0o700 })
  const inventory = new Inventory(root, copy, isDenied, budget)
  const { leftOut, relinked } = inventory
  const writer = new CopyWriter(root, copy)
  const links: Entry[] = []
  const live: string[] = []

  const putSaved = (path: string, version: string): boolean => {
    try {
      if (!version.startsWith('link:')) content.put(join(copy, path), version)
      else {
        const link = inventory.follow({ from: join(root, path), path }, content.read(version).toString())
        if (link) links.push(link)
      }
      return true
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOSPC') throw error
      return false
    }
  }
  await eachPaced(files, ([path, version]) => {
    if (posix.basename(path) === '.git') inventory.add(path)
    else if (isDenied(path)) leftOut.set(path, 'denied')
    else if (writer.isVacant(path) && !(isSaved(version) && putSaved(path, version))) live.push(path)
  })
  for (const path of ['.git', ...live, ...ignored]) inventory.add(path)

  const entries = [...links, ...(await inventory.choose()).flatMap((item) => item.entries)]
  await writer.write(entries)
  for (const path of writer.unlinked) relinked.add(path)
  const vanished = live.filter((path) => !leftOut.has(path) && !lstatIfPresent(join(copy, path)))
  for (const path of [...writer.failed, ...vanished]) leftOut.set(path, 'unfit')
  for (const entry of entries)
    if (entry.kind === 'repository') await copyRepository(entry, copy, writer, [...leftOut.keys(), ...relinked])
  return { path: copy, leftOut, relinked, live: live.filter((path) => !leftOut.has(path)) }
}

const OMISSIONS: [Omission, string][] = [
  ['denied', 'Left out, as they may not be read'],
  ['large', 'Left out, as too large to copy'],
  ['unfit', 'Left out, as they could not be copied or lead out of the project'],
]

/** What whoever gets a copy must be told of it; empty if it is whole. */
export function leftOutText(leftOut: Iterable<[string, Omission]>): string {
  const all = [...leftOut]
  const lacksPackages = all.some(([path, why]) => why === 'large' && posix.basename(path) === 'node_modules')
  return lines(
    ...OMISSIONS.map(([kind, title]) => {
      const paths = all.flatMap(([path, why]) => (why === kind ? path : []))
      return paths.length > 0 && `${title}: ${listed(paths.toSorted(), 30)}`
    }),
    lacksPackages && "Install the packages that you need in the copy; never link to the project's.",
  )
}
