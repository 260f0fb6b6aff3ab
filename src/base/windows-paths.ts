// Paths on Windows, where many spellings lead to one file. It never looks at the disk.

/**
 * One spelling for a path on Windows. Git Bash, Cygwin and WSL prefixes, device prefixes, stream names, and the
 * trailing dots and spaces that Windows drops all lead to the same file. Letter case is left to `pathKey`.
 */
export function nativeSpelling(written: string): string {
  const path = written
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/UNC\//i, '//')
    .replace(/^\/\/[?.]\//, '')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(\/|$)/i, '$1:/')
    .replace(/^(?:\/cygdrive|\/mnt)?\/([a-z])(\/|$)/i, '$1:/')
  const drive = /^[a-z]:/i.exec(path)?.[0] ?? ''
  const segments = path.slice(drive.length).split('/').map(plainName)
  return drive.toUpperCase() + segments.join('/')
}

function plainName(segment: string): string {
  if (segment === '.' || segment === '..') return segment
  const [name = ''] = segment.split(':')
  let end = name.length
  while (end > 0 && '. '.includes(name.charAt(end - 1))) end--
  return name.slice(0, end)
}
