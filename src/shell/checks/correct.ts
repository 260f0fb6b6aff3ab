// Suggests a command in place of a check that could not start or ran no test, where the project's files make one evident.
import { delimiter, posix } from 'node:path'
import { nearest } from '../../base/did-you-mean.ts'
import type { StartFault } from '../../engine/proof/start-faults.ts'
import type { Dialect } from '../analyze.ts'
import { spelled } from '../text.ts'
import { meantPath, only } from './meant-path.ts'
import { outlineOf } from './outline.ts'
import { Folder, scriptCalled, targetsCalled } from './project.ts'
import { nameOf, roleOf } from './roles.ts'
import { argvOf, edited, insertion, runsIn, wordsOf, type Edit, type Run } from './steps.ts'

const MANIFESTS: [program: RegExp, file: RegExp][] = [
  [/^(npm|pnpm|yarn|bun)$/, /^package\.json$/],
  [/^make$/, /^(GNUm|[Mm])akefile$/],
  [/^cargo$/, /^Cargo\.toml$/],
  [/^go$/, /^go\.mod$/],
  [/^mvn$/, /^pom\.xml$/],
  [/^gradle$/, /^build\.gradle(\.kts)?$/],
  [/^dotnet$/, /\.(sln|[cf]sproj)$/],
]
const OTHER_NAMES: Record<string, string[]> = {
  python: ['python3', 'py'],
  python3: ['python', 'py'],
  py: ['python3', 'python'],
  pip: ['pip3'],
  nodejs: ['node'],
}
const INTERPRETERS: Record<string, string> = { '.sh': 'bash', '.js': 'node', '.mjs': 'node', '.py': 'python3' }

/** One command of the check, and the folder that it runs in. */
interface Spot {
  dialect: Dialect
  run: Run
  folder: Folder
}

/** `root` is the workspace's real path. */
export function correctedCheck(
  dialect: Dialect,
  command: string,
  root: string,
  fault: StartFault | 'no-tests',
): string | undefined {
  const outline = outlineOf(dialect, command)
  let folder = new Folder(root)
  const edits = (outline ? runsIn(outline) : []).flatMap((run) => {
    const spot = { dialect, run, folder }
    if (/^(cd|pushd|(set|push)-location)$/.test(nameOf(run))) folder = folder.at(argvOf(run).at(-1) ?? '')
    return (fault === 'no-tests' ? towardsTests(spot, command) : mended(spot, fault)) ?? []
  })
  const corrected = edited(command, edits)
  return corrected === command ? undefined : corrected
}

function replacing({ run }: Spot, word: string, text: string | undefined): Edit | undefined {
  const found = wordsOf(run).find((each) => each.text === word)
  return found && text !== undefined ? { ...found, text } : undefined
}

