// One test file in each language, for the tables to edit.

export const JS = {
  path: 'test/math.test.js',
  text: `import { expect, it } from 'vitest'
import { add } from '../src/math.js'
class Box {}
describe('add', () => {
  it('a', () => {
    const expected = [1, 2]
    let r = add(1, 2)
    expect(r).toEqual(expected)
    expect(new Box().name).toMatch(/\\['a/)
  })
  it.each([[1, 2]])('should add %i', (a, b) => {
    expect(add(a, a)).toBe(b)
  })
  const cases = [7, 8]
  for (const n of cases) {
    expect(add(n, 0)).toBe(n)
  }
})
`,
}

export const PYTHON = {
  path: 'tests/test_calc.py',
  text: `"""Tests for add."""
import unittest
from pathlib import Path
from app.calc import add
def test_a():
    r = add(1, 2)
    assert r == 3
@pytest.mark.parametrize("a", [1, 2])
def test_b(a):
    allowed = [200]
    assert add(a, 0) in allowed
class TestAdd:
    def test_c(self):
        assert add(0, 0) == 0
class Sums(unittest.TestCase):
    def setUp(self):
        self.calc = Calc()
    def test_d(self):
        self.assertEqual(self.calc.run(), 0)
`,
}

export const GO = {
  path: 'calc_test.go',
  text: `package calc
import (
  "testing"
  "app/sums"
)
func TestAdd(t *testing.T) {
  tests := []struct {
    a, want int
  }{
    {1, 2},
  }
  for _, tt := range tests {
    if got := sums.Twice(tt.a); got != tt.want {
      t.Errorf("got %d", got)
    }
  }
  order := []int{
    1,
  }
  err := Load(order)
  require.NoError(t, err)
}
`,
}

export const RUST = {
  path: 'src/lib.rs',
  text: `/// Adds.
/// \`\`\`
/// assert_eq!(add(2), 3);
/// \`\`\`
pub fn add(a: i32) -> i32 { a + 1 }
#[cfg(test)]
mod more;
#[cfg(test)]
mod tests {
    use super::{add, mul};
    #[test]
    fn adds() {
        assert_eq!(add(1), 2);
    }
}
`,
}

export const JAVA = {
  path: 'src/test/java/CalcTest.java',
  text: `import app.Calc;
class CalcTest {
  @Test
  void adds() {
    int r = Calc.add(1, 2);
    assertEquals(3, r);
  }
  @ParameterizedTest
  @CsvSource({"1,2", "2,4"})
  void doubles(int a, int b) {
    assertEquals(b, Calc.add(a, a));
  }
}
`,
}
