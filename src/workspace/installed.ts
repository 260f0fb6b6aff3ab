// Installed programs are ignored files, which no snapshot holds, so their clocks and their packages must vouch for them.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isRecord, parseJson } from '../base/validation.ts'
import { lstatIfPresent, realPath } from './paths.ts'

const MAX_SHOWN_BYTES = 64 * 1024
/** pnpm, and npm on Windows, install a script in place of a link. */
const SHIM = /^basedir=/m

/** A program in node_modules/.bin that was written after `since`, and not by installing its package. */
export function plantedProgram(
  root: string,
  name: string,
  since: number,
): { path: string; lines: string[] } | undefined {
  if (!/^\w[\w.-]*$/.test(name)) return undefined
  const path = `node_modules/.bin/${name}`
  const entry = lstatIfPresent(join(root, path))
  const real = realPath(join(root, path))
  const target = entry && statSync(real, { throwIfNoEntry: false })
  if (!entry || !target?.isFile() || Math.max(entry.mtimeMs, target.mtimeMs) <= since) return undefined
  const text = target.size <= MAX_SHOWN_BYTES ? readFileSync(real, 'utf8') : ''
  const manifest = entry.isSymbolicLink() ? manifestProviding(real, name) : undefined
  const isOwnPackage = !real.includes('node_modules')
  const installed =
    manifest === undefined
      ? SHIM.test(text)
      : isOwnPackage || target.mtimeMs <= since || statSync(manifest).ctimeMs > since
  return installed
    ? undefined
    : {
        path,
        lines: text
          .split('\n')
          .filter(Boolean)
          .map((row) => `+${row}`),
      }
}

function manifestProviding(file: string, name: string): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const path = join(folder, 'package.json')
    const manifest = existsSync(path) ? parseJson(readFileSync(path, 'utf8')) : undefined
    if (!isRecord(manifest) || manifest.bin === undefined) continue
    const provided = isRecord(manifest.bin) ? Object.keys(manifest.bin) : [String(manifest.name).split('/').at(-1)]
    return provided.includes(name) ? path : undefined
  }
  return undefined
}
