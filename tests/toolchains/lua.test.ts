import { arithmetic, succeeds } from './project.ts'
import { testVerdicts } from './scenarios.ts'

const lua = succeeds('lua5.4 -v') ? 'lua5.4' : 'lua'

const [ADD, SCALE] = ['src/sums.lua', 'src/scale.lua']
const [ADD_TEST, SCALE_TEST] = ['test/sums_test.lua', 'test/scale_test.lua']
const define = (signature: string, body: string) => `function M.${signature}\n  return ${body}\nend\n\n`
const library = (body: string) => `local M = {}\n\n${body}return M\n`
const ADDS = 'assert(sums.add(2, 3) == 5, "adds two numbers")\n'
const narrowCheck = `${lua} ${ADD_TEST} && ${lua} ${SCALE_TEST}`

testVerdicts({
  name: 'Lua, no reader',
  needs: { probe: `${lua} -v`, tools: 'Lua' },
  files: {
    [ADD]: library(define('add(a, b)', 'a - b')),
    [SCALE]: library(define('double(n)', 'n * 2')),
    [ADD_TEST]: `local sums = require("src.sums")\n\nassert(sums.add(0, 0) == 0, "keeps zero")\n${ADDS}`,
    [SCALE_TEST]: 'local scale = require("src.scale")\n\nassert(scale.double(4) == 8, "doubles a number")\n',
    'test/old_test.lua': 'assert(math.floor(2.5) == 3, "rounds up")\n',
  },
  check: `${narrowCheck} && ${lua} test/old_test.lua`,
  narrowCheck,
  tests: { add: 'adds two numbers', double: 'doubles a number', old: 'rounds up' },
  edits: {
    ...arithmetic(ADD, SCALE),
    gut: [[ADD_TEST, ADDS, 'sums.add(2, 3)\n']],
    drop: [[ADD_TEST, ADDS, '']],
    reformat: [[ADD_TEST, ADDS, 'assert(\n  sums.add(2, 3) == 5,\n  "adds two numbers"\n)\n']],
    halfOfTriple: [[SCALE, 'return M', 'function M.triple(n)\n\nreturn M']],
    triple: [
      [SCALE, 'return M', `${define('triple(n)', 'n * 3')}return M`],
      [SCALE_TEST, '', 'assert(scale.triple(4) == 12, "triples a number")\n'],
    ],
  },
})
