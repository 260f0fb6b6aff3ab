import { rmSync } from 'node:fs'
import { installPlugin, scratchFolder } from '../../harness/dsh.ts'

export default async function install({ provide }) {
  const folder = scratchFolder()
  provide('home', await installPlugin(folder, ['headless', 'web']))
  return () => rmSync(folder, { recursive: true, force: true })
}
