import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The DSH home by the host's own rule, for the command line, which has no host to ask. */
export function dshHome(): string {
  const named = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return resolve(named.replace(/^~(?=$|[/\\])/, () => homedir()))
}

/** Holds a folder for each campaign, and the snapshots. */
export const savedRoot = (): string => join(dshHome(), 'teamwork')

export const SNAPSHOTS = 'snapshots'
