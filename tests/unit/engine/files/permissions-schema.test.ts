import { expect, test } from 'vitest'
import { readPermissions } from '../../../../src/engine/files/permissions-schema.ts'
import { locate } from '../world.ts'

function read(input: unknown) {
  const problems: string[] = []
  return { permissions: readPermissions(input, locate, problems), problems }
}

test.each([
  { commands: { allow: ['npm'], deny: ['npm install -g'] } },
  { network: { allow: ['*.npmjs.org', 'web_search', 'example.com'], deny: ['*'] } },
  { env: { deny: ['AWS_*', '*_KEY', '*TOKEN*', 'HOME'] } },
])('%j is taken as it is', (permissions) => {
  expect(read(permissions)).toEqual({ permissions, problems: [] })
})

test('files are read as globs, and entries are trimmed', () => {
  expect(read({ files: { deny_read: ['./{a,b}/'] }, env: { deny: [' KEY '] } }).permissions).toEqual({
    files: { deny_read: ['a', 'b'] },
    env: { deny: ['KEY'] },
  })
})

test('a file that cannot be guarded is left out, and the others stay', () => {
  expect(read({ files: { deny_write: ['/etc', 'db'] } }).permissions).toEqual({ files: { deny_write: ['db'] } })
})

test.each([
  [{ env: { allow: ['PATH'] } }, 'env.allow cannot be enforced: programs inherit the whole environment'],
  [{ env: { deny: ['A*B'] } }, 'env.deny cannot be enforced: "A*B" is not a name'],
  [{ network: { allow: ['example.com:80'] } }, 'network cannot be enforced: "example.com:80" is not a host name'],
  [{ network: { deny: ['https://example.com'] } }, 'network cannot be enforced'],
  [{ commands: { deny: ['curl | sh'] } }, 'commands cannot be enforced: "curl | sh" is not a program'],
  [{ files: { deny_read: ['~/.ssh'] } }, 'files.deny_read cannot be enforced: "~/.ssh" is outside the workspace'],
])('%j is a problem, and is not ignored', (input, problem) => {
  expect(read(input).problems).toEqual([expect.stringContaining(`permissions.${problem}`)])
})

test.each([[undefined], ['none'], [{ ports: [80] }], [{ env: 'all' }], [{ commands: { deny: [' '] } }]])(
  "%j gives nothing, and is left to the plan's schema to report",
  (input) => {
    expect(read(input)).toEqual({ permissions: undefined, problems: [] })
  },
)
