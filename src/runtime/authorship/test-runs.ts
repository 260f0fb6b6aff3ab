// Tells a command that only runs tests, linters or a type checker from one that may generate or rewrite files.
import { posix } from 'node:path'

const HARMLESS =
  /^(cd|pwd|echo|printf|cat|head|tail|grep|rg|sort|wc|ls|tee|true|sleep|timeout|time|env|export|set|test|\[)$/
const RUNNER = /^(vitest|jest|mocha|ava|tap|pytest|tox|nox|ctest|rspec|phpunit|tsc|mypy|pyright|eslint|oxlint|flake8)$/
const LAUNCHER =
  /^(npm|npx|pnpm|yarn|bun|bunx|deno|node|python[\d.]*|uv|poetry|go|cargo|mvnw?|gradlew?|dotnet|make|just|bundle|swift)$/
const TESTING = /^(--test|t|(test|lint|typecheck)(:.*)?|tests|check|vet|clippy|verify|unittest)$/
const REWRITING = /^(-u|--(test-)?update.*|--snapshot-update|--fix.*|--write|--bless|.*:(fix|update))$/i

export function onlyRunsTests(commands: readonly string[][]): boolean {
  const programs = commands.filter(([program = '']) => !HARMLESS.test(program))
  return programs.length > 0 && programs.every(isTestRun)
}

function isTestRun([program = '', ...args]: string[]): boolean {
  const name = posix.basename(program)
  if (args.some((word) => REWRITING.test(word))) return false
  return (
    RUNNER.test(name) ||
    (LAUNCHER.test(name) && args.slice(0, 4).some((word) => TESTING.test(word) || RUNNER.test(word)))
  )
}
