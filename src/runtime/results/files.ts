// Reads files that a command wrote, which may be of any size or kind.
import { createReadStream } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { LineSplitter } from '../../base/line-splitter.ts'

/** Until `take` returns false. A pipe or a device would never end, so only plain files are read. */
export async function readChunks(path: string, take: (chunk: string) => boolean): Promise<void> {
  const stats = await lstat(path).catch(() => undefined)
  if (!stats?.isFile() || stats.size === 0) return
  try {
    const chunks = createReadStream(path, { encoding: 'utf8', end: stats.size - 1 }) as AsyncIterable<string>
    for await (const chunk of chunks) if (!take(chunk)) return
  } catch {
    // Its reader finds it cut short.
  }
}

export async function readLines(path: string, onLine: (line: string) => void): Promise<void> {
  const splitter = new LineSplitter(onLine)
  await readChunks(path, (chunk) => {
    splitter.take(chunk)
    return true
  })
  splitter.end()
}
