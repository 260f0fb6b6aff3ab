import { expect, test } from 'vitest'
import { copyCaveats } from '../../../../src/engine/views/copy-caveats.ts'

test.each([
  [['api/pyproject.toml'], /^An editable Python install.*PYTHONPATH\.$/],
  [['CMakeLists.txt'], /^A build folder.*in the copy\.$/],
  [['package.json', 'src/configure.js'], /^$/],
])('a copy of %j comes with what may still lead back to the project', (files, caveat) => {
  expect(copyCaveats(files)).toMatch(caveat)
})
