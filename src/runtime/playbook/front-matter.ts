// Markdown with YAML front matter, where every mistake is given its line.
import { readFileSync, statSync } from 'node:fs'
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml'
import { z } from 'zod'
import { problemsWith, type Problem } from '../../base/validation.ts'
import { oneLine } from '../../base/text.ts'

const MAX_BYTES = 64 * 1024
const FRAME = /^(\s*---[ \t]*\n)([^]*?)^---[ \t]*$/my

/** Its message begins with the line number. */
export class FileMistake extends Error {
  constructor(line: number, text: string) {
    super(`${line}: ${oneLine(text, 600)}`)
  }
}

export interface Page<Fields> {
  fields: Fields
  body: string
  mistake(problem: Problem): FileMistake
}

function readText(path: string): string {
  if (statSync(path).size > MAX_BYTES) throw new FileMistake(1, `It is larger than ${MAX_BYTES / 1024} kB; shorten it.`)
  const bytes = readFileSync(path)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n')
  } catch {
    throw new FileMistake(1, 'It is not UTF-8 text; save it as UTF-8.')
  }
}

/** Where a field's name stands, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  const holder = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents
  const pair = isMap(holder) ? holder.items.find(({ key }) => isScalar(key) && key.value === path.at(-1)) : undefined
  const node = pair?.key ?? document.getIn(path, true)
  if (isNode(node)) return node.range?.[0] ?? 0
  return path.length > 1 ? offsetOf(document, path.slice(0, -1)) : 0
}

export function readPage<Schema extends z.ZodType>(path: string, schema: Schema): Page<z.infer<Schema>> {
  const text = readText(path)
  FRAME.lastIndex = 0
  const [frame, opening = '', yaml = ''] = FRAME.exec(text) ?? []
  if (frame === undefined)
    throw new FileMistake(1, 'It has no front matter; begin with the fields between two lines of "---".')
  const lineCounter = new LineCounter()
  const document = parseDocument(yaml, { lineCounter, prettyErrors: false })
  const lineAt = (offset: number): number => opening.split('\n').length - 1 + lineCounter.linePos(offset).line
  const [error] = document.errors
  if (error) {
    const fix =
      'Write one "name: value" to a line, indent with spaces, and quote a value that holds ": " or begins with "*".'
    throw new FileMistake(lineAt(error.pos[0]), `${error.message}. ${fix}`)
  }
  const mistake = ({ path: field, text: what }: Problem): FileMistake =>
    new FileMistake(lineAt(offsetOf(document, field)), `${what}.`)
  // An unquoted *.md reads as an alias, and only fails here.
  const alias = /^[^#"'\n]*?[\s[,]\*[^\s,\]]/m.exec(yaml)
  let written: unknown
  try {
    written = document.toJS({ maxAliasCount: 0 }) ?? {}
  } catch {
    throw new FileMistake(lineAt(alias?.index ?? 0), 'A value begins with "*"; put it in quotes.')
  }
  const parsed = schema.safeParse(written)
  if (parsed.success) return { fields: parsed.data, body: text.slice(frame.length).trim(), mistake }
  // A misspelt field also shows as a missing one, and is the better of the two to hear of.
  const problems = problemsWith(schema, written)
  throw mistake(problems.find((each) => each.text.includes('unknown field')) ?? problems[0] ?? { path: [], text: '' })
}

/** A list, which people also write as one value or with bare commas. */
export const listOf = <Item extends z.ZodType>(item: Item, least = 0): z.ZodType<z.infer<Item>[]> =>
  z.preprocess(
    (written) => (typeof written === 'string' ? written.split(/[,，](?![^{]*\})/).map((each) => each.trim()) : written),
    z.array(item).min(least).max(100),
  )
