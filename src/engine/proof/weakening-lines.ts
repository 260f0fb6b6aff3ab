// Findings as their reader is shown them.
import { exactly } from '../../base/text.ts'
import type { Weakening } from '../events.ts'

export function weakeningLines(findings: readonly Weakening[]): string[] {
  return findings.flatMap(({ path, what, lines }) => [`${what}: ${exactly(path)}`, ...lines.map((line) => `  ${line}`)])
}
