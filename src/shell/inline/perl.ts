// Perl cannot be parsed without running it, so this reads only the plain forms and calls the rest opaque.
import { expandGlob } from '../glob.ts'
import type { Site } from '../site.ts'
import { isKnown, UNKNOWN, words } from '../text.ts'

const STRING = String.raw`"(?:[^"\\]|\\.){0,500}"|'[^']{0,500}'`
const TERM = String.raw`(?:${STRING}|\$\w+(?:\[\d\])?)`
const EXPRESSION = String.raw`${TERM}(?:\s?\.\s?${TERM}){0,8}`
const ARGUMENTS = String.raw`(?:glob\s?\(?\s?(?:${STRING})|qw[(/][^)/]{0,500}[)/]|<[^<>\s]{1,200}>|@ARGV|${EXPRESSION}|0\d{3})`
const STEP = new RegExp(
  String.raw`${STRING}|\b(?:s|tr|y)/(?:[^/\\]|\\.){0,500}/(?:[^/\\]|\\.){0,500}/[a-df-z]*\b(?!e)|\$(\w+)\s?(\.?=(?![=~])|=~)\s?(${EXPRESSION}(?=\s?;))?|(?<![$@%])\b([A-Za-z_][\w:]*)|(\x60)`,
  'g',
)
const ARGUMENT = new RegExp(String.raw`[\s(,]{0,9}(?:=>\s?)?(${ARGUMENTS})`, 'y')
const HANDLE = /[\s(]{0,9}(?:my\s|local\s)?[$*]?\w+\s?,/y

const HARMLESS_MODULES =
  /^(strict|warnings|utf8|feature|v?5.*|open|JSON(::PP)?|POSIX|(List|Scalar)::Util|Data::Dumper|Digest::\w+|MIME::Base64|Encode|Time::\w+|Cwd|Text::\w+|File::(Copy|Path|Basename|Spec))$/
const UNFOLLOWED = new Set(
  words('qx exec fork eval do require sysopen truncate syscall dbmopen chdir chown pipe dircopy ARGVOUT'),
)
const RUBY_EFFECTS =
  /\b(File\.(?!read|exist|foreach|basename|size|join)|IO\.|FileUtils|Dir\.(?!glob)|Pathname|system|exec|spawn|eval|open|load|require\s?\(?["'](?!json|yaml|csv|set))|`|%x|\bsend\b/

export function followPerl(site: Site, source: string, argv: string[], language: string): void {
  site.analysis.spend(source.length / 4)
  if (!isKnown(source) || (language === 'ruby' ? RUBY_EFFECTS.test(source) : /\$\^I|\/\w*ee\b/.test(source)))
    site.opaque()
  if (language === 'ruby') {
    const writes =
      /\b(?:File|IO)\.(?:write|binwrite|delete|unlink|open(?=[( ]\s?["'][^"'#]{1,300}["'],\s?["'][wa]))[( ]\s?["']([^"'#]{1,300})["']/g
    for (const [, file = ''] of source.matchAll(writes)) site.write(file)
    return
  }
  for (const [, variable = ''] of source.matchAll(/\$ENV\{["']?(\w+)/g)) site.analysis.variables.add(variable)
  const variables = new Map(argv.map((value, index) => [`ARGV[${index}]`, value]))
  const valueOf = (expression: string): string[] => {
    if (expression === '@ARGV') return argv
    if (/^(glob|<)/.test(expression))
      return expandGlob(site, expression.replace(/^glob[\s(]*["']|^<|["'>]$/g, '').replace(/\$/, UNKNOWN))
    if (expression.startsWith('qw')) return words(expression.slice(3, -1))
    const fill = (text: string): string =>
      text.replace(/\$\{?(\w+(?:\[\d\])?)\}?|@\w|\\/g, (_, name: string) => variables.get(name) ?? UNKNOWN)
    const terms = expression.match(new RegExp(TERM, 'g')) ?? [expression]
    return [
      site.analysis.made(
        terms.map((term) => (term.startsWith("'") ? term.slice(1, -1) : fill(term.replace(/^"|"$/g, '')))).join(''),
      ),
    ]
  }
  /** The arguments from here on; ends with an unknown one unless the call visibly ends there. */
  const argumentsAt = (start: number): string[] => {
    const values: string[] = []
    let at = (ARGUMENT.lastIndex = start)
    for (let found = ARGUMENT.exec(source); found && values.length < 1_000; found = ARGUMENT.exec(source)) {
      at = ARGUMENT.lastIndex
      values.push(...valueOf(found[1] ?? ''))
    }
    site.analysis.spend(values.length)
    const ended = values.length > 0 && /^\s*($|[);}]|(or|and|if|unless)\b|\|\|)/.test(source.slice(at, at + 20))
    return ended ? values : [...values.slice(0, -1), UNKNOWN, UNKNOWN]
  }

  for (const step of source.matchAll(STEP)) {
    const [whole, variable, operator, assigned, word = '', backtick] = step
    const after = step.index + whole.length
    const plainly = operator === '=' && assigned !== undefined && !variables.has(variable ?? '')
    if (variable !== undefined) variables.set(variable, plainly ? (valueOf(assigned)[0] ?? UNKNOWN) : UNKNOWN)
    else if (word === 'use') {
      if (!HARMLESS_MODULES.test(/^\s*([\w:.]+)/.exec(source.slice(after, after + 80))?.[1] ?? '')) site.opaque()
    } else if (word === 'open') {
      HANDLE.lastIndex = after
      open(site, HANDLE.test(source) ? argumentsAt(HANDLE.lastIndex) : [UNKNOWN])
    } else if (backtick || UNFOLLOWED.has(word) || whole.includes('@{[')) site.opaque()
    else if (!/qw[(/][\w\s]*$/.test(source.slice(Math.max(step.index - 40, 0), step.index)))
      call(site, word.split('::').at(-1) ?? '', () => argumentsAt(after))
  }
}

function open(site: Site, [first = '', second]: string[]): void {
  const [, mode = '', rest = ''] = /^\s*([+<>|-]*)(?::\S*)?\s*(.*)/s.exec(first) ?? []
  const file = second ?? rest
  if (mode.includes('|') || file.trimEnd().endsWith('|') || (mode === '' && !isKnown(first))) site.opaque()
  else if (/[>+]/.test(mode)) site.write(file)
  else site.read(file)
}

function call(site: Site, name: string, given: () => string[]): void {
  if (/^(unlink|rmtree|remove_tree)$/.test(name)) for (const file of given()) site.remove(file, name !== 'unlink')
  else if (name === 'chmod') for (const file of given().slice(1)) site.write(file)
  else if (name === 'system') {
    const argv = given()
    void (argv.length === 1 ? site.runBash(argv[0] ?? '') : site.run(argv))
  } else if (/^(rename|move|mv|copy|cp|symlink|link)$/.test(name)) {
    const [source = UNKNOWN, destination = UNKNOWN] = given()
    if (name.endsWith('link')) site.link(destination, source)
    else site[name.startsWith('c') ? 'copy' : 'move'](source, site.into(source, destination))
  }
}
