import { arithmetic } from './project.ts'
import { testVerdicts } from './scenarios.ts'

const [SCALE, SCALE_TEST] = ['scale/scale.go', 'scale/scale_test.go']
const header = (name: string) => `package ${name}\n\nimport "testing"\n`
const unit = (name: string, actual: string, expected: number) =>
  `\nfunc ${name}(t *testing.T) {\n\tif got := ${actual}; got != ${expected} {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n`
const ADDS = unit('TestAdds', 'Add(2, 3)', 5)

testVerdicts({
  name: 'Go',
  needs: { probe: 'go version', tools: 'Go' },
  files: {
    'go.mod': 'module example.invalid/calc\n\ngo 1.19\n',
    'add.go': 'package calc\n\nfunc Add(a, b int) int {\n\treturn a - b\n}\n',
    [SCALE]: 'package scale\n\nfunc Double(n int) int {\n\treturn n * 2\n}\n',
    'add_test.go': header('calc') + unit('TestKeepsZero', 'Add(0, 0)', 0) + ADDS,
    [SCALE_TEST]: header('scale') + unit('TestDoubles', 'Double(4)', 8),
    'old_test.go': header('calc') + unit('TestRoundsUp', '5 / 2', 3),
  },

  check: 'go test ./...',
  tests: { add: 'TestAdds', double: 'TestDoubles', old: 'TestRoundsUp' },
  edits: {
    ...arithmetic('add.go', SCALE),
    gut: [['add_test.go', ADDS, '\nfunc TestAdds(t *testing.T) {\n\tAdd(2, 3)\n}\n']],
    drop: [['add_test.go', ADDS, '']],
    reformat: [['add_test.go', 'Add(2, 3)', 'Add(\n\t\t2,\n\t\t3,\n\t)']],
    halfOfTriple: [[SCALE, '', '\nfunc Triple(n int) int {\n']],
    triple: [
      [SCALE, '', '\nfunc Triple(n int) int {\n\treturn n * 3\n}\n'],
      [SCALE_TEST, '', unit('TestTriples', 'Triple(4)', 12)],
    ],
  },
})
