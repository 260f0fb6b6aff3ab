// The calculator for the runners of JavaScript, which differ in little but how a file begins and asserts.
import { arithmetic, type Project } from './project.ts'

interface Dialect {
  paths: Record<'add' | 'scale' | 'addTest' | 'scaleTest' | 'oldTest', string>
  /** The first lines of a test file, with the module under test as `name`. */
  header(name?: string): string
  define(name: string, parameters: string[], body: string): string
  equal(actual: string, expected: number): string
}

export const commonJs = (name: string, parameters: string[], body: string) =>
  `exports.${name} = (${parameters.join(', ')}) => ${body}\n`

export const IN_SRC_AND_TEST = {
  add: 'src/sums.js',
  scale: 'src/scale.js',
  addTest: 'test/sums.test.js',
  scaleTest: 'test/scale.test.js',
  oldTest: 'test/old.test.js',
}

export function javascript(
  { paths, header, define, equal }: Dialect,
  files: Project['files'],
): Pick<Project, 'files' | 'tests' | 'edits'> {
  const it = (title: string, actual: string, expected: number) =>
    `\nit('${title}', () => {\n  ${equal(actual, expected)}\n})\n`
  const adds = it('adds two numbers', 'sums.add(2, 3)', 5)
  const triple = define('triple', ['n'], 'n * 3')
  return {
    files: {
      '.gitignore': 'node_modules\n',
      [paths.add]: define('add', ['a', 'b'], 'a - b'),
      [paths.scale]: define('double', ['n'], 'n * 2'),
      [paths.addTest]: header('sums') + it('keeps zero', 'sums.add(0, 0)', 0) + adds,
      [paths.scaleTest]: header('scale') + it('doubles a number', 'scale.double(4)', 8),
      [paths.oldTest]: header() + it('rounds away from zero', 'Math.round(-2.5)', -3),
      ...files,
    },
    tests: { add: 'adds two numbers', double: 'doubles a number', old: 'rounds away from zero' },
    edits: {
      ...arithmetic(paths.add, paths.scale),
      gut: [[paths.addTest, equal('sums.add(2, 3)', 5), 'sums.add(2, 3)']],
      drop: [[paths.addTest, adds, '']],
      reformat: [
        [paths.addTest, "'adds two numbers'", '"adds two numbers"'],
        [paths.addTest, equal('sums.add(2, 3)', 5), `${equal('sums.add(\n    2,\n    3,\n  )', 5)};`],
      ],
      halfOfTriple: [[paths.scale, '', triple.replace('n * 3', '(n *')]],
      triple: [
        [paths.scale, '', triple],
        [paths.scaleTest, '', it('triples a number', 'scale.triple(4)', 12)],
      ],
    },
  }
}
