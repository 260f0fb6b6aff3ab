// Builds messages, and keeps other people's text from posing as ours inside them.

/** Other people's text on one line: it can neither pose as a line of ours nor drive a terminal. */
export function oneLine(text: string, limit = Infinity): string {
  const flat = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim()
  return flat.length > limit ? `${flat.slice(0, limit - 1).toWellFormed()}…` : flat
}

/** A command exactly as it will run: quoted and escaped if it holds anything that would not show. */
export function exactly(command: string): string {
  const hidden = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu
  if (command.search(hidden) === -1) return command
  return JSON.stringify(command).replace(hidden, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`)
}

/** A Markdown code block that its content cannot close. */
export function fenced(text: string): string {
  let longest = 2
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.trimEnd()}\n${fence}`
}

export function listed(items: Iterable<string>, limit = 8): string {
  const all = [...items]
  const shown = all.slice(0, limit).map((item) => exactly(item))
  return all.length > limit ? `${shown.join(', ')} and ${all.length - limit} more` : shown.join(', ')
}

/** Not `toLocaleString`, whose first call costs a third of a Node start. */
export const figure = (count: number): string => String(count).replace(/(?<=^\d+)(?=(\d{3})+(\.|$))/g, ',')

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** A piece of text that may be left out. */
export type Part = string | false | undefined

export const present = (parts: Part[]): string[] => parts.filter((part) => typeof part === 'string').filter(Boolean)

export const lines = (...parts: Part[]): string => present(parts).join('\n')
export const paragraphs = (...parts: Part[]): string => present(parts).join('\n\n')

/** Keeps the start and the end of long output, where failures usually are. */
export function clipped(text: string, limit: number): string {
  if (text.length <= limit) return text
  const head = text.slice(0, limit / 3)
  const tail = text.slice((-limit * 2) / 3)
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out …]\n${tail}`.toWellFormed()
}

/** Text by users and other agents goes in a block, so that it cannot pose as part of the message. */
export const quoted = (title: string, text: string | undefined): string | false =>
  text !== undefined && text !== '' && `${title}:\n${fenced(text)}`
