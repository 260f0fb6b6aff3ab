// Reading a file too large to hold, and making room for one.
import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { renamePatiently } from '../base/atomic-write.ts'

const CHUNK_BYTES = 1 << 18
const BYTE_ORDER_MARK = '\uFEFF'
export const NEWLINE = 0x0a
export const IF_PRESENT = { throwIfNoEntry: false } as const
/** The records hold commands and their output, so they are for the user's eyes only. */
export const PRIVATE = { mode: 0o600 } as const

export const namesIn = (folder: string): string[] =>
  existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : []

export const timeOf = (path: string): number => (existsSync(path) ? statSync(path).mtimeMs : 0)

export const damagedCopyPath = (path: string): string => `${path}.damaged-${Date.now()}`

/** Moves aside a folder that stands where a file belongs, or the reverse. Returns `path`. */
export function clearedFor(kind: 'file' | 'folder', path: string): string {
  const found = statSync(path, IF_PRESENT)
  if (found && found.isDirectory() !== (kind === 'folder')) renamePatiently(path, damagedCopyPath(path))
  return path
}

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

export const bytesIn = (path: string, from = 0, to?: number): Generator<Buffer> =>
  reading(path, (fd, size) => chunksOf(fd, from, to ?? size))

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

const textOf = (bytes: Buffer, start: number, end: number): string => {
  const text = start === end ? '' : bytes.toString('utf8', start, end)
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text
}

/** Decoded one by one, since a single wide character would make every line of the stretch slower to parse. */
export function textsOf(stretch: Buffer): string[] {
  const texts: string[] = []
  for (let start = 0; start < stretch.length;) {
    const newline = stretch[start] === NEWLINE ? start : stretch.indexOf(NEWLINE, start)
    const end = newline === -1 ? stretch.length : newline
    texts.push(textOf(stretch, start, end))
    start = end + 1
  }
  return texts
}

/** Each line with the place where it begins, last line first. */
export function* textsBackwards(fd: number, size: number): Generator<{ text: string; offset: number }> {
  let rest = Buffer.alloc(0)
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(0, end - CHUNK_BYTES)
    rest = Buffer.concat([...chunksOf(fd, start, end), rest])
    for (let newline; (newline = rest.lastIndexOf(NEWLINE)) !== -1; rest = rest.subarray(0, newline))
      yield { text: textOf(rest, newline + 1, rest.length), offset: start + newline + 1 }
  }
  yield { text: textOf(rest, 0, rest.length), offset: 0 }
}

export function* reading<Item>(path: string, items: (fd: number, size: number) => Iterable<Item>): Generator<Item> {
  const fd = openSync(path, 'r')
  try {
    yield* items(fd, fstatSync(fd).size)
  } finally {
    closeSync(fd)
  }
}

/** Every line of text, whether or not it counts. */
export const textsIn = (path: string): Generator<string> =>
  reading(path, function* (fd, size) {
    for (const stretch of stretchesOf(fd, 0, size)) yield* textsOf(stretch)
  })

/** Never the folders above it: where those are gone, the workspace is. */
export function makeFolder(path: string): void {
  try {
    if (!existsSync(path)) mkdirSync(path, { mode: 0o700 })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
  }
}
