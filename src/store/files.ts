// Reading a file too large to hold, and writing one so that no reader sees half of it.
import { existsSync, mkdirSync, readdirSync, readSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { crc32 } from 'node:zlib'

const CHUNK_BYTES = 1 << 18
export const NEWLINE = 0x0a
export const IF_PRESENT = { throwIfNoEntry: false } as const

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

export const timeOf = (path: string): number => (existsSync(path) ? statSync(path).mtimeMs : 0)

/** Each chunk is overwritten by the next. */
export function* chunksOf(fd: number, from: number, to: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(CHUNK_BYTES, to - from)))
  for (let position = from; position < to;) {
    const length = readSync(fd, buffer, 0, Math.min(buffer.length, to - position), position)
    if (length === 0) return
    position += length
    yield buffer.subarray(0, length)
  }
}

/** Runs of whole lines, and last whatever follows the final newline. */
export function* stretchesOf(fd: number, from: number, to: number): Generator<Buffer> {
  let pending: Buffer[] = []
  for (const chunk of chunksOf(fd, from, to)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1
    if (end > 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, end)])
      pending = []
    }
    if (end < chunk.length) pending.push(Buffer.from(chunk.subarray(end)))
  }
  if (pending.length > 0) yield Buffer.concat(pending)
}

const utf8 = new TextDecoder()

/** A byte-order mark is dropped. */
export const textsOf = (stretch: Buffer): string[] =>
  utf8.decode(stretch.at(-1) === NEWLINE ? stretch.subarray(0, -1) : stretch).split('\n')

/** Each line with the place where it begins, last line first. */
export function* textsBackwards(fd: number, size: number): Generator<{ text: string; offset: number }> {
  let rest = Buffer.alloc(0)
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(0, end - CHUNK_BYTES)
    rest = Buffer.concat([...chunksOf(fd, start, end), rest])
    for (let newline; (newline = rest.lastIndexOf(NEWLINE)) !== -1; rest = rest.subarray(0, newline))
      yield { text: utf8.decode(rest.subarray(newline + 1)), offset: start + newline + 1 }
  }
  yield { text: utf8.decode(rest), offset: 0 }
}

export function checksumOf(fd: number, size: number): number {
  let checksum = 0
  for (const chunk of chunksOf(fd, 0, size)) checksum = crc32(chunk, checksum)
  return checksum
}

/** `content` may be a function that writes the draft. */
export function replaceFile(path: string, content: string | Uint8Array | ((draft: string) => void)): void {
  const draft = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true })
  try {
    if (typeof content === 'function') content(draft)
    else writeFileSync(draft, content)
    renameSync(draft, path)
  } catch (error) {
    rmSync(draft, { force: true })
    throw error
  }
}
