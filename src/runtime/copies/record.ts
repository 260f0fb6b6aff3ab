// What a candidate's copy began from, and so what has been changed in it. A file that is merely absent is never a
// deletion: only one that the candidate was seen to remove is.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { ancestorsOf } from '../../base/paths.ts'
import { parseJson } from '../../base/validation.ts'
import type { FileChange, Version } from '../../engine/events.ts'
import type { Milestone, State } from '../../engine/state.ts'
import { isSaved, writePrivately } from '../../workspace/content.ts'
import { lstatIfPresent } from '../../workspace/paths.ts'
import { ScratchPlaces } from '../../workspace/scratch-places.ts'
import { Tree } from '../../workspace/tree.ts'

const paths = z.array(z.string())
const versions = z.array(z.tuple([z.string(), z.string()]))
const copyRecord = z.object({
  /** The workspace that it is a copy of. */
  root: z.string(),
  folder: z.string(),
  base: versions,
  ignored: paths,
  leftOut: z.array(z.tuple([z.string(), z.enum(['denied', 'large', 'unfit'])])),
  /** What stands in the copy for links that could not be kept as they are; null for a folder. */
  standIns: z.array(z.tuple([z.string(), z.string().nullable()])),
  deleted: paths,
  /** The rules on reading that it was made under. */
  denials: z.string().optional(),
})

export type CopyRecord = z.infer<typeof copyRecord>

const placesOf = ({ root, savedFolder }: Tree): ScratchPlaces => new ScratchPlaces(root, savedFolder)

export const recordFile = (tree: Tree, id: string): string => join(placesOf(tree).records, `${id}.json`)

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

const readRecord = (file: string): CopyRecord | undefined =>
  existsSync(file) ? copyRecord.safeParse(parseJson(readFileSync(file, 'utf8'))).data : undefined

export const ownRecord = (tree: Tree, id: string): CopyRecord | undefined => readRecord(recordFile(tree, id))

/** The candidates that have a copy of this workspace, made by this release or an earlier one. */
export function candidatesWithCopies(tree: Tree): string[] {
  const { records, former } = placesOf(tree)
  const recorded = namesIn(records).flatMap((name) => (name.endsWith('.json') ? basename(name, '.json') : []))
  return [...new Set([...recorded, ...namesIn(`${former}-copies`)])]
}

export function saveRecord(tree: Tree, id: string, record: CopyRecord): void {
  mkdirSync(dirname(recordFile(tree, id)), { recursive: true, mode: 0o700 })
  writePrivately(recordFile(tree, id), JSON.stringify(record))
}

/** For a prepared candidate. In a workspace that was moved or copied since, it is the one made in the original. */
export function recordOf(tree: Tree, candidate: Milestone): CopyRecord {
  const all = dirname(placesOf(tree).records)
  const [found] = [recordFile(tree, candidate.id), ...namesIn(all).map((tag) => join(all, tag, `${candidate.id}.json`))]
    .filter((file) => existsSync(file))
    .slice(0, 1)
    .map(readRecord)
  return found ?? recordFromJournal(tree, candidate.id, candidate)
}

/** For a copy that has no record, as an earlier release's has none. */
export function recordFromJournal(tree: Tree, id: string, candidate: Milestone | undefined): CopyRecord {
  const base = [...new Map<string, Version>([...tree.snapshot.files, ...(candidate?.origins ?? [])])]
  return {
    root: tree.root,
    folder: join(`${placesOf(tree).former}-copies`, id, basename(tree.root)),
    base: base.filter((file): file is [string, string] => file[1] !== null && basename(file[0]) !== '.git'),
    ignored: tree.snapshot.ignored,
    leftOut: [],
    standIns: [],
    deleted: candidate?.measured?.changes.flatMap(({ path, after }) => (after === null ? path : [])) ?? [],
  }
}

/** The files that a whole copy holds, each as it was last handed in. */
export function expectedIn(record: CopyRecord, candidate: Milestone | undefined): Map<string, string> {
  const files = new Map(record.base)
  for (const { path, after } of candidate?.measured?.changes ?? []) if (after !== null) files.set(path, after)
  return files
}

export const treeAt = (tree: Tree, state: State, folder: string): Tree =>
  new Tree(folder, tree.savedFolder, state.foldCase)

/** All that differs from what the copy began from, whoever's file it is. */
export async function readCopy(
  tree: Tree,
  state: State,
  record: CopyRecord,
  candidate: Milestone | undefined,
): Promise<{ changes: FileChange[]; ignored: string[] }> {
  const [base, standIns, deleted] = [new Map(record.base), new Map(record.standIns), new Set(record.deleted)]
  const expected = expectedIn(record, candidate)
  const { files, ignored } = await treeAt(tree, state, record.folder).scan(state.declared.keys(), expected.keys())
  const versionOf = (path: string): Version => {
    const found = files.get(path) ?? null
    const isThere = found !== null || lstatIfPresent(join(record.folder, path)) !== undefined
    if (!isThere) return deleted.has(path) ? null : (expected.get(path) ?? null)
    return standIns.has(path) && standIns.get(path) === found ? (base.get(path) ?? null) : found
  }
  const isBorrowed = (path: string): boolean => ancestorsOf(path).some((above) => standIns.get(above) === null)
  const changes = [...new Set([...expected.keys(), ...files.keys()])]
    .map((path) => ({ path, before: base.get(path) ?? null, after: versionOf(path) }))
    .filter(({ path, before, after }) => before !== after && isSaved(before) && isSaved(after) && !isBorrowed(path))
  return { changes, ignored }
}