function withMeantPath({ run, folder }: Spot, word: string): Edit | undefined {
  const found = wordsOf(run).find(({ text }) => text === word)
  const path = found && meantPath(folder, word)
  if (!found || path === undefined) return undefined
  // bash takes ** for *, so that one is left to the runner.
  const isBareGlob = /^[\w./*?-]+$/.test(path) && !path.includes('**') && found.end - found.start === word.length
  const text = word.startsWith('./') || found === wordsOf(run)[0] ? `./${path}` : path
  return { ...found, text: isBareGlob ? text : spelled([text]) }
}

function mended(spot: Spot, { kind, word }: StartFault): Edit | undefined {
  const [name, [program = '', ...args]] = [nameOf(spot.run), argvOf(spot.run)]
  switch (kind) {
    case 'program':
      return program === word ? replacing(spot, word, programFor(spot, word)) : undefined
    case 'policy':
      return /^(np[mx]|pnpm|yarn)$/.test(program) ? replacing(spot, program, `${program}.cmd`) : undefined
    case 'permission':
      return program === word ? replacing(spot, word, interpreted(spot.folder, word)) : undefined
    case 'script': {
      const called = scriptCalled(name, args)
      if (called?.script !== word) return undefined
      const meant = closest(word, [...spot.folder.at(called.folder).scripts().keys()])
      const verb = args.some((arg) => /^run(-script)?$/.test(arg)) ? '' : 'run '
      return replacing(spot, word, meant && verb + meant) ?? moved(spot, (folder) => folder.scripts().has(word))
    }
    case 'target': {
      if (name !== 'make' || !args.includes(word)) return undefined
      const targets = [...spot.folder.at(targetsCalled(args).folder).targets().keys()]
      const meant =
        closest(word, targets) ?? targets.find((target) => ['test check', 'check test'].includes(`${word} ${target}`))
      return replacing(spot, word, meant) ?? moved(spot, (folder) => folder.targets().has(word))
    }
    case 'manifest':
      return moved(spot, () => true)
    case 'module':
      return args.includes(word) ? moduleFor(spot, word) : undefined
    case 'file':
    case 'folder':
      return withMeantPath(spot, word)
    default:
      return undefined
  }
}

/** A slip of the pen, or the only longer name, as `test:unit` is for `test`. */
function closest(word: string, names: string[]): string | undefined {
  const others = names.filter((name) => name !== word)
  return nearest(word, others) ?? only(others.filter((name) => name.split(/[:_-]/).includes(word)))
}

function isInstalled(folder: Folder, program: string): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.some((each) => ['', '.exe', '.cmd'].some((ending) => folder.at(each).has(program + ending)))
}

const inEnvironment = (folder: Folder, program: string): string | undefined =>
  ['.venv', 'venv']
    .flatMap((name) => [`${name}/bin/${program}`, `${name}/Scripts/${program}.exe`])
    .find((path) => folder.has(path))

function programFor({ folder }: Spot, program: string): string | undefined {
  if (folder.has(`node_modules/.bin/${program}`)) return `npx ${program}`
  if (folder.text(program) !== '') return `./${program}`
  if (/^(gradle|mvn)$/.test(program) && folder.has(`${program}w`)) return `./${program}w`
  const installed = inEnvironment(folder, program) ?? OTHER_NAMES[program]?.find((name) => isInstalled(folder, name))
  if (installed !== undefined || !/^(pytest|mypy|flake8|coverage|tox|unittest)$/.test(program)) return installed
  const python = ['python3', 'python', 'py'].find((name) => isInstalled(folder, name))
  return python && `${python} -m ${program}`
}

function interpreted(folder: Folder, script: string): string | undefined {
  const named = /^#! ?(?:\S*\/env +)?(?:\S*\/)?([\w.]+)/.exec(folder.text(script).slice(0, 200))?.[1]
  const interpreter = named ?? INTERPRETERS[posix.extname(script)]
  return interpreter && spelled([interpreter, script])
}

/** The project's own Python, or the tool as a program of its own. */
function moduleFor(spot: Spot, module: string): Edit | undefined {
  const [python, flag, name] = wordsOf(spot.run)
  if (!python || flag?.text !== '-m' || name?.text !== module) return undefined
  if (inEnvironment(spot.folder, module)) return replacing(spot, python.text, inEnvironment(spot.folder, 'python'))
  return isInstalled(spot.folder, module) ? { start: python.start, end: name.end, text: module } : undefined
}

/** Into the only subfolder that has the program's manifest. */
function moved({ dialect, run, folder }: Spot, suits: (folder: Folder) => boolean): Edit | undefined {
  const manifest = MANIFESTS.find(([program]) => program.test(nameOf(run)))?.[1]
  const homes = folder
    .paths(3)
    .filter((path) => path.includes('/') && manifest?.test(posix.basename(path)))
    .map((path) => posix.dirname(path))
    .filter((path) => suits(folder.at(path)))
  const home = only([...new Set(homes)].filter((path) => !homes.some((above) => path.startsWith(`${above}/`))))
  return home === undefined
    ? undefined
    : insertion(run.start, `cd ${spelled([home])}${dialect === 'bash' ? ' &&' : ';'} `)
}

function towardsTests(spot: Spot, command: string): Edit | undefined {
  const { run, folder } = spot
  if (roleOf(run) !== 'tests') return undefined
  const [name, argv] = [nameOf(run), argvOf(run)]
  const last = wordsOf(run).at(-1) ?? run
  const homeOf = (file: RegExp): string | undefined => {
    const homes = folder.paths(2).filter((path) => file.test(posix.basename(path)))
    const home = only([...new Set(homes.map((path) => posix.dirname(path)))])
    return home === undefined || home === '.' ? undefined : spelled([home])
  }
  if (name === 'ctest' && !argv.includes('--test-dir')) {
    const build = /\bcmake --build +([\w./-]*\w)/.exec(command)?.[1] ?? homeOf(/^CTestTestfile\.cmake$/)
    return replacing(spot, argv[0] ?? '', build && `${argv[0]} --test-dir ${build}`)
  }
  const at = argv.indexOf('unittest')
  if (at !== -1 && argv.slice(at + 1).every((word) => /^(discover|-[vqbf]+)$/.test(word))) {
    const tests = homeOf(/^test.*\.py$/)
    if (tests === undefined) return undefined
    return argv.includes('discover')
      ? insertion(last.end, ` -s ${tests}`)
      : replacing(spot, 'unittest', `unittest discover -s ${tests}`)
  }
  if (name === 'go' && argv.slice(2).every((word) => word.startsWith('-')))
    return folder.paths(4).some((path) => /\/.*_test\.go$/.test(path)) ? insertion(last.end, ' ./...') : undefined
  const paths = argv.slice(1).filter((word) => /^[^-].*[/*]|^\*|\.([cm]?[jt]sx?|py)$/.test(word))
  return paths.flatMap((word) => withMeantPath(spot, word) ?? [])[0]
}
