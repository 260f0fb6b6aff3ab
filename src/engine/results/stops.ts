// Signs that red tests stopped a command early, or are not all that went wrong, where the runner itself does not say.

export interface Launch {
  command: string
  /** The text of the files that the command may take its steps from, by their names in the workspace. */
  recipes: ReadonlyMap<string, string>
}

interface RedRun {
  /** The runners that had a red test, the package scripts that those ran under, and in how many packages. */
  failing: readonly string[]
  scripts: readonly string[]
  packages: number
}

const STOPPED =
  /ERR_PNPM_RECURSIVE_(RUN|EXEC)_FIRST_FAIL|^ERROR: Coverage for |^Coverage failure: |^ {2}Parse errors: |^Bailout called/
const FAILED_PACKAGES = /^Summary: (\d+) fails, \d+ passes/
const FAIL_FAST: Record<string, RegExp> = {
  'go test': /\s--?failfast\b/,
  unittest: /\s(-f|--failfast)\b/,
  mocha: /\s(-b|--bail)\b/,
  vitest: /\s--bail\b/,
  'JUnit XML': /\s--fail-fast\b|skipAfterFailureCount/,
}

export class Stops {
  private readonly launch: Launch
  private readonly doesMoreThanTest: (script: string) => boolean
  private isStopped = false
  private failedPackages = 0
  private hasReactorSummary = false

  constructor(launch: Launch, doesMoreThanTest: (script: string) => boolean) {
    this.doesMoreThanTest = doesMoreThanTest
    this.launch = launch
  }

  line(text: string): void {
    this.isStopped ||= STOPPED.test(text)
    this.hasReactorSummary ||= text.startsWith('[INFO] Reactor Summary')
    this.failedPackages += Number(FAILED_PACKAGES.exec(text)?.[1] ?? 0)
  }

  leaveDoubt({ failing, scripts, packages }: RedRun): boolean {
    const commands = [this.launch.command, this.launch.recipes.get('Makefile') ?? '', ...scripts]
    return (
      this.isStopped ||
      this.failedPackages > packages ||
      scripts.some(this.doesMoreThanTest) ||
      failing.some((runner) => commands.some((command) => FAIL_FAST[runner]?.test(command))) ||
      this.mayHaveSkippedModules()
    )
  }

  /** Maven and Gradle stop at the first module with a red test. */
  private mayHaveSkippedModules(): boolean {
    const { command, recipes } = this.launch
    const hasProjects = ['settings.gradle', 'settings.gradle.kts'].some((name) =>
      /\binclude\b/.test(recipes.get(name) ?? ''),
    )
    if (hasProjects) return !/\s--continue\b|\w:test\b/.test(command)
    const hasModules = recipes.get('pom.xml')?.includes('<modules>') === true
    return hasModules && !this.hasReactorSummary && !/\s-pl\s/.test(command)
  }
}
