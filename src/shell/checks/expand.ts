// Puts in place of a command the steps that it stands for: a package script, a make target or a shell script.
import { bashSteps } from './bash-steps.ts'
import { inlineScriptOf } from './outline.ts'
import { scriptCalled, targetsCalled, type Folder } from './project.ts'
import { hasTests, judges, nameOf, roleOf } from './roles.ts'
import { argvOf, runsIn, type Run, type Step } from './steps.ts'

const MAX_SCRIPTS = 50

interface Script {
  /** Each runs in a shell of its own, and only if those before it passed. */
  parts: string[]
  folder: Folder | undefined
}

/** Without a folder, only `bash -c` is followed. The positions in the result mean nothing. */
export function expanded(outline: Step, start: Folder | undefined): Step {
  let allowance = MAX_SCRIPTS
  const expand = (step: Step, place: { folder: Folder | undefined }): Step => {
    if (step.kind !== 'run') {
      const inner = step.kind === 'scope' ? { ...place } : place
      return { ...step, steps: step.steps.map((each) => expand(each, inner)) }
    }
    if (/^(cd|pushd|(set|push)-location)$/.test(nameOf(step)))
      place.folder = place.folder?.at(argvOf(step).at(-1) ?? '')
    const { parts = [], folder } = scriptOf(step, place.folder) ?? {}
    if (parts.length === 0 || (allowance -= parts.length) < 0) return step
    const steps = parts
      .flatMap((part) => bashSteps(part) ?? [])
      .map((part): Step => ({ ...part, kind: 'scope', steps: [expand(part, { folder })] }))
    const chain: Step = { ...step, kind: 'chain', steps, operators: steps.slice(1).map(() => '&&') }
    // `npm test` says more than the one unknown program that it runs.
    const saysMore = roleOf(step) === 'tests' && !hasTests(chain) && runsIn(chain).filter(judges).length === 1
    return saysMore || steps.length < parts.length ? step : chain
  }
  return expand(outline, { folder: start })
}

function scriptOf(run: Run, folder: Folder | undefined): Script | undefined {
  const inline = inlineScriptOf(run)
  if (inline) return { parts: [(inline.stops ? 'set -e\n' : '') + inline.script.text], folder }
  if (!folder) return undefined
  const [name, [program = '', ...args]] = [nameOf(run), argvOf(run)]
  const operands = args.filter((word) => !word.startsWith('-'))
  if (name === 'make') return recipeOf(args, folder)
  if (/^(run-[sp]|npm-run-all)$/.test(name)) return { parts: operands.map((each) => `npm run ${each}`), folder }
  const called = scriptCalled(name, args)
  if (called) {
    const home = folder.at(called.folder)
    const scripts = home.scripts()
    return { parts: ['pre', '', 'post'].flatMap((stage) => scripts.get(stage + called.script) ?? []), folder: home }
  }
  const isShell = /^(ba|da)?sh$/.test(name)
  const text = folder.text(isShell ? (operands[0] ?? '') : program)
  const [shebang = ''] = /^#!.{0,80}\b(ba|da)?sh\b.*/.exec(text) ?? []
  if (!isShell && !(shebang && program.includes('/'))) return undefined
  return { parts: [(/ -[a-z]{0,5}e/.test(`${shebang} ${args[0]}`) ? 'set -e\n' : '') + text], folder }
}

function recipeOf(args: string[], from: Folder): Script {
  const { names, folder: path } = targetsCalled(args)
  const folder = from.at(path)
  const targets = folder.targets()
  if (names.length > 1) return { parts: names.map((name) => `make ${name}`), folder }
  const { needs = [], recipe = [] } = targets.get(names[0] ?? [...targets.keys()][0] ?? '') ?? {}
  const commands = recipe.map((line) => {
    const command = line
      .replace(/^[@+-]+/, '')
      .replace(/\$[({](\w+)[)}]/g, (_, variable: string) => variable.toLowerCase())
      .replaceAll('$$', '$')
    return /^[@+]?-/.test(line) ? `${command} || true` : command
  })
  return { parts: [...needs.filter((name) => targets.has(name)).map((name) => `make ${name}`), ...commands], folder }
}
