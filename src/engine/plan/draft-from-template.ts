// A first draft of a plan, from a template and the repository's real folders and commands.
import { grouped } from '../../base/group-by.ts'
import { isWithin } from '../files/globs.ts'
import { isDocument } from './expand-pattern.ts'
import type { Playbook, Step, Template } from './playbook.ts'
import { isTestMaterial } from '../proof/test-files.ts'
import { asksForChange, mentioned } from './suggest-preset.ts'
import { oneLine } from '../../base/text.ts'

export interface Layout {
  files: string[]
  test?: string
  lint?: string
}

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|m|ex|exs|dart|lua|sh|ps1|sql)$/i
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

export function decompose(
  objective: string,
  template: Template,
  { files, test, lint }: Layout,
): Record<string, unknown> {
  const isFile = new Set(files)
  const spelled = (place: string): string => (isFile.has(place) ? place : `${place}/**`)
  const code = files.filter((path) => SOURCE.test(path) && !NOT_SOURCE.test(path))
  const [source, tests] = [code.filter((path) => !isTestMaterial(path)), code.filter(isTestMaterial)]
  const named = namedIn(objective, source)
  const parts = named.length > 0 ? named : partsOf(source)
  const roots = named.length > 0 ? named : [...entriesOf(source).keys()]
  const testFolders = tests.flatMap((path) => /^(.*?\b(tests?|specs?|__tests__|e2e))\//.exec(path)?.[1] ?? [])
  // Tests that sit beside the source are found by their ending.
  const testEndings = tests
    .flatMap((path) => /[._](test|spec)\.\w+$/.exec(path)?.[0] ?? [])
    .map((ending) => `**/*${ending}`)
  const documents = [...entriesOf(files.filter(isDocument)).keys()].filter((place) => /^(readme|docs?\b)/i.test(place))
  const orElse = (places: string[], otherwise: string): string[] =>
    places.length > 0 ? [...new Set(places)].slice(0, MAX_PLACES) : [otherwise]
  const places: Record<string, string[]> = {
    source: orElse(roots.map(spelled), 'src/**'),
    tests: orElse(
      testFolders.length > 0 ? testFolders.map(spelled) : testEndings,
      source.some((path) => /\.(rs|py)$/.test(path)) ? 'tests/**' : 'test/**',
    ),
    docs: orElse(
      documents.map((place) => (isFile.has(place) ? place : `${place}/**/*.md`)),
      'README.md',
    ),
  }
  const groups = Array.from({ length: Math.min(MAX_PARTS, parts.length) }, (_, index) =>
    parts.filter((_part, at) => at % MAX_PARTS === index),
  )
  const idsOf = ({ id, per_folder }: Step): string[] =>
    per_folder && groups.length > 1 ? groups.map((_, index) => `${id}-${index + 1}`) : [id]
  const milestones = template.milestones.flatMap((step) =>
    idsOf(step).map((id, index, all) => {
      const own = all.length > 1 ? (groups[index] ?? []).map(spelled) : (places.source ?? [])
      const written = step.writes.flatMap((word) =>
        word === 'source' ? own : Object.hasOwn(places, word) ? (places[word] ?? []) : word,
      )
      const after = template.milestones.filter((each) => step.blocked_by?.includes(each.id)).flatMap(idsOf)
      return {
        id,
        deliverable: `${step.deliverable}${step.per_folder ? ` Your part: ${own.join(', ')}.` : ''} The job: ${oneLine(objective, 600)}`,
        files: [...new Set(written)],
        acceptance: step.acceptance,
        check: step.check === 'test' ? test : step.check === 'lint' ? lint : step.check,
        blocked_by: after.length > 0 ? after : undefined,
        owner_role: step.owner_role,
        verified_by: step.verified_by,
      }
    }),
  )
  const check = template.pattern === 'research' ? undefined : [test, lint].filter(Boolean).join(' && ') || undefined
  return { action: 'plan', template: template.name, pattern: template.pattern, milestones, check }
}
