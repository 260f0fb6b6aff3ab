#!/usr/bin/env node
import { runCli } from './src/actions/cli/main.ts'
import { keepCompiledCode } from './src/store/home.ts'

keepCompiledCode()
process.exitCode = await runCli(process.argv.slice(2))
