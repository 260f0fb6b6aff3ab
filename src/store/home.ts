// Where Teamwork keeps things under the DSH home, outside every workspace.
import { existsSync } from 'node:fs'
import module from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The DSH home by the host's own rule, for the command line, which has no host to ask. */
export function dshHome(): string {
  const named = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return resolve(named.replace(/^~(?=$|[/\\])/, () => homedir()))
}

/** Holds a folder for each campaign. */
export const savedRoot = (): string => join(dshHome(), 'teamwork')

/** Anything in here can be deleted at any time. Despite its name on disk, it holds no snapshot. */
export const cacheFolder = (): string => join(savedRoot(), 'snapshots')

/** Speeds up later starts, where Node can. Its default place would be the temporary folder, which agents can write. */
export function keepCompiledCode(): void {
  if (existsSync(savedRoot())) module.enableCompileCache?.(join(cacheFolder(), 'code'))
}
