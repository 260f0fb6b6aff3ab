// Signs that red tests stopped a command early, or are not all that went wrong, where the runner itself does not say.
import { hasStepAfterTests } from './commands.ts'

export interface Launch {
  command: string
  /** The text of the files that the command may take its steps from, by their names in the workspace. */
  recipes: ReadonlyMap<string, string>
}

const STOPPED =
  /ERR_PNPM_RECURSIVE_(RUN|EXEC)_FIRST_FAIL|^ERROR: Coverage for |^Coverage failure: |^ {2}Parse errors: |^Bailout called/
const FAILED_PACKAGES = /^Summary: (\d+) fails, \d+ passes/
const FAILED_RECIPE = /^g?make: \*\*\* \[(?:([^:\]]+):(\d+): )?([^\]]+)\] Error/
const FAIL_FAST: Record<string, RegExp> = {
  'go test': /\s--?failfast\b/,
  unittest: /\s(-f|--failfast)\b/,
  mocha: /\s(-b|--bail)\b/,
  vitest: /\s--bail\b/,
  Gradle: /\s--fail-fast\b/,
  Maven: /skipAfterFailureCount/,
}

export class Stops {
  private readonly launch: Launch
  private isStopped = false
  private failedPackages = 0
  private hasReactorSummary = false
  private recipe: string | undefined

  constructor(launch: Launch) {
    this.launch = launch
  }

  line(text: string): void {
    const [, makefile = '', line, target] = FAILED_RECIPE.exec(text) ?? []
    this.isStopped ||= STOPPED.test(text)
    this.hasReactorSummary ||= text.startsWith('[INFO] Reactor Summary')
    this.failedPackages += Number(FAILED_PACKAGES.exec(text)?.[1] ?? 0)
    if (target !== undefined && this.recipe === undefined) this.readRecipe(makefile, Number(line), target)
  }

  /** Asked only of a run with red tests. `failing` has an entry for each run of a runner that had one. */
  leaveDoubt(scripts: readonly string[], runners: readonly string[], failing: readonly string[]): boolean {
    const commands = [this.launch.command, this.recipe ?? '', ...scripts]
    return (
      this.isStopped ||
      this.failedPackages > failing.length ||
      commands.some((command) => hasStepAfterTests(command, runners, failing)) ||
      failing.some((runner) => commands.some((command) => FAIL_FAST[runner]?.test(command))) ||
      this.mayHaveSkippedModules(failing)
    )
  }

  private readRecipe(makefile: string, line: number, target: string): void {
    const { command, recipes } = this.launch
    const rest = (recipes.get(makefile) ?? '').split(/\r?\n/).slice(line - 1)
    const end = rest.findIndex((text) => !text.startsWith('\t'))
    this.recipe = rest.slice(0, end === -1 ? undefined : end).join('\n')
    // Another target waited for this one.
    this.isStopped ||= !command.split(/[\s;&|()]+/).includes(target)
  }

  /** Maven and Gradle stop at the first module with a red test. */
  private mayHaveSkippedModules(failing: readonly string[]): boolean {
    const { command, recipes } = this.launch
    const settings = `${recipes.get('settings.gradle')}\n${recipes.get('settings.gradle.kts')}`
    if (failing.includes('Gradle'))
      return /\binclude\b/.test(settings) && !/\s--continue\b|\s:?[\w:-]+:test\b/.test(command)
    const hasModules = recipes.get('pom.xml')?.includes('<modules>') === true
    return failing.includes('Maven') && hasModules && !this.hasReactorSummary && !/\s-pl\s/.test(command)
  }
}
