// Output of small projects that each have a test that passes, one that fails and, mostly, one that is skipped.
import { reportOf, type Heard } from '../../../../src/engine/results/merge.ts'
import { OutputReader, plainLine } from '../../../../src/engine/results/output.ts'
import type { TestReport } from '../../../../src/engine/results/report.ts'
import { Stops } from '../../../../src/engine/results/stops.ts'

const FILES = ['t/a.test.js', 't/z.test.js', 'tests/test_a.py', 'src/lib.rs', 't/a.t', 'packages/a/t/a.test.js']
export const locate = (path: string) => FILES.find((file) => [file, `./${file}`, `/ws/${file}`].includes(path))

export function reportFor(text: string, more: Partial<Heard> = {}) {
  const launch = { command: more.command ?? './check', recipes: more.recipes ?? new Map() }
  const [output, stops] = [new OutputReader(locate), new Stops(launch, (script) => script.includes('&&'))]
  for (const line of text.split('\n').map(plainLine)) for (const reader of [output, stops]) reader.line(line)
  const nothing = { recorded: [], filed: [], hadPreloads: false, exitCode: undefined }
  return reportOf({ ...launch, ...nothing, printed: output.end(), stops, ...more })
}

export const failuresOf = (report: TestReport | undefined) =>
  report?.tests.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name)

interface Sample {
  text: string
  failure: string
  message: string
  counts: [passed: number, failed: number, skipped: number]
}

