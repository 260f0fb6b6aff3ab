/** Stands for text that cannot be known in advance. No real argument can hold it, and it survives concatenation. */
export const UNKNOWN = '\0'

export const isKnown = (text: string): boolean => !text.includes(UNKNOWN)

/** What a command prints. Lazy, so that a listing nobody acts on never walks the disk. */
export type Output = () => string

export const unknownOutput: Output = () => UNKNOWN

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
}

export const asLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('')

export const words = (list: string): string[] => list.trim().split(/\s+/).filter(Boolean)

/** Words as one command line, in a form that bash reads back as the same words. */
export function spelled(argv: string[]): string {
  const spell = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)
  return argv.map(spell).join(' ')
}

/** The same entry under each of several space-separated names. */
export function alike<Entry>(names: string, entry: Entry): [string, Entry][] {
  return words(names).map((name) => [name, entry])
}

export function baseName(path: string): string {
  return path.split('/').findLast((segment) => segment !== '') ?? path.slice(0, 1)
}

export function dirName(path: string): string {
  const name = baseName(path)
  const head = path.slice(0, path.lastIndexOf(name))
  return head === '' ? (name === '/' ? '/' : '.') : head.slice(0, -1) || '/'
}

/** The extension with its dot, or ''. */
export function extensionOf(path: string): string {
  const name = baseName(path)
  return name.lastIndexOf('.') > 0 ? name.slice(name.lastIndexOf('.')) : ''
}

export const withoutExtension = (path: string): string => path.slice(0, path.length - extensionOf(path).length)

export const under = (folder: string, name: string): string =>
  folder === '' || folder.endsWith('/') ? folder + name : `${folder}/${name}`

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '0': '\u001E' }

/** The separator of `find -print0` and `xargs -0`; the real one is taken by UNKNOWN. */
export const NUL = '\u001E'

export function unescape(text: string): string {
  return text.replace(
    /\\(000|.)/gs,
    (whole, char: string) => ESCAPES[char.charAt(0)] ?? (/\w/.test(char) ? whole : char),
  )
}
