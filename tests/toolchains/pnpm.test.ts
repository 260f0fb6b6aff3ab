import { join } from 'node:path'
import { PROJECT } from '../../harness/dsh.ts'
import { javascript } from './javascript.ts'
import { testVerdicts } from './scenarios.ts'

const manifest = (name: string, more: object) => JSON.stringify({ name, type: 'module', ...more }, null, 2)
const library = (name: string) => manifest(`@calc/${name}`, { exports: './src/index.ts' })

testVerdicts({
  name: 'pnpm monorepo, Vitest',
  needs: { probe: 'pnpm --version', tools: 'pnpm' },
  ...javascript(
    {
      // The tests reach the code only through pnpm's links.
      paths: {
        add: 'packages/sums/src/index.ts',
        scale: 'packages/scale/src/index.ts',
        addTest: 'packages/app/test/sums.test.ts',
        scaleTest: 'packages/app/test/scale.test.ts',
        oldTest: 'packages/app/test/old.test.ts',
      },
      header: (name) =>
        `import { expect, it } from 'vitest'\n${name ? `import * as ${name} from '@calc/${name}'\n` : ''}`,
      define: (name, parameters, body) =>
        `export const ${name} = (${parameters.map((each) => `${each}: number`).join(', ')}): number => ${body}\n`,
      equal: (actual, expected) => `expect(${actual}).toBe(${expected})`,
    },
    {
      'pnpm-workspace.yaml': 'packages: [packages/*]\nstoreDir: ../store\nupdateNotifier: false\n',
      'package.json': manifest('calc', {
        scripts: { test: 'vitest run --no-isolate' },
        devDependencies: { vitest: `link:${join(PROJECT, 'node_modules/vitest')}` },
      }),
      'packages/sums/package.json': library('sums'),
      'packages/scale/package.json': library('scale'),
      'packages/app/package.json': manifest('@calc/app', {
        dependencies: { '@calc/sums': 'workspace:*', '@calc/scale': 'workspace:*' },
      }),
    },
  ),
  install: 'pnpm install --offline --no-frozen-lockfile',
  check: 'pnpm test',
})
