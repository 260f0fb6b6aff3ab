// Reads the files that a deliverable cites, for the engine to judge the citations by.
import { readFileSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { grouped } from '../../base/group-by.ts'
import { pathKey } from '../../base/paths.ts'
import type { Measurement } from '../../engine/events.ts'
import { isDocument } from '../../engine/plan/expand-pattern.ts'
import { checksCitations } from '../../engine/plan/presets.ts'
import { citationsIn, judgeCitations } from '../../engine/proof/citations.ts'
import type { Gate } from '../../engine/state.ts'
import { textOf } from '../../workspace/diff.ts'
import { lstatIfPresent, realPath, relativeWithin } from '../../workspace/paths.ts'
import type { Scan } from '../../workspace/tree.ts'
import type { TaskContext } from './context.ts'

const MAX_COUNTED_BYTES = 64 * 1024 * 1024
const NEWLINE = 0x0a

function linesIn(file: string): number {
  if (statSync(file).size > MAX_COUNTED_BYTES) return Infinity
  const bytes = readFileSync(file)
  let count = bytes.length > 0 && bytes.at(-1) !== NEWLINE ? 1 : 0
  for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, at + 1)) count++
  return count
}

/** Looks up every file:line in a text deliverable, or in the lines that a milestone added to documents. */
export function verifyCitations(
  { tree, state }: TaskContext,
  gate: Gate,
  { changes }: Measurement,
  scan: Scan,
): ReturnType<typeof judgeCitations> | undefined {
  const { approved, foldCase } = state()
  if (gate.kind === 'final' || !checksCitations(approved?.plan.pattern)) return undefined
  const linesOf = (version: string | null): string[] => textOf(tree.content, version)?.split(/\r?\n/) ?? []
  const added = changes
    .filter(({ path }) => isDocument(path))
    .flatMap(({ before, after }) => {
      const old = new Set(linesOf(before))
      return linesOf(after).filter((line) => !old.has(line))
    })
  const text = [gate.spec.files.length === 0 ? (gate.summary ?? '') : '', ...added].join('\n')
  const byName = grouped(scan.files.keys(), (path) => pathKey(basename(path), foldCase))
  const counted = new Map<string, number>()
  const filesFor = (written: string): string[] => {
    const real = realPath(resolve(tree.root, written))
    if (relativeWithin(tree.root, real) !== undefined && lstatIfPresent(real)?.isFile()) return [real]
    // People shorten a path to its end, and documents link with "../".
    const ending = `/${pathKey(written.replace(/^(\.\.\/)+/, ''), foldCase)}`
    return (byName.get(basename(ending)) ?? [])
      .filter((path) => `/${pathKey(path, foldCase)}`.endsWith(ending))
      .map((path) => realPath(resolve(tree.root, path)))
      .filter((file) => lstatIfPresent(file)?.isFile())
  }
  const countOf = (file: string): number => counted.get(file) ?? counted.set(file, linesIn(file)).get(file) ?? 0
  return judgeCitations(citationsIn(text), (written) => filesFor(written).map(countOf))
}
