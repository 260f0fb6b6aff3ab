// A first draft of a plan, from a template and the repository's real folders and commands.
import { grouped } from '../../base/group-by.ts'
import { isWithin } from '../../base/paths.ts'
import { oneLine } from '../../base/text.ts'
import { isSource } from '../files/changes.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { isDocument } from './expand-pattern.ts'
import type { Playbook, Step, Template } from './playbook.ts'
import { asksForChange, mentioned } from './suggest-preset.ts'

export interface Layout {
  files: string[]
  test?: string
  lint?: string
}

const NOT_SOURCE = /^(\.|(docs?|examples?|vendor|third_party|dist|build|node_modules)\/)|\.config\.\w+$|\/\./
/** Words that an objective holds whether or not it means a file of that name. */
const COMMON =
  /^(.|an|as|at|by|in|is|it|of|on|to|add|all|and|app|fix|for|get|new|set|the|use|bug|code|file|main|index|support|update)$/
const MAX_PARTS = 6
const MAX_PLACES = 12
const FALLBACK = 'feature'

/** The template whose words the objective holds. A longer word says more, and a project's own template comes first. */
export function templateFor({ templates }: Playbook, objective: string): Template | undefined {
  // A Chinese character says about as much as three letters.
  const weightOf = ({ words }: Template): number =>
    Math.max(
      0,
      ...words.map((word) => (mentioned(objective, [word]) ? word.replace(/\p{Script=Han}/gu, '...').length : 0)),
    )
  const [best] = [...templates.values()]
    .toReversed()
    .filter((each) => weightOf(each) > 0 && !(each.pattern === 'research' && asksForChange(objective)))
    .toSorted((a, b) => weightOf(b) - weightOf(a))
  return best ?? templates.get(FALLBACK)
}

/** The entries directly in `folder` that hold these files, each with its own. */
function entriesOf(files: string[], folder = ''): Map<string, string[]> {
  const depth = folder === '' ? 1 : folder.split('/').length + 1
  return grouped(files, (path) => path.split('/', depth).join('/'))
}

/** The first level at which the files branch, largest part first. */
function partsOf(files: string[], folder = ''): string[] {
  const entries = [...entriesOf(files, folder)].toSorted(([, a], [, b]) => b.length - a.length)
  const [[largest, held] = ['', []]] = entries
  const isDominant = held.length > 1 && held.length >= files.length * 0.8
  const rest = entries.slice(isDominant ? 1 : 0).map(([place]) => place)
  return isDominant ? [...partsOf(held, largest), ...rest] : rest
}

/** The places among these files that the objective names, by path or by a folder's or file's own name. */
function namedIn(objective: string, files: string[]): string[] {
  const words = new Set(
    objective
      .toLowerCase()
      .replaceAll('\\', '/')
      .match(/[\w./@-]*\w/g)
      ?.map((word) => word.replace(/^\.\//, '')),
  )
  const places = new Set(
    files.flatMap((path) => path.split('/').map((_, index, all) => all.slice(0, index + 1).join('/'))),
  )
  const nameOf = (place: string): string => place.slice(place.lastIndexOf('/') + 1).toLowerCase()
  const byPath = [...places].filter((place) => words.has(place.toLowerCase()) && /[/.]/.test(place))
  const byName = [...places].filter((place) =>
    [nameOf(place), nameOf(place).replace(/\..*/, '')].some((name) => words.has(name) && !COMMON.test(name)),
  )
  const found = byPath.length > 0 ? byPath : byName
  return found.length > MAX_PLACES
    ? []
    : found.filter((place) => !found.some((other) => other !== place && isWithin(other, place)))
}

/** Where a template's words for files point in this repository. */
interface Places {
  source: string[]
  tests: string[]
  docs: string[]
  /** The source in up to `MAX_PARTS` shares, for steps that are done once for each. */
  shares: string[][]
}

function placesIn(files: string[], objective: string): Places {
  const isFile = new Set(files)
  const spelled = (place: string): string => (isFile.has(place) ? place : `${place}/**`)
  const code = files.filter((path) => isSource(path) && !NOT_SOURCE.test(path))
  const source = code.filter((path) => !isTestMaterial(path))
  const named = namedIn(objective, source)
  const roots = named.length > 0 ? named : [...entriesOf(source).keys()]
  const parts = (named.length > 0 ? named : partsOf(source)).map(spelled)
  const documents = [...entriesOf(files.filter(isDocument)).keys()]
    .filter((place) => /^(readme|docs?\b)/i.test(place))
    .map((place) => (isFile.has(place) ? place : `${place}/**/*.md`))
  const usualTests = source.some((path) => /\.(rs|py)$/.test(path)) ? 'tests/**' : 'test/**'
  return {
    source: orElse(roots.map(spelled), 'src/**'),
    tests: orElse(testPlaces(code.filter(isTestMaterial)), usualTests),
    docs: orElse(documents, 'README.md'),
    shares: parts.slice(0, MAX_PARTS).map((_, share) => parts.filter((_part, at) => at % MAX_PARTS === share)),
  }
}

function testPlaces(tests: string[]): string[] {
  const folders = tests.flatMap((path) => /^(.*?\b(tests?|specs?|__tests__|e2e))\//.exec(path)?.[1] ?? [])
  if (folders.length > 0) return folders.map((folder) => `${folder}/**`)
  // Tests that sit beside the source are found by their ending.
  return tests.flatMap((path) => /[._](test|spec)\.\w+$/.exec(path)?.[0] ?? []).map((ending) => `**/*${ending}`)
}

function orElse(places: string[], otherwise: string): string[] {
  return places.length > 0 ? [...new Set(places)].slice(0, MAX_PLACES) : [otherwise]
}

/** The milestones that a step becomes, each with the source that is its own. */
function sharesOf({ id, per_folder }: Step, { shares, source }: Places): { id: string; source: string[] }[] {
  if (!per_folder || shares.length < 2) return [{ id, source }]
  return shares.map((share, index) => ({ id: `${id}-${index + 1}`, source: share }))
}

function filesOf({ writes }: Step, places: Omit<Places, 'shares'>): string[] {
  const isPlace = (word: string): word is keyof typeof places =>
    word === 'source' || word === 'tests' || word === 'docs'
  return [...new Set(writes.flatMap((word) => (isPlace(word) ? places[word] : word)))]
}

function commandOf({ check }: Step, layout: Layout): string | undefined {
  return check === 'test' || check === 'lint' ? layout[check] : check
}

export function decompose(objective: string, template: Template, layout: Layout): Record<string, unknown> {
  const places = placesIn(layout.files, objective)
  const milestones = template.milestones.flatMap((step) => {
    const after = template.milestones
      .filter((each) => step.blocked_by?.includes(each.id))
      .flatMap((each) => sharesOf(each, places).map(({ id }) => id))
    return sharesOf(step, places).map(({ id, source }) => ({
      id,
      deliverable: `${step.deliverable}${step.per_folder ? ` Your part: ${source.join(', ')}.` : ''} The job: ${oneLine(objective, 600)}`,
      files: filesOf(step, { ...places, source }),
      acceptance: step.acceptance,
      check: commandOf(step, layout),
      blocked_by: after.length > 0 ? after : undefined,
      owner_role: step.owner_role,
      verified_by: step.verified_by,
    }))
  })
  const commands = template.pattern === 'research' ? [] : [layout.test, layout.lint].filter(Boolean)
  const check = commands.length > 0 ? commands.join(' && ') : undefined
  return { action: 'plan', template: template.name, pattern: template.pattern, milestones, check }
}
