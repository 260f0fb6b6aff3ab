// A report file in JUnit's XML, which many runners write.
import sax from 'sax'
import { explain, type Finding, type Reading } from './tally.ts'

type Attributes = Record<string, string | undefined>

/** What Java's runners call a class that could not start its tests, and pytest a file that it could not import. */
const NO_TEST = /^(initializationError|classMethod|executionError|)$/
const JAVA_CLASS = /^[\w.$]+Tests?$/
const NO_COLLECTION = 'collection failure'

export interface XmlReader {
  /** Returns false once the rest of the file is of no use. */
  take(chunk: string): boolean
  end(): void
}

export function readJUnitXml({ tallyOf, locate }: Reading): XmlReader {
  const tally = tallyOf('JUnit XML')
  const parser = sax.parser(true)
  const suites: string[] = []
  let [depth, isUseless, standsForClass] = [0, false, false]
  let test: Finding | undefined
  let explained: Finding | undefined

  function openTest({ name = '', classname, file: path, status }: Attributes): void {
    const file = path === undefined ? undefined : locate(path)
    const owner = classname ?? suites.at(-1) ?? ''
    const own = name.replace(/\(\)$/, '')
    const title = owner === '' || own.startsWith(owner) ? own : `${owner}.${own}`
    const wasLeftOut = status === 'notrun' || status === 'disabled'
    test = tally.add({ titles: [file, title.replace(/\.$/, '')], outcome: wasLeftOut ? 'skipped' : 'passed', file })
    standsForClass = NO_TEST.test(name) || (name === classname && JAVA_CLASS.test(name))
  }

  function openFailure({ message }: Attributes): void {
    if (!test || standsForClass || message === NO_COLLECTION) tally.cutShort()
    if (!test || test.outcome === 'skipped') return
    test.outcome = 'failed'
    if (message) explain(test, message)
    else explained = test
  }

  parser.onopentag = ({ name, attributes }) => {
    const values = attributes as Attributes
    isUseless ||= depth++ === 0 ? !/^testsuites?$/.test(name) : depth > 100
    if (isUseless) return
    tally.sum({})
    if (name === 'testsuite') suites.push(values.name ?? '')
    else if (name === 'testcase') openTest(values)
    else if (name === 'failure' || name === 'error') openFailure(values)
    else if (name === 'skipped' && test) test.outcome = 'skipped'
  }
  parser.onclosetag = (name) => {
    depth--
    explained = undefined
    if (name === 'testsuite') suites.pop()
    if (name === 'testcase') test = undefined
  }
  const readText = (text: string): void => explain(explained, text.slice(0, 1000).split(/\n\s*at /)[0] ?? '')
  const giveUp = (error: Error): never => {
    throw error
  }
  Object.assign(parser, { ontext: readText, oncdata: readText, onerror: giveUp })

  return {
    take(chunk) {
      try {
        parser.write(chunk)
      } catch {
        isUseless = true
      }
      return !isUseless
    },
    end() {
      if (depth > 0) tally.isIncomplete = true
    },
  }
}
