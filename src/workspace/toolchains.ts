// What a project's build tools need of the sandbox, as far as the files in its top folder tell.
import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

interface Cache {
  tool: string
  folder: string
  /** What moves it. */
  setting: string
}

export interface Toolchains {
  /** False only where the project is plainly of another kind. */
  mayUseNode: boolean
  caches: Cache[]
}

const GO_CACHES: Partial<Record<NodeJS.Platform, string>> = { darwin: 'Library/Caches', win32: 'AppData/Local' }

const TOOLS = [
  {
    tool: 'Go',
    manifest: /^go\.(mod|work)$/,
    setting: 'GOCACHE',
    inHome: `${GO_CACHES[process.platform] ?? '.cache'}/go-build`,
  },
  { tool: 'Gradle', manifest: /^(build|settings)\.gradle(\.kts)?$/, setting: 'GRADLE_USER_HOME', inHome: '.gradle' },
  { tool: "Maven's downloads", manifest: /^pom\.xml$/, setting: '-Dmaven.repo.local', inHome: '.m2' },
  { tool: "Cargo's downloads", manifest: /^Cargo\.toml$/, setting: 'CARGO_HOME', inHome: '.cargo' },
  { tool: "NuGet's downloads", manifest: /\.(slnx?|[cf]sproj)$/, setting: 'NUGET_PACKAGES', inHome: '.nuget' },
]
const WITHOUT_CACHE = /^(pyproject\.toml|setup\.py|requirements\.txt|CMakeLists\.txt|Gemfile)$/

export function toolchainsIn(root: string): Toolchains {
  const names = existsSync(root) ? readdirSync(root) : []
  const has = (manifest: RegExp): boolean => names.some((name) => manifest.test(name))
  const caches = TOOLS.filter(({ manifest }) => has(manifest)).map(({ tool, setting, inHome }) => ({
    tool,
    setting,
    folder: process.env[setting] || join(homedir(), inHome),
  }))
  return { caches, mayUseNode: names.includes('package.json') || (caches.length === 0 && !has(WITHOUT_CACHE)) }
}
