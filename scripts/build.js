// Builds lib/: the host side with tsc, and the panel as the one file that DSH's module loader expects.
import { execSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, transform } from 'esbuild'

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
execSync('tsc -p tsconfig.build.json', { cwd: root, stdio: 'inherit' })
await build({
  absWorkingDir: root,
  entryPoints: ['client.ts'],
  outfile: 'lib/client.js',
  bundle: true,
  minify: true,
  format: 'cjs',
  target: 'es2022',
  charset: 'utf8',
  jsx: 'automatic',
  external: ['react', 'react/jsx-runtime'],
  plugins: [styleSheets],
  banner: {
    js: `window.__ModuleLoader__.load({id:${JSON.stringify(name)},factory(require){const module={exports:{}},exports=module.exports;`,
  },
  footer: { js: 'return module.exports}});' },
})
