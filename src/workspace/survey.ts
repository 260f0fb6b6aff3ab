// What a repository is made of, and how it tests and lints itself.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Layout } from '../engine/plan/draft-from-template.ts'
import { parseJson } from '../base/validation.ts'
import { IgnoreRules } from './ignore.ts'
import { Settled } from './settled.ts'
import { walk } from './walk.ts'

const manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).catch({}),
  packageManager: z.string().catch(''),
})
const MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }

type Commands = Pick<Layout, 'test' | 'lint'>

export async function surveyRepository(root: string): Promise<Layout> {
  const rules = new IgnoreRules(root, false)
  const { files } = await walk({ root, foldCase: false, rules, declared: [], settled: new Settled() })
  const present = new Set(files)
  const text = (name: string): string =>
    present.has(name) ? new TextDecoder().decode(readFileSync(join(root, name))) : ''
  const found = [
    scriptsOf(text, present),
    targetsOf('make', text('Makefile')),
    targetsOf('just', text('justfile')),
    ...conventionsOf(text, present),
  ]
  return { files, test: found.find(({ test }) => test)?.test, lint: found.find(({ lint }) => lint)?.lint }
}

function scriptsOf(text: (name: string) => string, present: Set<string>): Commands {
  const { scripts = {}, packageManager = '' } = manifest.safeParse(parseJson(text('package.json'))).data ?? {}
  const locked = Object.entries(MANAGERS).find(([lockfile]) => present.has(lockfile))?.[1]
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1] ?? locked ?? 'npm'
  // `npm init` leaves a test script that only fails, and `bun test` is not the script.
  const hasTest = typeof scripts.test === 'string' && !scripts.test.includes('no test specified')
  const lint = ['lint', 'typecheck', 'check'].find((name) => typeof scripts[name] === 'string')
  return {
    test: hasTest ? `${manager}${manager === 'bun' ? ' run' : ''} test` : undefined,
    lint: lint && `${manager} run ${lint}`,
  }
}

function targetsOf(program: string, recipes: string): Commands {
  const named = (...targets: string[]): string | undefined => {
    const target = targets.find((each) => new RegExp(`^${each}\\s*:(?!=)`, 'm').test(recipes))
    return target && `${program} ${target}`
  }
  return { test: named('test', 'check'), lint: named('lint') }
}

function conventionsOf(text: (name: string) => string, present: Set<string>): Commands[] {
  const has = (...names: string[]): boolean => names.some((name) => present.has(name))
  const some = (pattern: RegExp): boolean => [...present].some((path) => pattern.test(path))
  const python = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt']
    .map(text)
    .join('\n')
  const runner = has('uv.lock') ? 'uv run ' : has('poetry.lock') ? 'poetry run ' : ''
  const usesPytest =
    /\bpytest\b/.test(python) || has('pytest.ini') || some(/(^|\/)(conftest|test_[^/]*|[^/]*_test)\.py$/)
  return [
    has('Cargo.toml') ? { test: 'cargo test', lint: 'cargo clippy' } : {},
    has('go.mod') ? { test: 'go test ./...', lint: 'go vet ./...' } : {},
    {
      test: usesPytest ? `${runner}pytest` : undefined,
      lint: /\bruff\b/.test(python) || has('ruff.toml', '.ruff.toml') ? `${runner}ruff check .` : undefined,
    },
    has('pom.xml') ? { test: `${has('mvnw') ? './mvnw' : 'mvn'} test` } : {},
    has('build.gradle', 'build.gradle.kts') ? { test: `${has('gradlew') ? './gradlew' : 'gradle'} test` } : {},
    some(/^[^/]+\.(sln|csproj)$/) ? { test: 'dotnet test' } : {},
  ]
}
