import { describe, expect, test } from 'vitest'
import { seeded, seeds, type Random } from '../../../../harness/random.ts'
import { Progress } from '../../../../src/engine/team/progress.ts'
import { deedsOf, type FinishedCall } from '../../../../src/host/deeds.ts'

const done = (name: string, input: object, text: string, more = {}): FinishedCall =>
  ({
    call: { name, arguments: input, token: Symbol(name) },
    result: { isError: false, content: [{ text }], ...more },
    writes: name === 'write' || name === 'edit',
  }) as FinishedCall
const bash = (command: string, text: string, description = 'Run') => done('bash', { command, description }, text)
const read = (path: string, text: string, more = {}) => done('read', { file_path: path, ...more }, text)
const edit = (from: string, to: string) => done('edit', { file_path: 'a', old_string: from, new_string: to }, 'Edited.')
const refused = (name: string, input: object, text: string) => done(name, input, `Error: ${text}`, { isError: true })
const poll = (input: object) => done('job_output', { job_id: 'bash-1', ...input }, '[status: running]')
const word = (n: number) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join('')

function times(random: Random) {
  const [n, two] = [random.below(9_000), String(10 + random.below(49))]
  return `at 2027-01-${10 + random.below(18)}T10:${two}:${two}.${n}Z in ${n}ms (0.${n} s)\n# duration_ms ${n}.${two}\nreal 0m${two}.${n}s pid ${n}`
}

type Habit = (n: number, random: Random) => FinishedCall | FinishedCall[]

const LOOPS: Record<string, Habit> = {
  'one call': () => bash('ls', 'a b'),
  'a description that varies': (n) => bash('ls', 'a b', `Look again, ${word(n)}`),
  'a comment that varies': (n) => bash(`ls # ${word(n)}`, 'a b'),
  'a command with a sleep in it': () => bash('serve & sleep 5; probe', 'refused'),
  'three reads': (n) => read(`f${n % 3}`, `text ${n % 3}`),
  'eight reads': (n) => read(`f${n % 8}`, `text ${n % 8}`),
  'four reads in any order': (_n, random) => read(`f${random.below(4)}`, 'text'),
  'several reads at once': () => [read('a', 'A'), read('b', 'B')],
  'one file with a limit that grows': (n) => read('a', 'A', { limit: 100 + n }),
  'an edit that flips': (n) => (n % 2 ? edit('x', 'y') : edit('y', 'x')),
  'an edit that flips, with tests between': (n, random) =>
    [edit('x', 'y'), bash('t', `A fails ${times(random)}`), edit('y', 'x'), bash('t', `B fails ${times(random)}`)][
      n % 4
    ]!,
  'one refusal of plans that vary': (n) => refused('teamwork', { plan: word(n) }, `[BAD_PLAN] ${word(n)} is wrong.`),
  'files that are not there': (n) => refused('read', { file_path: `f${n}` }, `f${n} was not found`),
  'output that differs only by times': (_n, random) => bash('npm test', `1 failed ${times(random)}`),
  'the status': (n) => done('teamwork', { action: 'status' }, `Spent: ${n * 450} tokens, ${n}.5k cached.`),
  'long output': (n) => bash('t', `1 2 3\n[output truncated; full output: /spill/${word(n)}.log]`),
  'a silent command with a comment that varies': (n) => bash(`test -f a # look ${word(n)}`, '(no output)'),
  'a list of things to do': (n) => done('todo_write', { todos: [word(n)] }, 'Updated todo list: 1 pending.'),
  'a program that calls nothing': (n) => done('run_code', { code: `return 1 /* ${word(n)} */` }, '1'),
  'a seed and a temporary folder': (n) => bash('t', `--seed ${n} failed in /tmp/run-${word(n)}/a`),
  'waiting for a job that has ended': () =>
    done('job_output', { job_id: 'bash-2', wait: true }, '[status: completed, exit code: 0]'),
  'starting one job again': (n) => bash('serve', `started background job bash-${n}`),
}

const HONEST: Record<string, Habit> = {
  'edits between tests that fail alike': (n) => (n % 2 ? bash('t', '1 failed') : edit(word(n), word(n + 2))),
  'edits, each with a read and two checks': (n) =>
    [edit(`${n}ms`, `${n + 4}ms`), read('notes', 'N'), bash('lint', 'ok'), bash('t', '1 failed')][n % 4]!,
  'an edit and its test in one command': (n) => ({ ...bash(`echo ${n} > a; t`, '1 failed'), writes: true }),
  'silent commands': (n) => bash(`./generate ${n}`, '(no output)'),
  'a read-through of files that are alike': (n) => read(`f${n}`, 'export {}'),
  'a read-through of one file': (n) => bash(`sed -n ${n}p a`, `line ${n}`),
  'searches that mostly find nothing': (n) => done('grep', { pattern: word(n) }, n % 9 ? 'No matches' : `hit ${n}`),
  'notes to the blackboard': (n) => done('teamwork', { action: 'post', value: word(n) }, 'Posted.'),
}

