// Installs what `npm start`, `npm test` and `npm run bench` need. With --tools-only it leaves out the host, and with
// --build-only all that `npm run build` can do without. With --runners it adds Jest, for the tests of toolchains.
// Plain JavaScript: it runs before Node 24 is there.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const PATH = [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter)

function run(what, folder, command) {
  console.error(`Installing ${what}…`)
  const options = { cwd: join(root, folder), env: { ...process.env, PATH }, shell: true, timeout: 480_000 }
  const { status, stdout, stderr } = spawnSync(command, { ...options, encoding: 'utf8' })
  if (status !== 0) {
    console.error(`${stdout}${stderr}\n"${command}" failed in ${options.cwd}. Fix that and run this again.`)
    process.exit(1)
  }
}

function install(what, folder, lockfile, command) {
  const wanted = createHash('sha256')
    .update(readFileSync(join(root, folder, lockfile)))
    .digest('hex')
  const stamp = join(root, folder, 'node_modules', '.installed')
  if (existsSync(stamp) ? readFileSync(stamp, 'utf8') === wanted : installedByHand(folder, lockfile)) return
  run(what, folder, command)
  writeFileSync(stamp, wanted)
}

function installWithPnpm(what, folder) {
  install(what, folder, 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile --config.confirmModulesPurge=false')
}

/** npm leaves this record after an install that finished. */
function installedByHand(folder, lockfile) {
  const record = statSync(join(root, folder, 'node_modules', '.package-lock.json'), { throwIfNoEntry: false })
  const withTools = existsSync(join(root, folder, 'node_modules', 'node', 'bin'))
  return withTools && record !== undefined && record.mtimeMs >= statSync(join(root, folder, lockfile)).mtimeMs
}

const [isBuildOnly, isToolsOnly] = ['--build-only', '--tools-only'].map((flag) => process.argv.includes(flag))

if (!isBuildOnly) {
  install('Node 24, pnpm and the build tools', '.', 'package-lock.json', 'npm ci --include=dev')
} else if (!existsSync(join(root, 'node_modules', 'esbuild'))) {
  // It is an install script that downloads Node.
  run('the build tools', '.', 'npm ci --include=dev --ignore-scripts')
}
// npm cannot resolve the host's dependencies in reasonable time.
if (!isBuildOnly && !isToolsOnly && !process.env.DSH_BIN) installWithPnpm('the pinned DeepSeek Harness', 'vendor/dsh')
if (process.argv.includes('--runners')) installWithPnpm('Jest', 'vendor/runners')
