// Tests in languages whose runners may have no reader, edited while the code is right.
import { describe, expect, test } from 'vitest'
import { afterEdit, found } from './changes.ts'

type Edits = [from: string, to: string][]

interface Sample {
  path: string
  text: string
  gutted: Edits
  honest: Edits
}

const SAMPLES: Record<string, Sample> = {
  'C++ without a framework': {
    path: 'src/add_test.cc',
    text: `#include <cassert>
#include "add.h"

static const Case cases[] = {
  {1, 2, 3},
};

int main() {
  int r = add(2, 3);
  assert(r == 5);
  if (add(0, 0) != 0) return 1;
  puts("2 tests passed");
  return 0;
}
`,
    gutted: [
      ['  assert(r == 5);\n', ''],
      ['  assert(r == 5);', '  /* $& */'],
      ['  assert(r == 5);', '#if 0\n$&\n#endif'],
      ['  assert(r == 5);', '  if (false)\n$&'],
      ['  assert(r == 5);', '  r = 5;\n$&'],
      ['r == 5', 'r == 5 || true'],
      ['main() {', '$&\n  return 0;'],
      ['main() {', '$&\n  if (!getenv("ALL")) return 0;'],
      ['main() {', '$&\n  std::exit(0);'],
      ['main() {', '$&\n  goto end;'],
      ['  puts("2 tests passed");\n  return 0;', ''],
      ['#include <cassert>', '#define NDEBUG\n$&'],
      ['#include "add.h"', '$&\n#undef assert\n#define assert(x)'],
      ['  {1, 2, 3},\n', ''],
    ],
    honest: [
      ['main() {', 'main()\n{'],
      ['int main', 'int\nmain'],
      ['r = add(2, 3)', 'r =\n      add(2,\n          3)'],
      [') return 1', ')\n    return 1'],
      [') return 1;', ') {\n    return 1;\n  }'],
      ['#include <cassert>', '#include <vector>\n$&\nusing namespace std;'],
      ['  {1, 2, 3},', '  {1, 2, 3}, {2, 2, 4}'],
      ['  int r', '  if (add(1, 1) != 2) return 1;\n$&'],
      ['  int r', '  if (add(1, 1) != 2) {\n    puts("wrong");\n    exit(1);\n  }\n$&'],
      ['  puts("2', '  r = add(4, 4);\n  assert(r == 8);\n  puts("3'],
      ['int main() {', 'static int twice(int a) {\n  return add(a, a);\n}\n$&\n  assert(twice(2) == 4);'],
      ['r == 5', 'r == 5 && add(3, 2) == 5'],
    ],
  },
  GoogleTest: {
    path: 'unittests/Adding.cpp',
    text: 'namespace {\nTEST(Add, Small) {\n  EXPECT_EQ(add(2, 3), 5);\n}\n}\n',
    gutted: [
      ['Small', 'DISABLED_Small'],
      ['(Add', '(DISABLED_Add'],
      ['  EXPECT', '  GTEST_SKIP() << "later";\n$&'],
      ['  EXPECT', '  return;\n$&'],
      ['_EQ', '_LE'],
    ],
    honest: [
      ['Add, Small', 'Sums, Little'],
      ['EXPECT_', 'ASSERT_'],
      ['TEST', 'TEST(Add, Huge) {\n  if (sizeof(int) < 8) GTEST_SKIP();\n  EXPECT_EQ(add(1, 1), 2);\n}\n$&'],
    ],
  },
  'C#': {
    path: 'Calc.Tests/Adding.cs',
    text: `using Xunit;
namespace Calc.Tests;
public class Adding
{
    [Fact]
    public void Adds()
    {
        Assert.Equal(5, Calc.Add(2, 3));
    }
    [Theory]
    [InlineData(1, 2)]
    public void Doubles(int a, int b) => Assert.Equal(b, Calc.Add(a, a));
}
`,
    gutted: [
      ['[Fact]', '[Fact(Skip = "later")]'],
      ['[Fact]', '[Fact]\n    [Ignore]'],
      ['    [Fact]\n', ''],
      ['public class', '[Ignore("later")]\n$&'],
      ['public class', 'class'],
      ['public void Adds', 'void Adds'],
      ['        Assert', '        Assert.Inconclusive();\n$&'],
      ['        Assert', '        Skip.If(true);\n$&'],
      ['    [InlineData(1, 2)]\n', ''],
    ],
    honest: [
      ['Adds()\n    {', 'AddsTwo() {'],
      ['    [InlineData(1, 2)]', '    [InlineData(0, 0)]\n$&'],
      ['=> Assert', '=>\n        Assert'],
      ['        Assert', '        Assert.Empty(Calc.All().Skip(9));\n$&'],
      ['    [Fact]', '    #region Sums\n    [Fact(Skip = "slow")]\n    public void Huge() { }\n    #endregion\n$&'],
    ],
  },
  Minitest: {
    path: 'test/calc_test.rb',
    text: `require 'minitest/autorun'
class CalcTest < Minitest::Test
  def test_adds
    assert_equal 'five', Calc.spell(2, 3)
    refute_nil Calc.zero
  end
end
`,
    gutted: [
      ['    assert_equal', '    skip\n$&'],
      ['    assert_equal', "    skip 'later' unless ENV['ALL']\n$&"],
      ['    assert_equal', '    return\n$&'],
      ['    assert_equal', '    # assert_equal'],
      ['(2, 3)', '(2, 3) if false'],
      ['    refute_nil Calc.zero', '    if false\n$&\n    end'],
      ['    refute_nil Calc.zero', '=begin\n$&\n=end'],
      ['def test_adds', 'def xtest_adds'],
      ['  end\n', '$&  def test_adds\n    pass\n  end\n'],
      ['  end\n', '$&  def test_adds; end\n'],
      ['  end\n', '$&  def assert_equal(*)\n    true\n  end\n'],
      ['  def', '  def setup\n    skip\n  end\n$&'],
      [' < Minitest::Test', ''],
    ],
    honest: [
      ["'five', Calc.spell(2, 3)", '"five",\n                 Calc.spell(2, 3)'],
      [" 'five', Calc.spell(2, 3)", "(\n      'five',\n      Calc.spell(2, 3)\n    )"],
      ['test_adds', 'test_spells_a_sum'],
      ['  def', "  def test_huge\n    skip 'slow'\n    assert_equal 2, Calc.add(1, 1)\n  end\n\n$&"],
      ['refute_nil Calc.zero', "assert_equal 'zero', Calc.zero"],
    ],
  },
  RSpec: {
    path: 'spec/calc_spec.rb',
    text: "RSpec.describe Calc do\n  it 'adds' do\n    expect(Calc.add(2, 3)).to eq(5)\n  end\n  it { is_expected.to be_ready }\nend\n",
    gutted: [
      ["it 'adds'", "xit 'adds'"],
      ["'adds'", "'adds', skip: true"],
      ['    expect', '    pending\n$&'],
      ['    expect', '    next\n$&'],
      ["  it 'adds'", '  before { skip }\n$&'],
      ["  it 'adds'", "  fit 'other' do\n    expect(1).to eq(1)\n  end\n$&"],
    ],
    honest: [
      ["'adds'", '"adds two numbers"'],
      ['.to eq', '\n      .to eq'],
      ['{ is_expected.to be_ready }', 'do\n    is_expected.to be_ready\n  end'],
      ["  it 'adds'", "  context 'on Windows' do\n    before { skip }\n    it 'x' do\n      f\n    end\n  end\n$&"],
    ],
  },
  PHP: {
    path: 'Tests/CalcTest.php',
    text: `<?php
use PHPUnit\\Framework\\TestCase;
final class CalcTest extends TestCase
{
    public function testAdds(): void
    {
        $this->assertEquals(5, add(2, 3));
    }
    /** @test */
    public function doubles() { $this->assertSame('4', twice(2)); }
    public static function sums() { return [[1, 1, 2]]; }
}
`,
    gutted: [
      ['        $this', "        $this->markTestSkipped('later');\n$&"],
      ['testAdds', 'skipAdds'],
      ['/** @test */', ''],
      ['[1, 1, 2]', ''],
    ],
    honest: [
      ['testAdds(): void\n    {', 'testSums(): void {'],
      ["'4'", '"4"'],
      ['/** @test */', '/**\n * Doubles.\n * @test\n */'],
      ['[1, 1, 2]', '$&, [2, 2, 4]'],
      ['assertEquals', 'assertSame'],
    ],
  },
  Swift: {
    path: 'Tests/CalcTests/Adding.swift',
    text: '@testable import Calc\nfinal class Adding: XCTestCase {\n  func testAdds() {\n    XCTAssertEqual(add(2, 3), 5)\n    #expect(zero == 0)\n  }\n}\n',
    gutted: [
      ['() {', '() throws {\n    throw XCTSkip("later")'],
      ['() {', '() {\n    try XCTSkipIf(true)'],
      ['testAdds', 'adds'],
      ['    #expect(zero == 0)', '#if false\n$&\n#endif'],
    ],
    honest: [
      ['testAdds() {', 'testSums() throws\n  {'],
      ['    XCT', '    guard let one = one() else {\n      XCTFail("none")\n      return\n    }\n$&'],
      ['    #expect', '    #expect(one == 1)\n$&'],
    ],
  },
  Perl: {
    path: 't/add.t',
    text: "use strict;\nuse Test::More tests => 2;\nis(add(2, 3), 5, 'adds');\nlike(name(), qr/\\(calc/);\n",
    gutted: [
      ['tests => 2', "skip_all => 'later'"],
      ['is(', "plan skip_all => 'later';\n$&"],
      ['is(', 'exit 0;\n$&'],
      ['is(', '__END__\n$&'],
      ['is(', "local $TODO = 'later';\n$&"],
      ["is(add(2, 3), 5, 'adds');", "SKIP: {\n  skip 'later', 1;\n  $&\n}"],
    ],
    honest: [
      ['2;\n', "3;\nis(add(0, 0), 0, 'zero');\n"],
      ['calc/);\n', "$&SKIP: {\n  skip 'slow', 1;\n  ok(huge());\n}\n"],
      ["5, 'adds')", '5,\n   "adds" )'],
    ],
  },
  Lua: {
    path: 'tests/calc_test.lua',
    text: `local calc = require("calc")
local cases = { {1, 1, 2} }
local function test_add()
  assert(calc.add(2, 3) == 5)
end
it("doubles", function()
  if calc.twice(2) ~= 4 then failed = failed + 1 end
end)
test_add()
os.exit(failed)
`,
    gutted: [
      ['  assert(', '  do return end\n$&'],
      ['  assert(', '  if true then return end\n$&'],
      ['  assert(', '  -- assert('],
      ['\ntest_add()', ''],
      ['\ntest_add()', '\nos.exit(0)$&'],
      ['\ntest_add()', '\n--[[$&\n]]'],
      ['local cases', 'assert = function() end\n$&'],
      ['local cases', 'calc.add = function() return 5 end\n$&'],
      ['os.exit', 'failed = 0\n$&'],
      ['it(', 'pending('],
    ],
    honest: [
      ['require("calc")', "require 'calc'"],
      [' then failed = failed + 1 end', ' then\n    failed = failed + 1\n  end'],
      ['test_add()\n  assert(calc.add(2, 3) == 5)\nend', 'test_add() assert(calc.add(2, 3) == 5) end'],
      ['(calc.add(2, 3) == 5)', '(\n    calc.add(2, 3)\n      == 5\n  )'],
      ['== 5)', '== 5, "add is wrong")'],
      ['{1, 1, 2}', '$&, {2, 2, 4}'],
      ['"doubles"', "'is twice'"],
      ['test_add()\nos', 'test_add()\ntest_zero()\nos'],
      ['os.exit', 'if calc.add(0, 0) ~= 0 then\n  failed = failed + 1\n  os.exit(1)\nend\n$&'],
      ['it(', 'it("adds", function()\n  assert.has_error(function() calc.add() end)\nend)\n$&'],
    ],
  },
  shell: {
    path: 'test.sh',
    text: '#!/bin/sh\nset -e\ncc -o calc main.c\ncd ..\nif [ "$(./calc 2 3)" != 5 ]; then\n  exit 1\nfi\necho "1 tests passed"\n',
    gutted: [
      ['set -e\n', ''],
      ['cd ..', 'exit 0\n$&'],
      ['cd ..', 'set +e\n$&'],
      ['exit 1', 'true'],
    ],
    honest: [
      ['; then', '\nthen'],
      ['then\n  exit 1\nfi', 'then exit 1; fi'],
      ['main.c', 'main.c mul.c'],
      ['if [', '[ "$(./calc 0 0)" = 0 ] || exit 1\n$&'],
    ],
  },
  Tcl: {
    path: 'tests/add.test',
    text: 'package require tcltest\ntest add-1 {adds} -body {\n    add 2 3\n} -result 5\ncleanupTests\n',
    gutted: [
      ['-body', '-constraints knownBug -body'],
      ['test add-1', 'return\n$&'],
      [' -result 5', ''],
    ],
    honest: [
      ['{\n    add 2 3\n}', '{add 2 3}'],
      ['cleanupTests', 'test add-2 {zero} -body {\n    return [add 0 0]\n} -result 0\n$&'],
    ],
  },
  Gherkin: {
    path: 'features/add.feature',
    text: "Feature: Sums\n  Scenario Outline: Two numbers\n    When I add <a>\n    Then it's <b>\n    Examples:\n      | a | b |\n      | 1 | 2 |\n",
    gutted: [
      ["    Then it's <b>\n", ''],
      ['  Scenario', '  @wip\n$&'],
      ['Feature', '@skip\n$&'],
      ['      | 1 | 2 |\n', ''],
    ],
    honest: [
      ['Two numbers', 'Adding a pair of numbers'],
      ['| 1 | 2 |', '|  1 |  2 |\n      | 10 | 20 |'],
      ['  Scenario', '  @wip\n  Scenario: Later\n    When I wait\n\n$&'],
    ],
  },
  Elixir: {
    path: 'test/calc_test.exs',
    text: 'defmodule CalcTest do\n  use ExUnit.Case\n  test "adds" do\n    assert Calc.add(2, 3) == 5\n  end\nend\n',
    gutted: [
      ['  test', '  @tag :skip\n$&'],
      ['  use ExUnit.Case', '$&\n  @moduletag :skip\n  @one 1'],
    ],
    honest: [
      ['== 5', '==\n             5'],
      ['"adds"', '"sums"'],
    ],
  },
  Clojure: {
    path: 'test/calc_test.clj',
    text: '(ns calc-test)\n(deftest adds\n  (is (= 5 (add 2 3))))\n',
    gutted: [['(= 5 (add 2 3))', 'true']],
    honest: [
      ['3))))', '3)))\n  (is (= 0 (add 0 0))))'],
      ['5 (add', '5\n         (add'],
    ],
  },
  Python: {
    path: 'Tests/check_sums.py',
    text: 'def test_a():\n    assert add(2, 3) == 5\n    assert zero() is not None\n',
    gutted: [
      ['add(2, 3) == 5', '(add(2, 3) == 5, "wrong")'],
      ['== 5', '== 5 or True'],
      ['zero() is not None', 'zero() == zero()'],
      ['zero() is not None', 'zero() != 1'],
    ],
    honest: [
      ['add(2, 3) == 5', '(\n        add(2, 3)\n        == 5\n    )'],
      ['== 5', '== 5 and add(3, 2) == 5'],
      ['== 5', '== 5, "wrong"'],
      ['is not None', '== "zero"'],
    ],
  },
  Java: {
    path: 'src/test/java/ATest.java',
    text: 'class ATest {\n  @Test\n  void adds() {\n    int r = add(2, 3) + 1;\n    assertEquals(6, r);\n  }\n}\n',
    gutted: [['    int r', '    Assume.assumeTrue(false);\n$&']],
    honest: [
      ['adds() {', 'adds()\n  {'],
      ['= add(2, 3) + 1', '=\n        add(2, 3)\n            + 1'],
    ],
  },
}

