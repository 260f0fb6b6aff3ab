import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], testTimeout: 30_000 } },
      {
        test: {
          name: 'host',
          include: ['tests/{host,browser}/**/*.test.ts'],
          globalSetup: ['tests/browser/notice.ts', 'tests/host/install.ts'],
          testTimeout: 90_000,
        },
      },
    ],
  },
})
