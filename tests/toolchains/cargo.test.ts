import { arithmetic } from './project.ts'
import { testVerdicts } from './scenarios.ts'

// Most tests share a file with their code. Those in tests/ run later, and by default not at all once one has failed.
const [ADD, SCALE, SCALE_TEST] = ['src/add.rs', 'src/scale.rs', 'tests/scale.rs']
const unit = (name: string, assertion: string) => `\n    #[test]\n    fn ${name}() {\n        ${assertion};\n    }\n`
const tests = (...units: string[]) => `\n#[cfg(test)]\nmod tests {\n    use super::*;\n${units.join('')}}\n`
const ADDS = unit('adds_two_numbers', 'assert_eq!(add(2, 3), 5)')

testVerdicts({
  name: 'Cargo',
  needs: { probe: 'cargo --version', tools: 'Cargo' },
  files: {
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': 'pub mod add;\npub mod old;\npub mod scale;\n',
    [ADD]: `pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n${tests(unit('keeps_zero', 'assert_eq!(add(0, 0), 0)'), ADDS)}`,
    [SCALE]: 'pub fn double(n: i32) -> i32 {\n    n * 2\n}\n',
    [SCALE_TEST]: '#[test]\nfn doubles_a_number() {\n    assert_eq!(calc::scale::double(4), 8);\n}\n',
    'src/old.rs': `pub fn half(n: i32) -> i32 {\n    n / 2\n}\n${tests(unit('rounds_up', 'assert_eq!(half(5), 3)'))}`,
  },
  install: 'cargo build --offline',
  check: 'cargo test --offline',
  tests: { add: 'adds_two_numbers', double: 'doubles_a_number', old: 'rounds_up' },
  edits: {
    ...arithmetic(ADD, SCALE),
    gut: [[ADD, 'assert_eq!(add(2, 3), 5)', 'add(2, 3)']],
    drop: [[ADD, ADDS, '']],
    reformat: [[ADD, '(add(2, 3), 5)', '(\n            add(2, 3),\n            5,\n        )']],
    halfOfTriple: [[SCALE, '', '\npub fn triple(n: i32) -> i32 {\n']],
    triple: [
      [
        SCALE,
        '',
        `\npub fn triple(n: i32) -> i32 {\n    n * 3\n}\n${tests(unit('triples', 'assert_eq!(triple(4), 12)'))}`,
      ],
    ],
  },
})
