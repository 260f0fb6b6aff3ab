// Rebuilds a damaged journal from its own intact lines and those of the spare copy.
import { closeSync, copyFileSync, existsSync, fsyncSync, openSync, readFileSync, statSync } from 'node:fs'
import { writeFileSync } from 'node:fs'
import { writeAtomically } from '../../base/atomic-write.ts'
import { isUnchanged } from '../../base/file-stamp.ts'
import { STATE_FOLDER } from '../../base/paths.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Event } from '../../engine/events.ts'
import { fold } from '../../engine/fold.ts'
import { isSettled } from '../../engine/milestones/status.ts'
import { milestonesOf, type State } from '../../engine/state.ts'
import { damagedCopyPath, IF_PRESENT, PRIVATE, textsIn } from '../files.ts'
import { decodeLine, encodeLine, intactLine, parseLine, type Head } from './line.ts'
import { damaged, isOverrule, unknownEvent } from './replay.ts'

export interface Repair {
  /** Where the file is kept as it was found. */
  original: string | undefined
  /** The numbers of its unreadable lines. */
  damagedLines: number[]
  /** How many lines came from the spare copy. */
  restored: number
  /** How many lines neither file had. */
  lost: number
  /** How many later events depended on those. */
  dropped: number
}

export interface Spare {
  path: string
  /** Whether lines past the journal's end are this workspace's too. */
  mayExtend: boolean
}

interface Entry {
  id: string
  seq: number
  prev: string | null
  overrules: boolean
  text: string
  inJournal: boolean
}

type Entries = Map<string, Entry>

