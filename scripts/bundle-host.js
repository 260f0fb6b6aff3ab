// Bundles the plugin and the CLI with all that they import: loading hundreds of small files would slow every boot.
import { readFile } from 'node:fs/promises'
import { build } from 'esbuild'

/**
 * proper-lockfile's two helpers patch `fs` and `process` and listen to every signal, for as long as the host lives.
 * We need neither: a lock that is left behind goes stale in two seconds.
 */
const STAND_INS = {
  'graceful-fs': "module.exports = require('node:fs')",
  'signal-exit': 'module.exports = () => {}',
}

const standIns = {
  name: 'stand-ins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(graceful-fs|signal-exit)$/ }, ({ path }) => ({ path, namespace: 'stand-in' }))
    onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({ contents: STAND_INS[path] }))
  },
}

/** esbuild keeps all of a namespace that is reached through another, and zod's hold every language and a compiler. */
const zodNamespaces = {
  name: 'zod-namespaces',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const contents = (await readFile(path, 'utf8'))
        .replace("import { z } from 'zod'", "import * as z from 'zod'; import * as zodCore from 'zod/v4/core'")
        .replaceAll(/\bz\.core\./g, 'zodCore.')
      return { contents, loader: 'ts' }
    })
  },
}

/** Importing one of Node's modules runs all its lazy getters, and so loads much that is never used. */
const requiredBuiltins = {
  name: 'required-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    )
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({ contents: `module.exports = require('${path}')` }))
  },
}

/** Split off on its own, a CommonJS package would export only `default`. It gets the names that Node gives it. */
const lazyPackages = (root) => ({
  name: 'lazy-packages',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@\w][^:]*$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path, namespace: 'lazy' } : undefined,
    )
    onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => name !== 'module.exports')
      return { contents: `export { ${names.join(', ')} } from '${path}'`, resolveDir: root }
    })
  },
})

export function bundleHost(root) {
  return build({
    absWorkingDir: root,
    entryPoints: ['index.ts', 'cli.ts'],
    outdir: 'lib',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    legalComments: 'none',
    // Less text to scan at each start. Names stay, and lines stay short, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    metafile: true,
    plugins: [standIns, zodNamespaces, requiredBuiltins, lazyPackages(root)],
    // For the CommonJS dependencies.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  })
}
