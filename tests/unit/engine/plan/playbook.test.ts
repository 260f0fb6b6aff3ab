import { expect, test } from 'vitest'
import { absenceOf, namedRole, projectRoles, rolesHash, type Playbook } from '../../../../src/engine/plan/playbook.ts'
import { builtInPlaybook } from '../../../../src/runtime/playbook/load.ts'

const critic = builtInPlaybook().roles.get('critic')!
const locks = { ...critic, name: 'locks', model: undefined, project: { file: 'locks.md' } }
const playbook: Playbook = {
  roles: new Map([critic, locks].map((role) => [role.name, role])),
  templates: new Map([['bug-fix', builtInPlaybook().templates.get('bug-fix')!]]),
  mistakes: [{ kind: 'role', name: 'ours', text: 'ours.md:1: It has no front matter.' }],
}

test.each([
  ['role', 'ours', 'the role "ours" did not load. ours.md:1: It has no front matter.'],
  ['role', 'critc', 'there is no role "critc" (did you mean "critic"?); the roles are critic, locks'],
  ['template', 'ours', 'there is no template "ours"; the templates are bug-fix'],
] as const)('the missing %s "%s" is explained', (kind, name, why) => expect(absenceOf(playbook, kind, name)).toBe(why))

test('a role is named in any letter case', () => expect(namedRole(playbook, 'Locks')).toBe(locks))

test('an unknown one is refused, with the way to list them', () => {
  expect(() => namedRole(playbook, 'x')).toThrow(/^\[BAD_INPUT\] role: there is no role "x".*\{"action":"roles"\}/)
})

test("a project's roles are those from its own files", () => expect(projectRoles(playbook)).toEqual([locks]))

test('no roles have no hash', () => expect([rolesHash(), rolesHash([])]).toEqual([undefined, undefined]))

test.each([
  ['a trip through the journal', JSON.parse(JSON.stringify(locks)), true],
  ['the order of fields', Object.fromEntries(Object.entries(locks).toReversed()), true],
  ['another prompt', { ...locks, project: { file: 'locks.md', prompt: 'Pass all' } }, false],
])('only what a role says decides its hash: %s', (_change, role: any, isSame) => {
  expect(rolesHash([role]) === rolesHash([locks])).toBe(isSame)
})
