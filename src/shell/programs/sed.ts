import type { Analysis } from '../analysis.ts'
import { boundedRegex, fromBasicRegex } from '../glob.ts'
import { baseName, dirName, isKnown, under } from '../text.ts'
import { inputOf, writer, type Program } from './program.ts'
import { mapLines } from './streams.ts'

interface Substitution {
  pattern: string
  replacement: string
  flags: string
}

interface Script {
  writes: string[]
  /** It runs commands, or is not understood. */
  opaque: boolean
  /** Present if the script is nothing but substitutions on every line. */
  substitutions: Substitution[] | undefined
}

function readScript(text: string): Script {
  const script: Script = { writes: [], opaque: !isKnown(text), substitutions: [] }
  let at = 0
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at
    const taken = pattern.exec(text)?.[0] ?? ''
    at += taken.length
    return taken
  }
  const delimited = (delimiter: string, isRegex: boolean): string => {
    const start = at
    while (at < text.length && text[at] !== delimiter) {
      if (!isRegex || !take(/\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,100}\]/y)) at += text[at] === '\\' ? 2 : 1
    }
    script.opaque ||= at >= text.length
    return text.slice(start, at++)
  }
  for (take(/[\s;]*/y); at < text.length; take(/[\s;]*/y)) {
    const start = at
    for (take(/[\d$,~+! ]*/y); text[at] === '/' || text[at] === '\\'; take(/[IM]*[\d$,~+! ]*/y)) {
      delimited(take(/\\.|\//sy).at(-1) ?? text.charAt(at++), true)
    }
    const addressed = at > start
    const command = text.charAt(at++)
    if (command !== 's' || addressed) script.substitutions = undefined
    if (command === 's' || command === 'y') {
      const delimiter = text.charAt(at++)
      const [pattern, replacement] = [delimited(delimiter, command === 's'), delimited(delimiter, false)]
      const flags = take(/[gpiImMe\d]*/y)
      script.substitutions?.push({ pattern: pattern.replaceAll(`\\${delimiter}`, delimiter), replacement, flags })
      script.opaque ||= flags.includes('e')
    } else if ('wW'.includes(command)) script.writes.push(take(/.*/y).trim())
    else if ('aic'.includes(command)) while (take(/.*/y).endsWith('\\')) at++
    else if ('rR#'.includes(command)) take(/.*/y)
    else if (':btTqQl'.includes(command)) take(/[^;\n}]*/y)
    else script.opaque ||= !'{}=dDgGhHnNpPxzF'.includes(command)
  }
  return script
}

function substitute(analysis: Analysis, line: string, steps: Substitution[], extended: boolean): string | undefined {
  let text = line
  for (const { pattern, replacement, flags } of steps) {
    const plain = /^[gi]*$/.test(flags) && !/\\[a-zA-Z]/.test(replacement)
    const regex = plain ? boundedRegex(analysis, extended ? pattern : fromBasicRegex(pattern), flags, text) : undefined
    if (!regex) return undefined
    const template = replacement.replace(/\\(.)|[&$]/gs, (mark, char?: string) =>
      char === undefined ? `$${mark}` : /\d/.test(char) ? `$${char}` : char.replace('$', '$$$$'),
    )
    text = analysis.made(text.replace(regex, template))
  }
  return text
}

export const sed: Program = writer({ valued: 'e f l expression file', attached: 'i' }, (options, call) => {
  const { site } = call
  const { operands } = options
  const inPlace = options.has('i in-place')
  // BSD's form: sed -i '' …
  if (inPlace && operands[0] === '') operands.shift()
  const fromFiles = options.values('f file').map((file) => site.read(file)())
  const texts = options.has('e expression f file')
    ? [...options.values('e expression'), ...fromFiles]
    : operands.splice(0, 1)
  const { writes, opaque, substitutions } = readScript(texts.join('\n'))
  if (opaque || !options.hasOnly(KNOWN_OPTIONS)) site.opaque()
  for (const file of writes) site.write(file)
  const input = inputOf(call, operands)
  if (!inPlace) {
    return mapLines(input, (lines) => {
      const changed = lines.map(
        (line) => substitutions && substitute(site.analysis, line, substitutions, options.has('E r')),
      )
      return options.hasOnly('e E r') && changed.every((line) => line !== undefined) ? changed : undefined
    })
  }
  const suffix = options.value('i in-place')
  for (const file of operands) {
    if (suffix)
      site.replace(suffix.includes('*') ? under(dirName(file), suffix.replaceAll('*', baseName(file))) : file + suffix)
    if (options.has('follow-symlinks')) site.write(file)
    else site.replace(file)
  }
  return undefined
})

const KNOWN_OPTIONS = `e f l i n E r s u z expression file in-place quiet silent regexp-extended separate unbuffered
  null-data posix debug sandbox follow-symlinks`
