// Workspace-relative paths, with "/" between their parts, as text. Nothing here looks at a disk.

export const STATE_FOLDER = '.teamwork'
/** Inside the state folder, for agents whose sandbox keeps nothing that they write to the temporary folder. */
export const SCRATCH_FOLDER = 'scratch'

/** The spelling under which two names for one file compare equal. */
export function pathKey(path: string, foldCase: boolean): string {
  const composed = path.normalize('NFC')
  return foldCase ? composed.toLowerCase() : composed
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`)
}

/** The folders above a relative path, outermost first, starting with the root (''). */
export function ancestorsOf(path: string): string[] {
  const folders = ['']
  for (let slash = path.indexOf('/'); slash !== -1; slash = path.indexOf('/', slash + 1)) {
    folders.push(path.slice(0, slash))
  }
  return folders
}
