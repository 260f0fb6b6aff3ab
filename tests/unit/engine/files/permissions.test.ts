import { describe, expect, test } from 'vitest'
import { Refusal } from '../../../../src/base/refusal.ts'
import type { Need, Permissions } from '../../../../src/engine/events.ts'
import * as permissions from '../../../../src/engine/files/permissions.ts'
import { requestRight } from '../../../../src/engine/files/requests.ts'
import { READER, writerOf } from '../../../../src/engine/team/actors.ts'
import { rules } from '../rules.ts'
import { milestone, running, World } from '../world.ts'

const { ceilingRefusal, describeNeed, isAskable, isReadDenied, judgeNeed, requestFor } = permissions
const need = (domain: Need['domain'], subject: string) => ({ domain, subject })
const command = (text: string) => ({ ...need('command', text), words: text.split(' ') })

describe('a layer of limits', () => {
  const files = { files: { deny_read: ['SECRETS/**'], deny_write: ['db'] } }
  const commands = { commands: { deny: ['docker', 'npm  install -g'] } }
  const hosts = { network: { allow: ['*.npmjs.org', 'example.com'] } }
  const env = { env: { deny: ['AWS_*', '*_KEY', '*secret*'] } }

  test.each<[Permissions | undefined, Need['domain'], string, boolean]>([
    [undefined, 'command', 'docker', false],
    [files, 'read', 'Secrets/key', true],
    [files, 'write', 'secrets/key', false],
    [files, 'write', 'db/1.sql', true],
    [files, 'read', 'db/1.sql', false],
    [commands, 'command', 'DOCKER  run', true],
    [commands, 'command', 'echo docker', false],
    [commands, 'command', 'npm -g install x', true],
    [commands, 'command', 'npm install x', false],
    [commands, 'command', 'npm run install -g', false],
    [commands, 'read', 'docker', false],
    [{ commands: { allow: ['npm test'] } }, 'command', 'npm test', false],
    [{ commands: { allow: ['npm test'] } }, 'command', 'localhost', true],
    [{ commands: { allow: ['npm'], deny: ['npm ci'] } }, 'command', 'npm ci', true],
    [hosts, 'host', 'registry.NPMJS.org', false],
    [hosts, 'host', 'example.com', false],
    [hosts, 'host', 'www.example.com', true],
    [hosts, 'host', 'example.com.example', true],
    [hosts, 'host', 'a.npmjs.org.example', true],
    [hosts, 'host', permissions.WEB_SEARCH, true],
    [{ network: { allow: ['web_search'] } }, 'host', permissions.WEB_SEARCH, false],
    [hosts, 'host', 'localhost', false],
    [hosts, 'host', '127.0.0.10', false],
    [hosts, 'host', '[::1]', false],
    [hosts, 'host', 'localhost.example', true],
    [hosts, 'host', 'notlocalhost', true],
    [{ network: { deny: ['*'] } }, 'host', 'localhost', true],
    [env, 'variable', 'aws_region', true],
    [env, 'variable', 'API_KEY', true],
    [env, 'variable', 'MY_SECRET_2', true],
    [env, 'variable', 'NOT_AWS_KEYS', false],
    [env, 'variable', '*', true],
    [{ env: { deny: [] } }, 'variable', '*', false],
  ])('%j forbids the %s %s: %s', (layer, domain, subject, isForbidden) => {
    expect(ceilingRefusal(layer, need(domain, subject)) !== undefined).toBe(isForbidden)
  })

  test('an argument with a space in it is one word', () => {
    const asked = { ...need('command', 'npm install -g'), words: ['npm', 'install -g'] }
    expect(ceilingRefusal(commands, asked)).toBeUndefined()
  })
})

