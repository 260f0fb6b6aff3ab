// Finds file:line citations in prose, and tells which of them lead nowhere.
import { listed } from '../../base/text.ts'

export interface Citation {
  written: string
  path: string
  first: number
  last: number
}

/** How many lines the files that a path could mean have; none if there is no such file. */
export type LineCounts = (path: string) => number[]

const ADDRESS = /\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s<>)\]]+/gi
const RANGE = String.raw`L?\d{1,9}(?:[-–—~]L?\d{1,9})?`
/** Markup may close between the path and its lines. A number before a Chinese measure word is a count. */
const LINES = new RegExp(
  String.raw`(?:\x60|\*\*)?(?:[:：]|#(?=L))(${RANGE}(?:,${RANGE}){0,20})(?![\d_a-z]|\.\d| ?[个条次处项种份秒毫])`,
  'gi',
)
const MAX_PATH = 300
const BARE_PATH = /(?:\b[a-z]:(?=[\\/]))?[\p{L}\p{N}\p{M}_.@+~$%/\\()[\]…-]+$/iu
const QUOTED_PATH = /`([^`\n:]+)$/
/** With no folder, only these endings tell a file from a property or a host: `res.status:404`, `example.com:443`. */
const FILE_ENDING =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|dart|lua|exs?|sh|ps1|sql|html|s?css|jsonc?|ya?ml|toml|xml|ini|mdx?|rst|txt|proto|tf)$/i
const PRODUCT = /^(node|next|vue|nuxt|express)\.js$/i
/** `docker.io/library/node:20`, `bitnami/redis:7`, `TCP/IP:80`. */
const IMAGE = /^([^/.]+\.[a-z]+\/.*|[^/]+)\/[^/.]+$/

export function citationsIn(prose: string): Citation[] {
  const text = prose.replace(ADDRESS, ' ')
  const found = new Map<string, Citation>()
  for (const { 0: whole, 1: ranges = '', index } of text.matchAll(LINES)) {
    const before = text.slice(Math.max(0, index - MAX_PATH), index)
    // Only quoting can show that a space belongs to the path.
    const isQuoted = whole.startsWith('`') || text[index + whole.length] === '`'
    const path = (isQuoted ? QUOTED_PATH.exec(before)?.[1] : undefined) ?? BARE_PATH.exec(before)?.[0]
    const numbers = (ranges.match(/\d+/g) ?? []).map(Number)
    const written = path + whole.replace(/^(`|\*\*)/, '')
    if (path !== undefined)
      found.set(written, { written, path, first: Math.min(...numbers), last: Math.max(...numbers) })
  }
  return [...found.values()]
}

/** Prose runs into a path where it has no spaces, or opens a bracket, so each place where the path could begin is tried. */
function readingsOf(written: string): string[] {
  const path = written.replaceAll('\\', '/')
  const marks = [...path.matchAll(/^@|\]\(|(?<!\/)[([]| |(?:\.\.\.|…)\/|\p{Script=Han}(?![/.])/gu)]
  const starts = marks.map(({ 0: mark, index }) => index + mark.length)
  return [0, ...starts].map((start) => path.slice(start).replace(/^\.\//, '')).filter(Boolean)
}

const looksLikeFile = (path: string): boolean =>
  path.includes('/') ? !IMAGE.test(path) && /\p{L}/u.test(path) : FILE_ENDING.test(path) && !PRODUCT.test(path)

export function judgeCitations(citations: Citation[], lineCounts: LineCounts): { sound: number; broken: string[] } {
  const broken: string[] = []
  let sound = 0
  for (const { written, path, first, last } of citations) {
    const readings = readingsOf(path)
    const counts = readings.map(lineCounts).find((each) => each.length > 0)
    if (counts?.some((count) => first >= 1 && last <= count)) sound++
    else if (counts) broken.push(`${written}: the file has ${Math.max(...counts)} lines`)
    else if (looksLikeFile(readings.at(-1) ?? '')) broken.push(`${written}: there is no such file`)
  }
  return { sound, broken }
}

export const brokenCause = (broken: string[]): string => `These citations lead nowhere: ${listed(broken, 3)}.`
