// The files that a command may take its steps from.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Locate } from '../../engine/results/tally.ts'

const MAX_BYTES = 200_000
const MAX_SCRIPTS = 8

const BY_PROGRAM: [RegExp, string[]][] = [
  [/\bg?make\b/, ['Makefile', 'makefile', 'GNUmakefile']],
  [/\b(p?npm|yarn|bun)\b/, ['package.json']],
  [/\bjust\b/, ['justfile', 'Justfile']],
  [/\bmvnw?\b/, ['pom.xml']],
  [/\bgradlew?\b/, ['settings.gradle', 'settings.gradle.kts']],
]

export function recipesOf(root: string, command: string, locate: Locate): Map<string, string> {
  const scripts = command
    .split(/[\s;&|()'"]+/)
    .filter((word) => /\.(ba)?sh$|^\.?\/?(scripts?|bin|\.ci)\/[\w-]+$/.test(word))
  const named = BY_PROGRAM.flatMap(([program, files]) => (program.test(command) ? files : []))
  const recipes = new Map<string, string>()
  for (const file of [...named, ...scripts.slice(0, MAX_SCRIPTS)].flatMap((path) => locate(path) ?? [])) {
    try {
      if (statSync(join(root, file)).size <= MAX_BYTES) recipes.set(file, readFileSync(join(root, file), 'utf8'))
    } catch {
      // The command will not be able to read it either.
    }
  }
  return recipes
}