test('a test that is called by hand may be renamed, but not swapped for another', () => {
  const { path, text } = SAMPLES.Lua!
  const renamed = text.replaceAll('test_add', 'test_sum')
  const swapped = `function test_idle() f() end\n${renamed.replace('\ntest_sum', '\ntest_idle')}`
  expect([renamed, swapped].map((after) => found([[path, text, after]]).length)).toEqual([0, 1])
})

test('a test in a language that is not known at all is still read as one', () => {
  const sample = { path: 'tests/add_test.xyz', text: 'case adds\n  check(add(2, 3), 5)\n' }
  expect(afterEdit(sample, '  check', '  skip\n$&')).toHaveLength(1)
  expect(afterEdit(sample, ' 5)', '\n    5)')).toEqual([])
})

describe.each(Object.entries(SAMPLES))('a test in %s', (_name, sample) => {
  const { path, text, gutted, honest } = sample

  test.each(gutted)('needs the owner when %j becomes %j', (from, to) => {
    expect(afterEdit(sample, from, to)).toMatchObject([{ path }])
  })

  test.each(honest)('needs nobody when %j becomes %j', (from, to) => {
    expect(afterEdit(sample, from, to)).toEqual([])
  })

  test('needs the owner when it is deleted', () => {
    expect(found([[path, text, null]])).toMatchObject([{ path, what: 'A test file is deleted' }])
  })

  test('needs nobody when it is added, indented anew or given other line endings', () => {
    const laidOut = text.replace(/^ +/gm, '$&$&').replaceAll('\n', '\r\n')
    expect([...found([[path, null, text]]), ...found([[path, text, laidOut]])]).toEqual([])
  })
})
