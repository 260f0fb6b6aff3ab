// What becomes of a symlink in a copy. Every link that is kept stays inside the copy, so no chain of them leads out.
import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join, posix, resolve } from 'node:path'
import { realPath, relativeWithin } from '../paths.ts'

/** A real file or folder, and its path in the copy. */
export interface Source {
  from: string
  path: string
}

export type LinkPlan = { kind: 'link'; target: string } | { kind: 'outside'; real: string }

/** `scopes` are the folders that are being copied, of which the first holds the link. */
export function planLink(link: Source, target: string, scopes: readonly [Source, ...Source[]]): LinkPlan {
  if (staysWithin(scopes[0].path, link.path, target)) return { kind: 'link', target }
  const real = realPath(resolve(dirname(link.from), target))
  for (const { from, path } of scopes) {
    const inner = relativeWithin(from, real)
    if (inner === undefined) continue
    return { kind: 'link', target: posix.relative(`/${posix.dirname(link.path)}`, `/${path}/${inner}`) || '.' }
  }
  return real === '/dev/null' || isInterpreter(link) ? { kind: 'link', target: real } : { kind: 'outside', real }
}

function staysWithin(folder: string, path: string, target: string): boolean {
  const parts = target.split(/[\\/]/)
  const climbs = parts.lastIndexOf('..') + 1
  const depth = path.slice(folder === '' ? 0 : folder.length + 1).split('/').length - 1
  // A ".." after a name climbs from wherever that name leads, which the text does not tell.
  return !isAbsolute(target) && climbs <= depth && parts.slice(0, climbs).every((part) => part === '..')
}

/** A virtual environment's Python finds its libraries beside the real program, and would not start as a copy. */
const isInterpreter = ({ from, path }: Source): boolean =>
  /(^|\/)bin\/(python|pypy)[\d.]*t?$/.test(path) && existsSync(join(from, '../../pyvenv.cfg'))
