// Which statements declare a test or a group of them, and which of their words only name it.
import { isString, type Statement } from './statement.ts'

const TITLED =
  /^(await |t \. |@ |\( )*(test|it|describe|Run|specify|example|scenario|subtest|test_that|testset|test_case|section|testWidgets|testing|should)\b/i
const BEFORE_TITLE = /^(\)|test\w*|it|describe|Run|skip|only|todo|concurrent|serial|specify|example|scenario|section)$/i
const MARKED =
  /# \[ (\w+ : : )?(rs)?test\b|@ (Parameterized|Repeated)?Test\b|\[ (Fact|Theory|Test|TestCase|(Data)?TestMethod)\b|@test\b/
const MACRO = /^(TEST(_[FP])?|TYPED_TEST|BOOST_AUTO_TEST_CASE|START_TEST|Test) \( \w+( , \w+)? \)$/
const TEST_NAME = /^(test|Test(?![a-z]|Main$))/
const DECLARES = /^(def|func|function|sub|proc|fn|fun|void|int|bool|deftest|[:.])$/
const SCENARIO = /^(Scenario( Outline| Template)?|Example) :/
const GROUPS = [
  /^(describe|suite|context|group) \( "" , (async )?(function )?\( \)( =>)?$/,
  /^(RSpec \. )?([dD]escribe|[cC]ontext|feature) (""|[\w :]+|\( (""|[\w :]+) \))$/,
  /^(\[ Test(Class|Fixture) \] )?(public |final |sealed |internal )*class \w+( \(.*\))?( :| extends \w+)?$/,
  /^(namespace|module)\b[\w .:\\]*$|^(Feature|Rule) :/,
  /^# \[ cfg \( test \) \] (pub )?mod \w+$/,
]

export const isGroup = ({ code }: Statement): boolean => GROUPS.some((group) => group.test(code))

export const isMarkedTest = ({ code }: Statement): boolean => MARKED.test(code)

/** The name before the parameters, which follow all annotations. */
function nameAfterMarks(tokens: string[]): number[] {
  let depth = 0
  const name = tokens.findIndex((word, at) => {
    if ('(['.includes(word)) depth++
    else if (')]'.includes(word)) depth--
    return depth === 0 && tokens[at + 1] === '(' && !/^[@.]$/.test(tokens[at - 1] ?? '')
  })
  const shown = tokens.indexOf('DisplayName')
  return [name, shown === -1 ? -1 : shown + 2].filter((at) => at !== -1)
}

function declaredName({ tokens, opensBlock }: Statement): number {
  const isDeclaration = opensBlock || tokens.includes('def')
  if (!isDeclaration || /^(if|for|while|with|unless)$/.test(tokens[0] ?? '')) return -1
  return tokens.findIndex((word, at) => {
    const isDeclared = at === 0 ? tokens[1] === '(' && tokens[2] === ')' : DECLARES.test(tokens[at - 1] ?? '')
    return isDeclared && TEST_NAME.test(word) && (tokens[at - 1] !== '.' || tokens[0] === 'function')
  })
}

/** Where its title is among its tokens. A name that keeps a test from running is no mere title. */
export function titlePlaces(statement: Statement): number[] {
  const { code, tokens } = statement
  if (SCENARIO.test(code)) return [...tokens.keys()].slice(tokens.indexOf(':') + 1)
  if (MACRO.test(code)) return code.includes('DISABLED_') ? [] : [tokens.length - 2]
  if (TITLED.test(code)) {
    const follows = (at: number): boolean =>
      tokens[at - 1] === '(' ? at === 2 || BEFORE_TITLE.test(tokens[at - 2] ?? '') : at <= 2 && statement.opensBlock
    const title = tokens.findIndex((word, at) => isString(word) && follows(at))
    if (title !== -1) return [title]
  }
  if (isMarkedTest(statement)) return nameAfterMarks(tokens)
  const name = declaredName(statement)
  return name === -1 ? [] : [name]
}

/** The names by which a runner may list it. */
export function titlesOf(statement: Statement): string[] {
  const titles = titlePlaces(statement).map((at) => statement.tokens[at] ?? '')
  return SCENARIO.test(statement.code) ? [titles.join(' ')] : titles
}

/** Those of the innermost test that it is, or is in. */
export const titlesAround = (statement: Statement): string[] =>
  [...statement.within, statement].map(titlesOf).findLast((titles) => titles.length > 0) ?? []

export const isTestCase = (statement: Statement): boolean =>
  /^(SKIP|TODO) :$/.test(statement.code) || (titlePlaces(statement).length > 0 && !/^describe\b/i.test(statement.code))
