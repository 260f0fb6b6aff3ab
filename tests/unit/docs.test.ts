import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from '../../harness/dsh.ts'
import { generatedPages } from '../../scripts/docs.ts'

test('the generated tables are current; if not, run node scripts/docs.ts', async () => {
  const pages = await generatedPages()
  expect(pages).toHaveLength(3)
  for (const { written, wanted } of pages) expect(written).toBe(wanted)
})

const anchorsIn = (text: string) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\p{L}\p{N} -]/gu, '')
      .replaceAll(' ', '-'),
  )

test('every link between pages leads to a file and a heading', () => {
  const links = globSync(['*.md', 'docs/*.md'], { cwd: PROJECT }).flatMap((page) =>
    [
      ...readFileSync(join(PROJECT, page), 'utf8').matchAll(/(?:\]\(|src(?:set)?=")(?!https?:)([^)#"]*)(?:#([^)]*))?/g),
    ].map(([, file, anchor]) => ({
      page,
      anchor,
      target: file ? join(PROJECT, dirname(page), file) : join(PROJECT, page),
    })),
  )
  expect(links.length).toBeGreaterThan(30)
  const leadsSomewhere = ({ target, anchor }) =>
    existsSync(target) && (!anchor || anchorsIn(readFileSync(target, 'utf8')).includes(anchor))
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([])
})
