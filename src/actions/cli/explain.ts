// `dsh-teamwork explain`: what the guard reads in a command. It needs no campaign.
import { lstatSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { describeIssues, parseJson } from '../../base/validation.ts'
import { asRefusal, Refusal } from '../../base/refusal.ts'
import { exactly, lines, listed } from '../../base/text.ts'
import { analyze, type Dialect } from '../../shell/analyze.ts'
import { rewritesFiles, type Effects } from '../../shell/effects.ts'
import { UNKNOWN } from '../../shell/text.ts'
import { relativeWithin } from '../../workspace/paths.ts'

const question = z.object({ shell: z.enum(['bash', 'pwsh']), command: z.string() })

export interface Explanation {
  writes: string[]
  opaque: boolean
}

const effectsOf = (root: string, shell: Dialect, command: string): Effects =>
  analyze(shell, command, { cwd: root, variables: new Map() })

function explanationOf(root: string, effects: Effects): Explanation {
  const swept = effects.tree.filter(rewritesFiles).flatMap(({ places }) => places)
  const targets = [
    ...effects.writes,
    ...swept.map((path) => ({ path, folder: lstatSync(path, { throwIfNoEntry: false })?.isDirectory() })),
  ]
  const writes = targets.flatMap(({ path, folder }) => {
    if (folder && relativeWithin(path, root) !== undefined) return './'
    const relative = relativeWithin(root, path)
    if (relative === undefined) return []
    return folder ? `${relative}/` : relative
  })
  return { writes: [...new Set(writes)].toSorted(), opaque: effects.opaque }
}

export function explain(root: string, shell: Dialect, command: string): Explanation {
  return explanationOf(root, effectsOf(root, shell, command))
}

export function explainToPerson(root: string, shell: Dialect, command: string): string {
  const effects = effectsOf(root, shell, command)
  const { writes, opaque } = explanationOf(root, effects)
  const outside = effects.writes.map(({ path }) => path).filter((path) => relativeWithin(root, path) === undefined)
  const shown = (text: string): string => text.replaceAll(UNKNOWN, '…')
  return lines(
    writes.length > 0 ? `Writes: ${listed(writes, 100)}` : !opaque && 'Writes nothing in the workspace.',
    outside.length > 0 && `Writes outside it: ${listed(outside, 100)}`,
    ...effects.tree.map(
      ({ command: words }) => `Depends on whose changes are in the tree: ${exactly(shown(words.join(' ')))}`,
    ),
    effects.addresses.length > 0 && `Connects to: ${listed(effects.addresses.map(shown))}`,
    opaque && 'Opaque: it may write files that cannot be named in advance. It would run, and be checked afterwards.',
  )
}

/** Answers each line of the standard input with one line. False if any of them was refused. */
export async function explainLines(root: string): Promise<boolean> {
  let allAnswered = true
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === '') continue
    try {
      const input = parseJson(line.trim(), line)
      const parsed = question.safeParse(input)
      if (!parsed.success) {
        throw new Refusal(
          'BAD_INPUT',
          `${describeIssues(question, input).join('; ')}.`,
          'Send {"shell":"bash","command":"ls"} on one line.',
        )
      }
      console.log(JSON.stringify(explain(root, parsed.data.shell, parsed.data.command)))
    } catch (error) {
      const { code, message } = asRefusal(error)
      console.log(JSON.stringify({ writes: [], opaque: true, error: { code, message } }))
      allAnswered = false
    }
  }
  return allAnswered
}
