import { utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { outputsOf } from '../../src/workspace/build-outputs.ts'
import { Tree } from '../../src/workspace/tree.ts'
import { folderWith } from './scratch.ts'

test.each<[string, string, string[], string[]]>([
  ['tsc', 'src/b/b.test.ts', ['dist/b/b.test.d.ts', 'dist/b/b.test.js', 'dist/b/b.test.js.map'], ['dist/b/b.js']],
  ['javac', 'src/Mul.java', ['out/Mul$1.class', 'out/Mul.class'], ['out/Multi.class']],
  ['a copied resource', 'res/a.txt', ['build/a.txt'], ['build/a.md']],
  ['a namesake of another source', 'src/new/index.ts', ['dist/new/index.js'], ['dist/index.js']],
  ["another package's build", 'packages/b/src/sum.ts', ['packages/b/dist/sum.js'], ['packages/a/dist/sum.js']],
  ["the owner's own files", 'src/old.ts', [], ['notes/old.js', 'lib/old.js', 'dist/old.js']],
])('the outputs of a source, with %s', async (_what, source, outputs, others) => {
  const { root, put, path } = folderWith({ '.gitignore': 'dist\nout\nbuild\nnotes\n', 'src/index.ts': '' })
  const tree = new Tree(root, folderWith().root, false)
  tree.keepSnapshot(await tree.survey([]))
  for (const file of [...outputs, ...others]) {
    put(file, 'built')
    const time = new Date(tree.snapshotTime + (file === 'dist/old.js' ? -5_000 : 5_000))
    utimesSync(path(file), time, time)
  }
  expect(outputsOf(tree, [source]).toSorted()).toEqual(outputs)
})
