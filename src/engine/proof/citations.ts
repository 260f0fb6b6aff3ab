// Finds file:line citations in prose, and tells which of them lead nowhere.
import { listed } from '../text/format.ts'

export interface Citation {
  written: string
  path: string
  first: number
  last: number
}

/** How many lines the files that a path could mean have; none if there is no such file. */
export type LineCounts = (path: string) => number[]

const ADDRESS = /\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s<>)\]]+/gi
const LINES = /(?:[:：]L?|#L)(\d{1,9})(?:[-–~]L?(\d{1,9}))?(?![\d_a-z]|\.\d)/gi
const MAX_PATH = 300
const BARE_PATH = /(?:\b[a-z]:(?=[\\/]))?[\p{L}\p{N}\p{M}_.@+~$%/\\()[\]-]+$/iu
const QUOTED_PATH = /`([^`\n]+)$/
/** Hosts, images and products: `example.com:443`, `Node.js:20`. */
const NOT_A_FILE =
  /^[^/]*\.(com|org|net|io|dev|app|ai|cn|co|edu|gov|local|internal|localhost|example|test|lan|cloud)$|^(node|next|vue|nuxt|express)\.js$/i

export function citationsIn(prose: string): Citation[] {
  const text = prose.replace(ADDRESS, ' ')
  const found = new Map<string, Citation>()
  for (const { 0: lines, 1: first, 2: last = first, index } of text.matchAll(LINES)) {
    const before = text.slice(Math.max(0, index - MAX_PATH), index)
    // Only quoting can show that a space belongs to the path.
    const quoted = text[index + lines.length] === '`' ? QUOTED_PATH.exec(before)?.[1] : undefined
    const path = quoted ?? BARE_PATH.exec(before)?.[0]
    if (path !== undefined)
      found.set(path + lines, { written: path + lines, path, first: Number(first), last: Number(last) })
  }
  return [...found.values()]
}

/** Prose runs into a path where it has no spaces, or opens a bracket, so each place where the path could begin is tried. */
function readingsOf(written: string): string[] {
  const path = written.replaceAll('\\', '/')
  const starts = [...path.matchAll(/[([ ]|\p{Script=Han}/gu)].map(({ 0: mark, index }) => index + mark.length)
  const outside = starts.filter((start) => !path.slice(0, start).includes('/') || path.slice(start - 2, start) === '](')
  return [0, ...outside].map((start) => path.slice(start).replace(/^\.\//, '')).filter(Boolean)
}

export function judgeCitations(citations: Citation[], lineCounts: LineCounts): { sound: number; broken: string[] } {
  const broken: string[] = []
  let sound = 0
  for (const { written, path, first, last } of citations) {
    const readings = readingsOf(path)
    const counts = readings.map(lineCounts).find((each) => each.length > 0)
    const looksLikeFile = /[^./]\.[a-z][a-z\d]{0,9}$/i.test(path) && !NOT_A_FILE.test(readings.at(-1) ?? '')
    if (counts?.some((count) => first >= 1 && Math.max(first, last) <= count)) sound++
    else if (counts) broken.push(`${written}: the file has ${Math.max(...counts)} lines`)
    else if (looksLikeFile) broken.push(`${written}: there is no such file`)
  }
  return { sound, broken }
}

export const brokenCause = (broken: string[]): string => `These citations lead nowhere: ${listed(broken, 3)}.`
