import { execFile } from 'node:child_process'
import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { script } from '../../examples/demo/script.ts'
import { PROJECT } from '../../harness/dsh.ts'
import { startModel } from '../../harness/model.ts'

async function demo(args: string[], env = {}) {
  const options = { cwd: PROJECT, timeout: 60_000, env: { ...process.env, ...env } }
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/demo/main.ts', ...args], options)
  rmSync(dirname(/The result is in (.+)/.exec(stdout)![1]!), { recursive: true })
  return stdout
}

test.each([[[]], [['--web']]])('the demo %j shows the whole story and exits', async (args) => {
  const shown = await demo(args)
  expect(shown).toMatch(/SCRIPTED MODEL[^]*csv +worker starts\n +money +worker starts[^]*REFUSED write src\/money.js/)
  expect(shown).toMatch(
    /all tests pass[^]*money +check failed[^]*rework[^]*money +accepted[^]*Campaign complete, 3 of 3/,
  )
})

test("--live uses the user's key and objective, and refuses to start without a key", async () => {
  const model = await startModel(script)
  onTestFinished(() => model.close())
  const env = { DEEPSEEK_API_KEY: 'my-own-key', DEEPSEEK_BASE_URL: model.url }
  expect(await demo(['--live', '"quoted" 目标'], env)).toMatch(/LIVE MODEL[^]*Campaign complete/)
  expect(model.requests[0]!.brief).toContain('"quoted" 目标')
  await expect(demo(['--live', 'x'], { ...env, DEEPSEEK_API_KEY: '' })).rejects.toMatchObject({ code: 2 })
})
