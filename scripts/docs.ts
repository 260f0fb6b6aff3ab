// Writes the docs' reference tables from the code.
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { format, resolveConfig } from 'prettier'
import type { z } from 'zod'
import { callersText } from '../src/actions/tool/define.ts'
import { ACTIONS, jsonSchemaOf } from '../src/actions/tool/catalogue.ts'
import { CLI_USAGE } from '../src/actions/cli/main.ts'
import { CLI_VIEWS, viewUsage } from '../src/actions/cli/tool-views.ts'
import { COMMANDS } from '../src/actions/owner/slash.ts'
import { REFUSALS } from '../src/base/refusal-codes.ts'
import { configSchema } from '../src/runtime/config.ts'

const DOCS = join(import.meta.dirname, '../docs')
const SECTION = /(<!-- generated: (\w+) -->)[^]*?(<!-- end -->)/g

const code = (text: string): string => `\`${text}\``

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [header, header.map(() => '---'), ...rows].map(line).join('\n')
}

function settingsOf({ properties = {} }: z.core.JSONSchema.JSONSchema, prefix = ''): string[][] {
  return Object.entries(properties).flatMap(([name, field]) => {
    if (typeof field === 'boolean') return []
    const fallback = field.default === undefined ? 'None' : code(String(field.default))
    const own = field.description === undefined ? [] : [[code(prefix + name), field.description, fallback]]
    return [...own, ...settingsOf(field, `${prefix}${name}.`)]
  })
}

const SECTIONS: Record<string, string> = {
  commands: table(
    ['Command', 'Does'],
    COMMANDS.map(({ name, hint, description }) => [code(`/${name} ${hint ?? ''}`.trim()), description]),
  ),
  cli: table(
    ['Command', 'Does'],
    CLI_USAGE.map(([typed, summary]) => [code(`dsh-teamwork ${typed}`), summary]),
  ),
  actions: table(
    ['Action', 'Caller', 'Fields', 'Does'],
    ACTIONS.map(({ name, callers, input, summary, forLead }) => [
      code(name),
      callersText(callers),
      name === 'plan' ? '[The plan](campaigns.md#the-plan)' : Object.keys(input.shape).map(code).join(', '),
      forLead ? `${summary} For the lead: ${forLead.summary}` : summary,
    ]),
  ),
  views: ['```sh', ...CLI_VIEWS.map((view) => `dsh-teamwork ${viewUsage(view)}`), '```'].join('\n'),
  config: table(['Setting', 'Meaning', 'Default'], settingsOf(jsonSchemaOf(configSchema))),
  refusals: table(
    ['Code', 'Cause'],
    Object.entries(REFUSALS).map(([name, cause]) => [code(name), cause]),
  ),
}

/** Each page that holds a generated section, as it is and as it should be. */
export async function generatedPages(): Promise<{ path: string; written: string; wanted: string }[]> {
  const pages = globSync('*.md', { cwd: DOCS }).map((name) => join(DOCS, name))
  const filled = pages.map(async (path) => {
    const written = readFileSync(path, 'utf8')
    const text = written.replace(
      SECTION,
      (_all, start: string, name: string, end: string) => `${start}\n\n${SECTIONS[name]}\n\n${end}`,
    )
    return written.includes('<!-- generated')
      ? { path, written, wanted: await format(text, { ...(await resolveConfig(path)), filepath: path }) }
      : []
  })
  return (await Promise.all(filled)).flat()
}

if (import.meta.main) for (const { path, wanted } of await generatedPages()) writeFileSync(path, wanted)
