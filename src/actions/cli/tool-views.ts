// The action table's views on the command line, each field as a flag of its name.
import { parseArgs } from 'node:util'
import { didYouMean } from '../../base/did-you-mean.ts'
import { lines } from '../../base/text.ts'
import { parseJson } from '../../base/validation.ts'
import type { StateFolder } from '../../store/folder.ts'
import { Journal } from '../../store/journal/journal.ts'
import { ACTIONS } from '../tool/catalogue.ts'
import type { Action } from '../tool/define.ts'
import { fieldsFor } from '../tool/fields.ts'
import { healthOf, read } from './views.ts'

export const CLI_VIEWS = ACTIONS.filter(({ view }) => view)

const flagsOf = ({ view }: Action): string[] => Object.keys(view?.input.shape ?? {})

export const viewUsage = (action: Action): string =>
  [action.name, ...flagsOf(action).map((flag) => `[--${flag} …]`)].join(' ')

export const viewsHelp = (): string =>
  lines('Views of the teamwork tool:', ...CLI_VIEWS.map((action) => `  ${viewUsage(action)}\n      ${action.summary}`))

/** Throws on misuse. */
export function readView(
  verb: string,
  args: string[],
  verbs: string[],
): (folder: StateFolder) => string | Promise<string> {
  const action = CLI_VIEWS.find(({ name }) => name === verb)
  if (!action?.view) {
    const isAgents = ACTIONS.some(({ name }) => name === verb)
    const hint = didYouMean(verb, [...verbs, ...CLI_VIEWS.map(({ name }) => name)])
    throw new Error(isAgents ? `${verb} is an action for agents, in DSH.` : `Unknown command: ${verb}${hint}`)
  }
  const { view } = action
  const fields = fieldsFor(action, readFlags(action, args))
  return (folder) => {
    const journal = new Journal(folder.journalPath)
    return view.show(fields, { root: folder.workspace, state: read(journal), health: () => healthOf(journal) })
  }
}

/** A word without a flag is the value of the first field. */
function readFlags(action: Action, args: string[]): Record<string, unknown> {
  const flags = flagsOf(action)
  const options = Object.fromEntries([...flags, 'cwd'].map((flag) => [flag, { type: 'string' } as const]))
  const { values, positionals } = parseArgs({
    args,
    options: { ...options, json: { type: 'boolean' } },
    allowPositionals: true,
  })
  const given: Record<string, unknown> = {}
  const words = positionals.slice(1).join(' ')
  if (words !== '') {
    const [first] = flags
    if (first === undefined) throw new Error(`${action.name} takes no argument.`)
    given[first] = words
  }
  for (const [flag, value] of Object.entries(values)) if (flags.includes(flag)) given[flag] = value
  if (typeof given.files === 'string') given.files = parseJson(given.files, given.files.split(','))
  return given
}
