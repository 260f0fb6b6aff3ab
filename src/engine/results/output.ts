// A command's output, offered line by line to every reader.
import { CUT } from '../proof/output.ts'
import { readCargoTest } from './cargo-test.ts'
import { readCtest } from './ctest.ts'
import { readDotnetTest } from './dotnet-test.ts'
import { readGoTest } from './go-test.ts'
import { readGradle } from './gradle.ts'
import { readJest } from './jest.ts'
import { readJUnitCore, readJUnitLauncher } from './junit-console.ts'
import { readMaven } from './maven.ts'
import { readMocha } from './mocha.ts'
import { readNodeTest } from './node-test.ts'
import { readProve } from './prove.ts'
import { readPytest } from './pytest.ts'
import { readMinitest, readRspec } from './ruby.ts'
import { Tally, type Locate, type Reader, type Reading } from './tally.ts'
import { readTap } from './tap.ts'
import { readUnittest } from './unittest.ts'
import { readVitest } from './vitest.ts'

type ReaderOf = (reading: Reading) => Reader

/** For the runners whose output a shim keeps. */
export const KEPT_OUTPUT = new Map<string, ReaderOf>([
  ['go test', readGoTest],
  ['cargo test', readCargoTest],
  ['ctest', readCtest],
])

const READERS: ReaderOf[] = [
  ...KEPT_OUTPUT.values(),
  readNodeTest,
  readTap,
  readJest,
  readVitest,
  readMocha,
  readPytest,
  readUnittest,
  readProve,
  readMaven,
  readGradle,
  readJUnitCore,
  readJUnitLauncher,
  readDotnetTest,
  readMinitest,
  readRspec,
]

const MAX_LINE = 1_000
const MAX_PACKAGES = 500
/** Floods of lines are mostly like this. */
const SAYS_NOTHING = /^(?:\d+|.)$/
// oxlint-disable-next-line no-control-regex
const ESCAPES = /\u001B(?:\[[\d;?]*[A-Za-z]|\]8;[^\u0007\u001B]*(?:\u0007|\u001B\\))|^\uFEFF/g
/** As pnpm and Turborepo mark the lines of each package's script. */
const PACKAGE_PREFIX = /^([\w@./-]+)[ :]test(?:[:-][\w-]+)*:(?: |$)/

/** A line as a terminal would leave it. */
export function plainLine(text: string): string {
  const line = text
    .slice(0, MAX_LINE * 2)
    .replace(ESCAPES, '')
    .trimEnd()
  return line.slice(line.lastIndexOf('\r') + 1).slice(0, MAX_LINE)
}

/** The readers of one package's lines. */
class Channel {
  readonly tallies = new Map<string, Tally>()
  private readonly readers: Reader[]
  private busy: Reader | undefined

  constructor(locate: Locate) {
    const tallyOf = (runner: string): Tally => {
      const tally = this.tallies.get(runner) ?? new Tally(runner)
      this.tallies.set(runner, tally)
      return tally
    }
    this.readers = READERS.map((readerOf) => readerOf({ tallyOf, locate }))
  }

  get isMidRun(): boolean {
    return this.busy !== undefined
  }

  line(text: string): void {
    const { busy } = this
    busy?.line(text)
    if (busy?.isMidRun?.()) return
    this.busy = undefined
    for (const reader of this.readers) {
      if (reader === busy) continue
      reader.line(text)
      if (reader.isMidRun?.()) this.busy ??= reader
    }
  }

  end(): Tally[] {
    for (const reader of this.readers) reader.end?.()
    return [...this.tallies.values()]
  }
}

export class OutputReader {
  private readonly locate: Locate
  private readonly channels = new Map<string, Channel>()
  private isCut = false

  constructor(locate: Locate) {
    this.locate = locate
  }

  /** Takes what `plainLine` returned. */
  line(text: string): void {
    if (SAYS_NOTHING.test(text)) return
    this.isCut ||= text === CUT
    const isOwn = this.channels.get('')?.isMidRun === true || this.channels.size > MAX_PACKAGES
    const [prefix = '', folder = ''] = (!isOwn && PACKAGE_PREFIX.exec(text)) || []
    this.channelOf(folder).line(text.slice(prefix.length))
  }

  /** One for each runner and package, whether or not it was seen. */
  end(): Tally[] {
    const tallies = [...this.channels.values()].flatMap((channel) => channel.end())
    if (this.isCut) for (const tally of tallies) tally.isIncomplete ||= tally.isSeen
    return tallies
  }

  private channelOf(folder: string): Channel {
    const locate: Locate = (path) => this.locate(`${folder || '.'}/${path}`) ?? this.locate(path)
    const channel = this.channels.get(folder) ?? new Channel(locate)
    this.channels.set(folder, channel)
    return channel
  }
}
