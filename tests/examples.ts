// Finds the teamwork calls in a text and holds each to its action's schema.
import { ACTIONS } from '../src/actions/tool/catalogue.ts'
import { describeIssues, parseJson } from '../src/base/validation.ts'

const START = /\{\s*"action"\s*:/g
const TOKEN = /"(?:[^"\\]|\\.)*"|[{}]/g

export function examplesIn(text: string): string[] {
  return [...text.matchAll(START)].map(({ index }) => {
    let depth = 0
    for (const token of text.slice(index).matchAll(TOKEN)) {
      depth += token[0] === '{' ? 1 : token[0] === '}' ? -1 : 0
      if (depth === 0) return text.slice(index, index + token.index + 1)
    }
    return text.slice(index, index + 200)
  })
}

export function faultyExamples(text: string): string[] {
  return examplesIn(text).flatMap((example) => {
    const { action, ...fields } = (parseJson(example) ?? {}) as any
    const schemas = ACTIONS.filter(({ name }) => name === action).map(({ input, accepts }) =>
      (accepts ?? input).strict(),
    )
    const problems = schemas.map((schema) => describeIssues(schema, fields))
    return problems.some((each) => each.length === 0)
      ? []
      : `${example}: ${problems[0] ?? 'not JSON, or no such action'}`
  })
}
