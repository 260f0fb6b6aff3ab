import type { Dialect } from '../analyze.ts'
import { bashScript } from './bash-script.ts'
import { pwshScript } from './pwsh-script.ts'

/** What is really run for a check, so that its exit code says whether the check held. */
export const scriptFor = (dialect: Dialect, command: string): string =>
  dialect === 'pwsh' ? pwshScript(command) : bashScript(command)
