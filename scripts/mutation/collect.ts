// The part of Vitest's API that declares tests, reduced to making a list of them. `expect` is Vitest's own.
import * as vitest from 'vitest'

type Body = (...row: unknown[]) => unknown
type Declare = (title: string, body: Body) => void

export interface Case {
  title: string
  run(): Promise<void>
}

interface Group {
  title: string
  setUps: Body[]
}

let cases: Case[] = []
const groups: Group[] = []

function withTables(declare: Declare): Declare {
  const table =
    (isSpread: boolean, rows: unknown[]): Declare =>
    (title, body) => {
      for (const [index, row] of rows.entries())
        declare(`${title} (row ${index + 1})`, () => (isSpread ? body(...(row as unknown[])) : body(row)))
    }
  return Object.assign(declare, {
    each: (rows: unknown[]) => table(rows.every(Array.isArray), rows),
    for: (rows: unknown[]) => table(false, rows),
  })
}

const describe = withTables((title, body) => {
  groups.push({ title, setUps: [] })
  // Tests that were declared after an `await` would be left out unnoticed.
  if (body() instanceof Promise) throw new Error(`The group "${title}" must declare its tests synchronously.`)
  groups.pop()
})

const test = withTables((title, body) => {
  const around = [...groups]
  cases.push({
    title: [...around.map((group) => group.title), title].join(' > '),
    async run() {
      for (const setUp of around.flatMap(({ setUps }) => setUps)) await setUp()
      await body()
    },
  })
})

const beforeEach = (setUp: Body): void => void groups.at(-1)?.setUps.push(setUp)

/** What a test file gets for `vitest`. The other hooks throw outside Vitest, and so fail the run before any mutant. */
export const testApi = { ...vitest, describe, test, it: test, beforeEach }

export function collect(file: string, load: () => void): Case[] {
  cases = []
  groups.splice(0, groups.length, { title: file, setUps: [] })
  load()
  return cases
}