export const SAMPLES: Record<string, Sample> = {
  spec: {
    text: `▶ sum
  ✔ says FAILED (4.64ms)
  ✖ breaks (0.81ms)
  ⚠ later (0.13ms) # TODO
✖ sum (12.78ms)
ℹ tests 3
ℹ suites 1
ℹ pass 1
ℹ fail 1
ℹ cancelled 0
ℹ skipped 0
ℹ todo 1
ℹ duration_ms 404.3

✖ failing tests:

test at t/a.test.js:2:91
✖ breaks (0.81ms)
  Error: wrong`,
    failure: 'sum > breaks',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  tap: {
    text: `TAP version 13
# Subtest: sum
    ok 1 - says not ok
    not ok 2 - breaks
      ---
      duration_ms: 0.8
      error: |-
        wrong
        not ok 9 - quoted
      ...
    not ok 3 - later # TODO
    1..3
not ok 1 - sum
  ---
  type: 'suite'
  failureType: 'subtestsFailed'
  ...
1..1`,
    failure: 'sum > breaks',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  jest: {
    text: `FAIL t/a.test.js (5.1 s)
  ● Console

    console.log
  ● sum › breaks

    wrong

    > 1 | throw new Error('wrong')
Summary of all failing tests
FAIL t/a.test.js
  ● sum › breaks
Test Suites: 1 failed, 1 total
Tests:       1 failed, 1 skipped, 1 passed, 3 total`,
    failure: 't/a.test.js > sum › breaks',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  vitest: {
    text: ` RUN  v4.1.12 /ws
not ok 1 - logged
1..1
 Test Files  1 failed (1)
      Tests  1 failed | 1 passed | 1 skipped (3)
⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯
 FAIL  t/a.test.js > sum > breaks
Error: wrong
 ❯ t/a.test.js:1:99`,
    failure: 't/a.test.js > sum > breaks',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  mocha: {
    text: `    1) breaks
  1 passing (4ms)
  1 pending
  1 failing

  1) sum
       breaks:
     Error: wrong
      at Context.<anonymous> (t/a.test.js:1:99)`,
    failure: 'sum breaks',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  pytest: {
    text: `======== test session starts ========
tests/test_a.py::test_FAILED PASSED [ 33%]
FAILED other.py::logged
======== short test summary info ========
FAILED tests/test_a.py::test_p[a - b] - assert 'wrong' == 2
======== 1 failed, 1 passed, 1 xfailed in 0.31s ========`,
    failure: 'tests/test_a.py::test_p[a - b]',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  unittest: {
    text: `==========
FAIL: test_sub (test_u.T.test_sub) (i=1)
----------
Traceback (most recent call last):
  File "/ws/test_u.py", line 7, in test_sub
AssertionError: wrong
==========
FAIL: test_sub (test_u.T.test_sub) (i=2)
AssertionError: wrong
----------
Ran 3 tests in 0.001s

FAILED (failures=2, expected failures=1)`,
    failure: 'test_u.T.test_sub',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  go: {
    text: `=== RUN   TestSum
=== RUN   TestSum/odd
    a_test.go:4: wrong
--- FAIL: TestSum (0.00s)
    --- FAIL: TestSum/odd (0.00s)
=== RUN   TestLater
--- SKIP: TestLater (0.00s)
FAIL
FAIL\tex/a\t0.005s
=== RUN   TestLogs
--- FAIL: TestLogged (0.00s)
--- PASS: TestLogs (0.00s)
PASS
ok  \tex/b\t(cached)
?   \tex/c\t[no test files]`,
    failure: 'ex/a > TestSum/odd',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  cargo: {
    text: `running 3 tests
test later ... ignored
test says_FAILED ... ok
test red ... FAILED

failures:

---- red stdout ----
test logged ... FAILED
thread 'red' (4242) panicked at src/lib.rs:5:9:
wrong

failures:
    red

test result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.13s
     Running unittests src/lib.rs (target/debug/deps/calc-0123456789abcdef)
error: test failed, to rerun pass \`--lib\`
error: 1 target failed:`,
    failure: 'calc (src/lib.rs) > red',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  ctest: {
    text: `Test project /ws/b
1/3 Test #1: adds .......   Passed    0.00 sec
2/3 Test #2: red ........***Failed    0.00 sec
wrong
not ok 1
1..1
3/3 Test #3: off ........***Not Run (Disabled)   0.00 sec
50% tests passed, 1 tests failed out of 2
The following tests FAILED:
\t  2 - red (Failed)`,
    failure: 'red',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  prove: {
    text: `t/a.t .. 
t/a.t (Wstat: 256 (exited 1) Tests: 2 Failed: 1)
  Failed test:  2
Files=1, Tests=2,  0 wallclock secs
Result: FAIL`,
    failure: 't/a.t',
    message: '1 of',
    counts: [1, 1, 0],
  },
  maven: {
    text: `[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.095 s <<< FAILURE! - in ex.CalcTest
[ERROR] red(ex.CalcTest)  Time elapsed: 0.015 s  <<< FAILURE!
[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 1
[ERROR] Failed to execute goal surefire:test (default-test) on project c: There are test failures.`,
    failure: 'ex.CalcTest.red',
    message: '',
    counts: [1, 1, 1],
  },
  gradle: {
    text: `CalcTest > red() FAILED
    java.lang.AssertionError at CalcTest.java:2
3 tests completed, 1 failed, 1 skipped
Execution failed for task ':test'.
> There were failing tests.`,
    failure: 'CalcTest.red',
    message: 'AssertionError',
    counts: [1, 1, 1],
  },
  junitCore: {
    text: `There was 1 failure:
1) red(ex.CalcTest)
java.lang.AssertionError: wrong
FAILURES!!!
Tests run: 2,  Failures: 1`,
    failure: 'ex.CalcTest.red',
    message: 'wrong',
    counts: [1, 1, 0],
  },
  junitLauncher: {
    text: `└─ JUnit Jupiter ✔
   └─ CalcTest ✔
      ├─ red() ✘ wrong
      ├─ adds() ✔
      └─ later() ↷
[         0 containers failed     ]
[         1 tests failed          ]`,
    failure: 'CalcTest.red',
    message: 'wrong',
    counts: [1, 1, 1],
  },
  dotnetAtLength: {
    text: `  Passed Calc.Tests.Adds [3 ms]
  Failed Calc.Tests.Red [3 ms]
   wrong
Total tests: 2
     Passed: 1
     Failed: 1`,
    failure: 'Calc.Tests.Red',
    message: 'wrong',
    counts: [1, 1, 0],
  },
  rspec: {
    text: `.F*

Finished in 0.01856 seconds (files took 0.09059 seconds to load)
3 examples, 1 failure, 1 pending

Failed examples:

rspec ./spec/a_spec.rb:3 # Calc says FAILED`,
    failure: 'Calc says FAILED',
    message: '',
    counts: [1, 1, 1],
  },
  dotnet: {
    text: `  Failed Calc.Tests.Red [3 ms]
  Error Message:
   wrong
  Skipped Calc.Tests.Later [3 ms]

Failed!  - Failed:     1, Passed:     1, Skipped:     1, Total:     3, Duration: 9 ms - Calc.dll (net10.0)`,
    failure: 'Calc.Tests.Red',
    message: 'wrong',
    counts: [1, 1, 1],
  },
}
