// The lines that can narrow a run, in files of settings that are about more than tests.
import { idle, linesOf, wordsOf, type Row, type RowReader } from './build-rows.ts'

const NARROWING =
  /skip|ignore|exclu|inclu|deselect|match|filter|pattern|collect|addopts|paths|exit|shell|node-options|pass_?with|runner|mock|fake|\b(auto|doc)?tests? *= *false|harness|enabled|onlyIf|<groups|<(it\.)?test>|-D(it\.)?test=|default-members|required-features|setupFiles|^\s*--?(tag|e)\b/i
const COMMENTS = /<!--[^]*?(?:-->|$(?!\s))|^[ \t]*(?:#|\/\/|import ).*/gm

/** Keeps the lines' places. */
const without = (text: string, pattern: RegExp): string => text.replace(pattern, (part) => part.replace(/[^\n]+/g, ''))

interface Format {
  /** Parts whose names can be any word, such as dependencies. */
  irrelevant?: RegExp
  /** Lists of the parts of a build. */
  members?: RegExp
  narrowing?: RegExp
}

function membersByLine(text: string, pattern: RegExp | undefined): string[][] {
  if (!pattern) return []
  const live = without(text, /(#|\/\/).*/g)
  let from = 0
  const parts = [...live.matchAll(pattern)].map(({ 0: list, index }) => {
    const gap = without(live.slice(from, index), /.+/g)
    from = index + list.length
    return gap + list
  })
  return linesOf(parts.join('')).map((line) => line.match(/(?<=["'>])[^"'<>\s,]+(?=["'<])/g) ?? [])
}

/** A line in a list or block counts if the line that opened it does. */
function reader({ irrelevant, members, narrowing = NARROWING }: Format): RowReader {
  return (text) => {
    const live = without(text, COMMENTS)
    const listed = membersByLine(live, members)
    const lines = linesOf([irrelevant, members].reduce((left, part) => (part ? without(left, part) : left), live))
    const open: boolean[] = []
    return linesOf(text).map((written, at): Row => {
      const line = lines[at] ?? ''
      const counts = open.at(-1) === true || narrowing.test(line)
      for (const [mark] of line.matchAll(/"[^"]*"|'[^']*'|[[\]{}]/g)) {
        if (mark === '[' || mark === '{') open.push(counts)
        else if (mark === ']' || mark === '}') open.pop()
      }
      return { text: written, settings: counts && line.trim() ? [wordsOf(line)] : [], members: listed[at] ?? [] }
    })
  }
}

export const settingRows = reader({})

export const cargoRows = reader({
  irrelevant:
    /^\[(?:.*dependencies|features|patch|.*lints).*(?:\r?\n(?!\[).*)*|^(?:name|path|description|keywords|categories|repository|homepage|documentation) *= *(?:\[[^\]]*\]?|.*)/gm,
  members: /^members *= *\[[^\]]*/gm,
})

export const mavenRows = reader({
  irrelevant:
    /<dependencies>[^]*?(?:<\/dependencies>|$)|<resources>[^]*?(?:<\/resources>|$)|<(?:artifactId|groupId|name|description|url|[\w.-]*version)>[^<]*<\/[^<>]*>/g,
  members: /<module>[^<]*<\/module>/g,
})

export const gradleRows = reader({
  irrelevant:
    /^[ \t]*(?:\w*(?:[iI]mplementation|[aA]pi|[cC]ompileOnly|[rR]untimeOnly|[aA]nnotationProcessor)|classpath|kapt|id|rootProject)\b.*/gm,
  members: /^include\b(?:\s*\([^)]*|.*)/gm,
})

export const dotnetRows = reader({
  members: /^Project\(.*/gm,
  narrowing:
    /<Compile (Remove|.*Exclude)|IsTestProject>\s*false|TestCaseFilter|RunSettings|DefaultItemExcludes|EnableDefaultCompileItems/i,
})

const isRemark = (line: string): boolean => /^\s*(#|\/\/|$)/.test(line)

/** For a file that is only about a runner. Its words count, and not how they are laid out. */
export const everyRow: RowReader = (text) =>
  linesOf(text).map((line) =>
    isRemark(line) ? idle(line) : { ...idle(line), settings: wordsOf(line).map((word) => [word]) },
  )

export const pythonProjectRows: RowReader = (text, reading) =>
  text.split(/^(?=\[)/m).flatMap((section) => {
    const tool = /^\[(tool[.:](?:pytest|coverage|tox)[^\]]*)/.exec(section)?.[1]
    if (tool === undefined) return linesOf(section).map(idle)
    return (reading.known.has(tool) ? everyRow : settingRows)(section, reading)
  })
