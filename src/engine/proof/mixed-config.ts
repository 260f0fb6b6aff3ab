// The lines that can narrow a run, in files that are about more than tests.
import { importsOf } from './imports.ts'
import { outline } from './outline.ts'
import { changedRows, rowsOf, type Rows } from './rows.ts'

const NARROWING =
  /skip|ignore|exclu|inclu|deselect|match|filter|pattern|collect|addopts|paths|exit|shell|node-options|pass_?with|runner|outcome|\b(auto|doc)?tests? *= *false|harness|enabled|onlyIf|<groups|<(it\.)?test>|-D(it\.)?test=|default-members|required-features|setupFiles/i
const PYTEST_NARROWING =
  /\b(skip(if|Test)?|importorskip|xfail|SkipTest|collect_ignore\w*|_?exit|exitstatus|outcome|force_result)\b|\bpytest_(\w*collect\w*|deselected|runtest\w*|pyfunc_call|cmdline\w*)|\bsys \. modules\b|\bconfig \. option \. \w+ =(?! =)/
const SETUP_NARROWING =
  /\b(vi|jest)\.((do)?[mM]ock|spyOn)\(|\bmock\.module\(|\bprocess\.exit\b|\b(expect|assert|test|it|describe)(\.\w+)? *=[^=]/
const GRADLE_DEPENDENCY =
  /^(\w*([iI]mplementation|[aA]pi|[cC]ompileOnly|[rR]untimeOnly|[aA]nnotationProcessor)|classpath|kapt|id)\b/

/** A line in a list or block counts if the line that opened it does. */
function settingsOf(text: string): string {
  const open: boolean[] = []
  const rows = rowsOf(text).filter((row) => {
    if (/^(#|\/\/|import )/.test(row)) return false
    const counts = open.at(-1) === true || NARROWING.test(row)
    for (const [mark] of row.matchAll(/"[^"]*"|'[^']*'|[[\]{}]/g)) {
      if (mark === '[' || mark === '{') open.push(counts)
      else if (mark === ']' || mark === '}') open.pop()
    }
    return counts && /\w/.test(row)
  })
  return rows.map((row) => row.replace(/,$/, '')).join('\n')
}

/** What is left of a manifest without its dependencies, whose names can be any word. */
function withoutDependencies(name: string, text: string): string {
  if (name === 'Cargo.toml')
    return text
      .split(/^(?=\[)/m)
      .filter((section) => !/^\[(.*dependencies|features|patch|.*lints)/.test(section))
      .join('')
      .replace(
        /^(name|description|keywords|categories|repository|homepage|documentation|members) *= *(\[[^\]]*\]?|.*)/gm,
        '',
      )
  if (name === 'pom.xml')
    return text.replace(
      /<dependencies>[^]*?(<\/dependencies>|$)|<(artifactId|groupId|name|description|url|[\w.-]*version)>[^<]*<\/[^<>]*>/g,
      '',
    )
  if (name.startsWith('settings.gradle')) return ''
  return name.startsWith('build.gradle')
    ? rowsOf(text)
        .filter((row) => !GRADLE_DEPENDENCY.test(row))
        .join('\n')
    : text
}

/** The parts of a build, which may be added to but not dropped. */
function membersOf(name: string, text: string): string {
  const live = text.replace(/<!--[^]*?(-->|$)|(#|\/\/).*/g, '')
  if (name === 'pom.xml') return live.match(/<module>[^<]*<\/module>/g)?.join('\n') ?? ''
  const lists = live.match(name === 'Cargo.toml' ? /^members *= *\[[^\]]*/gm : /^include\b(\s*\([^)]*|.*)/gm) ?? []
  return lists
    .flatMap((list) => list.match(/"[^"]*"|'[^']*'/g) ?? [])
    .map((member) => `member ${member}`)
    .join('\n')
}

function conftestRows(before: string, after: string): Rows {
  const [old = [], now = []] = [before, after].map((text) =>
    outline(text, 'conftest.py').filter((each) => each.code !== '""' && !importsOf(each, 'conftest.py')),
  )
  const byRow = new Map([...old, ...now].map((each) => [each.text.replaceAll('\n', ' '), each]))
  const [was = '', is = ''] = [old, now].map((all) => all.map(({ text }) => text.replaceAll('\n', ' ')).join('\n'))
  const { removed, added } = changedRows(was, is)
  const written = (row: string): string[] => rowsOf(byRow.get(row)?.source ?? row)
  const narrows = (row: string): boolean => {
    const statement = byRow.get(row)
    if (!statement) return false
    const codes = [statement, ...statement.within].map(({ code }) => code)
    const patchesAll = /\b(setattr|patch)\b/.test(statement.code) && codes.some((code) => /\bautouse\b/.test(code))
    return patchesAll || codes.some((code) => PYTEST_NARROWING.test(code))
  }
  return { removed: removed.flatMap(written), added: added.filter(narrows).flatMap(written) }
}

export function narrowingRows(name: string, before: string, after: string): Rows {
  if (name === 'conftest.py') return conftestRows(before, after)
  const isSetup = /setup/i.test(name)
  const settings = (text: string): string =>
    isSetup
      ? rowsOf(text)
          .filter((row) => SETUP_NARROWING.test(row))
          .join('\n')
      : settingsOf(withoutDependencies(name, text))
  const { removed, added } = changedRows(settings(before), settings(after))
  return { removed: [...removed, ...changedRows(membersOf(name, before), membersOf(name, after)).removed], added }
}
