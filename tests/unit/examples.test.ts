import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { EVERYONE } from '../../src/actions/tool/define.ts'
import { ACTIONS, actionsFor, toolSchemaFor } from '../../src/actions/tool/catalogue.ts'
import { closingCallFor, seatFor, wordsOf } from '../../src/engine/team/roles.ts'
import { builtInRoles, promptOf, readSkill, SKILLS } from '../../src/runtime/playbook/load.ts'
import { examplesIn, faultyExamples } from '../examples.ts'
import { planFrom, World } from './engine/world.ts'

const textsOf = (...patterns: string[]) =>
  globSync(patterns, { cwd: PROJECT }).map((file) => readFileSync(join(PROJECT, file), 'utf8'))
const PAGES = textsOf('README*.md', '{agents,skills,templates,docs}/**/*.md')

test('every call in the prompts, skills and docs fits its action', () => {
  expect(PAGES.flatMap(examplesIn).length).toBeGreaterThan(30)
  expect(PAGES.flatMap(faultyExamples)).toEqual([])
})

test('every plan in them is one that the engine takes', () => {
  const plans = PAGES.flatMap(examplesIn)
    .map((example) => JSON.parse(example))
    .filter(({ action, draft }) => action === 'plan' && !draft)
  expect(plans.length).toBeGreaterThan(2)
  for (const { action: _, ...plan } of plans) expect(planFrom(plan, new World().state).milestones).not.toEqual([])
})

// The host tests hold each call that is put together at run time to the same schemas.
test('so does every call that is spelled out in a refusal or another message', () => {
  const sources = textsOf('src/{actions,engine,hooks,runtime,store}/**/*.ts').map((source) =>
    source.replaceAll('"action":"${name}"', '"action":"claim"').replace(/\$\{[^{}]*\}/g, 'x'),
  )
  expect(sources.flatMap(examplesIn).length).toBeGreaterThan(60)
  expect(sources.flatMap(faultyExamples)).toEqual([])
  expect(ACTIONS.flatMap(({ example }) => faultyExamples(example))).toEqual([])
})

test.each(EVERYONE)(
  "the tool as shown to a %s keeps to the keywords that the host's code mode can render",
  (audience) => {
    const faults = ({ properties = {}, items, oneOf = [], type, ...rest }: any): unknown[] => [
      ...Object.keys(rest).filter((keyword) => !['required', 'enum', 'description'].includes(keyword)),
      ...(Array.isArray(type) ? [type] : []),
      ...[...Object.values(properties), ...oneOf, items ?? []].flat().flatMap(faults),
    ]
    expect(faults(toolSchemaFor(audience).parameters)).toEqual([])
  },
)

test('a wrong action, field or value is caught', () => {
  const wrong = [
    '{"action":"sumbit"}',
    '{"action":"submit","sumary":"x"}',
    '{"action":"advance","phase":"x"}',
    '{"action":"plan",…}',
  ]
  expect(wrong.flatMap(faultyExamples)).toHaveLength(4)
})

test.each(builtInRoles())('the prompt of the $name names only its own actions and verdicts', (role) => {
  const seat = seatFor(role, role.name === 'success-auditor')
  const own = actionsFor(seat).map(({ name }) => name)
  const calls = examplesIn(promptOf(role)).map((example) => JSON.parse(example))
  expect(own).toEqual(expect.arrayContaining(calls.map(({ action }) => action)))
  expect(calls.map(({ action }) => action)).toContain(JSON.parse(closingCallFor(role, seat)).action)
  const words = promptOf(role).match(/(?<=[`"])[A-Z][A-Z ]{3,}(?=[`"])/g) ?? []
  expect(new Set(words)).toEqual(new Set(wordsOf(role)))
})

test.each(SKILLS)("the skill %s names only the lead's actions", (name) => {
  const named = examplesIn(readSkill(name).content).map((example) => JSON.parse(example).action)
  expect(named.length).toBeGreaterThan(4)
  expect(actionsFor('lead').map((action) => action.name)).toEqual(expect.arrayContaining(named))
})
