import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { isSaved } from './content.ts'
import { eachPaced } from './pace.ts'
import type { Scan, Tree } from './tree.ts'

/** Runs `work` in a throwaway copy of a scan. Ignored entries, such as installed packages, are linked in. */
export async function inScratchCopy<Result>(
  tree: Tree,
  scan: Scan,
  work: (copy: string) => Promise<Result>,
): Promise<Result> {
  const holder = mkdtempSync(join(realpathSync(tmpdir()), 'teamwork-copy-'))
  // Some tools name the project after its folder.
  const copy = join(holder, basename(tree.root))
  const link = (path: string): void => {
    if (existsSync(join(copy, path))) return
    mkdirSync(dirname(join(copy, path)), { recursive: true })
    symlinkSync(join(tree.root, path), join(copy, path), 'junction')
  }
  try {
    mkdirSync(copy)
    await eachPaced(scan.files, ([path, version]) =>
      isSaved(version) ? tree.content.put(join(copy, path), version) : link(path),
    )
    await eachPaced(scan.ignored, link)
    return await work(copy)
  } finally {
    await rm(holder, { recursive: true, force: true, maxRetries: 3 })
  }
}
