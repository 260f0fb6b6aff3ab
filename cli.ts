#!/usr/bin/env node
import { runCli } from './src/actions/cli.ts'

process.exitCode = await runCli(process.argv.slice(2))
