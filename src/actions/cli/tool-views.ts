// The action table's views on the command line, each field as a flag of its name.
import { parseArgs } from 'node:util'
import { parseJson } from '../../base/validation.ts'
import { didYouMean } from '../../base/did-you-mean.ts'
import { lines } from '../../base/text.ts'
import type { StateFolder } from '../../store/folder.ts'
import { Journal } from '../../store/journal/journal.ts'
import type { Action } from '../tool/define.ts'
import { ACTIONS } from '../tool/catalogue.ts'
import { read } from './views.ts'
import { fieldsFor } from '../tool/fields.ts'

export const CLI_VIEWS = ACTIONS.filter(({ show }) => show)

const flagsOf = ({ input }: Action): string[] => Object.keys(input.shape).filter((field) => field !== 'set')

export const viewUsage = (view: Action): string =>
  [view.name, ...flagsOf(view).map((flag) => `[--${flag} …]`)].join(' ')

export const viewsHelp = (): string =>
  lines('Views of the teamwork tool:', ...CLI_VIEWS.map((view) => `  ${viewUsage(view)}\n      ${view.summary}`))

/** Throws on misuse. A word without a flag is the value of the first field. */
export function readView(
  verb: string,
  args: string[],
  verbs: string[],
): (folder: StateFolder) => string | Promise<string> {
  const view = CLI_VIEWS.find(({ name }) => name === verb)
  if (!view?.show) {
    const isAgents = ACTIONS.some(({ name }) => name === verb)
    const hint = didYouMean(verb, [...verbs, ...CLI_VIEWS.map(({ name }) => name)])
    throw new Error(isAgents ? `${verb} is an action for agents, in DSH.` : `Unknown command: ${verb}${hint}`)
  }
  const flags = flagsOf(view)
  const options = Object.fromEntries([...flags, 'cwd'].map((flag) => [flag, { type: 'string' } as const]))
  const { values, positionals } = parseArgs({
    args,
    options: { ...options, json: { type: 'boolean' } },
    allowPositionals: true,
  })
  const [first, words] = [flags[0], positionals.slice(1).join(' ')]
  if (words !== '' && first === undefined) throw new Error(`${verb} takes no argument.`)
  const given: Record<string, unknown> = { ...(words !== '' && { [first ?? '']: words }), ...values }
  const { files } = given
  const input = typeof files === 'string' ? { ...given, files: parseJson(files, files.split(',')) } : given
  const fields = fieldsFor(view, Object.fromEntries(Object.entries(input).filter(([field]) => flags.includes(field))))
  const { show } = view
  return (folder) => show(fields, { root: folder.workspace, ...read(new Journal(folder.journalPath)) })
}
