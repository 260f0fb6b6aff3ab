import { spawnSync } from 'node:child_process'
import { scriptFor } from '../../src/shell/checks/script.ts'

export const PWSH = process.env.PWSH ?? 'pwsh'
export const PWSH_FLAGS = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command']
export const ENV = {
  ...process.env,
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
  npm_config_update_notifier: 'false',
  // `npm test` hands its own level down, and a silent npm names no missing script.
  npm_config_loglevel: 'notice',
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
}
export const hasPwsh = spawnSync(PWSH, ['-Version'], { timeout: 20_000 }).status === 0

/** Runs a check as the host's shell would. */
export function runIn(shell: 'bash' | 'pwsh', command: string, cwd: string) {
  const [program, flags] = shell === 'bash' ? ['bash', ['-c']] : [PWSH, PWSH_FLAGS]
  const { status, stdout, stderr } = spawnSync(program, [...flags, scriptFor(shell, command)], {
    cwd,
    env: ENV,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 25_000,
  })
  return { command, shell, exitCode: status, output: stdout + stderr }
}
