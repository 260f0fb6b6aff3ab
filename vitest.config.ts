import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['tests/unit/**/*.test.ts'],
          // Loading the engine once for each file would take longer than the tests. So none here may mock a module.
          isolate: false,
          testTimeout: 30_000,
        },
      },
      { test: { name: 'long', include: ['tests/long/**/*.test.ts'], testTimeout: 30_000 } },
      {
        test: {
          name: 'host',
          include: ['tests/{host,browser}/**/*.test.ts'],
          globalSetup: ['tests/browser/notice.ts', 'tests/host/install.ts'],
          testTimeout: 90_000,
        },
      },
      {
        test: {
          name: 'toolchains',
          include: ['tests/toolchains/**/*.test.ts'],
          globalSetup: ['tests/toolchains/table.ts', 'tests/host/install.ts'],
        },
      },
    ],
  },
})
