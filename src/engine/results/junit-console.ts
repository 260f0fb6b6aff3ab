// JUnit run straight from java: version 4's JUnitCore, and the console launcher of later versions.
import { explain, figureOf, keep, type Finding, type Outcome, type Reader, type Reading } from './tally.ts'

const FAILURE = /^\d+\) (.+)\(([\w.$]+)\)$|^\d+\) ([\w.$]+)$/
const BRANCH = /^((?:[│| ] {2})*)(?:[├└]─|[+']--) (.+?) (✔|✘|↷|■|\[(?:OK|X|S|A)\])(?: (.*))?$/
const FIGURE = /^\[ +(\d+) (tests|containers) (successful|failed|skipped|aborted) +\]$/
const OUTCOMES: Record<string, Outcome> = { '✔': 'passed', '[OK]': 'passed', '✘': 'failed', '[X]': 'failed' }

export function readJUnitCore({ tallyOf }: Reading): Reader {
  const tally = tallyOf('JUnit')
  let failures: Finding[] | undefined
  let explained: Finding | undefined

  function endRun(total: number, failed: number): void {
    tally.sum({ passed: total - failed, failed })
    for (const failure of failures ?? []) tally.add(failure)
    failures = undefined
  }

  return {
    line(text) {
      const [, method, owner, wholeClass] = (failures && FAILURE.exec(text)) ?? []
      if (/^There (was|were) \d+ failures?:$/.test(text)) failures = []
      else if (failures && (method ?? wholeClass) !== undefined) {
        explained = { titles: [wholeClass ?? `${owner}.${method}`], outcome: 'failed' }
        tally.isIncomplete ||= wholeClass !== undefined || method === 'initializationError'
        keep(failures, explained)
      } else if (/^OK \(\d+ tests?\)$/.test(text)) endRun(parseInt(text.slice(4)), 0)
      else if (/^Tests run: \d+, {2}Failures: \d+$/.test(text))
        endRun(figureOf(text, 'Tests run'), parseInt(text.slice(text.lastIndexOf(' '))))
      else if (failures) explain(explained, text)
    },
  }
}

export function readJUnitLauncher({ tallyOf }: Reading): Reader {
  const tally = tallyOf('JUnit')
  let branches: (Finding & { depth: number })[] = []

  function endTree(): void {
    const above: string[] = []
    for (const [at, branch] of branches.entries()) {
      above.splice(branch.depth, Infinity, String(branch.titles[0]))
      const isLeaf = (branches[at + 1]?.depth ?? 0) <= branch.depth
      // The first level is the engine, and the second the class.
      if (isLeaf && (branch.depth > 1 || branch.outcome === 'failed'))
        tally.add({ ...branch, titles: [above.slice(1).join('.')] })
    }
    branches = []
  }

  function readFigure(count: number, noun: string, word: string): void {
    endTree()
    if (noun === 'tests') tally.sum({ [{ successful: 'passed', failed: 'failed' }[word] ?? 'skipped']: count })
    else if (word === 'failed' && count > 0) tally.cutShort()
  }

  return {
    line(text) {
      const [, indent, title = '', mark = '', message] = BRANCH.exec(text) ?? []
      const [, count, noun = '', word = ''] = FIGURE.exec(text) ?? []
      if (count !== undefined) readFigure(Number(count), noun, word)
      if (indent === undefined) return
      const titles = [title.replace(/\(\)$/, '')]
      keep(branches, { titles, outcome: OUTCOMES[mark] ?? 'skipped', message, depth: indent.length / 3 })
    },
  }
}
