// Compiles the tests and the engine once, into a function that makes a fresh copy of their modules at each call.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { compileFunction } from 'node:vm'
import { build, type Plugin } from 'esbuild'
import { testApi } from './collect.ts'

/** Evaluates a test file, with those of its imports that this copy has not evaluated yet. */
export type Load = (file: string) => void

/** A bundled module would otherwise lose its place on disk. */
const ownPlace: Plugin = {
  name: 'own-place',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const url = JSON.stringify(pathToFileURL(path))
      const place = JSON.stringify({ dirname: dirname(path), filename: path })
      const meta = `({ ...${place}, url: ${url}, resolve: (name) => resolveFrom(${url}, name) })`
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.', () => `${meta}.`), loader: 'ts' }
    })
  },
}

const resolveFrom = (url: string, name: string): string => pathToFileURL(createRequire(url).resolve(name)).href

export async function bundle(files: string[]): Promise<() => Load> {
  const loaders = files.map((file) => `${JSON.stringify(file)}: () => require(${JSON.stringify(`./${file}`)})`)
  const { outputFiles } = await build({
    stdin: { contents: `module.exports = { ${loaders.join()} }`, resolveDir: resolve() },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'cjs',
    banner: { js: '"use strict";' },
    treeShaking: false,
    write: false,
    plugins: [ownPlace],
  })
  const evaluate = compileFunction(outputFiles[0]?.text ?? '', ['module', 'require', 'resolveFrom'])
  const requirePackage = createRequire(import.meta.url)
  return () => {
    const module: { exports: Record<string, () => void> } = { exports: {} }
    evaluate(module, (name: string): unknown => (name === 'vitest' ? testApi : requirePackage(name)), resolveFrom)
    return (file) => module.exports[file]?.()
  }
}