/** Quotes inside a JSON string are escaped, so this finds only real lines, even ones that lost their newline. */
const BURIED_LINE = /\{(?:"format":\d+,)?"seq":\d+,"prev":(?:(?!"seq":).)*?\],"id":"[\da-f]{24}"\}/g
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|\s+/g
/** A line that was written to its end, unlike a torn one, and so once counted. */
const FINISHED_LINE = /^\{"seq":(\d+),.*"\}$/
const LINES_PER_WRITE = 10_000

export function repairJournal(path: string, spare: Spare | undefined): Repair {
  const before = statSync(path, IF_PRESENT)
  const { entries: own, damagedLines, editedEnd } = entriesOf(before ? decodedTexts(path) : [], true)
  const chain = chainOf(spare ? merged(own, spare.path) : own, spare?.mayExtend === true || own.size === 0)
  const first = chain[0]
  const last = chain.at(-1)
  if (first?.prev !== null || !last) {
    throw new Refusal(
      'STATE_DAMAGED',
      `${STATE_FOLDER}/events.jsonl has lost its first line, and no spare copy of it was found.`,
      'Run this again with the DSH_HOME that the campaign ran in, or archive it with dsh-teamwork end.',
    )
  }
  const { texts, dropped } = relinked(chain.map(({ text }) => text))
  const original = before && damagedCopyPath(path)
  writeAtomically(path, (draft) => {
    writeDurably(draft, texts)
    if (original) copyFileSync(path, original)
    if (!isUnchanged(before, statSync(path, IF_PRESENT))) throw damaged('changed while it was being repaired')
  })
  const restored = chain.filter(({ inJournal }) => !inJournal).length
  const written = editedEnd === last.seq + 1 ? editedEnd : last.seq
  return { original, damagedLines, restored, lost: Math.max(0, written - chain.length), dropped }
}

/** Windows PowerShell saves text as UTF-16. */
function decodedTexts(path: string): Iterable<string> {
  const [first = ''] = textsIn(path)
  const [mark, bigEndian] = /^\uFFFD{2}(?:\{\0|(\0\{))/.exec(first) ?? []
  if (mark === undefined) return textsIn(path)
  return new TextDecoder(bigEndian ? 'utf-16be' : 'utf-16le').decode(readFileSync(path)).split('\n')
}

interface Found {
  entries: Entries
  damagedLines: number[]
  /** The number that the last line gives itself, if that line was edited. */
  editedEnd: number | undefined
}

function entriesOf(texts: Iterable<string>, inJournal: boolean): Found {
  const entries: Entries = new Map()
  const damagedLines: number[] = []
  let number = 0
  let unread: string[] = []
  const add = (text: string): boolean => {
    const decoded = decodeLine(text)
    if (!decoded?.intact) return false
    const line = parseLine(decoded.fields)
    if (!line) throw unknownEvent(number)
    const { id, seq, prev } = line
    if (!entries.has(id)) entries.set(id, { id, seq, prev, overrules: isOverrule(line), text, inJournal })
    return true
  }
  // A formatter changes only the spacing, and may spread one line over many.
  const salvage = (): void => {
    const compact = unread.map((text) => text.replace(STRING_OR_SPACE, '$1')).join('')
    for (const text of [...unread, compact]) for (const [buried] of text.matchAll(BURIED_LINE)) add(buried)
    unread = []
  }
  for (const untrimmed of texts) {
    const text = untrimmed.trim()
    number++
    if (text === '') continue
    // Before the line that follows them, since the order decides races.
    if (unread.length > 0 && decodeLine(text)?.intact) salvage()
    if (add(text)) continue
    damagedLines.push(number)
    unread.push(text)
  }
  const [, editedEnd] = FINISHED_LINE.exec(unread.at(-1) ?? '') ?? []
  salvage()
  return { entries, damagedLines, editedEnd: editedEnd === undefined ? undefined : Number(editedEnd) }
}

/** In the spare's order, which still shows who won a race when the journal has lost the winner. */
function merged(own: Entries, sparePath: string): Entries {
  const { entries } = entriesOf(existsSync(sparePath) ? textsIn(sparePath) : [], false)
  const related = own.size === 0 || [...own.values()].some(({ id, prev }) => entries.has(id) || entries.has(prev ?? ''))
  if (!related) return own
  for (const [id, entry] of own) entries.set(id, entry)
  return entries
}

/** From the last line back, because only what follows a line shows that it won its race. */
function chainOf(entries: Entries, mayExtend: boolean): Entry[] {
  const inOrder = [...entries.values()].toSorted((a, b) => a.seq - b.seq)
  const overrules = new Map(
    inOrder.flatMap((entry) => (entry.overrules ? [[entry.prev, entry] as const] : [])).toReversed(),
  )
  const voided = new Set<string | null>()
  const bySeq = new Map<number, Entry>()
  for (const entry of inOrder) {
    if (voided.has(entry.prev) || (overrules.get(entry.prev) ?? entry) !== entry) voided.add(entry.id)
    else if (!bySeq.has(entry.seq) && (mayExtend || entry.inJournal)) bySeq.set(entry.seq, entry)
  }
  const candidates = [...bySeq.values()]
  const chain: Entry[] = []
  for (let entry = candidates.pop(); entry;) {
    chain.push(entry)
    const { seq, prev }: Entry = entry
    // A line with the lost one's number is not the one that was followed.
    while ((candidates.at(-1)?.seq ?? -Infinity) >= seq - 1) candidates.pop()
    entry = prev === null ? undefined : (entries.get(prev) ?? candidates.pop())
  }
  return chain.toReversed()
}

/** Closes the gaps, and leaves out the events that make no sense without what was in them. */
function relinked(chain: string[]): { texts: string[]; dropped: number } {
  const texts: string[] = []
  let head: Head = { seq: 0, id: null }
  let dropped = 0
  let cutOff = false
  let state: State | undefined
  const fits = (event: Event): boolean => {
    cutOff ||= state !== undefined && isUnearned(state, event)
    try {
      if (!cutOff) state = fold(state, event)
      return !cutOff
    } catch {
      return false
    }
  }
  for (const text of chain) {
    const line = intactLine(text)
    const events = line?.events.filter(fits) ?? []
    dropped += (line?.events.length ?? 0) - events.length
    if (!line || events.length === 0) continue
    const same = line.prev === head.id && events.length === line.events.length
    const next = same ? { line, text } : encodeLine(head, events, line.at)
    texts.push(next.text)
    head = next.line
  }
  if (dropped === 0) return { texts, dropped }
  // An event that failed may have changed the state first, so what is left must fold by itself.
  const again = relinked(texts)
  return { texts: again.texts, dropped: dropped + again.dropped }
}

/** A repair must not show a campaign as finished when the record of some of its work is lost. */
function isUnearned(state: State, event: Event): boolean {
  const finishes =
    event.type === 'verification-started' || (event.type === 'campaign-ended' && event.ending === 'complete')
  return finishes && !(state.approved && milestonesOf(state).every(isSettled))
}

function writeDurably(path: string, texts: string[]): void {
  const fd = openSync(path, 'w', PRIVATE.mode)
  try {
    for (let done = 0; done < texts.length; done += LINES_PER_WRITE)
      writeFileSync(fd, `${done === 0 ? '' : '\n'}${texts.slice(done, done + LINES_PER_WRITE).join('\n\n')}\n`)
    fsyncSync(fd)
  } finally {
    closeSync(fd)
  }
}
