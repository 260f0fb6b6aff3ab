import { commonJs, IN_SRC_AND_TEST, javascript } from './javascript.ts'
import { testVerdicts } from './scenarios.ts'

const IMPORTS = "const assert = require('node:assert')\nconst { it } = require('node:test')\n"

testVerdicts({
  name: 'Git worktree, node:test',
  needs: { probe: 'git --version', tools: 'git' },
  ...javascript(
    {
      paths: IN_SRC_AND_TEST,
      header: (name) => IMPORTS + (name ? `const ${name} = require('../src/${name}')\n` : ''),
      define: commonJs,
      equal: (actual, expected) => `assert.equal(${actual}, ${expected})`,
    },
    { 'package.json': '{ "name": "calc" }\n' },
  ),
  isWorktree: true,
  // The first part needs the repository, which lies outside the workspace.
  check: 'git diff --check HEAD && node --test',
})
