// Builds lib/: the plugin and the CLI, and the panel as the one file that DSH's module loader expects.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, transform } from 'esbuild'
import { bundleHost } from './bundle-host.js'
import { licencesOf } from './licences.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

/** A style sheet is imported as its minified text. */
const styleSheets = {
  name: 'style-sheets',
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'css', minify: true })
      return { contents: code, loader: 'text' }
    })
  },
}

rmSync(join(root, 'lib'), { recursive: true, force: true })
const host = await bundleHost(root)
const panel = await build({
  absWorkingDir: root,
  entryPoints: ['client.ts'],
  outfile: 'lib/client.js',
  bundle: true,
  minify: true,
  // It is a plain script to the browser, and must not look like CommonJS in an ES module package.
  format: 'iife',
  globalName: 'plugin',
  target: 'es2022',
  charset: 'utf8',
  jsx: 'automatic',
  external: ['react', 'react/jsx-runtime'],
  metafile: true,
  plugins: [styleSheets],
  banner: {
    js: `window.__ModuleLoader__.load({id:${JSON.stringify(name)},factory(require){`,
  },
  footer: { js: 'return plugin}});' },
})
writeFileSync(join(root, 'lib', 'LICENSES.md'), licencesOf(root, [host.metafile, panel.metafile]))
