import { expect, test } from 'vitest'
import { byproductsAmong, drift, isByproduct, kindOfFile } from '../../../../src/engine/files/changes.ts'
import { rules } from '../rules.ts'
import { change, milestone, running } from '../world.ts'

test.each([
  ['report-1.xml', 'report-#.xml'],
  ['v2/run-3FA9c.log', 'v2/run-#.log'],
  ['face.txt', 'face.txt'],
])('%s is of the kind %s', (key, kind) => {
  expect(kindOfFile(key)).toBe(kind)
})

const LEFT_BEHIND = ['a/run-1.log', 'a/gen.js', 'a/golden.txt', 'a/notes.txt', 'yarn.lock']

/** The plan names the golden file, an agent wrote the notes, and a check has touched all of these. */
const checked = () =>
  running([milestone('a', { files: ['a/**', 'a/golden.txt'] })]).record([
    {
      type: 'tool-used',
      agent: 'x',
      role: 'worker',
      milestone: 'a',
      tool: 'write',
      outcome: 'ok',
      path: 'a/notes.txt',
    },
    { type: 'baseline-ran', runs: [], byproducts: LEFT_BEHIND },
  ])

rules("a check's own output", {
  'is no code, and nothing that an agent wrote or the plan names': {
    given: checked,
    when: ({ state }) => byproductsAmong(state, LEFT_BEHIND),
    then: { returns: ['a/run-1.log', 'yarn.lock'] },
  },
  'is known again by its kind, unless it is shared': {
    given: checked,
    when: ({ state }) => [...LEFT_BEHIND, 'a/run-22.log', 'a/other.log'].filter((path) => isByproduct(state, path)),
    then: { returns: ['a/run-1.log', 'a/run-22.log'] },
  },
})

rules('content has drifted', {
  'by a file that is gone or new': {
    given: checked,
    when: ({ state }) => drift(state, change(['a/same', 'a/gone']), change(['a/same', 'a/new'])),
    then: { returns: ['a/gone', 'a/new'] },
  },
  "by one that differs, but for shared files and a check's output": {
    given: checked,
    when: ({ state }) => drift(state, change(LEFT_BEHIND), change(LEFT_BEHIND, 'v2')),
    then: { returns: ['a/gen.js', 'a/golden.txt', 'a/notes.txt'] },
  },
})
