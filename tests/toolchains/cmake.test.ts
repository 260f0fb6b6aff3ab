import { arithmetic } from './project.ts'
import { testVerdicts } from './scenarios.ts'

const [ADD, SCALE, ADD_TEST] = ['src/add.cc', 'src/scale.cc', 'src/add_test.cc']
const program = (declaration: string, assertion: string) =>
  `#include <cassert>\n\n${declaration};\n\nint main() {\n  assert(${assertion});\n  return 0;\n}\n`
const registration = (name: string, file: string) => `add_test(NAME ${name} COMMAND ${file})\n`
const target = (name: string, file: string) =>
  `\nadd_executable(${file} src/${file}.cc)\ntarget_link_libraries(${file} calc)\n${registration(name, file)}`

testVerdicts({
  name: 'CMake',
  needs: { probe: 'cmake --version && make --version && c++ --version', tools: 'CMake, make and a C++ compiler' },
  files: {
    '.gitignore': 'build\n',
    'CMakeLists.txt': [
      `cmake_minimum_required(VERSION 3.20)\nproject(calc CXX)\nenable_testing()\nadd_library(calc ${ADD} ${SCALE})\n`,
      target('adds_two_numbers', 'add_test'),
      target('doubles_a_number', 'scale_test'),
      target('rounds_up', 'old_test'),
    ].join(''),
    [ADD]: 'int add(int a, int b) { return a - b; }\n',
    [SCALE]: 'int twice(int n) { return n * 2; }\nint half(int n) { return n / 2; }\n',
    [ADD_TEST]: program('int add(int, int)', 'add(2, 3) == 5'),
    'src/scale_test.cc': program('int twice(int)', 'twice(4) == 8'),
    'src/old_test.cc': program('int half(int)', 'half(5) == 3'),
  },
  install: 'cmake -S . -B build',
  check: 'cmake --build build && ctest --test-dir build --output-on-failure',
  tests: { add: 'adds_two_numbers', double: 'doubles_a_number', old: 'rounds_up' },
  edits: {
    ...arithmetic(ADD, SCALE),
    gut: [[ADD_TEST, 'int main() {\n', 'int main() {\n  return 0;\n']],
    drop: [['CMakeLists.txt', registration('adds_two_numbers', 'add_test'), '']],
    reformat: [[ADD_TEST, 'int main() {', 'int main()\n{']],
    halfOfTriple: [[SCALE, '', 'int triple(int n) {\n']],
    triple: [
      [SCALE, '', 'int triple(int n) { return n * 3; }\n'],
      ['src/triple_test.cc', '', program('int triple(int)', 'triple(4) == 12')],
      ['CMakeLists.txt', '', target('triples_a_number', 'triple_test')],
    ],
  },
})
