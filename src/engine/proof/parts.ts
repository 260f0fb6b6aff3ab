// A change, sorted by what each file is to the checks.
import { configEdits, type ConfigEdit } from './config-changes.ts'
import type { CheckReach } from './discovery.ts'
import { hasKnownLanguage } from './languages.ts'
import { isRustTestFile } from './rust-tests.ts'
import { isRunnableTest, isRunnerHook, isTestMaterial, nameOf } from './test-files.ts'
import type { TextChange } from './text-change.ts'

export interface Parts {
  configs: ConfigEdit[]
  /** Tests and their helpers. */
  tests: TextChange[]
  data: TextChange[]
  /** All the rest. */
  product: TextChange[]
  /** The product files that may hold tests too. */
  rust: TextChange[]
}

const EXPECTED_OUTPUT = /(^|\/)(golden|expected|snapshots?|__snapshots__)\//i

const NAMED_AS_TEST = /^(test_[^.]*|[^.]*[._-](test|spec))\.\w+$/i
const DATA = /\.(txt|json\w?|ya?ml|toml|xml|html?|[ct]sv|md|ini|log|in|out|std\w+|golden|expected|snap|[do])$/i

function isSource({ path, before, after }: TextChange): boolean {
  if (isRunnableTest(path)) return true
  const isUnknownLanguage = NAMED_AS_TEST.test(nameOf(path)) && !DATA.test(path)
  const isScript = (before ?? after ?? '').startsWith('#!')
  return (hasKnownLanguage(path) || isScript || isUnknownLanguage) && !EXPECTED_OUTPUT.test(path)
}

export function partsOf(changes: TextChange[], reach: CheckReach): Parts {
  const configs = configEdits(changes, reach)
  const parts: Parts = { configs: [...configs.values()], tests: [], data: [], product: [], rust: [] }
  for (const change of changes) {
    const { path } = change
    if (configs.has(path)) continue
    if (isTestMaterial(path)) parts[isSource(change) ? 'tests' : 'data'].push(change)
    else parts[isRunnerHook(path) || isRustTestFile(path) ? 'tests' : 'product'].push(change)
  }
  return { ...parts, rust: parts.product.filter(({ path }) => /\.rs$/i.test(path)) }
}