test.each([
  [command('npm test'), false],
  [command('git push origin main'), true],
  [command('git push --dry-run'), false],
  [need('command', 'gh pr merge 1'), true],
  [command('Publish-Module'), true],
  [need('read', '.env'), true],
  [need('read', 'web/.ENV.local'), true],
  [need('read', '.env.example'), false],
  [need('read', '.env.example.bak'), true],
  [need('read', 'a/.env'), true],
  [need('read', 'planned/.env'), false],
  [need('write', '.env'), false],
])("by default %j needs the owner's leave: %s", (asked, needsLeave) => {
  const { state } = running([milestone('a', { files: ['a/**', 'planned/.env'] })])
  expect(judgeNeed(state, READER, asked, undefined) instanceof Refusal).toBe(needsLeave)
})

const PUSH = command('git push')
const two = (terms = {}) => running(['a', 'b'], terms)
const actorIn = (world: World, who: string) => (who === 'lead' ? world.lead : world.onDuty(who))
const granted = (who: string) => () =>
  two()
    .do((world) => requestRight(world.state, actorIn(world, who), PUSH, undefined))
    .answer('scope', true)
const judged = (who: string, asked: Need, ceiling?: Permissions) => (world: World) =>
  judgeNeed(world.state, writerOf(actorIn(world, who)), asked, ceiling)

rules('a need', {
  'that is refused comes with the call that asks for it': {
    given: two,
    when: judged('a', PUSH),
    then: {
      refuses: `[PERMISSION_DENIED] Running git push needs the owner's leave. Do without it, or ask the owner: {"action":"request","command":"git push","reason":"why you need it"}`,
    },
  },
  'is refused by the plan': {
    given: () => two({ permissions: { commands: { deny: ['make'] } } }),
    when: judged('a', command('make')),
    then: { refuses: 'Running make is not allowed by the approved plan.' },
  },
  'is free before any plan': { given: () => new World(), when: judged('lead', command('make')), then: { returns: {} } },
  'is allowed by a grant': { given: granted('a'), when: judged('a', PUSH), then: { returns: { grant: 2 } } },
  "or by the lead's": { given: granted('lead'), when: judged('lead', PUSH), then: { returns: { grant: 2 } } },
  "but not by another's": { given: granted('a'), when: judged('b', PUSH), then: { refuses: 'PERMISSION_DENIED' } },
  'nor with other arguments': {
    given: granted('a'),
    when: judged('a', command('git push --force')),
    then: { refuses: 'PERMISSION_DENIED' },
  },
  "nor above the operator's ceiling": {
    given: granted('a'),
    when: judged('a', PUSH, { commands: { deny: ['git'] } }),
    then: { refuses: "[PERMISSION_DENIED] Running git push is forbidden by this DSH's operator. Do without it" },
  },
  "of a verifier cannot use the lead's grant, nor ask": {
    given: () => granted('lead')().submit('a').check('a'),
    when: judged('a', PUSH),
    then: { refuses: /Do without it, or spell it out/ },
  },
  'that is too long to show cannot be asked for': {
    given: two,
    when: judged('a', command(`git push ${'x'.repeat(4000)}`)),
    then: { refuses: 'put its long text in a file' },
  },
  'to read is denied where it would take a grant': {
    given: two,
    when: ({ state }) => ['.env', 'a/x'].map((path) => isReadDenied(state, path, undefined)),
    then: { returns: [true, false] },
  },
})

test.each([
  ['read', 'read', 'Reading x'],
  ['write', 'file', 'Writing x'],
  ['command', 'command', 'Running x'],
  ['host', 'host', 'Reaching x'],
  ['variable', 'variable', 'Reading the variable x'],
] as const)('a need to %s is asked for as "%s", and shown as "%s"', (domain, field, text) => {
  expect(JSON.parse(requestFor(need(domain, 'x')))).toMatchObject({ action: 'request', [field]: 'x' })
  expect(describeNeed(need(domain, 'x'))).toBe(text)
})

test.each([
  ['of 4,000 characters', 'x'.repeat(4000), true],
  ['of more', 'x'.repeat(4001), false],
  ['with an argument that is not known', 'git push \0', false],
])('a command %s can be asked for only if it is shown in full', (_name, text, isInFull) => {
  expect(isAskable(command(text))).toBe(isInFull)
  expect(describeNeed(command(text)).endsWith('…')).toBe(!isInFull)
})
