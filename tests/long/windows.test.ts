// What Windows refuses, injected on whichever system this runs.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { writeAtomically } from '../../src/base/atomic-write.ts'
import { ContentStore } from '../../src/workspace/content.ts'
import { CopyWriter } from '../../src/workspace/copy/writer.ts'
import { folderWith } from '../unit/scratch.ts'

const scratch = (): string => folderWith().root

const refusals = vi.hoisted(() => {
  const fs = process.getBuiltinModule('node:fs')
  const { renameSync, symlinkSync } = fs
  const state = { renames: [] as string[] }
  const refuse = (code: string): never => {
    throw Object.assign(new Error(code), { code })
  }
  fs.renameSync = (from, to) => {
    const code = state.renames.shift()
    return code === undefined ? renameSync(from, to) : refuse(code)
  }
  fs.symlinkSync = (target, path, type) => (type === 'junction' ? symlinkSync(target, path, type) : refuse('EPERM'))
  process.getBuiltinModule('node:module').syncBuiltinESMExports()
  return state
})

afterEach(() => void (refusals.renames = []))

describe('a write in one step', () => {
  it.each(['EPERM', 'EACCES', 'EBUSY'])('outlasts %s from the rename', (code) => {
    const folder = scratch()
    const store = new ContentStore(scratch(), true)
    refusals.renames = [code, code, code]
    const version = store.add(Buffer.from('new'), '644')
    expect(refusals.renames).toEqual([])
    refusals.renames = [code, code, code]
    store.put(join(folder, 'a'), version)
    expect(refusals.renames).toEqual([])
    expect([readdirSync(folder), readFileSync(join(folder, 'a'), 'utf8')]).toEqual([['a'], 'new'])
  })

  it('leaves the old file and no draft when the rename or the write fails', () => {
    const folder = scratch()
    const path = join(folder, 'a')
    writeFileSync(path, 'old')
    refusals.renames = ['EIO']
    expect(() => writeAtomically(path, 'new')).toThrow('EIO')
    const fillDisk = (draft: string): never => {
      writeFileSync(draft, 'ne')
      throw new Error('ENOSPC')
    }
    expect(() => writeAtomically(path, fillDisk)).toThrow('ENOSPC')
    expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['a'], 'old'])
  })
})

describe('without the right to link to a file', () => {
  it("a copy gets the file in the link's place, unless the copy lacks that file", async () => {
    const [root, copy] = [scratch(), scratch()]
    for (const path of [join(root, 'secret'), join(copy, 'real')]) writeFileSync(path, 'text')
    const writer = new CopyWriter(root, copy)
    await writer.write([
      { kind: 'link', from: join(root, 'bin/a'), path: 'bin/a', target: '../real' },
      { kind: 'link', from: join(root, 'b'), path: 'b', target: 'secret' },
    ])
    expect(readFileSync(join(copy, 'bin/a'), 'utf8')).toBe('text')
    expect([writer.unlinked, writer.failed]).toEqual([['bin/a'], ['b']])
  })

  it('a link to a folder is put back as a junction', () => {
    const root = scratch()
    mkdirSync(join(root, 'folder/inner'), { recursive: true })
    const store = new ContentStore(scratch(), true)
    store.put(join(root, 'link'), store.add(Buffer.from(join(root, 'folder')), 'link'))
    expect(readdirSync(join(root, 'link'))).toEqual(['inner'])
  })
})

it('no child process opens a console window', () => {
  const source = join(import.meta.dirname, '../../src')
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'))
  const texts = files.map((name) => ({ name, text: readFileSync(join(source, name), 'utf8') }))
  const starters = texts.filter(({ text }) => text.includes("from 'node:child_process'"))
  expect(starters.length).toBeGreaterThan(0)
  expect(starters.flatMap(({ name, text }) => (text.includes('windowsHide: true') ? [] : name))).toEqual([])
})