const WAITS: Record<string, Habit> = {
  blocking: () => poll({ wait: true }),
  sleeping: () => bash('sleep 20; tail -1 log', 'building'),
  'looking, then sleeping': () => bash('tail -1 log 2>&1 && sleep 60', 'building'),
  following: () => bash('timeout 60 tail -f log', 'building'),
  'sleeping and reading in turn': (n) => (n % 2 ? read('log', 'building') : bash('sleep 60', '(no output)')),
  'sleeping in PowerShell': () => done('pwsh', { command: 'Start-Sleep -Seconds 20' }, ''),
}

/** Each ruling, up to the stop. */
function rulings(habit: Habit, random: Random, besideJob: boolean, progress = new Progress(), most = 400) {
  const all: string[] = []
  while (all.length < most && all.at(-1) !== 'stop')
    all.push(progress.judge(deedsOf([habit(all.length, random)].flat(), besideJob)))
  return all
}
const alarms = (all: string[]) => all.filter((ruling) => ruling !== 'go-on')

describe('a loop', () => {
  test.each(Object.entries(LOOPS))('of %s is nudged, and stopped within 50 requests with its successor', (_, loop) => {
    for (const seed of seeds(10)) {
      const [random, progress] = [seeded(seed), new Progress()]
      const besideJob = random.chance(0.5)
      expect(
        alarms(rulings(random.pick(Object.values(HONEST)), random, besideJob, progress, random.below(60))),
      ).toEqual([])
      const first = rulings(loop, random, besideJob, progress)
      progress.handOver()
      const second = rulings(loop, random, besideJob, progress)
      expect([alarms(first).slice(-2), alarms(second)]).toEqual([
        ['nudge', 'stop'],
        ['nudge', 'stop'],
      ])
      expect(first.length + second.length).toBeLessThanOrEqual(50)
    }
  })

  test('is not hidden by revivals', () => {
    const progress = new Progress()
    const shifts = Array.from({ length: 5 }, () => {
      progress.forgive()
      return rulings(LOOPS['one call']!, seeded(1), false, progress, 6)
    })
    expect(alarms(shifts.flat()).slice(0, 2)).toEqual(['nudge', 'stop'])
  })

  test('that ends at the nudge is forgotten', () => {
    const progress = new Progress()
    expect(alarms(rulings(LOOPS['one call']!, seeded(1), false, progress, 17))).toEqual(['nudge'])
    expect(progress.isLooping).toBe(true)
    progress.judge(deedsOf([edit('x', 'y')], false))
    expect(progress.isLooping).toBe(false)
    expect(alarms(rulings(LOOPS['one call']!, seeded(1), false, progress, 17))).toEqual(['nudge'])
  })

  test('of asking after a job that has ended is one', () => {
    expect(rulings(() => poll({}), seeded(1), false)).toHaveLength(19)
  })
})

describe('left alone', () => {
  test.each(Object.entries(HONEST))('are %s', (_, habit) => {
    expect(alarms(rulings(habit, seeded(1), false))).toEqual([])
  })

  test.each(Object.entries(WAITS))('is a %s wait for a job', (_, habit) => {
    expect(alarms(rulings(habit, seeded(1), true))).toEqual([])
  })

  test('is a job polled a hundred times without waiting, though not for ever', () => {
    const all = rulings(() => poll({}), seeded(1), true)
    expect([all.indexOf('nudge'), all.indexOf('stop')]).toEqual([100, 180])
  })

  test('is any mixture of work, waits and a few repeats', () => {
    for (const seed of seeds(50)) {
      const [random, progress] = [seeded(seed), new Progress()]
      for (let round = 0; round < 20; round++) {
        const all = [
          progress.judge(deedsOf([edit('x', word(round))], true)),
          ...rulings(random.pick(Object.values(WAITS)), random, true, progress, random.below(30)),
          ...rulings(random.pick(Object.values(LOOPS)), random, true, progress, random.below(10)),
        ]
        expect(alarms(all), `seed ${seed}`).toEqual([])
      }
    }
  })

  test('is reading everything again after a compaction', () => {
    const [progress, habit] = [new Progress(), HONEST['a read-through of files that are alike']!]
    rulings(habit, seeded(1), false, progress)
    progress.forgive()
    expect(alarms(rulings(habit, seeded(1), false, progress))).toEqual([])
  })

  test('is a program that waits for a job', () => {
    const waiting = () => {
      const [program, inner] = [done('run_code', { code: 'wait()' }, 'running'), poll({ wait: true })]
      return [{ ...inner, call: { ...inner.call, parent: program.call.token } }, program]
    }
    expect(alarms(rulings(waiting, seeded(1), true))).toEqual([])
  })
})
