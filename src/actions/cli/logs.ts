// `logs`: streams the journal's events, so that its size never matters to memory.
import { isRecord } from '../../base/validation.ts'
import { oneLine } from '../../base/text.ts'
import { countedLines } from '../../store/journal/read-lines.ts'
import type { Line } from '../../store/journal/line.ts'
import { read, readCampaign, watch, type Request } from './views.ts'

const BATCH_CHARACTERS = 1 << 16

/** Waits for a slow reader, so that output cannot pile up. */
const print = (text: string): Promise<void> =>
  new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())))

export async function logs(request: Request): Promise<void> {
  const { json, isWanted } = request
  let last: Line | undefined
  let begun = false

  function* batches(lines: Iterable<Line>): Generator<string> {
    let batch = ''
    for (const line of lines) {
      const { seq, at, events } = (last = line)
      for (const { type, ...fields } of events) {
        batch += json
          ? `${JSON.stringify({ seq, at, type, ...fields })}\n`
          : `${seq} ${at} ${type} ${oneLine(JSON.stringify(fields), 200)}\n`
      }
      if (batch.length < BATCH_CHARACTERS) continue
      yield batch
      batch = ''
    }
    if (batch !== '') yield batch
  }

  // `print` gets the same error.
  process.stdout.on('error', () => undefined)
  try {
    await watch(request, async (journal) => {
      if (begun) read(journal)
      else readCampaign(journal)
      begun = true
      const shown = last
      const { progress } = journal
      // The line last shown may have been overruled since, and then its time marks the place.
      const isNew = shown ? ({ id, at }: Line): boolean => id !== shown.id && at >= shown.at : isWanted
      for (const batch of batches(progress ? countedLines(journal.path, progress, isNew) : [])) await print(batch)
    })
  } catch (error) {
    // Whatever was reading, such as `head`, has had enough.
    if (!isRecord(error) || error.code !== 'EPIPE') throw error
  }
}
