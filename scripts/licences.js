import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The licence of every package that esbuild put into a bundle. */
export function licencesOf(root, metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs).flatMap((file) => Object.keys(file.inputs)))
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []))
  const notices = [...folders].toSorted().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), 'utf8')
    const { name, version } = JSON.parse(read('package.json'))
    const licence = readdirSync(join(root, folder)).find((file) => /^licen[cs]e/i.test(file))
    if (!licence) throw new Error(`${name} has no licence file, so it cannot be bundled.`)
    return `## ${name} ${version}\n\n${read(licence).replaceAll('\r\n', '\n').trim()}\n`
  })
  return ['# Bundled packages\n', ...notices].join('\n')
}
