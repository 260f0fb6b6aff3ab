// The short cut for plain commands finds just what the whole interpreter does.
import { expect, test } from 'vitest'
import { casesIn, layOutFixture } from '../../harness/corpus.ts'
import { analyze } from '../../src/shell/analyze.ts'
import { folderWith } from './scratch.ts'

const PROGRAMS = 'echo printf cat cp mv rm tee sed touch git time command exec env cd read test sh bash eval xargs'
const TAILS = [
  '',
  'a 2>b',
  'a 2 >b',
  'src/a.ts > src/a.ts',
  "'a b' \"c d\" '' >> 'e f'",
  `"it's" '"' >""`,
  "-c 'rm a; cd src' > /dev/null",
  "'-v' name %s >out",
  "-i 's/a/b\\n/' src/b.ts",
  'a=b rm c > src',
  'checkout -- src/b.ts',
  "'one\ntwo' > 1",
  '-p rm a',
]

test('on the corpus, and on awkward words for each kind of program', () => {
  const { root } = folderWith()
  layOutFixture(root)
  const recorded = casesIn(root).flatMap(({ shell, command }) => (shell === 'bash' ? command : []))
  const madeUp = PROGRAMS.split(' ').flatMap((program) => TAILS.map((tail) => `${program} ${tail}`.trim()))
  const read = (command: string) => {
    const { after, ...effects } = analyze('bash', command, { cwd: root, variables: new Map([['kept', 'yes']]) })
    return { ...effects, cwd: after.cwd, variablesAfter: [...after.variables].filter(([name]) => /^[a-z]/i.test(name)) }
  }
  // No plain command begins with a space.
  for (const command of [...recorded, ...madeUp]) expect(read(command), `${command}`).toEqual(read(` ${command}`))
})
