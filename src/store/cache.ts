// Files that only save time. Each is sealed to the code that wrote it, and any other file reads as none.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import { writeAtomically } from '../base/atomic-write.ts'
import { digest } from '../base/digest.ts'
import { PRIVATE } from './files.ts'

const RELATIVE_IMPORT = /(?:from ?|import[ (]?)["'](\.\.?\/[^"'\n]+)["']/g

/** Identifies a module and all that it imports by path, whether those are sources or a bundle's chunks. */
export function digestOfCode(moduleUrl: string): string {
  // The bundler has named each chunk by just that.
  const [, hash] = /\/chunks\/[^/]*-([A-Z\d]{8})\.js$/.exec(moduleUrl) ?? []
  if (hash !== undefined) return digest(hash)
  const modules = new Set([fileURLToPath(moduleUrl)])
  const digests: string[] = []
  for (const path of modules) {
    const code = existsSync(path) ? readFileSync(path) : Buffer.alloc(0)
    digests.push(digest(code))
    for (const [, imported = ''] of code.toString('latin1').matchAll(RELATIVE_IMPORT))
      modules.add(join(dirname(path), imported))
  }
  return digest(digests.join())
}

/** Holds any plain data, with its Maps, Sets and shared references. */
export class Cache<Value> {
  private readonly code: string

  /** `moduleUrl` imports all the code that a value depends on. Make this at load: an upgrade can replace the files later. */
  constructor(moduleUrl: string) {
    this.code = digestOfCode(moduleUrl)
  }

  read(path: string): Value | undefined {
    try {
      const bytes = readFileSync(path)
      const seal = bytes.subarray(0, this.code.length)
      const payload = bytes.subarray(this.code.length)
      return seal.equals(this.sealOf(path, payload)) ? (deserialize(payload) as Value) : undefined
    } catch {
      return undefined
    }
  }

  write(path: string, value: Value): void {
    try {
      const payload = serialize(value)
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      rmSync(path, { recursive: true, force: true })
      writeAtomically(path, Buffer.concat([this.sealOf(path, payload), payload]), PRIVATE)
    } catch {
      // A read-only or full disk makes the next reader slower, and nothing else.
    }
  }

  private sealOf(path: string, payload: Buffer): Buffer {
    return Buffer.from(digest(`${this.code} ${path} ${digest(payload)}`))
  }
}
