/** Which files an operation on the tree reaches, in git's terms. */
export type Reach = 'modified' | 'staged' | 'untracked' | 'ignored' | 'tracked' | 'stashed' | 'present'

/** An operation whose files depend on the state of the repository rather than on its arguments alone. */
export interface TreeEffect {
  kind: 'discard' | 'stash' | 'clean' | 'switch' | 'stage' | 'commit' | 'format'
  /** The words of the command, for naming it. */
  command: string[]
  /** Real paths; it reaches nothing outside them. */
  places: string[]
  reach: Reach[]
  /** If given, it reaches only files that end like one of these. */
  extensions?: string[]
  /** The stash entry, for `stashed`. */
  entry?: string
  /** The same operation for chosen files, once their paths are appended. Absent if there is none. */
  narrowed?: string[]
  /** Those paths may be folders. */
  takesFolders?: boolean
  /** An earlier push of the same command. If that saves anything, this only takes it back. */
  takesBack?: TreeEffect
}

/** A change to git's own records. */
export interface RepositoryChange {
  /** The real path of the `.git` folder. */
  folder: string
  /** The records that it deletes or forces, as paths inside that folder. */
  destroys: string[]
}

export interface Write {
  /** A real, absolute path. */
  path: string
  /** Everything under it. */
  folder: boolean
  /** Only a package manager writes it, to add or remove a dependency. */
  managed?: boolean
}

/** What a command would do, as far as its text and the disk can tell. */
export interface Effects {
  writes: Write[]
  tree: TreeEffect[]
  repositories: RepositoryChange[]
  /** It may write more than is named. */
  opaque: boolean
  /** Real paths of named files whose content it takes in. */
  reads: string[]
  /** Every program or cmdlet that it runs, with its arguments. */
  commands: string[][]
  /** Addresses that it hands to a network client. */
  addresses: string[]
  /** Environment variables that it reads; `*` for all of them. */
  variables: string[]
  /** Where a persistent shell is afterwards. */
  after: ShellMemory
}

export interface ShellMemory {
  cwd: string
  variables: ReadonlyMap<string, string>
}

/** Staging and committing change git's records and no file. */
export const rewritesFiles = ({ kind }: TreeEffect): boolean => kind !== 'stage' && kind !== 'commit'
