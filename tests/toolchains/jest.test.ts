import { commonJs, IN_SRC_AND_TEST, javascript } from './javascript.ts'
import { RUNNERS } from './project.ts'
import { testVerdicts } from './scenarios.ts'

testVerdicts({
  name: 'Jest',
  needs: { probe: `test -d "${RUNNERS}/jest"`, tools: 'Jest, which `npm run setup -- --runners` installs' },
  ...javascript(
    {
      paths: IN_SRC_AND_TEST,
      header: (name) => (name ? `const ${name} = require('../src/${name}')\n` : ''),
      define: commonJs,
      equal: (actual, expected) => `expect(${actual}).toBe(${expected})`,
    },
    { 'package.json': JSON.stringify({ name: 'calc', scripts: { test: 'jest' }, jest: { transform: {} } }, null, 2) },
  ),
  install: `mkdir -p node_modules/.bin && ln -s "${RUNNERS}/jest" node_modules &&
    ln -s ../jest/bin/jest.js node_modules/.bin/jest`,
  check: 'npm test',
})
